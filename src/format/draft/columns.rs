//! The columns of a table or the keys of an object, with those that are cells gathered into boards.

use std::sync::Arc;

use itertools::Itertools;

use super::keys::{Role, folded};
use crate::format::ReadOptions;
use crate::notation::{Board, board_in, is_square};

const OUT_OF_ORDER: &str = "the names of the cells' columns are out of order; sort them, or take \
                            them as they stand with --column and the number of the first";

/// One field, or a field for each cell of a board.
pub struct Column {
    pub role: Role,
    pub places: Vec<usize>,
    is_in_order: bool,
}

impl Column {
    /// The board in it, sound or damaged.
    pub fn board(&self, values: &[&str]) -> Option<Board> {
        let cells = self.places.iter().map(|&place| values[place].trim());
        match self.places[..] {
            [place] => board_in(values[place]),
            _ if !self.is_in_order => Some(Board::flawed(OUT_OF_ORDER)),
            _ if cells.clone().all(str::is_empty) && self.role > Role::Puzzle => None,
            _ => Some(Board::of_cells(cells, true)),
        }
    }
}

#[derive(Default)]
pub struct Columns {
    pub names: Arc<[String]>,
    pub list: Vec<Column>,
}

impl Columns {
    /// Many names that differ only in their numbers, such as `c0` or `r1c1`, are a board's cells.
    pub fn named(names: impl IntoIterator<Item: ToString>, options: &ReadOptions) -> Self {
        let names = names.into_iter().map(|name| name.to_string()).collect_vec();
        let is_cell =
            |name: &String| name.contains(char::is_numeric) && !name.starts_with("Unnamed");
        let groups = names.iter().positions(is_cell).into_group_map_by(|&at| parts(&names[at]).0);
        // A puzzle and its solution may be numbered through.
        let halves = |group: Vec<usize>| {
            let is_pair = group.len().is_multiple_of(2) && is_square(group.len() / 2);
            group.chunks(group.len() >> u8::from(is_pair)).map(<[_]>::to_vec).collect_vec()
        };
        let boards = groups.into_values().filter(|group| group.len() >= 16).flat_map(halves);
        Self::new(names, boards.collect(), options)
    }

    /// The columns, if those at each of some places are a board.
    pub fn new(names: Vec<String>, boards: Vec<Vec<usize>>, options: &ReadOptions) -> Self {
        let cells = boards.concat().into_iter().sorted().collect_vec();
        let column = |places: Vec<usize>| {
            let (first, name, is_board) = (places[0], &names[places[0]], places.len() > 1);
            let role = match Role::of(name, Some(first + 1), options) {
                Role::Chosen => Role::Chosen,
                _ if is_board && parts(name).0.starts_with("sol") => Role::Solution,
                _ if is_board => Role::Board,
                // As the index of a data frame.
                _ if !cells.is_empty() && first == 0 && name.is_empty() => Role::Id,
                role => role,
            };
            let is_sorted = !is_board || places.iter().map(|&at| parts(&names[at]).1).is_sorted();
            Column { role, is_in_order: role == Role::Chosen || is_sorted, places }
        };
        let singles = (0..names.len()).filter(|at| cells.binary_search(at).is_err());
        let list = singles.map(|at| vec![at]).chain(boards).sorted().map(column).collect();
        Self { names: names.into(), list }
    }

    pub fn has(&self, test: impl Fn(Role) -> bool) -> bool {
        self.list.iter().any(|column| test(column.role))
    }

    pub fn has_cells(&self) -> bool {
        self.list.len() < self.names.len()
    }
}

/// The letters and the numbers of a name, with the row before the column.
fn parts(name: &str) -> (String, Vec<u64>) {
    let letters = folded(name).replace(char::is_numeric, "");
    let numbers = name.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse);
    let is_turned = matches!(&*letters, "cr" | "colrow" | "columnrow");
    (letters, if is_turned { numbers.rev().collect() } else { numbers.collect() })
}
