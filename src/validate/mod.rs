//! Proves anybody's formula right or wrong against a puzzle's rules and clues.
//!
//! A formula is *sound* if every model, read on the cell variables, is a solution, and *complete*
//! if every solution extends to a model. Both are decided, never sampled.
//!
//! ```
//! use cluesat::cnf::Formula;
//! use cluesat::encode::VariableMap;
//! use cluesat::model::{Budget, Puzzle, Rules};
//! use cluesat::validate::{Finding, validate};
//!
//! // Each cell has a digit, and that is all.
//! let clauses = (0..16).map(|cell| [1, 2, 3, 4].map(|digit| 4 * cell + digit));
//! let (formula, rules) = (Formula::from_numbers(clauses)?, Rules::classic(4)?);
//! let map = VariableMap::standard(&rules);
//! let found = validate(&formula, &map, &Puzzle::empty(&rules), &Budget::unlimited())?;
//! assert!(matches!(found.sound, Finding::Fails(_)) && found.complete == Finding::Holds);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod complete;
mod conformance;
mod counting;
mod definitions;
mod json;
mod misfit;
mod propagation;
mod sound;
mod subject;
#[cfg(test)]
mod tests;
mod witness;

pub use conformance::{Nonconformity, check_at_most_one, check_encoding};
pub use misfit::WrongMap;
pub use propagation::{MissedFact, Propagation, PropagationGoal};

use self::subject::Examined;
use crate::cnf::Formula;
use crate::encode::{Encoder, Question, VariableMap};
use crate::model::{Budget, Grid, Puzzle, Stopped};

/// Whether a formula has a property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding<T> {
    /// It has, and that was proved.
    Holds,
    /// It has not, as this counterexample shows.
    Fails(T),
    /// The budget ran out first.
    Unknown,
}

impl<T> Finding<T> {
    /// Whether it holds, if that was decided.
    pub fn holds(&self) -> Option<bool> {
        match self {
            Self::Holds => Some(true),
            Self::Fails(_) => Some(false),
            Self::Unknown => None,
        }
    }

    /// The counterexample, if it fails.
    pub fn counterexample(&self) -> Option<&T> {
        match self {
            Self::Fails(example) => Some(example),
            Self::Holds | Self::Unknown => None,
        }
    }

    fn of(search: Result<Option<T>, Stopped>) -> Self {
        search.map_or(Self::Unknown, |example| example.map_or(Self::Holds, Self::Fails))
    }
}

/// A model that is no solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FalseModel {
    /// The digits that it gives each cell. They are pencilmarks if some cell has none or several.
    pub board: Puzzle,
    /// The rule or clue that it breaks, in words.
    pub breaks: String,
}

/// A solution that extends to no model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LostSolution {
    /// The solution.
    pub grid: Grid,
    /// The places in the formula, counted from 0, of clauses that shut it out together. Each is
    /// needed for that, unless the budget ran out. There are none if it is the map that has no
    /// variable for one of the grid's digits.
    pub clauses: Vec<usize>,
}

/// What [`validate`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Validation {
    /// Whether every model is a solution.
    pub sound: Finding<FalseModel>,
    /// Whether every solution extends to a model.
    pub complete: Finding<LostSolution>,
    /// What unit propagation finds, for each [`PropagationGoal`].
    pub propagates: Vec<Propagation>,
}

impl Validation {
    /// Whether the formula is sound and complete, if that was decided.
    pub fn is_right(&self) -> Option<bool> {
        match (self.sound.holds(), self.complete.holds()) {
            (Some(false), _) | (_, Some(false)) => Some(false),
            (sound, complete) => sound.and(complete),
        }
    }
}

/// Decides whether a formula's models, read through `map`, are just the puzzle's solutions.
///
/// What the budget leaves no time for is [`Finding::Unknown`].
///
/// # Errors
/// If the formula is plainly not numbered as the map says.
pub fn validate(
    formula: &Formula,
    map: &VariableMap,
    puzzle: &Puzzle,
    budget: &Budget,
) -> Result<Validation, WrongMap> {
    judge(formula, map, puzzle, None, budget)
}

/// [`validate`] for the formula that an encoder describes, as its header does. A solution that its
/// question forbids does not count as one.
///
/// # Errors
/// If the formula is plainly not numbered as the encoder's is.
pub fn validate_export(
    formula: &Formula,
    encoder: &Encoder,
    budget: &Budget,
) -> Result<Validation, WrongMap> {
    let forbidden = match encoder.question() {
        Question::Unique(grid) => Some(grid),
        _ => None,
    };
    judge(formula, encoder.map(), encoder.puzzle(), forbidden, budget)
}

fn judge(
    formula: &Formula,
    map: &VariableMap,
    puzzle: &Puzzle,
    forbidden: Option<&Grid>,
    budget: &Budget,
) -> Result<Validation, WrongMap> {
    misfit::check_board(map, puzzle)?;
    let subject = Examined::new(formula, map, puzzle, forbidden);
    let propagates = propagation::measure(&subject, budget);
    // A hard question about soundness must leave time for an easy one about completeness.
    let half = budget.child(budget.remaining().map(|time| time / 2));
    let mut sound = Finding::of(sound::false_model(&subject, &half));
    let complete = Finding::of(complete::lost_solution(&subject, budget));
    if sound == Finding::Unknown {
        sound = Finding::of(sound::false_model(&subject, budget));
    }
    let found = Validation { sound, complete, propagates };
    if found.is_right() == Some(false) {
        misfit::check_numbering(formula, map, &subject, &found, budget)?;
    }
    Ok(found)
}
