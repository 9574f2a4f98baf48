//! How hard a puzzle is, by Denis Berthier's ratings, which depend on no list of techniques.
//!
//! ```
//! use cluesat::engine::EngineOptions;
//! use cluesat::model::{Budget, Puzzle, Rules};
//! use cluesat::search::rate::{RateOptions, Rated, rate};
//!
//! let budget = Budget::unlimited();
//! let mut engine = EngineOptions::default().build(&budget)?;
//! let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
//! let rated = rate(engine.as_mut(), &puzzle, RateOptions::default(), &budget)?;
//! let Rated::Unique(rating) = rated else { panic!("it is unique") };
//! assert_eq!((rating.depth, rating.braid), (0, Some(0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use crate::deduce::rating::Rater;
use crate::engine::{Engine, EngineError, Verdict};
use crate::model::{BeyondRegions, Budget, Grid, Puzzle, Stopped};

/// Which ratings are wanted besides the depth. The default is the braid rating alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RateOptions {
    /// Whether to find [`Rating::braid`].
    pub braid: bool,
    /// Whether to find [`Rating::backdoor`].
    pub backdoor: bool,
}

impl Default for RateOptions {
    fn default() -> Self {
        Self { braid: true, backdoor: false }
    }
}

/// The ratings of a unique puzzle. Its isomorphs have the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rating {
    /// How many assumptions have to be open at once: 0 if singles solve the puzzle.
    pub depth: u32,
    /// The B rating at depths 0 and 1, and the BxB rating at depth 2. Deeper puzzles have none.
    pub braid: Option<u32>,
    /// The size of the smallest set of right guesses after which singles finish.
    pub backdoor: Option<u32>,
    /// Whether all that was wanted was found before the budget ran out.
    pub is_complete: bool,
}

/// What rating a puzzle comes to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rated {
    /// It is unique, and so has ratings.
    Unique(Rating),
    /// It has no solution or several, and so has no rating.
    NotUnique(Verdict),
    /// The ratings are not defined for its rules.
    Refused(BeyondRegions),
}

impl Rated {
    /// The ratings, if there are any.
    pub fn rating(&self) -> Option<Rating> {
        if let Self::Unique(rating) = self { Some(*rating) } else { None }
    }
}

/// Checks that a puzzle is unique, and rates it. Give it the budget that `engine` was built with.
///
/// # Errors
/// If the engine fails, or the budget runs out before the depth is known.
pub fn rate(
    engine: &mut dyn Engine,
    puzzle: &Puzzle,
    options: RateOptions,
    budget: &Budget,
) -> Result<Rated, EngineError> {
    rate_batch(engine, &[puzzle], options, budget).remove(0)
}

/// [`rate`] for each of some puzzles. Engines are faster with many at once.
pub fn rate_batch(
    engine: &mut dyn Engine,
    puzzles: &[&Puzzle],
    options: RateOptions,
    budget: &Budget,
) -> Vec<Result<Rated, EngineError>> {
    let has_regions = |puzzle: &&Puzzle| puzzle.rules().regions_only().is_ok();
    let fit: Vec<_> = puzzles.iter().copied().filter(has_regions).collect();
    let mut verdicts = engine.check_batch(&fit).into_iter();
    let rated = |puzzle: &&Puzzle| {
        if let Err(cause) = puzzle.rules().regions_only() {
            return Ok(Rated::Refused(cause));
        }
        Ok(match verdicts.next().expect("an engine answers each puzzle")? {
            Verdict::Unique(solution) => Rated::Unique(rating(puzzle, &solution, options, budget)?),
            verdict => Rated::NotUnique(verdict),
        })
    };
    puzzles.iter().map(rated).collect()
}

/// The ratings of a puzzle of regions that is known to be unique.
pub(crate) fn rating(
    puzzle: &Puzzle,
    solution: &Grid,
    options: RateOptions,
    budget: &Budget,
) -> Result<Rating, Stopped> {
    let rater = Rater::new(puzzle, solution);
    let depth = rater.depth(budget)?;
    let backdoor = options.backdoor.then(|| rater.backdoor(budget)).transpose();
    let braid = if options.braid { rater.braid(depth, budget) } else { Ok(None) };
    Ok(Rating {
        depth,
        braid: braid.unwrap_or(None),
        backdoor: backdoor.unwrap_or(None),
        is_complete: braid.is_ok() && backdoor.is_ok(),
    })
}
