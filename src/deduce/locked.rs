//! Locked candidates, also known as pointing and claiming.

use super::board::{CandidateBoard, Slot};
use crate::model::{Cell, Digit, Rules};

/// Every place for `digit` in the full region `base` lies in the region `cover`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Locked {
    pub(super) base: usize,
    pub(super) cover: usize,
    pub(super) digit: Digit,
}

impl Locked {
    /// The candidates that must be gone.
    pub(super) fn rivals(self, rules: &Rules) -> impl Iterator<Item = (Cell, Digit)> + '_ {
        outside(rules, self.base, self.cover).map(move |cell| (cell, self.digit))
    }

    /// The candidates that go.
    pub(super) fn victims<'b>(
        self,
        board: &'b CandidateBoard,
    ) -> impl Iterator<Item = (Cell, Digit)> + 'b {
        let rest = outside(board.rules, self.cover, self.base);
        rest.map(move |cell| (cell, self.digit)).filter(|&candidate| board.has(candidate))
    }
}

/// The cells of `region` that are not in `other`.
fn outside(rules: &Rules, region: usize, other: usize) -> impl Iterator<Item = Cell> + '_ {
    let cells = rules.regions()[region].cells().iter().copied();
    cells.filter(move |&cell| !rules.regions_of(cell).contains(&other))
}

pub(super) fn find(board: &CandidateBoard) -> Option<Locked> {
    let mut covers = Vec::new();
    for base in board.full_regions() {
        for (digit, _) in board.missing(base) {
            let mut places = board.candidates_of(Slot::Place(base, digit));
            let (first, _) = places.next()?;
            covers.clear();
            covers.extend(board.rules.regions_of(first).iter().filter(|&&cover| cover != base));
            while !covers.is_empty()
                && let Some((cell, _)) = places.next()
            {
                covers.retain(|cover| board.rules.regions_of(cell).contains(cover));
            }
            let mut found = covers.iter().map(|&cover| Locked { base, cover, digit });
            if let Some(locked) = found.find(|locked| locked.victims(board).next().is_some()) {
                return Some(locked);
            }
        }
    }
    None
}
