//! One hard puzzle, by a depth-first search that takes hundreds of nodes of its tree at a time.
//!
//! A board is a bit for each way. A round takes the top boards off a stack and turns them into
//! slices, so that one operation works on the same way of all of them. Every constraint is then a
//! fixed circuit of ands and ors, cheap enough to leave only digits that have a support.
//!
//! The width of a round is the same whichever instructions run, and so is the search.

mod branching;
mod circuit;
mod sweep;
mod wiring;

use std::ops::ControlFlow;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use crate::simd::slice::{BLOCK, PackedBoards, Slice, WIDTH};
use branching::Branching;
use circuit::{Circuit, TAKEN};
use sweep::SlicedBoards;
use wiring::Wiring;

use super::cover::{ExactCover, Way};
use super::meter::Meter;
use super::network::PlacedDiagram;
use crate::simd::Level;

/// How often a round applies every rule. The first time it leaves out the derived ones.
const SWEEPS: usize = 3;
/// The rounds in which weights are learnt before the top of the tree is chosen in earnest.
const WARM_UP: u64 = 8;
const SECOND_WARM_UP: u64 = 20;
const RANKING_INTERVAL: u64 = 4;
/// After this many rounds, and then each three times as many, it tries the other kind of branching.
const LONG_RUN: u64 = 2000;
/// It first branches on places too if this share of the failures are digits with no place.
const PLACES_SHARE: f32 = 0.72;
/// What a round leaves of the count of failures.
const DECAY: f32 = 0.97;
/// After so many rounds, a derived diagram must refute this share of what is usual for its cost.
const TRIAL: f32 = 5.0;
const LEAST_YIELD: f32 = 0.1;

pub(super) struct SlicedSearch {
    circuit: Circuit,
    wirings: Vec<Wiring>,
    packed: PackedBoards,
    boards: SlicedBoards,
    branching: Branching,
    tokens: fearless_simd::Level,
    /// The words of a board.
    words: usize,
    /// The boards that wait, end to end, and the row that each is to take.
    stack: Vec<u64>,
    branches: Vec<u32>,
    rounds: u64,
    restarted: u64,
    /// The round before which the search starts again, unless it has shown a solution.
    next_restart: Option<u64>,
    /// Whether it branches on where a digit goes, and not only on what a cell holds.
    with_places: bool,
}

impl SlicedSearch {
    /// `settled` tells which ways are taken or ruled out for good. Singles must have been taken.
    /// With the cover, `diagrams` must allow just the solutions.
    pub(super) fn new(
        cover: &ExactCover,
        settled: impl Fn(Way) -> Option<bool>,
        diagrams: &[PlacedDiagram],
        level: Level,
    ) -> Self {
        let circuit = Circuit::new(cover, settled);
        let words = circuit.rows.div_ceil(BLOCK);
        let mut search = Self {
            wirings: Vec::new(),
            packed: PackedBoards::new(words),
            boards: SlicedBoards::new(&circuit),
            branching: Branching::new(&circuit),
            circuit,
            tokens: level.tokens(),
            words,
            stack: vec![u64::MAX; words],
            branches: vec![TAKEN],
            rounds: 0,
            restarted: 0,
            next_restart: Some(WARM_UP),
            with_places: false,
        };
        diagrams.iter().for_each(|placed| search.wire(placed, false));
        search
    }

    /// Adds a diagram. One that is derived is kept only so long as it pays for itself.
    pub(super) fn wire(&mut self, placed: &PlacedDiagram, is_derived: bool) {
        let wiring = Wiring::new(&self.circuit, placed, is_derived);
        self.boards.make_room_for(&wiring);
        self.wirings.push(wiring);
    }

    /// About how many rows a sweep reads.
    pub(super) fn cost(&self) -> usize {
        self.circuit.cost() + self.wirings.iter().map(Wiring::cost).sum::<usize>()
    }

