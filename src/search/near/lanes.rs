//! Hundreds of puzzles that share most of their clues, solved at once by bit slicing.
//!
//! Each candidate of the shared clues has two masks, with a bit for each puzzle, or lane:
//!
//! ```text
//!                  lane 0 1 2 3 …
//! r1c2=5  possible      1 0 1 1     a cleared bit is never set again
//!         placed        1 0 0 0     a set bit is never cleared
//! ```
//!
//! So one vector instruction takes a step of inference in every lane. Lanes never backtrack. A lane
//! that dies or is solved before any guess has proved that it has no solution or just one. After a
//! guess, a solved lane is only a witness, and a dead one says nothing.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::cover::{Cover, counted};
use super::mask::{LANES, Mask};
use super::sweep::{State, Sweep, Tally, split};
use crate::model::{Budget, Cell, Digit, Grid, Puzzle, Stopped};
use crate::simd::Level;

pub(crate) struct PuzzleLanes {
    level: fearless_simd::Level,
    cover: Cover,
    states: Vec<State>,
    dead: Mask,
    solved: Mask,
}

impl PuzzleLanes {
    pub(crate) fn new(level: Level) -> Self {
        let (cover, states) = Default::default();
        Self { level: level.tokens(), cover, states, dead: Mask::ALL, solved: Mask::NONE }
    }

    /// Sets the clues that all lanes share. [`Self::reset`] comes next.
    pub(crate) fn share(&mut self, base: &Puzzle) {
        self.cover.rebuild(base.rules(), givens(base));
    }

    /// Takes every lane back to the shared clues. Those outside `used` count as dead.
    pub(crate) fn reset(&mut self, used: Mask) {
        let fresh = State { possible: Mask::ALL, placed: Mask::NONE };
        self.states.clear();
        dispatch!(self.level, _ => self.states.resize(self.cover.candidates.len(), fresh));
        self.dead = if self.cover.is_impossible { Mask::ALL } else { !used };
        self.solved = Mask::NONE;
    }

    /// Gives each of some puzzles a lane, in order, and shares the clues that they all have.
    pub(crate) fn load(&mut self, puzzles: &[Puzzle]) {
        let (rules, mut common) = (puzzles[0].rules(), givens(&puzzles[0]).to_vec());
        for puzzle in puzzles {
            let pairs = common.iter_mut().zip(givens(puzzle));
            pairs.for_each(|(shared, &own)| *shared *= u8::from(*shared == own));
        }
        self.cover.rebuild(rules, &common);
        self.reset(Mask::range(0..puzzles.len()));
        for (lane, puzzle) in puzzles.iter().enumerate() {
            for clue in puzzle.clues().filter(|clue| common[clue.cell().index()] == 0) {
                match self.candidate(clue.cell(), clue.digit()) {
                    Some(candidate) => self.place(candidate, lane),
                    None => self.dead.insert(lane),
                }
            }
        }
    }

    /// The digits that the shared clues leave to their blank cells. Other methods take a place in this list.
    pub(crate) fn candidates(&self) -> &[(Cell, Digit)] {
        &self.cover.candidates
    }

    pub(crate) fn candidate(&self, cell: Cell, digit: Digit) -> Option<usize> {
        self.cover.place(cell, digit)
    }

    /// Makes a candidate a clue of one lane.
    #[inline]
    pub(crate) fn place(&mut self, candidate: usize, lane: usize) {
        self.states[candidate].placed.insert(lane);
    }

    /// Rules a candidate out of every lane.
    #[inline]
    pub(crate) fn forbid(&mut self, candidate: usize) {
        let state = &mut self.states[candidate];
        state.possible = Mask::NONE;
        self.dead = self.dead | state.placed;
    }

    /// Rules each candidate of some pairs out of the lanes in which the other is placed.
    pub(crate) fn keep_apart(&mut self, pairs: &[[u32; 2]]) {
        dispatch!(self.level, simd => {
            let mut dead = self.dead.load(simd);
            for &[first, second] in pairs {
                let (first, second) = (first as usize, second as usize);
                let has_first = self.states[first].placed.load(simd);
                let has_second = self.states[second].placed.load(simd);
                dead |= has_first & has_second;
                self.states[first].possible = (self.states[first].possible.load(simd) & !has_second).into();
                self.states[second].possible = (self.states[second].possible.load(simd) & !has_first).into();
            }
            self.dead = dead.into();
        });
    }

