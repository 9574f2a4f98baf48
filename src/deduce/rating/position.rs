//! What the ratings ask of a board, whichever way it is stored.

use crate::model::{Budget, Cell, Digit, Stopped};

/// A digit that a cell may hold.
pub(in crate::deduce) type Candidate = (Cell, Digit);

/// Singles and braids of up to `length`, inside `depth` levels of assumption.
///
/// No method loses a deduction when candidates go, so each has one fixed point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Method {
    pub(super) depth: u32,
    pub(super) length: u32,
}

impl Method {
    pub(crate) const SINGLES: Self = Self::trials(0);

    pub(crate) const fn trials(depth: u32) -> Self {
        Self { depth, length: 0 }
    }

    pub(crate) const fn braids(length: u32) -> Self {
        Self { depth: 0, length }
    }

    /// This method inside further levels of assumption.
    pub(crate) const fn inside(self, levels: u32) -> Self {
        Self { depth: self.depth + levels, ..self }
    }

    /// The method that follows an assumption, if this one makes any.
    pub(super) fn inner(self) -> Option<Self> {
        Some(Self { depth: self.depth.checked_sub(1)?, ..self })
    }
}

/// Candidates among which every single has been placed, unless that met a contradiction.
pub(in crate::deduce) trait Position<'r> {
    /// A copy that goes its own way.
    fn fork(&self) -> Box<dyn Position<'r> + 'r>;

    /// The candidates that are neither placed nor gone.
    fn open(&self) -> Vec<Candidate>;

    fn is_open(&self, candidate: Candidate) -> bool;

    /// Whether a candidate that was open at the start is now open or placed.
    fn allows(&self, candidate: Candidate) -> bool;

    fn is_solved(&self) -> bool;

    /// Whether it has met a contradiction. After that, no other answer means anything.
    fn is_refuted(&self) -> bool;

    /// Places an open candidate, and the singles that follow.
    fn place(&mut self, candidate: Candidate);

    /// Removes an open candidate, and places the singles that follow.
    fn remove(&mut self, candidate: Candidate);

    /// Goes to the fixed point of a method.
    fn close(&mut self, method: Method, budget: &Budget) -> Result<(), Stopped>;

    /// A copy with an open candidate placed.
    fn assuming(&self, candidate: Candidate) -> Box<dyn Position<'r> + 'r> {
        let mut copy = self.fork();
        copy.place(candidate);
        copy
    }
}