    /// Runs a round, and shows its solutions. Breaks when the search is over.
    pub(super) fn round(
        &mut self,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.next_restart == Some(self.rounds) {
            self.restart();
        }
        if self.rounds < self.restarted + WARM_UP || self.rounds.is_multiple_of(RANKING_INTERVAL) {
            self.branching.rank(
                &self.circuit,
                &self.wirings,
                &self.boards.failures,
                self.with_places,
            );
        }
        self.rounds += 1;
        self.take_boards();
        dispatch!(self.tokens, simd => self.propagate_and_choose(simd));
        self.review();
        let dead = self.boards.dead;
        for board in (0..WIDTH).filter(|&board| !dead.has(board)) {
            if self.boards.unfilled.has(board) {
                meter.guesses += u64::from(self.branching.chosen[board].is_some());
                self.push_branches(board);
            } else {
                self.next_restart = None;
                visit(&self.solution(board))?;
            }
        }
        if self.stack.is_empty() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Has the top of the tree chosen again, once the diagrams wired so far have their weights.
    pub(super) fn restart_soon(&mut self) {
        self.next_restart = self.next_restart.map(|_| self.rounds + SECOND_WARM_UP);
    }

    fn restart(&mut self) {
        (self.stack, self.branches) = (vec![u64::MAX; self.words], vec![TAKEN]);
        if self.rounds < LONG_RUN {
            let in_diagrams: f32 = self.wirings.iter().map(|wiring| wiring.failures).sum();
            let (cells, places) = self.boards.failures.split_at(self.circuit.cells);
            let [in_cells, in_places] = [cells, places].map(|needs| needs.iter().sum::<f32>());
            self.with_places = in_places > PLACES_SHARE * (in_diagrams + in_cells + in_places);
        } else {
            self.with_places ^= true;
        }
        self.restarted = self.rounds;
        self.next_restart = Some(LONG_RUN.max(3 * self.rounds));
    }

    fn take_boards(&mut self) {
        let waiting = self.branches.len().saturating_sub(WIDTH);
        self.boards.taken.fill(Slice::NONE);
        self.boards.dead = Slice::NONE;
        (self.branches.len() - waiting..WIDTH).for_each(|idle| self.boards.dead.insert(idle));
        let boards = self.stack[waiting * self.words..].chunks(self.words);
        for (board, (words, row)) in boards.zip(self.branches.drain(waiting..)).enumerate() {
            self.packed.set(board, words);
            self.boards.taken[row as usize].insert(board);
        }
        self.stack.truncate(waiting * self.words);
    }

    #[inline(always)]
    fn propagate_and_choose<S: Simd>(&mut self, simd: S) {
        let boards = &mut self.boards;
        self.packed.slice_into(simd, &mut boards.open);
        for sweep in 0..SWEEPS {
            boards.sweep(simd, &self.circuit, &mut self.wirings, sweep > 0);
        }
        let stuck = Slice::of(boards.unfilled.load(simd) & !boards.dead.load(simd));
        self.branching.choose(simd, &self.circuit, &boards.open, stuck);
        self.packed.pack(simd, &mut boards.open);
    }

    /// Lets the failures fade, and drops the derived diagrams that refute too little for their cost.
    fn review(&mut self) {
        // A floor keeps slow subnormal numbers away.
        let fade = |failures: &mut f32| *failures = (*failures * DECAY).max(1e-9);
        self.boards.failures.iter_mut().for_each(fade);
        let was_full = !self.branches.is_empty();
        let least = LEAST_YIELD * self.boards.dead.count() as f32 / self.cost() as f32;
        self.wirings.retain_mut(|wiring| {
            fade(&mut wiring.failures);
            let cost = wiring.cost() as f32;
            let Some(trial) = &mut wiring.trial else { return true };
            *trial = (*trial + f32::from(was_full)) * DECAY;
            !was_full || *trial < TRIAL || wiring.failures >= least * cost * *trial
        });
    }

    fn solution(&self, board: usize) -> Vec<u8> {
        let words: Vec<u64> = self.packed.get(board).collect();
        let digits = self.circuit.variables[..self.circuit.cell_count].iter().flatten();
        digits.filter(|&&(_, row)| has(&words, row)).map(|&(digit, _)| digit as u8 + 1).collect()
    }

    /// Pushes a board for each way of the chosen need. With none chosen the board is full, and goes
    /// back to be checked.
    fn push_branches(&mut self, board: usize) {
        let (first, before) = (self.stack.len(), self.branches.len());
        self.stack.extend(self.packed.get(board));
        let rows =
            self.branching.chosen[board].map_or(&[TAKEN][..], |need| &self.circuit.needs[need]);
        // Which rows are open is unpredictable, so they are gathered without a branch.
        self.branches.extend(rows);
        let mut end = before;
        for &row in rows {
            self.branches[end] = row;
            end += usize::from(has(&self.stack[first..], row));
        }
        self.branches.truncate(end);
        (before + 1..end).for_each(|_| self.stack.extend_from_within(first..first + self.words));
    }
}

#[inline]
fn has(board: &[u64], row: u32) -> bool {
    board[row as usize / BLOCK] >> (row as usize % BLOCK) & 1 == 1
}
