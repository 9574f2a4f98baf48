//! The manifest as it is stored. Nothing here has been checked.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::encode::EncodeOptions;
use crate::model::{Cell, Rules};

pub(super) const FILE_NAME: &str = "manifest.json";
pub(super) const FORMAT: &str = "cluesat certificate";
/// The version of the manifest's layout.
pub(super) const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Manifest<C> {
    pub format: String,
    pub version: u32,
    /// The version of the way in which formulas are built from claims.
    pub construction: u32,
    /// How the formulas of puzzles are encoded, unless in the construction's usual way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub options: Option<EncodeOptions>,
    pub claims: Vec<C>,
}

/// A claim with its evidence. Boards are in their one-line spelling.
#[derive(Serialize, Deserialize)]
#[serde(tag = "claim", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum StoredClaim {
    None {
        rules: Rules,
        puzzle: String,
        refutation: Refutation,
    },
    Multiple {
        rules: Rules,
        puzzle: String,
        solutions: [String; 2],
    },
    Unique {
        rules: Rules,
        puzzle: String,
        solution: String,
        refutation: Refutation,
    },
    Minimal {
        rules: Rules,
        puzzle: String,
        solution: String,
        refutation: Refutation,
        /// For each clue, row by row, a grid that fits all the other clues but not that one.
        others: Vec<String>,
    },
    /// Every unique puzzle of the grid has at least `clues` clues.
    LowerBound {
        rules: Rules,
        clues: usize,
        bound: Bound,
    },
    /// The lower bound, and a unique puzzle that meets it.
    Minimum {
        rules: Rules,
        clues: usize,
        puzzle: String,
        refutation: Refutation,
        bound: Bound,
    },
    /// No unique puzzle of the rules has `max_clues` clues or fewer.
    Census {
        rules: Rules,
        max_clues: usize,
        /// Each is the image of every cell, row by row.
        generators: Vec<String>,
        classes: Vec<Bound>,
        /// That the rules have no grid but those of `classes`. Then no symmetry is relied on.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        no_further_grid: Option<Refutation>,
    },
}

/// The evidence that a grid needs some number of clues.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Bound {
    pub grid: String,
    /// The totalizer's tree, in postfix.
    pub tree: String,
    pub refutation: Refutation,
    pub sets: Vec<ShownSet>,
}

/// An unavoidable set and the grid that shows it.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ShownSet {
    pub cells: String,
    pub other: String,
}

/// The files of a refutation, as paths from the certificate's folder with `/` between the parts.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Refutation {
    pub cnf: String,
    pub lrat: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drat: Option<String>,
}

pub(super) fn spell_cells(rules: &Rules, cells: impl IntoIterator<Item = Cell>) -> String {
    cells.into_iter().map(|cell| rules.cell_name(cell)).join(" ")
}

pub(super) fn read_cells(rules: &Rules, text: &str) -> Result<Vec<Cell>, String> {
    text.split_ascii_whitespace().map(|name| read_cell(rules, name)).collect()
}

pub(super) fn read_cell(rules: &Rules, name: &str) -> Result<Cell, String> {
    rules.cell_named(name).ok_or_else(|| format!("`{name:.20}` is not a cell of the board"))
}
