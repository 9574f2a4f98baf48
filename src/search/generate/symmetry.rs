//! Symmetries of the clues' positions.

use std::str::FromStr;

use itertools::Itertools;

use crate::model::{Cell, Rules, names};

/// The rotations and mirrors under which the clue cells look the same.
///
/// ```
/// use cluesat::search::generate::ClueSymmetry;
///
/// assert_eq!("central".parse::<ClueSymmetry>()?, ClueSymmetry::Rotate180);
/// assert_eq!(ClueSymmetry::Rotate180.name(), "rotate-180");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[derive(strum::VariantArray, strum::IntoStaticStr)]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum ClueSymmetry {
    /// Any positions.
    #[default]
    None,
    /// A half turn.
    #[strum(serialize = "rotate-180")]
    Rotate180,
    /// A quarter turn.
    #[strum(serialize = "rotate-90")]
    Rotate90,
    /// The mirror in the horizontal axis: top and bottom match.
    Horizontal,
    /// The mirror in the vertical axis: left and right match.
    Vertical,
    /// The mirror in the diagonal through `r1c1`.
    Diagonal,
    /// The mirror in the other diagonal.
    AntiDiagonal,
    /// The mirrors in both axes.
    BothAxes,
    /// The mirrors in both diagonals.
    BothDiagonals,
    /// Every rotation and mirror of the square.
    Dihedral,
}

names!(ClueSymmetry);

impl ClueSymmetry {
    /// The sets of cells that are clues or blanks together.
    pub(super) fn orbits(self, rules: &Rules) -> Vec<Vec<Cell>> {
        let last = rules.size() - 1;
        let orbit = |cell: Cell| {
            let (row, column) = rules.position(cell);
            let (up, back) = (last - row, last - column);
            let (half, quarters) = ((up, back), [(column, up), (back, row)]);
            let (axes, diagonals) = ([(up, column), (row, back)], [(column, row), (back, up)]);
            let images = match self {
                Self::None => vec![],
                Self::Rotate180 => vec![half],
                Self::Rotate90 => vec![half, quarters[0], quarters[1]],
                Self::Horizontal => vec![axes[0]],
                Self::Vertical => vec![axes[1]],
                Self::Diagonal => vec![diagonals[0]],
                Self::AntiDiagonal => vec![diagonals[1]],
                Self::BothAxes => vec![half, axes[0], axes[1]],
                Self::BothDiagonals => vec![half, diagonals[0], diagonals[1]],
                Self::Dihedral => [[half; 2], quarters, axes, diagonals].concat(),
            };
            let images = images.into_iter().map(|(row, column)| rules.cell_at(row, column));
            let orbit = images.chain([cell]).sorted().dedup().collect_vec();
            (orbit[0] == cell).then_some(orbit)
        };
        rules.cells().filter_map(orbit).collect()
    }
}

/// A word that names no [`ClueSymmetry`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is no symmetry; choose from {names}", names = ClueSymmetry::ALL.iter().join(", "))]
pub struct UnknownSymmetry(String);

impl FromStr for ClueSymmetry {
    type Err = UnknownSymmetry;

    fn from_str(word: &str) -> Result<Self, UnknownSymmetry> {
        let name = match word {
            "rotational" | "central" | "180" => "rotate-180",
            "90" => "rotate-90",
            "mirror" => "vertical",
            name => name,
        };
        let known = Self::ALL.iter().find(|known| known.name() == name);
        known.copied().ok_or_else(|| UnknownSymmetry(word.into()))
    }
}
