//! What an audit can find.

use crate::model::{Clue, Grid, names};

/// A kind of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::VariantArray, strum::IntoStaticStr)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum FaultKind {
    /// The puzzle has no solution.
    Unsolvable,
    /// It has several.
    Ambiguous,
    /// It is unique, but would be so with fewer clues.
    NonMinimal,
    /// The solution that the set states for it is none.
    WrongSolution,
    /// The same puzzle stands earlier in the set.
    Duplicate,
    /// Another puzzle of its class stands earlier in the set.
    Isomorph,
    /// A puzzle of its class stands in another set.
    Overlap,
}

names!(FaultKind parsed as "kind of finding");

/// What is wrong with a record by itself, with the evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// No solution.
    Unsolvable,
    /// These two solutions, and perhaps more.
    Ambiguous(Grid, Grid),
    /// Each of these clues could be removed alone.
    NonMinimal(Vec<Clue>),
    /// Why the stated solution is none.
    WrongSolution(String),
}

impl Fault {
    /// Its kind.
    pub fn kind(&self) -> FaultKind {
        match self {
            Self::Unsolvable => FaultKind::Unsolvable,
            Self::Ambiguous(..) => FaultKind::Ambiguous,
            Self::NonMinimal(_) => FaultKind::NonMinimal,
            Self::WrongSolution(_) => FaultKind::WrongSolution,
        }
    }
}
