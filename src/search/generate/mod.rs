//! Random puzzles, which are minimal unless they may be padded.
//!
//! An attempt draws a grid and removes its clues in a random order, keeping those that are needed.
//! This does not sample minimal puzzles uniformly: it favours those with fewer clues.
//!
//! ```
//! use cluesat::engine::EngineOptions;
//! use cluesat::model::{Budget, Rules};
//! use cluesat::search::generate::{GenerateOptions, Generator};
//!
//! let budget = Budget::unlimited();
//! let mut engine = EngineOptions::default().build(&budget)?;
//! let mut options = GenerateOptions::default();
//! options.max_clues = Some(10);
//! let generator = Generator::new(&Rules::classic(6)?, &options, 1)?;
//! for made in generator.puzzles(engine.as_mut(), &budget).take(3) {
//!     let made = made?;
//!     assert!(made.puzzle.clue_count() <= 10 && made.puzzle.is_solved_by(&made.solution));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attempt;
mod climb;
mod expert;
mod grader;
pub(super) mod grids;
mod options;
mod outcome;
mod steer;
mod symmetry;
#[cfg(test)]
mod tests;

use std::ops::{Range, RangeInclusive};

pub use attempt::Miss;
use attempt::{Attempt, remove_clues};
use expert::Angler;
use itertools::Itertools;
pub use options::GenerateOptions;
pub use outcome::{GenerateError, Generated, Minimality};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use steer::Steering;
pub use symmetry::{ClueSymmetry, UnknownSymmetry};

use crate::deduce::{Difficulty, Grade};
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Cell, Grid, Rules};
use crate::search::setting::killer_of;

/// The most attempts that [`Generator::puzzles`] makes at once.
const MAX_BATCH: u64 = 256;
/// Up to this size puzzles come by the thousand; past it, each is worth keeping unfinished.
pub(crate) const LARGEST_QUICK: usize = 9;
/// Up to this size the native engine has lanes for attempts to share.
const LARGEST_BATCHED: usize = 16;

/// A series of random puzzles, which depends only on the rules, the options, the seed and the engine.
#[derive(Clone, Debug)]
pub struct Generator {
    rules: Rules,
    orbits: Vec<Vec<Cell>>,
    clue_counts: RangeInclusive<usize>,
    difficulty: Option<Difficulty>,
    options: GenerateOptions,
    rng: ChaCha8Rng,
}

impl Generator {
    /// The series that a seed gives.
    ///
    /// # Errors
    /// [`GenerateError::Impossible`] if counting alone rules out the clue counts, or the difficulty
    /// is not one that puzzles of these rules can have.
    pub fn new(rules: &Rules, options: &GenerateOptions, seed: u64) -> Result<Self, GenerateError> {
        let orbits = options.symmetry.orbits(rules);
        let clue_counts =
            options::clue_counts(rules, options, &orbits).map_err(GenerateError::Impossible)?;
        let difficulty = options.difficulty(rules).map_err(GenerateError::Impossible)?;
        let rng = ChaCha8Rng::seed_from_u64(seed);
        Ok(Self {
            rules: rules.clone(),
            orbits,
            clue_counts,
            difficulty,
            options: options.clone(),
            rng,
        })
    }

    /// The puzzles, without end: those that `cluesat generate` prints for the seed.
    ///
    /// Attempts that miss the clue counts or the difficulty are passed over. If no puzzle fits the
    /// options, only the budget ends the wait for the next.
    ///
    /// # Errors
    /// If the rules have no grid, the engine fails or the budget runs out. An error is the last item.
    pub fn puzzles(
        &self,
        engine: &mut dyn Engine,
        budget: &Budget,
    ) -> impl Iterator<Item = Result<Generated, GenerateError>> {
        batches(u64::MAX, self.is_batched())
            .map(move |numbers| self.attempts(engine, numbers, budget))
            .take_while_inclusive(Result::is_ok)
            .flatten_ok()
            .filter_map(|outcome| outcome.map(Result::ok).transpose())
    }

    /// Whether attempts are quicker side by side, with the native engine.
    pub(crate) fn is_batched(&self) -> bool {
        self.rules.size() <= LARGEST_BATCHED
            && self.rules.constraints().is_empty()
            && !self.options.killer
            && !self.climbs()
    }

    /// Whether an attempt may be a long climb, and so is better made alone.
    pub(crate) fn climbs(&self) -> bool {
        self.difficulty
            .is_some_and(|wanted| matches!(wanted, Difficulty::Rating { .. }) && wanted.is_rare())
    }

