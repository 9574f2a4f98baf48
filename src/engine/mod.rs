//! Engines answer "solve, count, is it unique" behind one trait.
//!
//! An engine that is cut short returns [`EngineError::Stopped`], never a verdict.
//!
//! ```
//! use cluesat::engine::{EngineError, EngineOptions};
//! use cluesat::model::{Budget, Puzzle, Rules};
//!
//! let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
//! let budget = Budget::unlimited();
//! let mut engine = EngineOptions::default().build(&budget)?;
//! assert_eq!(engine.check(&puzzle)?.name(), "unique");
//! budget.cancel();
//! assert_eq!(engine.check(&puzzle), Err(EngineError::Stopped));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod backtrack;
mod effort;
mod least;
mod native;
mod options;
pub mod sat;

use std::fmt;
use std::ops::ControlFlow;

pub use effort::Effort;
pub use least::least_solution;
pub use options::{EngineKind, EngineName, EngineOptions, command_words};

use crate::model::{Clue, Grid, Puzzle, Stopped};

/// How many solutions a puzzle has, counted to two.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// No solution.
    None,
    /// Exactly this solution.
    Unique(Grid),
    /// These two solutions, and perhaps more.
    Multiple(Grid, Grid),
}

impl Verdict {
    /// `none`, `unique` or `multiple`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Unique(_) => "unique",
            Self::Multiple(..) => "multiple",
        }
    }
}

/// Why an engine gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The budget ran out, or a solver gave up at a limit of its own.
    #[error("stopped before the answer was known")]
    Stopped,
    /// The engine is missing, crashed, or gave an answer that is false.
    #[error("{0}")]
    Failed(String),
    /// The formula has a model that is no solution, so its encoder is wrong.
    #[error("the formula is unsound: {0}")]
    Unsound(String),
}

impl From<Stopped> for EngineError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// A question for [`Engine::needed_batch`]: are these clues needed?
///
/// ```
/// use cluesat::engine::{EngineOptions, Removal};
/// use cluesat::model::{Budget, Grid, Puzzle, Rules};
///
/// let rules = Rules::classic(4)?;
/// let puzzle = Puzzle::parse(&rules, "..1.3.....32....")?;
/// let solution = Grid::parse(&rules, "4213312414322341")?;
/// let clues: Vec<_> = puzzle.clues().collect();
/// let mut engine = EngineOptions::default().build(&Budget::unlimited())?;
/// let removals: Vec<_> = clues.chunks(1).map(|one| Removal::new(&puzzle, &solution, one)).collect();
/// assert_eq!(engine.needed_batch(&removals)?, [true; 4]);
///
/// let witness = engine.solution_breaking(&puzzle, &solution, clues[0])?.unwrap();
/// assert!(puzzle.without(clues[0]).is_solved_by(&witness) && !clues[0].holds_in(&witness));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Removal<'a> {
    /// A unique puzzle.
    pub puzzle: &'a Puzzle,
    /// Its only solution.
    pub solution: &'a Grid,
    /// Some of its clues, to be removed together.
    pub clues: &'a [Clue],
}

impl<'a> Removal<'a> {
    /// Asks about `clues`. The answer means nothing unless `solution` is the puzzle's only one.
    pub fn new(puzzle: &'a Puzzle, solution: &'a Grid, clues: &'a [Clue]) -> Self {
        Self { puzzle, solution, clues }
    }
}

