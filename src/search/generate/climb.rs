//! Climbs to a rare rating: the hardest puzzle met so far is the next to have its clues moved.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::steer::Steering;
use crate::deduce::rating::Rater;
use crate::engine::EngineError;
use crate::model::{Grid, Puzzle};
use crate::search::near::sieve::Sieve;
use crate::search::with;
use crate::simd::Level;

/// A symmetric puzzle moves by getting about so many clues back, in so many ways.
const CLUES_PUT_BACK: usize = 4;
const PUT_BACKS: usize = 32;
/// A climb ends after this many steps that meet no harder puzzle.
const PATIENCE: usize = 200;

impl Steering<'_> {
    /// Climbs until the puzzle is not too easy or no harder one turns up, and tells how it compares.
    pub(super) fn climb(&mut self) -> Result<Ordering, EngineError> {
        let (mut waiting, mut met) = (BTreeSet::new(), FxHashSet::default());
        let (mut best, mut stalled) = ((0, 0), 0);
        loop {
            let order = self.compare(&self.attempt.puzzle)?;
            if order.is_gt() || (order.is_eq() && self.attempt.has_wanted_count()) {
                return Ok(order);
            }
            for (puzzle, solution) in self.neighbours()? {
                if met.insert(puzzle.clone()) {
                    let hardness = Rater::new(&puzzle, &solution).hardness(self.budget)?;
                    waiting.insert((hardness, puzzle, solution));
                }
            }
            let Some((hardness, puzzle, solution)) =
                waiting.pop_last().filter(|_| stalled < PATIENCE)
            else {
                return Ok(Ordering::Less);
            };
            (best, stalled) = if hardness > best { (hardness, 0) } else { (best, stalled + 1) };
            *self.attempt = self.attempt.branch(puzzle, solution, 0);
        }
    }

    /// Minimal puzzles near the present one. Swapping a clue may change the solution, and gets much
    /// further than putting clues back, but would break a symmetry.
    fn neighbours(&mut self) -> Result<Vec<(Puzzle, Grid)>, EngineError> {
        let (puzzle, solution) = (self.attempt.puzzle.clone(), self.attempt.solution.clone());
        let mut near =
            self.minimal_inside(vec![(puzzle.clone(), solution); PUT_BACKS], CLUES_PUT_BACK)?;
        if self.orbits.len() == puzzle.rules().cell_count() {
            let (mut sieve, mut swaps) = (Sieve::new(Level::current(), self.budget), Vec::new());
            for removed in puzzle.clues() {
                let base = puzzle.without(removed);
                let sorted = sieve.sort(self.engine, &base, |clue| clue != removed)?;
                swaps.extend(
                    sorted.unique.into_iter().map(|(clue, grid)| (with(&base, clue), grid)),
                );
            }
            near.extend(self.minimal_inside(swaps, 0)?);
        }
        Ok(near)
    }
}
