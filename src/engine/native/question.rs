//! What every native solver is asked.

use std::ops::ControlFlow;

use super::meter::Meter;
use crate::model::{Cell, Clue, DigitSet, Puzzle, Stopped};

/// Where a search begins.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub puzzle: &'a Puzzle,
    /// One of the puzzle's clues, which solutions must break.
    pub broken: Option<Clue>,
    /// A grid whose digits are guessed first, so that the solutions found lie near it.
    pub guide: Option<&'a [u8]>,
    /// If set, the lanes show just this many solutions: those that they show in a batch.
    pub leftmost: Option<usize>,
    /// Whether the search will be stopped after a few solutions, and no seeded result rests on which.
    pub wants_any_few: bool,
}

impl<'a> Start<'a> {
    pub(super) fn of(puzzle: &'a Puzzle) -> Self {
        Self { puzzle, broken: None, guide: None, leftmost: None, wants_any_few: false }
    }

    /// Solutions must break `clue`, if the puzzle states it.
    pub(super) fn breaking(puzzle: &'a Puzzle, clue: Clue) -> Self {
        Self { broken: is_stated(puzzle, clue).then_some(clue), ..Self::of(puzzle) }
    }

    #[inline]
    pub(super) fn allowed(&self, cell: Cell) -> DigitSet {
        match self.broken.filter(|clue| clue.cell() == cell) {
            Some(Clue::Given(_, digit)) => self.puzzle.rules().all_digits() - DigitSet::only(digit),
            Some(Clue::RuledOut(_, digit)) => DigitSet::only(digit),
            None => self.puzzle.allowed(cell),
        }
    }
}

fn is_stated(puzzle: &Puzzle, clue: Clue) -> bool {
    match clue {
        Clue::Given(cell, digit) => {
            puzzle.givens().is_some_and(|givens| givens[cell.index()] == digit.get())
        }
        Clue::RuledOut(cell, digit) => {
            puzzle.is_pencilmark() && !puzzle.allowed(cell).contains(digit)
        }
    }
}

/// A solver for one puzzle at a time, under the rules that it was built for.
pub(super) trait Search {
    /// Shows the digits of each solution once to `visit`, until it breaks. Fails when the
    /// meter's budget or patience runs out.
    fn search(
        &mut self,
        start: Start,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped>;
}
