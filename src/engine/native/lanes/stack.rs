//! A stack of boards that are written in place.

use std::ops::Range;

use super::vector::LaneBoard;

#[derive(Clone, Default)]
pub(super) struct Stack<const CELLS: usize> {
    boards: Vec<LaneBoard<CELLS>>,
    held: Range<usize>,
}

impl<const CELLS: usize> Stack<CELLS> {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.held = 0..0;
    }

    /// Adds a board for the caller to overwrite.
    #[inline]
    pub(super) fn push(&mut self) -> &mut LaneBoard<CELLS> {
        if self.held.end == self.boards.len() {
            self.boards.push([0; CELLS]);
        }
        self.held.end += 1;
        &mut self.boards[self.held.end - 1]
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<&LaneBoard<CELLS>> {
        self.held.next_back().map(|index| &self.boards[index])
    }

    #[inline]
    pub(super) fn take_oldest(&mut self) -> Option<&LaneBoard<CELLS>> {
        self.held.next().map(|index| &self.boards[index])
    }
}
