//! The scan of *siblings*: grids that differ only in their first band.
//!
//! The sets inside the other two bands are the same for all, and so are the clues that hit them.
//! One *shared* pass lists those, and takes every spread of clues that it can afford: not only
//! those whose first band is the fullest. Since its sets serve many grids, far larger ones are
//! worth finding. What is left to each grid's two *own* passes has few clues in the first band.

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

use super::dealer::{Dealer, Sibling};
use super::effort::{Effort, shared_sizes, tree_size};
use super::layout::{self, MINI_ROWS, PAIR_CELLS, Split};
use super::sieve::{SocketSets, socket_of};
use super::tables::Tables;
use super::{Pass, harvest_pass};
use crate::engine::Engine;
use crate::model::{Budget, Cell, Grid, RegionGrid, Stopped};
use crate::search::scan::ScanHalt;
use crate::search::scan::base::Base;
use crate::search::scan::family::bits;
use crate::search::scan::harvest::Harvest;
use crate::search::scan::lanes::SetLanes;
use crate::search::scan::quota::Quota;
use crate::search::scan::settled::Settled;

/// The shared pass is cut into about this many branches, which are dealt among its parts.
const BRANCHES: usize = 128;
/// The sets that are kept of a socket.
const SOCKET_SETS: usize = 512;
/// The shared sets that a grid's own passes get: of the pair, and of each socket.
const HANDED_DOWN: [usize; 2] = [512, 16];

const WHOLE_PAIR: u64 = (1 << PAIR_CELLS) - 1;
/// The sockets of a mini-row, by the place that each lacks.
const MISSING: [Option<usize>; 4] = [Some(0), Some(1), Some(2), None];

/// The quotas of the shared pass and of the two own passes, whose pairs start with the first band.
///
/// The shared pass has the puzzles whose first band has `plenty` of clues, or lacks at most `slack`
/// to be the fullest. In any other puzzle the fullest band leads it by more, and is the third band
/// of an own pass. A pair of 11 clues is the most that pays.
pub(super) fn quotas(max_clues: usize) -> [Quota; 3] {
    let plenty = max_clues.saturating_sub(11).max(1);
    let slack = isize::from(max_clues <= 16);
    let any = Quota::of_fullest(max_clues, [false; 2]);
    let own = |tie| Quota { leads: [slack + 1, tie], most: [plenty - 1, max_clues], ..any };
    [Quota { leads: [-slack; 2], plenty, ..any }, own(0), own(1)]
}

/// What siblings have in common.
pub(in crate::search::scan) struct Siblings<'a> {
    grids: &'a [Grid],
    budget: &'a Budget,
    /// The shared pass. Its tables are empty.
    pub(super) pass: Pass,
    pub(super) sockets: SocketSets,
}

impl<'a> Siblings<'a> {
    /// The number of parts of the shared pass.
    pub(in crate::search::scan) const PARTS: usize = 16;

    /// # Panics
    /// Unless there are grids, and they are siblings.
    pub(in crate::search::scan) fn new(
        lanes: impl SetLanes,
        grids: &'a [Grid],
        max_clues: usize,
        budget: &'a Budget,
    ) -> Result<Self, Stopped> {
        assert!(grids.iter().map(|grid| &grid.digits()[27..]).all_equal());
        let [third, pair @ ..] = layout::bands(false);
        let sizes = shared_sizes(max_clues, grids.len());
        let mut harvest = Harvest::new(lanes, regions(&grids[0]), budget);
        harvest.zone(&pair.concat(), !0, &[], sizes[0])?;
        let quota = quotas(max_clues)[0];
        let pass = Pass::new(pair, third, quota, &harvest.finish(), &[], BRANCHES, budget)?;

        let mut sockets: SocketSets = [const { [const { Vec::new() }; _] }; _];
        let mut done = FxHashSet::default();
        for (grid, mini_row, missing) in iproduct!(grids, 0..MINI_ROWS, MISSING) {
            let (at, socket) = (mini_row % 3, socket_of(number_of(grid, mini_row), missing));
            if !done.insert((at, socket)) {
                continue;
            }
            let cells = bits(socket_cells(mini_row, missing).into()).map(|bit| third[bit]);
            let cells = pass.layout.pair.iter().copied().chain(cells).collect_vec();
            let max_size = sizes[cells.len() - PAIR_CELLS - 1];
            let mut harvest = Harvest::new(lanes, regions(grid), budget);
            let sets = harvest.zone(&cells, !WHOLE_PAIR, &pass.sets, max_size)?;
            let has_every_cell = |set: &u64| (set | WHOLE_PAIR) + 1 == 1 << cells.len();
            let sets = sets.into_iter().filter(has_every_cell).map(|set| set & WHOLE_PAIR);
            sockets[at][socket] = sets.take(SOCKET_SETS).collect();
        }
        Ok(Self { grids, budget, pass, sockets })
    }

