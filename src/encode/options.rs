//! The choices that shape a formula.

use serde::{Deserialize, Serialize};
use strum::EnumMessage;

use crate::cnf::Amo;
use crate::model::names;

/// Which constraints state the rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, EnumMessage)]
#[derive(strum::VariantArray, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Encoding {
    /// A cell has at least one digit, and a region has each digit at most once.
    Minimal,
    /// Minimal, and a cell has at most one digit.
    Efficient,
    /// Efficient, and a full region has each digit at least once.
    #[default]
    Extended,
    /// Lines and boxes are stated through a variable for each digit of each intersection.
    Triad,
}

names!(Encoding parsed as "encoding");

/// How clues enter a formula.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, EnumMessage)]
#[derive(strum::VariantArray, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum ClueMode {
    /// A unit clause for each clue, after the clauses of the empty board.
    #[default]
    Units,
    /// The variables that the clues decide are left out, and the rest renumbered.
    Reduce,
}

names!(ClueMode parsed as "clue mode");

/// How a sum of digits becomes clauses.
///
/// A sum that would take millions of clauses gets adders, whatever is chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, EnumMessage)]
#[derive(strum::VariantArray, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum SumEncoding {
    /// A selector for each set of digits that fills a cage, and totalizers for other sums.
    #[default]
    Sets,
    /// A tree of additions in the order encoding.
    Totalizer,
    /// A decision diagram of the partial sums.
    Bdd,
    /// Binary adders.
    Adder,
}

names!(SumEncoding parsed as "encoding of sums");

/// Everything but the puzzle that a formula depends on. The default is extended, pairwise and units.
///
/// ```
/// use cluesat::encode::{ClueMode, EncodeOptions, Encoding};
///
/// let mut options = EncodeOptions::default();
/// options.encoding = "triad".parse()?;
/// assert_eq!((options.encoding, options.clues), (Encoding::Triad, ClueMode::Units));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EncodeOptions {
    /// Which constraints state the rules.
    pub encoding: Encoding,
    /// How "at most one" becomes clauses.
    pub amo: Amo,
    /// How clues enter.
    pub clues: ClueMode,
    /// Whether two cells get their pairwise clauses again in each further region that they share,
    /// as in the literature's counts.
    pub keep_duplicates: bool,
    /// How sums become clauses.
    #[serde(default)]
    pub sums: SumEncoding,
}
