//! Which columns of a table are the cells of a 9×9 puzzle, and which those of its solution.

use std::borrow::Cow;

use itertools::Itertools;

use crate::format::ReadOptions;
use crate::format::board::Board;
use crate::format::fields::{self, Field};
use crate::format::keys::Role;
use crate::format::sink::Draft;
use crate::format::stated::folded;
use crate::model::RulesSpec;

pub(super) const CELLS: usize = 81;

pub(in crate::format) struct CellColumns {
    /// The places of the cells of one board or of two.
    cells: Vec<usize>,
    /// The place, name and role of each other column.
    others: Vec<(usize, String, Role)>,
    /// Whether `--column` has said that the first board is the puzzle.
    is_chosen: bool,
    is_in_order: bool,
}

impl CellColumns {
    /// The columns whose names have a number in them, such as `c0` or `r1c1`, if they make boards.
    pub fn named(names: &[impl AsRef<str>]) -> Option<Self> {
        let name = |place: usize| names[place].as_ref().trim();
        let (cells, others): (Vec<_>, Vec<_>) =
            (0..names.len()).partition(|&place| is_cell_name(name(place)));
        if cells.len() != CELLS && cells.len() != 2 * CELLS {
            return None;
        }
        let is_in_order = cells.chunks(CELLS).all(|board| {
            let keys = board.iter().map(|&place| sort_key(name(place)));
            keys.clone().is_sorted() || keys.map(|(_, numbers)| numbers).is_sorted()
        });
        let others = others.into_iter().map(|place| other(place, name(place))).collect();
        Some(Self { cells, others, is_chosen: false, is_in_order })
    }

    /// The boards that start at a place in rows of some width. `names` is empty without a header,
    /// and a column before the boards then holds an id.
    pub(super) fn starting_at(
        start: usize,
        width: usize,
        names: &[Cow<str>],
        is_chosen: bool,
    ) -> Self {
        let boards = ((width - start) / CELLS).min(2);
        let cells = start..start + boards * CELLS;
        let others =
            (0..width).filter(|place| !cells.contains(place)).map(|place| match names.get(place) {
                Some(name) => other(place, name),
                None if place == 0 && start < CELLS => other(place, ""),
                None => (place, String::new(), Role::Other),
            });
        let others = others.collect();
        Self { cells: cells.collect(), others, is_chosen, is_in_order: true }
    }

    /// The record of a row, which must have a field for each column.
    pub fn draft(
        &self,
        line: u64,
        row: &[Cow<str>],
        outer_rules: &RulesSpec,
        options: &ReadOptions,
    ) -> Result<Draft, String> {
        if !self.is_in_order {
            return Err("the names of the cells' columns are out of order; sort them, or take \
                        them as they stand with --column and the number of the first"
                .into());
        }
        let board = |places: &[usize]| Board::of_cells(places.iter().map(|&at| &*row[at]), true);
        let mut boards = self.cells.chunks(CELLS).map(board).collect_vec();
        boards.truncate(if boards.last().is_some_and(|last| last.blank_count() == CELLS) {
            1
        } else {
            2
        });
        if !self.is_chosen {
            boards.sort_by_key(|board| std::cmp::Reverse(board.blank_count()));
        }
        let solution = boards.drain(1..).next();
        if !self.is_chosen && solution.as_ref().is_some_and(Board::is_sparse) {
            return Err(format!(
                "the row holds two puzzles; choose one with --column {} or --column {}",
                self.cells[0] + 1,
                self.cells[CELLS] + 1
            ));
        }
        let others = self.others.iter().map(|(place, key, role)| Field {
            key,
            role: *role,
            text: row[*place].as_ref().into(),
        });
        let others = others.collect_vec();
        let unnamed = || {
            let mut boards = others.iter().filter_map(|field| fields::board_in(&field.text));
            boards.find(|board| board.cell_count == CELLS && board.is_full())
        };
        let draft = Draft {
            rules: fields::rules(&others, outer_rules, options)?,
            solution: solution
                .filter(|board| !board.is_sparse())
                .or_else(|| fields::solution(&others))
                .or_else(unnamed),
            ..Draft::new(line, boards.remove(0))
        };
        Ok(draft.named(fields::name(&others)))
    }
}

/// A column beside the cells. One with no name holds an id, as a data frame's index does.
fn other(place: usize, name: &str) -> (usize, String, Role) {
    let role =
        if name.is_empty() { Role::Id } else { Role::of(name, place, &ReadOptions::default()) };
    (place, name.into(), role)
}

/// Whether a name has a number in it, other than one that pandas gives to a column without a name.
pub(super) fn is_cell_name(name: &str) -> bool {
    name.contains(|c: char| c.is_ascii_digit()) && !name.starts_with("Unnamed")
}

/// The letters and the numbers of a name, with the row before the column.
fn sort_key(name: &str) -> (String, Vec<u64>) {
    let numbers = name.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse().ok());
    let (letters, mut numbers) =
        (name.replace(|c: char| c.is_ascii_digit(), ""), numbers.collect_vec());
    if matches!(folded(&letters).as_str(), "cr" | "colrow" | "columnrow") {
        numbers.reverse();
    }
    (letters, numbers)
}