/// A solver for puzzles of any rules. [`EngineOptions::build`] makes one; each thread needs its own.
///
/// Only [`Self::enumerate`] is required. The other methods are defined by it, and engines replace
/// them with faster ways to the same answers. Which solutions come first is up to the engine, but
/// depends only on the puzzle unless a method says otherwise.
///
/// ```
/// use std::ops::ControlFlow;
/// use cluesat::engine::{EngineOptions, Verdict};
/// use cluesat::model::{Budget, Puzzle, Rules};
///
/// let rules = Rules::classic(4)?;
/// let (puzzle, empty) = (Puzzle::parse(&rules, "..1.3.....32....")?, Puzzle::empty(&rules));
/// let mut engine = EngineOptions::default().build(&Budget::unlimited())?;
/// let Verdict::Unique(grid) = engine.check(&puzzle)? else { panic!("it is unique") };
/// assert_eq!(engine.other_solution(&puzzle, &grid)?, None);
/// assert_eq!(engine.solve(&puzzle)?, Some(grid));
///
/// let (mut count, mut grids) = (0, Vec::new());
/// engine.count(&empty, u64::MAX, &mut count)?;
/// engine.enumerate(&empty, &mut |grid| {
///     grids.push(grid);
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!((count, grids.len()), (288, 288));
///
/// let both = [&puzzle, &empty];
/// assert!(matches!(engine.check_batch(&both)[1], Ok(Verdict::Multiple(..))));
/// assert!(engine.solve_batch(&both).iter().all(|solution| matches!(solution, Ok(Some(_)))));
/// assert_eq!(engine.count_batch(&both, 2), [(1, Ok(())), (2, Ok(()))]);
/// let mut digits = Vec::new();
/// assert_eq!(engine.unique_batch(&both, &mut digits), [(1, Ok(())), (2, Ok(()))]);
/// assert_eq!((&digits[..4], &digits[16..]), (&[4, 2, 1, 3][..], &[0; 16][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Each question fails with [`EngineError::Stopped`] if the engine's budget runs out or it gives
/// up, and with [`EngineError::Failed`] if a solver crashes or gives a false answer.
pub trait Engine {
    /// Shows each solution once to `visit`, until it breaks.
    fn enumerate(
        &mut self,
        puzzle: &Puzzle,
        visit: &mut dyn FnMut(Grid) -> ControlFlow<()>,
    ) -> Result<(), EngineError>;

    /// A solution, if there is one.
    fn solve(&mut self, puzzle: &Puzzle) -> Result<Option<Grid>, EngineError> {
        first_where(self, puzzle, |_| true)
    }

    /// Whether there are no, one or several solutions.
    fn check(&mut self, puzzle: &Puzzle) -> Result<Verdict, EngineError> {
        let mut verdict = Verdict::None;
        self.enumerate(puzzle, &mut |grid| match std::mem::replace(&mut verdict, Verdict::None) {
            Verdict::Unique(first) => {
                verdict = Verdict::Multiple(first, grid);
                ControlFlow::Break(())
            }
            _ => {
                verdict = Verdict::Unique(grid);
                ControlFlow::Continue(())
            }
        })?;
        Ok(verdict)
    }

    /// [`Self::check`] for each puzzle, in order. The native engine is several times faster this way.
    ///
    /// Which solutions it shows may differ from `check`, but never depends on the other puzzles.
    fn check_batch(&mut self, puzzles: &[&Puzzle]) -> Vec<Result<Verdict, EngineError>> {
        puzzles.iter().map(|puzzle| self.check(puzzle)).collect()
    }

    /// [`Self::solve`] for each puzzle, in order, as [`Self::check_batch`] is to `check`.
    fn solve_batch(&mut self, puzzles: &[&Puzzle]) -> Vec<Result<Option<Grid>, EngineError>> {
        puzzles.iter().map(|puzzle| self.solve(puzzle)).collect()
    }

    /// Counts solutions into `count`, from 0 up to `limit`. If the engine is stopped, `count` is a lower bound.
    fn count(&mut self, puzzle: &Puzzle, limit: u64, count: &mut u64) -> Result<(), EngineError> {
        *count = 0;
        if limit == 0 {
            return Ok(());
        }
        self.enumerate(puzzle, &mut |_| {
            *count += 1;
            if *count < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })
    }

    /// For each puzzle in order, the count and the outcome that [`Self::count`] gives.
    fn count_batch(
        &mut self,
        puzzles: &[&Puzzle],
        limit: u64,
    ) -> Vec<(u64, Result<(), EngineError>)> {
        let counted = |puzzle: &&Puzzle| {
            let mut count = 0;
            let outcome = self.count(puzzle, limit, &mut count);
            (count, outcome)
        };
        puzzles.iter().map(counted).collect()
    }

