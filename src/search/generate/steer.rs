//! Moves the clues of a puzzle until it has the difficulty and the number of clues asked for.
//!
//! A puzzle that is too easy climbs: it takes the hardest of some minimal puzzles near it. One that
//! is too hard gets clues that leave it hard enough. If it has to be minimal, it then takes the
//! clues that easier methods deduce too, and is minimised again: nothing inside is too easy, and
//! much has the same key step.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::attempt::{Attempt, Miss, remove_clues};
use crate::deduce::rating::Rater;
use crate::deduce::{Difficulty, Eased, Grade};
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Cell, Clue, Puzzle, Stopped};

/// How many orders of adding clues are tried. Few lead to a fish, but each is quick to reject.
const ORDERS: usize = 4;
const ORDERS_FOR_FISH: usize = 32;
/// How often a ceiling is minimised: so many rounds, of so many that share the engine's lanes.
const ROUNDS: usize = 4;
const PER_ROUND: usize = 8;
/// A step of a climb puts back about so many clues, in so many ways.
const CLUES_PUT_BACK: usize = 4;
const PER_STEP: usize = 32;
/// A climb ends after this many steps with no gain.
const PATIENCE: usize = 30;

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
    /// From a minimal puzzle to another.
    pub(super) fn toward_minimal(&mut self) -> Result<Option<Miss>, EngineError> {
        match self.climb()? {
            Ordering::Less => return Ok(Some(Miss::Other)),
            Ordering::Equal => return Ok(self.attempt.miss()),
            Ordering::Greater if self.difficulty.is_lowest() => {
                return Ok(Some(Miss::NeedsPadding));
            }
            Ordering::Greater => {}
        }
        if let Some(Eased { ceiling, .. }) = self.ease()? {
            for _ in 0..ROUNDS {
                for puzzle in self.minimal_near(&ceiling, 0, PER_ROUND)? {
                    if self.counts.contains(&puzzle.clue_count()) && self.compare(&puzzle)?.is_eq()
                    {
                        self.attempt.puzzle = puzzle;
                        return Ok(None);
                    }
                }
            }
        }
        Ok(Some(Miss::NeedsPadding))
    }

    /// From a unique puzzle to one that need not be minimal, with `goal` clues if it can.
    pub(super) fn toward_padded(&mut self, goal: usize) -> Result<Option<Miss>, EngineError> {
        if !self.difficulty.is_lowest() && self.attempt.is_full() {
            self.thin(0)?;
        }
        match self.climb()? {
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
    fn thin(&mut self, goal: usize) -> Result<(), Stopped> {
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

    fn compare(&self, puzzle: &Puzzle) -> Result<Ordering, Stopped> {
        self.difficulty.compare(puzzle, &self.attempt.solution, self.budget)
    }

    fn ease(&mut self) -> Result<Option<Eased>, Stopped> {
        let (puzzle, solution) = (self.attempt.puzzle.clone(), self.attempt.solution.clone());
        let count = if self.difficulty == Difficulty::Grade(Grade::Expert) {
            ORDERS_FOR_FISH
        } else {
            ORDERS
        };
        let orders = (0..count).map(|_| shuffled(self.orbits, self.attempt));
        self.difficulty.ease(&puzzle, &solution, orders, self.budget)
    }

    /// Climbs while the puzzle is below a rating and gets harder, and tells how it then compares.
    /// Grades are all common, or lie below common ones.
    fn climb(&mut self) -> Result<Ordering, EngineError> {
        let mut order = self.compare(&self.attempt.puzzle)?;
        if matches!(self.difficulty, Difficulty::Grade(_)) {
            return Ok(order);
        }
        let (solution, budget) = (self.attempt.solution.clone(), self.budget);
        let (mut best, mut stalled) = (None, 0);
        while order.is_lt() && stalled < PATIENCE {
            stalled += 1;
            let from = self.attempt.puzzle.clone();
            let near = self.minimal_near(&from, CLUES_PUT_BACK, PER_STEP)?.into_iter();
            let mut hardest = None;
            for puzzle in near.filter(|puzzle| *puzzle != from).unique() {
                let hardness = Rater::new(&puzzle, &solution).hardness(budget)?;
                hardest = hardest.max(Some((hardness, puzzle)));
            }
            let Some((hardness, puzzle)) = hardest else { continue };
            if Some(hardness) > best {
                (best, stalled, order) = (Some(hardness), 0, self.compare(&puzzle)?);
                self.attempt.puzzle = puzzle;
            }
        }
        Ok(order)
    }

    /// Minimal puzzles inside a unique one to which about `extra` random clues have been added.
    fn minimal_near(
        &mut self,
        puzzle: &Puzzle,
        extra: usize,
        count: usize,
    ) -> Result<Vec<Puzzle>, EngineError> {
        let seeds = (0..count).map(|_| self.attempt.rng.random()).collect_vec();
        let branch = |seed| self.attempt.branch(puzzle, extra, seed);
        let mut branches = seeds.into_iter().map(branch).collect_vec();
        remove_clues(self.engine, &mut branches)?;
        Ok(branches.into_iter().map(|branch| branch.puzzle).collect())
    }
}

fn shuffled<'o>(orbits: &'o [Vec<Cell>], attempt: &mut Attempt) -> Vec<&'o [Cell]> {
    let mut order = orbits.iter().map(Vec::as_slice).collect_vec();
    order.shuffle(&mut attempt.rng);
    order
}
