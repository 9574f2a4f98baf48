//! Naked and hidden singles.

use super::board::{CandidateBoard, Slot, Watcher};
use crate::model::{Cell, Clue, Digit};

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

/// The open slots with one candidate. Hidden singles come first, since a person sees them without
/// pencilmarks.
pub(super) fn forced<'b>(board: &'b CandidateBoard) -> impl Iterator<Item = Slot> + 'b {
    let hidden = board.full_regions().flat_map(|region| {
        let lone = board.missing(region).filter(|&(_, places)| places == 1);
        lone.map(move |(digit, _)| Slot::Place(region, digit))
    });
    let naked = board.open_cells().filter(|&cell| board.candidates(cell).single().is_some());
    hidden.chain(naked.map(Slot::Cell))
}

pub(super) fn find(board: &CandidateBoard) -> Option<Single> {
    Single::in_slot(board, forced(board).next()?)
}

/// Places singles until there is none, or a contradiction.
pub(super) fn place_all(board: &mut CandidateBoard) {
    let pending = forced(board).collect();
    follow(board, pending);
}

/// Places or removes a candidate, and then the singles that this leads to.
pub(super) fn apply_and_follow(board: &mut CandidateBoard, effect: Clue) {
    let mut pending = Vec::new();
    board.apply(effect, &mut pending);
    follow(board, pending);
}

fn follow(board: &mut CandidateBoard, mut pending: Vec<Slot>) {
    while let Some(slot) = pending.pop().filter(|_| board.contradiction().is_none()) {
        if let Some(single) = Single::in_slot(board, slot) {
            board.apply(Clue::Given(single.cell, single.digit), &mut pending);
        }
    }
}

impl Watcher for Vec<Slot> {
    fn forced(&mut self, slot: Slot) {
        self.push(slot);
    }
}
