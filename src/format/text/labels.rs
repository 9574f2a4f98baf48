//! Grids with their rows or columns numbered or lettered, as in a book or a data frame.

use itertools::Itertools;

use super::layout::Grids;
use super::row::{Layout, Row};
use crate::model::Rules;

/// Whether some cells count up from 0, 1 or A.
pub(in crate::format) fn counts_up<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let numbers = |first: usize| cells.clone().zip(first..).all(|(cell, n)| cell.parse() == Ok(n));
    let is_letter = |(index, cell): (usize, &str)| matches!(cell.as_bytes(), [letter] if usize::from(letter.to_ascii_uppercase()) == usize::from(b'A') + index);
    numbers(0) || numbers(1) || cells.enumerate().all(is_letter)
}

/// The one grid that some rows are without their labels, if they have any.
pub(super) fn labelled<'a>(rows: &[&'a Row]) -> Option<Grids<'a>> {
    let (top, rest) = rows.split_first()?;
    let corner = usize::from(top.cells().next() == Some(""));
    let has_heading = top.layout != Layout::Symbols
        && top.width() - corner == rest.len()
        && counts_up(top.cells().skip(corner));
    let rows = if has_heading { rest } else { rows };
    let (size, width) = (rows.len(), rows.iter().map(|row| row.width()).all_equal_value().ok()?);
    let has_index =
        width == size + 1 && counts_up(rows.iter().filter_map(|row| row.cells().next()));
    let is_labelled = has_index || (has_heading && corner == 0 && width == size);
    (is_labelled && size >= Rules::MIN_SIZE).then(|| Grids {
        size,
        margin: width - size,
        rows: rows.to_vec(),
    })
}
