//! The named variants: their names, their words and what they add to the rules.

use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::rule::{Lowered, Lowering, edges};
use super::rules_error::stored_as_text;
use super::{BoxShape, RegionKind, RulesError, named, names};

/// A named change to the classic rules. Variants combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::VariantArray, strum::IntoStaticStr)]
#[serde(try_from = "String", into = "String")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Variant {
    /// No boxes.
    Latin,
    /// Both diagonals are regions.
    X,
    /// Four windows, and the five regions that they imply. For 9×9 only.
    Windoku,
    /// The cells in the same place of each box are a region.
    Disjoint,
    /// Cells a knight's move apart differ.
    AntiKnight,
    /// Cells a king's move apart differ.
    AntiKing,
    /// Cells that share an edge do not hold consecutive digits, whatever marks are between them.
    NonConsecutive,
}

names!(Variant);

impl Variant {
    /// The variant that a word names here or in other programs. The word must be in lower case,
    /// without spaces or punctuation.
    pub fn known_as(word: &str) -> Option<Self> {
        Some(match word {
            "latin" | "latinsquare" => Self::Latin,
            "x" | "diagonal" | "diagonals" | "sudokux" | "xsudoku" => Self::X,
            "windoku" | "hyper" | "hypersudoku" => Self::Windoku,
            "disjoint" | "disjointgroups" => Self::Disjoint,
            "antiknight" => Self::AntiKnight,
            "antiking" => Self::AntiKing,
            "nonconsecutive" | "anticonsecutive" => Self::NonConsecutive,
            _ => return None,
        })
    }

    /// What it asks of a player who has just been told that no row or column may repeat a digit.
    pub fn instruction(self) -> Option<&'static str> {
        Some(match self {
            Self::Latin => return None,
            Self::X => "Neither long diagonal may repeat one.",
            Self::Windoku => {
                "Nor may a window: the cells where rows 2-4, rows 6-8 or rows 1, 5 and 9 cross \
                 columns 2-4, columns 6-8 or columns 1, 5 and 9."
            }
            Self::Disjoint => "Cells in the same place of their boxes must differ.",
            Self::AntiKnight => "Cells a knight's move apart must differ.",
            Self::AntiKing => "Cells that touch at a corner must differ.",
            Self::NonConsecutive => "Cells that share an edge must not hold consecutive digits.",
        })
    }

    /// Whether it is about pairs of cells. Those come after all other regions, so that a pair which
    /// shares one can be left out.
    pub(super) fn is_of_pairs(self) -> bool {
        matches!(self, Self::AntiKnight | Self::AntiKing | Self::NonConsecutive)
    }

    pub(super) fn lower(self, boxes: Option<BoxShape>, to: &mut Lowering) -> Lowered {
        let (size, regions) = (to.size, &mut to.regions);
        match self {
            Self::Latin => {}
            Self::X => regions.diagonals(),
            Self::Windoku if size == 9 => regions.windows(),
            Self::Windoku => return Err(RulesError(format!("windoku needs size 9, not {size}"))),
            Self::Disjoint => regions.disjoint_groups(
                boxes.ok_or_else(|| RulesError("the disjoint variant needs boxes".into()))?,
            ),
            Self::AntiKnight => {
                regions.pairs(RegionKind::KnightPair, &[(1, -2), (1, 2), (2, -1), (2, 1)]);
            }
            Self::AntiKing => regions.pairs(RegionKind::KingPair, &[(1, -1), (1, 1)]),
            Self::NonConsecutive => to.pairs(edges(size), |a, b| (a - b).abs() != 1),
        }
        Ok(())
    }
}

stored_as_text!(Variant);

impl FromStr for Variant {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        named("variant", Self::ALL, text).map_err(|_| {
            RulesError(format!(
                "unknown variant {text:?}; the variants are {}",
                Self::ALL.iter().join(", ")
            ))
        })
    }
}