    /// Collects the sets of one grid, and makes its own two passes.
    pub(in crate::search::scan) fn run_own(
        &self,
        lanes: impl SetLanes,
        index: usize,
        engine: &mut dyn Engine,
    ) -> Result<(Sibling<'a>, Settled), ScanHalt> {
        let (grid, bands, budget) = (&self.grids[index], layout::bands(false), self.budget);
        let pair = |third: usize| [bands[0], bands[3 - third]];
        let efforts = Effort::of_a_sibling(self.pass.quota.max_clues);
        let mut harvest = Harvest::new(lanes, regions(grid), budget);
        harvest.digits(efforts[0].digits, efforts[0].digits_size)?;
        // The first pass gets the ties, and with them most of the work.
        let mut cost = |third| {
            let sets = harvest.zone(&pair(third).concat(), !0, &[], efforts[0].sketch);
            sets.map(|sets| tree_size(lanes, &sets))
        };
        let thirds = if cost(2)? < cost(1)? { [2, 1] } else { [1, 2] };
        for (third, effort) in thirds.into_iter().zip(&efforts) {
            harvest_pass(&mut harvest, pair(third), bands[third], effort)?;
        }
        let sibling = self.sibling(grid, harvest);
        let (pool, mut settled) = (&sibling.pool, Settled::default());
        for (third, &quota) in thirds.into_iter().zip(&quotas(self.pass.quota.max_clues)[1..]) {
            let pass = Pass::new(pair(third), bands[third], quota, pool, &[], 1, budget)?;
            settled
                .add(grid, pool, engine, budget, |judge| pass.run(lanes, judge, 0, WHOLE_PAIR))?;
        }
        Ok((sibling, settled))
    }

    /// Adds the smallest shared sets to those of one grid.
    pub(super) fn sibling(&self, grid: &'a Grid, mut sets: Harvest<impl SetLanes>) -> Sibling<'a> {
        let layout = &self.pass.layout;
        let numbers = std::array::from_fn(|mini_row| number_of(grid, mini_row));
        let mut hand_down = |shared: &[u64], count, third| {
            sets.extend(shared.iter().take(count).map(|&pair| layout.join(Split { pair, third })));
        };
        hand_down(&self.pass.sets, HANDED_DOWN[0], 0);
        for (mini_row, missing) in iproduct!(0..MINI_ROWS, MISSING) {
            let shared = &self.sockets[mini_row % 3][socket_of(numbers[mini_row], missing)];
            hand_down(shared, HANDED_DOWN[1], socket_cells(mini_row, missing));
        }
        let pool = sets.finish();
        let tables = Tables::new(pool.iter().map(|&set| layout.split(set)));
        Sibling { grid, numbers, pool, tables }
    }

    /// Does one part of the shared pass, and gives what it has found of each sibling.
    pub(in crate::search::scan) fn run_shared(
        &self,
        lanes: impl SetLanes,
        part: usize,
        each: &[Sibling],
        engine: &mut dyn Engine,
    ) -> Result<Vec<Settled>, ScanHalt> {
        let tree = &self.pass.tree;
        let leaves = (part..tree.leaf_count()).step_by(Self::PARTS).map(|leaf| tree.leaf(leaf));
        self.run_branches(lanes, leaves.map(|leaf| [leaf.clues[0], leaf.live[0]]), each, engine)
    }

    /// The same for any branches of the pair, each given by its clues and its live cells.
    pub(super) fn run_branches(
        &self,
        lanes: impl SetLanes,
        branches: impl Iterator<Item = [u64; 2]>,
        each: &[Sibling],
        engine: &mut dyn Engine,
    ) -> Result<Vec<Settled>, ScanHalt> {
        let Self { pass, budget, .. } = self;
        let dealer = Dealer::new(lanes, pass, each, engine, budget);
        let mut pair = Base::new(lanes, pass.layout.halves, pass.quota, budget, dealer);
        for [clues, live] in branches {
            budget.check()?;
            lanes.enter(
                #[inline(always)]
                || pair.rest.sieve.fill(lanes, &self.sockets, clues, live),
            );
            pair.run(&pass.sets, clues, live)?;
        }
        let mut settled = pair.rest.finish()?;
        settled[0].stats.nodes += pair.nodes;
        Ok(settled)
    }
}

/// The bits of a socket in the third band.
fn socket_cells(mini_row: usize, missing: Option<usize>) -> u32 {
    let places = (0..3).filter(|&place| Some(place) != missing);
    places.map(|place| 1 << (MINI_ROWS * place + mini_row)).sum()
}

fn regions(grid: &Grid) -> RegionGrid<'_> {
    grid.regions_only().expect("classic rules are regions")
}

/// The number that the sieve has for a mini-row of the first band.
fn number_of(grid: &Grid, mini_row: usize) -> usize {
    let digit = |row: usize, column: usize| grid.digit(Cell::new(9 * row + column));
    let rank =
        |column| (0..3).filter(|&row| digit(row, column) < digit(mini_row / 3, column)).count();
    (0..3).fold(0, |number, place| 3 * number + rank(mini_row % 3 * 3 + place))
}
