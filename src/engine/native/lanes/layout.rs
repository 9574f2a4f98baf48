//! Rules, in the form that a round wants them.

use itertools::Itertools;

use crate::model::{Cell, Rules};

/// The most digits that fit a lane.
const MAX_SIZE: usize = u16::BITS as usize;

/// The orders of the rows, and alike of the columns, that make each kind of region into 3×3 boxes:
/// classic boxes, windoku's windows, and disjoint groups.
pub(super) const TILINGS: [[u8; 9]; 3] =
    [[0, 1, 2, 3, 4, 5, 6, 7, 8], [1, 2, 3, 5, 6, 7, 0, 4, 8], [0, 3, 6, 1, 4, 7, 2, 5, 8]];

/// Nine boxes, band by band, each with its cells row by row.
pub(super) type Tiling = [[u8; 9]; 9];

pub(super) struct LaneRegions {
    pub size: usize,
    /// Each stands for its boxes and for all rows and columns.
    pub tilings: Vec<Tiling>,
    /// The cells of every other full region, one region after another.
    pub full: Vec<u8>,
    /// The regions of fewer cells.
    pub partial: Vec<Vec<u8>>,
}

impl LaneRegions {
    pub(super) fn of(rules: &Rules) -> Self {
        assert!(rules.size() <= MAX_SIZE);
        let indices = |cells: &[Cell]| cells.iter().map(|c| c.index() as u8).sorted().collect_vec();
        let regions = rules.regions().iter().map(|region| indices(region.cells()));
        let (mut full, partial): (Vec<_>, _) = regions.partition(|r| r.len() == rules.size());
        let sorted = |square: &[u8; 9]| square.iter().copied().sorted().collect_vec();
        let fits = |tiling: &Tiling| tiling.iter().all(|square| full.contains(&sorted(square)));
        let tilings = TILINGS.iter().map(tiling).filter(fits).collect_vec();
        if !tilings.is_empty() {
            full.drain(..2 * rules.size());
            full.retain(|region| !tilings.iter().flatten().map(sorted).contains(region));
        }
        Self { size: rules.size(), tilings, full: full.concat(), partial }
    }

    pub(super) fn cell_count(&self) -> usize {
        self.size * self.size
    }

    pub(super) fn all_digits(&self) -> u16 {
        u16::MAX >> (MAX_SIZE - self.size)
    }
}

fn tiling(lines: &[u8; 9]) -> Tiling {
    std::array::from_fn(|square| {
        std::array::from_fn(|k| 9 * lines[square / 3 * 3 + k / 3] + lines[square % 3 * 3 + k % 3])
    })
}
