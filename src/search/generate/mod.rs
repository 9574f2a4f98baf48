//! Random minimal puzzles.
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
mod grids;
mod symmetry;
#[cfg(test)]
mod tests;

use std::ops::{Range, RangeInclusive};

use attempt::Attempt;
use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
pub use symmetry::{ClueSymmetry, UnknownSymmetry};

use crate::deduce::{Grade, has_grade};
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Cell, Grid, Puzzle, Rules, Stopped};
use crate::search::minimal::redundant_clues;

/// The most attempts that [`Generator::puzzles`] makes at once, on boards of up to [`LARGEST_BATCHED`].
const MAX_BATCH: u64 = 256;
const LARGEST_BATCHED: usize = 9;

/// What the puzzles must be like.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GenerateOptions {
    /// The fewest clues.
    pub min_clues: Option<usize>,
    /// The most clues.
    pub max_clues: Option<usize>,
    /// The symmetry of the clues' positions.
    pub symmetry: ClueSymmetry,
    /// The grade. Under strict rules, minimal puzzles have so few clues that easy ones are very rare.
    pub grade: Option<Grade>,
}

/// What cannot be removed from a puzzle without losing uniqueness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Minimality {
    /// Any clue: the puzzle is minimal.
    Clues,
    /// Any orbit of clues under the symmetry, though some single clue can.
    Orbits,
    /// The budget ran out before every clue was tried.
    Unknown,
}

/// A unique puzzle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Generated {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// Its only solution.
    pub solution: Grid,
    /// In what sense it is minimal.
    pub minimality: Minimality,
}

/// Why there are no puzzles.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No puzzle has the clue counts asked for.
    #[error("{0}")]
    Impossible(String),
    /// The rules cannot be obeyed.
    #[error("no grid obeys these rules")]
    NoGrid,
    /// The budget ran out. This holds a unique puzzle that fits the options, if one was at hand.
    #[error("stopped before the puzzles were minimal")]
    Stopped(Option<Box<Generated>>),
    /// The engine failed.
    #[error("{0}")]
    Engine(String),
}

impl From<EngineError> for GenerateError {
    fn from(error: EngineError) -> Self {
        match error {
            EngineError::Stopped => Self::Stopped(None),
            error => Self::Engine(error.to_string()),
        }
    }
}

impl From<Stopped> for GenerateError {
    fn from(_: Stopped) -> Self {
        Self::Stopped(None)
    }
}

/// A series of random puzzles, which depends only on the rules, the options, the seed and the engine.
#[derive(Clone, Debug)]
pub struct Generator {
    rules: Rules,
    orbits: Vec<Vec<Cell>>,
    clue_counts: RangeInclusive<usize>,
    grade: Option<Grade>,
    rng: ChaCha8Rng,
}

impl Generator {
    /// The series that a seed gives.
    ///
    /// # Errors
    /// [`GenerateError::Impossible`] if counting alone rules out the clue counts.
    pub fn new(rules: &Rules, options: &GenerateOptions, seed: u64) -> Result<Self, GenerateError> {
        let orbits = options.symmetry.orbits(rules);
        let clue_counts =
            clue_counts(rules, options, &orbits).map_err(GenerateError::Impossible)?;
        let rng = ChaCha8Rng::seed_from_u64(seed);
        Ok(Self { rules: rules.clone(), orbits, clue_counts, grade: options.grade, rng })
    }

    /// The puzzles, without end: those that `cluesat generate` prints for the seed.
    ///
    /// Attempts that miss the clue counts or the grade are passed over. If no minimal puzzle fits the
    /// options, only the budget ends the wait for the next.
    ///
    /// # Errors
    /// If the rules have no grid, the engine fails or the budget runs out. An error is the last item.
    pub fn puzzles(
        &self,
        engine: &mut dyn Engine,
        budget: &Budget,
    ) -> impl Iterator<Item = Result<Generated, GenerateError>> {
        batches(u64::MAX, self.rules.size() <= LARGEST_BATCHED)
            .map(move |numbers| self.attempts(engine, numbers, budget))
            .take_while_inclusive(Result::is_ok)
            .flatten_ok()
            .filter_map(Result::transpose)
    }

