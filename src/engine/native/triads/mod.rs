//! One classic 9×9 puzzle at a time, with the whole board in a few vectors.
//!
//! It reasons about triads as the lanes do, but a vector holds 27 triads of one board rather than
//! one triad of many. A step narrows every box at once, and the search is the same at every level.

mod board;
mod vector;

use std::ops::ControlFlow;

use board::{ALL_DIGITS, Board, CELLS, Stored};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u16x16, u16x32};

use super::meter::Meter;
use super::question::{Search, Start};
use crate::model::{Rules, Stopped};
use crate::simd::Level;

pub(super) struct TriadSolver {
    tokens: fearless_simd::Level,
    /// For each open guess, the board on which that guess is ruled out. Each has filled a cell.
    alternatives: Box<[Stored; CELLS]>,
}

impl TriadSolver {
    /// The solver, if the rules are those of classic 9×9 Sudoku.
    pub(super) fn new(rules: &Rules, level: Level) -> Option<Self> {
        (rules.is_default() && rules.cell_count() == CELLS)
            .then(|| Self { tokens: level.tokens(), alternatives: Box::new([Stored::ZERO; CELLS]) })
    }

    #[inline(always)]
    fn search_in_vectors<S: Simd>(
        &mut self,
        simd: S,
        start: Start,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        if const { S::u16s::LEN == 32 } {
            self.search_with::<S, u16x32<S>, 1>(simd, start, meter, visit)
        } else {
            self.search_with::<S, u16x16<S>, 3>(simd, start, meter, visit)
        }
    }

    #[inline(always)]
    fn search_with<S: Simd, V: SimdInt<S, Element = u16>, const N: usize>(
        &mut self,
        simd: S,
        start: Start,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        let (mut board, mut depth) = (Board::<S, V, N>::new(simd, &allowed(start)), 0);
        loop {
            if board.propagate() {
                if let Some(cell) = board.choose() {
                    meter.guess(1)?;
                    board.guess(cell).store(&mut self.alternatives[depth]);
                    depth += 1;
                    continue;
                }
                if visit(&board.digits()).is_break() {
                    return Ok(());
                }
            }
            if depth == 0 {
                return Ok(());
            }
            depth -= 1;
            board = Board::load(simd, &self.alternatives[depth]);
        }
    }
}

#[inline(always)]
fn allowed(start: Start) -> [u16; CELLS] {
    let mut allowed = [0; CELLS];
    match start.puzzle.givens().filter(|_| start.broken.is_none()) {
        Some(givens) => {
            for (allowed, &given) in allowed.iter_mut().zip(&givens[..CELLS]) {
                *allowed = if given == 0 { ALL_DIGITS } else { 1 << (given.wrapping_sub(1) % 16) };
            }
        }
        None => {
            for cell in start.puzzle.rules().cells() {
                allowed[cell.index()] = start.allowed(cell).bits() as u16;
            }
        }
    }
    allowed
}

impl Search for TriadSolver {
    fn search(
        &mut self,
        start: Start,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        dispatch!(self.tokens, simd => self.search_in_vectors(simd, start, meter, visit))
    }
}
