//! Positions on a [`Table`] of the narrowest width that holds them.

use std::rc::Rc;

use fearless_simd::{Simd, dispatch};

use super::closure::Closure;
use super::position::{Candidate, Method, Position};
use super::table::{SlotLayout, State, Table};
use crate::deduce::board::CandidateBoard;
use crate::model::{Budget, Grid, Stopped};
use crate::simd::Level;

/// A board whose singles are placed, packed unless it is too wide. `solution` only saves work.
pub(super) fn pack<'r>(
    board: &CandidateBoard<'r>,
    solution: Option<&Grid>,
    level: Level,
) -> Box<dyn Position<'r> + 'r> {
    let is_open = !board.is_refuted() && !board.is_solved();
    let Some(layout) = is_open.then(|| SlotLayout::of(board)).flatten() else {
        return board.fork();
    };
    let fits = |grid: &&Grid| board.rules.cells().all(|cell| board.has((cell, grid.digit(cell))));
    let solution = solution.filter(fits);
    dispatch!(level.tokens(), simd => match layout.vectors() {
        ..=2 => Packed::<_, 2>::boxed(simd, board, &layout, solution),
        3 => Packed::<_, 3>::boxed(simd, board, &layout, solution),
        4..=8 => Packed::<_, 8>::boxed(simd, board, &layout, solution),
        9..=32 => Packed::<_, 32>::boxed(simd, board, &layout, solution),
        _ => board.fork(),
    })
}

#[derive(Clone)]
struct Packed<S: Simd, const N: usize> {
    table: Rc<Table<S, N>>,
    /// `None` after a contradiction.
    state: Option<State<S, N>>,
}

impl<S: Simd, const N: usize> Packed<S, N> {
    fn boxed<'r>(
        simd: S,
        board: &CandidateBoard,
        layout: &SlotLayout,
        solution: Option<&Grid>,
    ) -> Box<dyn Position<'r> + 'r> {
        let (table, state) = simd.vectorize(
            #[inline(always)]
            || Table::<S, N>::new(simd, board, layout, solution),
        );
        Box::new(Self { table: Rc::new(table), state: Some(state) })
    }

    fn has_open(&self, bit: usize) -> bool {
        self.state.as_ref().is_some_and(|at| at.alive.contains(bit) && !at.placed.contains(bit))
    }

    fn decide(&mut self, candidate: Candidate, is_true: bool) {
        let (table, Some(state)) = (&self.table, &self.state) else { return };
        let entry = table.entry(table.number(candidate));
        self.state = table.simd.vectorize(
            #[inline(always)]
            || {
                table.settled(match is_true {
                    true => state.with(entry),
                    false => State { alive: state.alive.without(&entry.own), ..*state },
                })
            },
        );
    }
}

impl<'r, S: Simd, const N: usize> Position<'r> for Packed<S, N> {
    fn fork(&self) -> Box<dyn Position<'r> + 'r> {
        Box::new(self.clone())
    }

    fn open(&self) -> Vec<Candidate> {
        let open = self.table.candidates.iter().filter(|&&(_, bit)| self.has_open(bit));
        open.map(|&(candidate, _)| candidate).collect()
    }

    fn is_open(&self, candidate: Candidate) -> bool {
        let known = self.table.candidates.get(self.table.number(candidate));
        known.is_some_and(|&(_, bit)| self.has_open(bit))
    }

    fn allows(&self, candidate: Candidate) -> bool {
        let (_, bit) = self.table.candidates[self.table.number(candidate)];
        self.state.as_ref().is_some_and(|state| state.alive.contains(bit))
    }

    fn is_solved(&self) -> bool {
        let Some(state) = &self.state else { return false };
        self.table.simd.vectorize(
            #[inline(always)]
            || state.open().is_empty(),
        )
    }

    fn is_refuted(&self) -> bool {
        self.state.is_none()
    }

    fn place(&mut self, candidate: Candidate) {
        self.decide(candidate, true);
    }

    fn remove(&mut self, candidate: Candidate) {
        self.decide(candidate, false);
    }

    fn close(&mut self, method: Method, budget: &Budget) -> Result<(), Stopped> {
        if let Some(state) = self.state.as_ref().filter(|_| method != Method::SINGLES) {
            budget.check()?;
            self.state = Closure::new(&self.table, budget).of(state, method)?;
        }
        Ok(())
    }
}
