//! Propagation in all boards at once, by nothing but bitwise operations on slices.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::circuit::Circuit;
use super::wiring::{NodeSlices, Wiring};
use crate::engine::native::lists::Lists;
use crate::simd::slice::{BLOCK, Bits, Slice};

/// The boards of a round.
pub(super) struct SlicedBoards {
    /// For each row, the boards in which its way is open or taken.
    pub open: Vec<Slice>,
    /// For each row, the boards in which its way is known to be taken.
    pub taken: Vec<Slice>,
    pub dead: Slice,
    /// The boards that had an open cell when the last sweep began. Any other is dead or solved.
    pub unfilled: Slice,
    /// The boards that each need has lately refuted.
    pub failures: Vec<f32>,
    nodes: Vec<NodeSlices>,
}

impl SlicedBoards {
    pub(super) fn new(circuit: &Circuit) -> Self {
        let rows = vec![Slice::NONE; circuit.rows.next_multiple_of(BLOCK)];
        Self {
            open: rows.clone(),
            taken: rows,
            dead: Slice::NONE,
            unfilled: Slice::NONE,
            failures: vec![0.0; circuit.needs.len()],
            nodes: Vec::new(),
        }
    }

    pub(super) fn make_room_for(&mut self, wiring: &Wiring) {
        self.nodes.resize(self.nodes.len().max(wiring.nodes.next_power_of_two()), [Slice::NONE; 2]);
    }

    /// Applies every rule once. That refutes any full board that is no solution.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(
        &mut self,
        simd: S,
        circuit: &Circuit,
        wirings: &mut [Wiring],
        with_derived: bool,
    ) {
        let Circuit { needs, cells, rivals, overlaps, .. } = circuit;
        self.unfilled = Slice::of(self.meet(simd, needs, 0..*cells));
        self.exclude(simd, rivals);
        self.meet(simd, needs, *cells..needs.len());
        self.lock(simd, overlaps);
        self.meet(simd, needs, 0..*cells);
        for wiring in wirings {
            if wiring.trial.is_some() && !with_derived {
                continue;
            }
            let refuted = !wiring.follow(simd, &mut self.open, &mut self.nodes);
            wiring.failures += Slice::of(refuted & !self.dead.load(simd)).count() as f32;
            self.dead.add(simd, refuted);
        }
    }

    /// Takes the last way of each need, and rules out the others where one is taken. Gives the
    /// boards in which some need had a choice.
    #[inline(always)]
    fn meet<S: Simd>(&mut self, simd: S, needs: &Lists, which: Range<usize>) -> Bits<S> {
        let none = Slice::NONE.load(simd);
        let (mut dead, mut has_choice) = (self.dead.load(simd), none);
        let open = &mut self.open[..];
        let taken = &mut self.taken[..open.len()];
        for need in which {
            let rows = &needs[need as u32];
            let (mut once, mut twice, mut met, mut clash) = (none, none, none, none);
            for &row in rows {
                let is_open = open[row as usize].load(simd);
                let is_taken = taken[row as usize].load(simd);
                twice |= once & is_open;
                once |= is_open;
                clash |= met & is_taken;
                met |= is_taken;
            }
            for &row in rows {
                let is_open = open[row as usize].load(simd);
                let is_taken = taken[row as usize].load(simd);
                open[row as usize] = Slice::of(is_open & (is_taken | !met));
                taken[row as usize] = Slice::of(is_taken | (is_open & !twice));
            }
            self.failures[need] += Slice::of((clash | !once) & !dead).rough_count() as f32;
            dead |= clash | !once;
            has_choice |= twice;
        }
        self.dead = Slice::of(dead);
        has_choice
    }

    #[inline(always)]
    fn exclude<S: Simd>(&mut self, simd: S, rivals: &Lists) {
        for list in 0..rivals.len() as u32 {
            let (row, rivals) = (rivals[list][0] as usize, &rivals[list][1..]);
            self.open[row].keep(simd, !any(simd, &self.taken, rivals));
        }
    }

    /// Locked candidates: a need that has only ways which it shares with another meets that one too.
    #[inline(always)]
    fn lock<S: Simd>(&mut self, simd: S, overlaps: &Lists) {
        let open = &mut self.open[..];
        for pair in 0..overlaps.len() as u32 / 2 {
            let (first, second) = (&overlaps[2 * pair], &overlaps[2 * pair + 1]);
            let (in_first, mut in_second) = (any(simd, open, first), Slice::NONE.load(simd));
            for &row in second {
                in_second |= open[row as usize].load(simd);
                open[row as usize].keep(simd, in_first);
            }
            for &row in first {
                open[row as usize].keep(simd, in_second);
            }
        }
    }
}

#[inline(always)]
fn any<S: Simd>(simd: S, slices: &[Slice], rows: &[u32]) -> Bits<S> {
    let mut any = Slice::NONE.load(simd);
    for &row in rows {
        any |= slices[row as usize].load(simd);
    }
    any
}
