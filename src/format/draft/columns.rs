//! The columns of a table or the keys of an object, with those that are cells gathered into boards.

use std::sync::Arc;

use itertools::Itertools;

use super::keys::{Role, folded};
use crate::format::cells::board::{Board, is_square};
use crate::format::cells::field::board_in;
use crate::format::options::ReadOptions;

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
            _ if !self.is_in_order => Some(Board::flawed(
                "the names of the cells' columns are out of order; sort them, or take them as they \
                 stand with --column and the number of the first".into(),
            )),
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
    pub fn named(names: Arc<[String]>, options: &ReadOptions) -> Self {
        let is_cell = |&place: &usize| {
            names[place].contains(|c: char| c.is_ascii_digit())
                && !names[place].starts_with("Unnamed")
        };
        let places = (0..names.len()).filter(|place| names.len() >= 16 && is_cell(place));
        let groups = places.into_group_map_by(|&place| parts(&names[place]).0).into_values();
        // A puzzle and its solution may be numbered through.
        let halves = |group: Vec<usize>| {
            let is_pair = group.len().is_multiple_of(2) && is_square(group.len() / 2);
            group.chunks(group.len() >> u8::from(is_pair)).map(<[_]>::to_vec).collect_vec()
        };
        let boards = groups.filter(|group| group.len() >= 16).flat_map(halves).collect();
        Self::with_boards(names, boards, options)
    }

    /// The columns, if those at each of some places are a board.
    pub fn with_boards(
        names: Arc<[String]>,
        boards: Vec<Vec<usize>>,
        options: &ReadOptions,
    ) -> Self {
        let mut is_free = vec![true; names.len()];
        boards.iter().flatten().for_each(|&place| is_free[place] = false);
        let has_cells = !boards.is_empty();
        let column = |places: Vec<usize>| {
            let (first, name) = (places[0], &names[places[0]]);
            let role = match Role::at(name, first, options) {
                Role::Chosen => Role::Chosen,
                _ if places.len() > 1 && parts(name).0.starts_with("sol") => Role::Solution,
                _ if places.len() > 1 => Role::Board,
                // As the index of a data frame.
                _ if has_cells && first == 0 && name.is_empty() => Role::Id,
                role => role,
            };
            let numbers = places.iter().map(|&place| parts(&names[place]).1);
            Column {
                role,
                is_in_order: role == Role::Chosen || places.len() == 1 || numbers.is_sorted(),
                places,
            }
        };
        let singles = is_free.iter().positions(|&is_free| is_free).map(|place| vec![place]);
        let list =
            singles.chain(boards).map(column).sorted_by_key(|column| column.places[0]).collect();
        Self { names, list }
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
    let mut numbers = name.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect_vec();
    let letters = folded(name).replace(|c: char| c.is_ascii_digit(), "");
    match letters.as_bytes() {
        b"cr" | b"colrow" | b"columnrow" => numbers.reverse(),
        _ => {}
    }
    (letters, numbers)
}
