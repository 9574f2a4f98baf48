//! The comment that tells a model counter to count only the cell variables.

use std::fmt::Write;

use itertools::Itertools;

use crate::model::names;

/// `c ind` lines add up, so they can stay short.
const VARIABLES_PER_IND_LINE: usize = 100;

/// How a DIMACS header names the cell variables. Current counters refuse a file that has both forms,
/// or a second `c p show` line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[derive(strum::EnumMessage, strum::VariantArray, strum::IntoStaticStr)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Projection {
    /// As `show` if the formula has auxiliary variables, and otherwise not at all.
    #[default]
    Auto,
    /// In one `c p show` line, as in the model counting competitions.
    Show,
    /// In `c ind` lines, for CryptoMiniSat before 5.12 and the counters built on it.
    Ind,
}

names!(Projection parsed as "projection");

impl Projection {
    /// Adds the lines for a formula with these cell variables, and so many in all.
    pub(super) fn spell(self, cells: &[u32], variables: u32, text: &mut String) {
        let (prefix, per_line) = match self {
            Self::Auto if cells.len() == variables as usize => return,
            Self::Auto | Self::Show => ("c p show", usize::MAX),
            Self::Ind => ("c ind", VARIABLES_PER_IND_LINE),
        };
        for first in (0..cells.len().max(1)).step_by(per_line) {
            let list = cells[first..].iter().take(per_line).chain([&0]).format(" ");
            writeln!(text, "{prefix} {list}").expect("a string takes any text");
        }
    }
}
