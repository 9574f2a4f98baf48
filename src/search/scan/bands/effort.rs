//! Choices that change only the speed: how many sets to collect, and which bands to pair.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::layout::{self, Band, PAIR_CELLS};
use crate::model::Stopped;
use crate::search::scan::family::bits;
use crate::search::scan::harvest::Harvest;
use crate::search::scan::lanes::SetLanes;

const PROBES: u64 = 512;
const PROBE_DEPTH: usize = 10;

/// The largest sets of each kind that are worth finding. A longer scan repays more.
pub(super) struct Effort {
    /// Inside each pair of bands or stacks, to choose among them.
    pub(super) sketch: usize,
    /// Inside the pair of a pass.
    pub(super) pair: usize,
    /// Inside the pair and one mini-row.
    pub(super) socket: usize,
    /// Anywhere, with at most `digits` different digits.
    pub(super) digits_size: usize,
    pub(super) digits: usize,
}

impl Effort {
    pub(super) fn for_clues(max_clues: usize) -> Self {
        let (sketch, pair, socket, digits_size, digits) = match max_clues {
            ..=14 => (8, 12, 10, 12, 2),
            15 => (10, 14, 11, 16, 3),
            16 => (12, 16, 13, 20, 3),
            17 => (14, 18, 14, 16, 4),
            18 => (16, 20, 18, 24, 4),
            _ => (16, 22, 20, 19, 5),
        };
        Self { sketch, pair, socket, digits_size, digits }
    }

    /// For the two passes that a sibling makes by itself, the longer one first.
    pub(super) fn of_a_sibling(max_clues: usize) -> [Self; 2] {
        let (sketch, passes, digits_size, digits) = match max_clues {
            ..=16 => (8, [(13, 9), (11, 7)], 15, 3),
            _ => (12, [(18, 12), (14, 10)], 16, 4),
        };
        passes.map(|(pair, socket)| Self { sketch, pair, socket, digits_size, digits })
    }
}

/// The largest sets worth finding for a pass that siblings share: inside the pair, and with a
/// socket of two cells or of three. Each step in size about halves the work left to each sibling.
pub(super) fn shared_sizes(max_clues: usize, siblings: usize) -> [usize; 3] {
    let more = siblings.ilog2() as usize / 2 + usize::from(max_clues > 16);
    [19 + more, 14 + more, 12 + more]
}

/// The bands or the stacks, whichever promise less work. The first pass gets most of it, so the
/// band whose two partners are cheapest to enumerate comes first.
pub(super) fn arrange<L: SetLanes>(
    lanes: L,
    harvest: &mut Harvest<L>,
    max_clues: usize,
    max_size: usize,
) -> Result<[Band; 3], Stopped> {
    let shares = [[4, 1, 1], [3, 2, 2], [6, 4, 1]][max_clues % 3];
    let mut choices = Vec::new();
    for bands in [false, true].map(layout::bands) {
        let mut costs = [(0, bands[0]); 3];
        for third in 0..3 {
            let pair = [bands[(third + 1) % 3], bands[(third + 2) % 3]].concat();
            costs[third] =
                (tree_size(lanes, &harvest.zone(&pair, !0, &[], max_size)?), bands[third]);
        }
        costs.sort();
        let total: u64 = costs.iter().zip(shares).map(|((cost, _), share)| cost * share).sum();
        choices.push((total, costs.map(|(_, band)| band)));
    }
    Ok(choices[0].min(choices[1]).1)
}

/// Knuth's estimate, by random probes, of the ways to place some clues of a pair.
pub(super) fn tree_size(lanes: impl SetLanes, sets: &[u64]) -> u64 {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let (mut unhit, mut next) = (Vec::new(), Vec::new());
    let mut total = 0;
    lanes.enter(
        #[inline(always)]
        || {
            for _ in 0..PROBES {
                let (mut live, mut ways) = ((1u64 << PAIR_CELLS) - 1, 1);
                sets.clone_into(&mut unhit);
                for _ in 0..PROBE_DEPTH {
                    let cells = lanes.narrowest(&unhit, live);
                    ways *= u64::from(cells.count_ones());
                    let choice = rng.random_range(0..cells.count_ones().max(1));
                    let Some(cell) = bits(cells).nth(choice as usize) else { break };
                    live &= !(cells & ((2 << cell) - 1));
                    lanes.missing(&unhit, 1 << cell, &mut next);
                    std::mem::swap(&mut unhit, &mut next);
                }
                total += ways / PROBES;
            }
        },
    );
    total
}