    /// The lanes in which a candidate is neither placed nor ruled out.
    #[inline]
    pub(crate) fn undecided(&self, candidate: usize) -> Mask {
        self.states[candidate].possible & !self.states[candidate].placed
    }

    /// The lanes in which a candidate is placed.
    #[inline]
    pub(crate) fn placed(&self, candidate: usize) -> Mask {
        self.states[candidate].placed
    }

    /// The grid of a solved lane, where `base` is the shared puzzle.
    pub(crate) fn solution(&self, base: &Puzzle, lane: usize) -> Grid {
        let mut digits = givens(base).to_vec();
        for (&(cell, digit), state) in self.cover.candidates.iter().zip(&self.states) {
            digits[cell.index()] |= digit.get() * u8::from(state.placed.contains(lane));
        }
        Grid::from_valid(base.rules(), digits)
    }

    pub(crate) fn dead(&self) -> Mask {
        self.dead
    }

    pub(crate) fn solved(&self) -> Mask {
        self.solved & !self.dead
    }

    /// The lanes that are neither dead nor solved.
    pub(crate) fn open(&self) -> Mask {
        !(self.dead | self.solved)
    }

    /// Places naked and hidden singles until there are none.
    pub(crate) fn propagate(&mut self, budget: &Budget) -> Result<(), Stopped> {
        // A sweep that places nothing may still rule out candidates, and so leave singles to the next.
        while !self.sweep().is_empty() || !self.sweep().is_empty() {
            self.poll(budget)?;
        }
        Ok(())
    }

    /// Checks the budget if a sweep takes long enough for that to matter.
    #[inline]
    pub(crate) fn poll(&self, budget: &Budget) -> Result<(), Stopped> {
        if self.states.len() > 2 * LANES { budget.check() } else { Ok(()) }
    }

    /// Visits every group once, and returns the open lanes that placed something.
    pub(crate) fn sweep(&mut self) -> Mask {
        dispatch!(self.level, simd => self.sweep_with(simd))
    }

    #[inline(always)]
    fn sweep_with<S: Simd>(&mut self, simd: S) -> Mask {
        let none = Mask::NONE.load(simd);
        let mut sweep = Sweep { dead: self.dead.load(simd), unfilled: none, moved: none };
        let (states, cover) = (&mut self.states[..], &self.cover);
        macro_rules! unrolled {
            ($($length:literal)*) => {$(
                for group in cover.short[$length].as_chunks::<$length>().0 {
                    sweep.short(states, group);
                }
            )*};
        }
        unrolled!(1 2 3 4 5 6 7 8 9);
        for group in counted(&cover.long) {
            sweep.long(states, group);
        }
        for group in counted(&cover.loose) {
            let tally = Tally::after_eliminating(simd, states, group);
            sweep.dead |= tally.placed & tally.two;
        }
        self.dead = sweep.dead.into();
        self.solved = (!sweep.unfilled).into();
        (sweep.moved & !sweep.dead).into()
    }

    /// Splits each of `lanes` on one candidate: placed in the lanes of `taken`, ruled out in the others.
    ///
    /// The candidate is the first of a group with only two left, if there is one. `turn` varies the
    /// choice, which otherwise depends only on the lane's state.
    pub(crate) fn guess(&mut self, lanes: Mask, taken: Mask, turn: usize) {
        dispatch!(self.level, simd => self.guess_with(simd, lanes, taken, turn));
    }

    #[inline(always)]
    fn guess_with<S: Simd>(&mut self, simd: S, lanes: Mask, taken: Mask, turn: usize) {
        let (mut waiting, taken) = (lanes.load(simd), taken.load(simd));
        let (states, cover) = (&mut self.states[..], &self.cover);
        for only_pairs in [true, false] {
            for (length, list) in cover.short.iter().enumerate().skip(2) {
                let (front, back) = list.split_at(turn % (list.len() / length).max(1) * length);
                for part in [back, front] {
                    for group in part.chunks_exact(length) {
                        waiting = split(states, group, waiting, taken, only_pairs);
                    }
                    if Mask::from(waiting).is_empty() {
                        return;
                    }
                }
            }
            for group in counted(&cover.long) {
                waiting = split(states, group, waiting, taken, only_pairs);
            }
        }
    }
}

/// The digits of a puzzle that a search has accepted.
pub(crate) fn givens(puzzle: &Puzzle) -> &[u8] {
    puzzle.givens().expect("searches refuse pencilmark puzzles when they are set up")
}
