//! The steps that one depth of the sieve tries, and what becomes of the grids that fit each.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::tree::Step;
use crate::model::{Cell, Digit};
use crate::simd::slice::{Bits, Slice};

/// A step, as one depth holds it.
#[derive(Clone, Copy)]
pub(super) struct Move {
    pub cell: Cell,
    pub digit: Option<Digit>,
    /// The grids known to fit.
    pub fits: u8,
    /// Its place among the moves of the depth above, or of its own where that starts afresh.
    pub slot: u32,
}

impl Move {
    pub(super) fn step(self) -> Step {
        (self.cell, self.digit)
    }
}

/// Some moves, and a use for the grids that fit each.
pub(super) trait Sink {
    fn len(&self) -> usize;
    fn get(&self, index: usize) -> Move;
    fn put<S: Simd>(&mut self, simd: S, index: usize, fitting: Bits<S>);
}

/// Stores them.
pub(super) struct Row<'a> {
    pub moves: &'a [Move],
    pub row: &'a mut [Slice],
}

impl Sink for Row<'_> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.moves.len()
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Move {
        self.moves[index]
    }

    #[inline(always)]
    fn put<S: Simd>(&mut self, _: S, index: usize, fitting: Bits<S>) {
        self.row[index] = Slice::of(fitting);
    }
}

/// Keeps the moves that are still not refuted at the front.
pub(super) struct Tally<'a> {
    pub open: &'a mut [Move],
    pub kept: usize,
}

impl Sink for Tally<'_> {
    #[inline(always)]
    fn len(&self) -> usize {
        self.open.len()
    }

    #[inline(always)]
    fn get(&self, index: usize) -> Move {
        self.open[index]
    }

    /// Counts bytes, not bits, which is quicker and never too many.
    #[inline(always)]
    fn put<S: Simd>(&mut self, _: S, index: usize, fitting: Bits<S>) {
        let bytes: u8x64<S> = fitting.bitcast();
        let mut tallied = self.open[index];
        tallied.fits += bytes.simd_eq(0).to_bitmask().count_zeros() as u8;
        self.open[self.kept] = tallied;
        self.kept += usize::from(tallied.fits < 2);
    }
}