    /// The outcome of each numbered attempt.
    ///
    /// The attempts advance together, and the native engine is fastest with some hundreds.
    pub fn attempts(
        &self,
        engine: &mut dyn Engine,
        numbers: Range<u64>,
        budget: &Budget,
    ) -> Result<Vec<Result<Generated, Miss>>, GenerateError> {
        budget.check()?;
        let mut rngs = self.streams(numbers);
        let grids = grids::random_grids(engine, &self.rules, &mut rngs, budget)?;
        if self.options.killer {
            let caged = |(grid, rng): (&Grid, &mut ChaCha8Rng)| {
                let made = killer_of(engine, grid, rng.random())?.map(|solution| Generated {
                    puzzle: solution.puzzle_of([]),
                    solution,
                    minimality: Minimality::Clues,
                });
                Ok(made.ok_or(Miss::Other))
            };
            return grids.iter().zip(&mut rngs).map(caged).collect();
        }
        let (mut attempts, goals): (Vec<_>, Vec<_>) =
            grids.into_iter().zip(rngs).map(|(grid, rng)| self.start(grid, rng)).unzip();
        // Where techniques can tell which clues are needed, they are far quicker than a solver.
        let needs_solver = self
            .difficulty
            .filter(|_| self.options.pad)
            .is_none_or(|difficulty| self.rules.size() <= LARGEST_QUICK && !difficulty.is_lowest());
        match if needs_solver { remove_clues(engine, &mut attempts) } else { Ok(()) } {
            Err(EngineError::Stopped) => {
                let first = attempts.swap_remove(0);
                let fits = first.has_wanted_count() && self.difficulty.is_none();
                let unfinished = fits.then(|| Box::new(generated(first, Minimality::Unknown)));
                return Err(GenerateError::Stopped(unfinished));
            }
            outcome => outcome?,
        }
        let misses =
            if self.difficulty == Some(Difficulty::Grade(Grade::Expert)) && !self.options.pad {
                Angler::new(&self.rules, &self.orbits, budget).steer(
                    engine,
                    &mut attempts,
                    &self.clue_counts,
                )?
            } else {
                let steer = |(attempt, goal)| self.steer(engine, attempt, goal, budget);
                attempts.iter_mut().zip(goals).map(steer).try_collect()?
            };
        let finish = |(attempt, miss): (_, Option<Miss>)| {
            miss.map_or_else(|| self.finish(engine, attempt).map(Ok), |miss| Ok(Err(miss)))
        };
        attempts.into_iter().zip(misses).map(finish).collect()
    }

    /// An attempt, and the number of clues that padding aims at.
    fn start(&self, grid: Grid, mut rng: ChaCha8Rng) -> (Attempt, usize) {
        let GenerateOptions { min_clues, max_clues, pad, .. } = self.options;
        let goal = match min_clues.zip(max_clues) {
            _ if !pad => 0,
            Some(_) => rng.random_range(self.clue_counts.clone()),
            None => min_clues.unwrap_or(0),
        };
        let steers_count = pad && self.difficulty.is_some();
        let wanted = if steers_count { 0..=usize::MAX } else { self.clue_counts.clone() };
        let mut attempt = Attempt::new(grid, &self.orbits, wanted, rng);
        if !steers_count {
            attempt.stop_at(goal);
        }
        (attempt, goal)
    }

    /// The random grid that each of these attempts starts from.
    pub(crate) fn grids(
        &self,
        engine: &mut dyn Engine,
        numbers: Range<u64>,
        budget: &Budget,
    ) -> Result<Vec<Grid>, GenerateError> {
        grids::random_grids(engine, &self.rules, &mut self.streams(numbers), budget)
    }

    fn streams(&self, numbers: Range<u64>) -> Vec<ChaCha8Rng> {
        let mut rngs = numbers.clone().map(|_| self.rng.clone()).collect_vec();
        rngs.iter_mut().zip(numbers).for_each(|(rng, number)| rng.set_stream(number));
        rngs
    }

    /// Moves an attempt's clues toward the difficulty, and tells how it has missed.
    fn steer(
        &self,
        engine: &mut dyn Engine,
        attempt: &mut Attempt,
        goal: usize,
        budget: &Budget,
    ) -> Result<Option<Miss>, EngineError> {
        let (None, Some(difficulty)) = (attempt.miss(), self.difficulty) else {
            return Ok(attempt.miss());
        };
        let (orbits, counts) = (&self.orbits[..], &self.clue_counts);
        let mut steering = Steering { attempt, orbits, difficulty, counts, engine, budget };
        if steering.attempt.is_full() && !difficulty.is_lowest() {
            steering.thin(0)?;
        }
        let order = if self.climbs() {
            steering.climb()?
        } else {
            steering.compare(&steering.attempt.puzzle)?
        };
        if self.options.pad {
            steering.toward_padded(order, goal)
        } else {
            steering.toward_minimal(order)
        }
    }

    fn finish(
        &self,
        engine: &mut dyn Engine,
        attempt: Attempt,
    ) -> Result<Generated, GenerateError> {
        match self.minimality(engine, &attempt) {
            Ok(minimality) => Ok(generated(attempt, minimality)),
            Err(EngineError::Stopped) => {
                Err(GenerateError::Stopped(Some(generated(attempt, Minimality::Unknown).into())))
            }
            Err(error) => Err(error.into()),
        }
    }

    fn minimality(
        &self,
        engine: &mut dyn Engine,
        made: &Attempt,
    ) -> Result<Minimality, EngineError> {
        if self.options.pad || self.orbits.len() < self.rules.cell_count() {
            for clue in made.puzzle.clues() {
                if engine.solution_breaking(&made.puzzle, &made.solution, clue)?.is_none() {
                    return Ok(if self.options.pad {
                        Minimality::Padded
                    } else {
                        Minimality::Orbits
                    });
                }
            }
        }
        Ok(Minimality::Clues)
    }
}

fn generated(attempt: Attempt, minimality: Minimality) -> Generated {
    Generated { puzzle: attempt.puzzle, solution: attempt.solution, minimality }
}

/// The numbers of some attempts, one by one or in runs that share an engine's lanes. The runs grow
/// from one, so that a short request does no more than it needs.
pub(crate) fn batches(attempts: u64, in_lanes: bool) -> impl Iterator<Item = Range<u64>> {
    let longest = if in_lanes { MAX_BATCH } else { 1 };
    let from = move |start: u64| {
        (start < attempts).then(|| start..attempts.min(start + start.clamp(1, longest)))
    };
    std::iter::successors(from(0), move |batch| from(batch.end))
}
