//! Moves the clues of a puzzle until it has the difficulty and the number of clues asked for.
//!
//! A puzzle that is too hard gets clues that leave it hard enough. If it has to be minimal, it then
//! takes the clues that easier methods deduce too, and is minimised again: nothing inside is too
//! easy, and much has the same key step.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use itertools::Itertools;
use rand::seq::SliceRandom;

use super::attempt::{Attempt, Miss, remove_clues};
use super::expert::Angler;
use crate::deduce::{Difficulty, Eased, Grade};
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Cell, Clue, Grid, Puzzle, Stopped};

/// How many orders of adding clues are tried.
const ORDERS: usize = 4;
/// How often a ceiling is minimised: so many rounds, of so many that share the engine's lanes.
const ROUNDS: usize = 4;
const PER_ROUND: usize = 8;

/// One attempt on its way to what was asked for.
pub(super) struct Steering<'a> {
    pub(super) attempt: &'a mut Attempt,
    pub(super) orbits: &'a [Vec<Cell>],
    pub(super) difficulty: Difficulty,
    pub(super) counts: &'a RangeInclusive<usize>,
    pub(super) engine: &'a mut dyn Engine,
    pub(super) budget: &'a Budget,
}

impl Steering<'_> {
    /// From a minimal puzzle to another. `order` is how it compares.
    pub(super) fn toward_minimal(&mut self, order: Ordering) -> Result<Option<Miss>, EngineError> {
        match order {
            Ordering::Less => return Ok(Some(Miss::Other)),
            Ordering::Equal => return Ok(self.attempt.miss()),
            // A fresh grid is the quicker way to a common difficulty.
            Ordering::Greater if !self.difficulty.is_rare() => return Ok(Some(Miss::NeedsPadding)),
            Ordering::Greater => {}
        }
        let Some(Eased { puzzle, ceiling }) = self.ease()? else { return Ok(Some(Miss::Other)) };
        if puzzle == self.attempt.puzzle {
            return Ok(self.attempt.miss());
        }
        let start = (ceiling, self.attempt.solution.clone());
        for _ in 0..ROUNDS {
            for (puzzle, _) in self.minimal_inside(vec![start.clone(); PER_ROUND], 0)? {
                if self.counts.contains(&puzzle.clue_count()) && self.compare(&puzzle)?.is_eq() {
                    self.attempt.puzzle = puzzle;
                    return Ok(None);
                }
            }
        }
        Ok(Some(Miss::NeedsPadding))
    }

    /// From a unique puzzle to one that need not be minimal, with `goal` clues if it can.
    pub(super) fn toward_padded(
        &mut self,
        order: Ordering,
        goal: usize,
    ) -> Result<Option<Miss>, EngineError> {
        match order {
            Ordering::Less => return Ok(Some(Miss::Other)),
            Ordering::Equal => {}
            Ordering::Greater => match self.ease()? {
                Some(eased) => self.attempt.puzzle = eased.puzzle,
                None => return Ok(Some(Miss::Other)),
            },
        }
        self.thin(goal)?;
        for orbit in shuffled(self.orbits, self.attempt) {
            let count = self.attempt.puzzle.clue_count();
            if count < goal && count + orbit.len() <= *self.counts.end() && !self.is_given(orbit) {
                let more = self.toggled(orbit);
                if self.compare(&more)?.is_eq() {
                    self.attempt.puzzle = more;
                }
            }
        }
        Ok((!self.counts.contains(&self.attempt.puzzle.clue_count())).then_some(Miss::Other))
    }

    /// Removes clues, down to `goal`, while the puzzle is not too hard. That needs no solver.
    pub(super) fn thin(&mut self, goal: usize) -> Result<(), Stopped> {
        // Nested chains would take long to give up on each clue that is needed.
        let bound = match self.difficulty {
            Difficulty::Grade(Grade::Fiendish) => Difficulty::Rating { depth: 1, braid: None },
            other => other,
        };
        for orbit in shuffled(self.orbits, self.attempt) {
            if self.attempt.puzzle.clue_count() > goal && self.is_given(orbit) {
                let fewer = self.toggled(orbit);
                if bound.compare(&fewer, &self.attempt.solution, self.budget)?.is_le() {
                    self.attempt.puzzle = fewer;
                }
            }
        }
        Ok(())
    }

    fn is_given(&self, orbit: &[Cell]) -> bool {
        self.attempt.puzzle.given(orbit[0]).is_some()
    }

    /// The puzzle with the clues of an orbit added or removed.
    fn toggled(&self, orbit: &[Cell]) -> Puzzle {
        let mut puzzle = self.attempt.puzzle.clone();
        for clue in orbit.iter().map(|&at| Clue::Given(at, self.attempt.solution.digit(at))) {
            if self.is_given(orbit) { puzzle.remove(clue) } else { puzzle.add(clue) }
        }
        puzzle
    }

    pub(super) fn compare(&self, puzzle: &Puzzle) -> Result<Ordering, Stopped> {
        self.difficulty.compare(puzzle, &self.attempt.solution, self.budget)
    }

    fn ease(&mut self) -> Result<Option<Eased>, Stopped> {
        if self.difficulty == Difficulty::Grade(Grade::Expert) {
            let angler = Angler::new(self.attempt.puzzle.rules(), self.orbits, self.budget);
            let ceiling = angler.ceiling(self.attempt)?;
            return Ok(ceiling.map(|ceiling| Eased { puzzle: ceiling.clone(), ceiling }));
        }
        let (puzzle, solution) = (self.attempt.puzzle.clone(), self.attempt.solution.clone());
        let orders = (0..ORDERS).map(|_| shuffled(self.orbits, self.attempt));
        self.difficulty.ease(&puzzle, &solution, orders, self.budget)
    }

    /// A minimal puzzle inside each of some unique ones, to which about `extra` clues are added first.
    pub(super) fn minimal_inside(
        &mut self,
        starts: Vec<(Puzzle, Grid)>,
        extra: usize,
    ) -> Result<Vec<(Puzzle, Grid)>, EngineError> {
        let branch = |(puzzle, solution)| self.attempt.branch(puzzle, solution, extra);
        let mut branches = starts.into_iter().map(branch).collect_vec();
        remove_clues(self.engine, &mut branches)?;
        Ok(branches.into_iter().map(|branch| (branch.puzzle, branch.solution)).collect())
    }
}

fn shuffled<'o>(orbits: &'o [Vec<Cell>], attempt: &mut Attempt) -> Vec<&'o [Cell]> {
    let mut order = orbits.iter().map(Vec::as_slice).collect_vec();
    order.shuffle(&mut attempt.rng);
    order
}
