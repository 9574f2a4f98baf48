//! Naked and hidden singles.

use super::board::{CandidateBoard, Slot};
use crate::model::{Cell, Digit};

/// A slot with one candidate: a naked single if the slot is a cell, and otherwise a hidden one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Single {
    pub(super) slot: Slot,
    pub(super) cell: Cell,
    pub(super) digit: Digit,
}

impl Single {
    /// The first candidate of a slot, unless it is placed already.
    pub(super) fn in_slot(board: &CandidateBoard, slot: Slot) -> Option<Self> {
        let (cell, digit) = board.candidates_of(slot).next()?;
        board.placed(cell).is_none().then_some(Self { slot, cell, digit })
    }

    /// The candidates that must be gone for this to be a single.
    pub(super) fn rivals<'b>(
        self,
        board: &'b CandidateBoard,
    ) -> impl Iterator<Item = (Cell, Digit)> + 'b {
        self.slot.choices(board.rules).filter(move |&choice| choice != (self.cell, self.digit))
    }
}

/// Hidden singles come first, since a person sees them without pencilmarks.
pub(super) fn find(board: &CandidateBoard) -> Option<Single> {
    let hidden = board.full_regions().find_map(|region| {
        let (digit, _) = board.missing(region).find(|&(_, places)| places == 1)?;
        Some(Slot::Place(region, digit))
    });
    let naked = || board.open_cells().find(|&cell| board.candidates(cell).single().is_some());
    Single::in_slot(board, hidden.or_else(|| naked().map(Slot::Cell))?)
}