    /// The outcome of each numbered attempt: a puzzle, or `None` if it missed the clue counts or the grade.
    ///
    /// The attempts advance together, and the native engine is fastest with some hundreds.
    pub fn attempts(
        &self,
        engine: &mut dyn Engine,
        numbers: Range<u64>,
        budget: &Budget,
    ) -> Result<Vec<Option<Generated>>, GenerateError> {
        budget.check()?;
        let mut rngs = self.streams(numbers);
        let grids = grids::random_grids(engine, &self.rules, &mut rngs, budget)?;
        let start = |(grid, rng)| Attempt::new(grid, &self.orbits, self.clue_counts.clone(), rng);
        let mut attempts = grids.into_iter().zip(rngs).map(start).collect_vec();
        match remove_clues(engine, &mut attempts) {
            Err(EngineError::Stopped) => {
                let first = attempts.swap_remove(0);
                let fits = first.has_wanted_count() && self.grade.is_none();
                let unfinished = fits.then(|| Box::new(generated(first, Minimality::Unknown)));
                return Err(GenerateError::Stopped(unfinished));
            }
            outcome => outcome?,
        }
        attempts.into_iter().map(|attempt| self.judge(engine, attempt, budget)).collect()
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

    fn judge(
        &self,
        engine: &mut dyn Engine,
        attempt: Attempt,
        budget: &Budget,
    ) -> Result<Option<Generated>, GenerateError> {
        let Attempt { puzzle, solution, .. } = &attempt;
        let is_graded = || self.grade.map_or(Ok(true), |grade| has_grade(puzzle, grade, budget));
        if !attempt.has_wanted_count() || !is_graded()? {
            return Ok(None);
        }
        if self.orbits.len() == self.rules.cell_count() {
            return Ok(Some(generated(attempt, Minimality::Clues)));
        }
        match redundant_clues(engine, puzzle, solution) {
            Ok(clues) if clues.is_empty() => Ok(Some(generated(attempt, Minimality::Clues))),
            Ok(_) => Ok(Some(generated(attempt, Minimality::Orbits))),
            Err(EngineError::Stopped) => {
                Err(GenerateError::Stopped(Some(generated(attempt, Minimality::Unknown).into())))
            }
            Err(error) => Err(error.into()),
        }
    }
}

fn generated(attempt: Attempt, minimality: Minimality) -> Generated {
    Generated { puzzle: attempt.puzzle, solution: attempt.solution, minimality }
}

fn remove_clues(engine: &mut dyn Engine, attempts: &mut [Attempt]) -> Result<(), EngineError> {
    let mut open = attempts.iter_mut().collect_vec();
    while !open.is_empty() {
        let questions = open.iter().filter_map(|attempt| attempt.question()).collect_vec();
        let answers = engine.needed_batch(&questions)?;
        open.iter_mut().zip(answers).for_each(|(attempt, is_needed)| attempt.answer(is_needed));
        open.retain(|attempt| attempt.question().is_some());
    }
    Ok(())
}

/// The wanted clue counts, or why no minimal puzzle has one of them.
fn clue_counts(
    rules: &Rules,
    options: &GenerateOptions,
    orbits: &[Vec<Cell>],
) -> Result<RangeInclusive<usize>, String> {
    let (min, max) = (options.min_clues.unwrap_or(0), options.max_clues.unwrap_or(usize::MAX));
    let (size, cells) = (rules.size(), rules.cell_count());
    if min > max {
        return Err(format!("no puzzle has at least {min} and at most {max} clues"));
    }
    if min >= cells {
        return Err(format!("no minimal puzzle has {min} clues: the board has {cells} cells"));
    }
    if max < size - 1 {
        return Err(format!(
            "no unique puzzle has at most {max} clues: its clues show all but one of the {size} digits"
        ));
    }
    let mut is_sum = vec![false; cells + 1];
    is_sum[0] = true;
    for orbit in orbits {
        (orbit.len()..=cells).rev().for_each(|sum| is_sum[sum] |= is_sum[sum - orbit.len()]);
    }
    if !is_sum[min..=max.min(cells)].contains(&true) {
        return Err(format!(
            "no pattern with symmetry {} has {min} to {max} clues",
            options.symmetry
        ));
    }
    Ok(min..=max)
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