    /// [`Self::count_batch`] up to two, which also appends to `digits` those of each puzzle's only
    /// solution, or else a zero for each cell. The native engine builds no [`Grid`] for it.
    fn unique_batch(
        &mut self,
        puzzles: &[&Puzzle],
        digits: &mut Vec<u8>,
    ) -> Vec<(u64, Result<(), EngineError>)> {
        let counted = |(verdict, puzzle): (_, &&Puzzle)| {
            match &verdict {
                Ok(Verdict::Unique(grid)) => digits.extend_from_slice(grid.digits()),
                _ => digits.resize(digits.len() + puzzle.rules().cell_count(), 0),
            }
            match verdict {
                Ok(Verdict::None) => (0, Ok(())),
                Ok(Verdict::Unique(_)) => (1, Ok(())),
                Ok(Verdict::Multiple(..)) => (2, Ok(())),
                Err(error) => (0, Err(error)),
            }
        };
        self.check_batch(puzzles).into_iter().zip(puzzles).map(counted).collect()
    }

    /// For each puzzle in order, the digits of up to `limit` solutions, end to end.
    ///
    /// Their order, and which are left out, may depend on the other puzzles.
    fn enumerate_batch(
        &mut self,
        puzzles: &[&Puzzle],
        limit: usize,
    ) -> Result<Vec<Vec<u8>>, EngineError> {
        puzzles.iter().map(|puzzle| listed(self, puzzle, limit)).collect()
    }

    /// A solution other than `known`, which must solve the puzzle: if not, an engine may panic.
    ///
    /// Searches ask this of many puzzles in one grid, and an engine may carry what it learns from
    /// one call to the next. So which solution comes back may depend on earlier calls.
    fn other_solution(
        &mut self,
        puzzle: &Puzzle,
        known: &Grid,
    ) -> Result<Option<Grid>, EngineError> {
        first_where(self, puzzle, |grid| grid != known)
    }

    /// A grid that fits every clue of the puzzle but `clue`, where `solution` is its only solution.
    /// There is none exactly when the clue is redundant. Which grid comes back may depend on earlier calls.
    fn solution_breaking(
        &mut self,
        puzzle: &Puzzle,
        solution: &Grid,
        clue: Clue,
    ) -> Result<Option<Grid>, EngineError> {
        self.other_solution(&puzzle.without(clue), solution)
    }

    /// For each removal, whether it leaves the puzzle with several solutions.
    fn needed_batch(&mut self, removals: &[Removal]) -> Result<Vec<bool>, EngineError> {
        removals.iter().map(|removal| is_needed(self, removal)).collect()
    }

    /// The work done since the last call.
    fn take_effort(&mut self) -> Effort {
        Effort::default()
    }
}

impl fmt::Debug for dyn Engine + '_ {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").finish_non_exhaustive()
    }
}

fn is_needed<E: Engine + ?Sized>(engine: &mut E, removal: &Removal) -> Result<bool, EngineError> {
    let Removal { puzzle, solution, clues } = *removal;
    if let [clue] = *clues {
        return Ok(engine.solution_breaking(puzzle, solution, clue)?.is_some());
    }
    let mut rest = puzzle.clone();
    clues.iter().for_each(|&clue| rest.remove(clue));
    Ok(engine.other_solution(&rest, solution)?.is_some())
}

fn listed<E: Engine + ?Sized>(
    engine: &mut E,
    puzzle: &Puzzle,
    limit: usize,
) -> Result<Vec<u8>, EngineError> {
    let (mut digits, mut left) = (Vec::new(), limit);
    if left > 0 {
        engine.enumerate(puzzle, &mut |grid| {
            digits.extend_from_slice(grid.digits());
            left -= 1;
            if left > 0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
    }
    Ok(digits)
}

fn first_where<E: Engine + ?Sized>(
    engine: &mut E,
    puzzle: &Puzzle,
    wanted: impl Fn(&Grid) -> bool,
) -> Result<Option<Grid>, EngineError> {
    let mut found = None;
    engine.enumerate(puzzle, &mut |grid| {
        found = Some(grid).filter(&wanted);
        if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(found)
}
