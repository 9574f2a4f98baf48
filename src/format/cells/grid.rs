//! Finds the grids in a run of rows.
//!
//! An empty row or column of a spreadsheet may be blank cells or a margin, and numbers along an
//! edge may be labels. A reading is taken only if it is the only one.

use itertools::Itertools;

use super::board::{miscounted, plain_cell, usual};
use super::row::{FILLERS, Layout, Row};
use crate::format::alphabet::rank;
use crate::format::error::ReadError;
use crate::model::Rules;

/// Square grids that follow each other.
pub struct Grids<'a> {
    pub size: usize,
    /// The columns before the grids' first.
    pub margin: usize,
    /// The rows of each grid in turn.
    pub rows: Vec<&'a Row>,
}

/// Takes out the empty cells that are mere spacing, since the rows write their blanks.
pub fn tighten(rows: &mut [Row]) {
    let is_digit = |cell: &str| matches!(cell.as_bytes(), [] | [b'1'..=b'9' | b'A'..=b'W']);
    let solid = || rows.iter().filter(|row| row.is_solid());
    let writes_blanks = solid().any(|row| !row.cells().all(is_digit));
    let empties = solid().map(|row| row.cells().position(str::is_empty).map(|at| row.width() - at));
    // A comma may end each row, or each but the last.
    let ended = empties.clone().filter(|&from_end| from_end == Some(1)).count();
    let has_ends = ended + 1 >= solid().count() && ended == empties.flatten().count();
    let has_ends = has_ends && (writes_blanks || ended > 4);
    for row in rows.iter_mut().filter(|row| has_ends || row.layout == Layout::Places) {
        row.cells.retain(|cell| !(cell.is_empty() && (has_ends || writes_blanks)));
    }
}

/// The rows that are cells of a grid `width` wide. A row of fillers is one only if other rows
/// have that filler for a blank.
pub fn rows_of_cells(rows: &[Row], width: usize) -> impl Iterator<Item = &Row> {
    let is_blank = |filler| {
        rows.iter().any(|row| row.filler == Some(filler))
            && rows.iter().any(|row| row.is_solid() && row.cells().contains(&filler))
    };
    let blanks = FILLERS.map(|filler| is_blank(filler).then_some(filler));
    let is_cells = move |row: &&Row| row.width() == width && blanks.contains(&row.filler);
    rows.iter().filter(move |row| row.is_solid() || is_cells(row))
}

pub fn grids(rows: &[Row], allows_size: impl Fn(usize) -> bool) -> Result<Grids<'_>, ReadError> {
    let solid = rows.iter().filter(|row| row.is_solid()).collect_vec();
    let width = usual(solid.iter().map(|row| row.width()));
    let usable = rows_of_cells(rows, width).collect_vec();
    let unlabelled = labelled(&solid).or_else(|| labelled(&usable));
    if let Some(grid) = unlabelled.filter(|grid| allows_size(grid.size)) {
        return Ok(grid);
    }
    if let Some(row) = solid.iter().find(|row| row.width() != width) {
        let cause = format!("the row has {} cells, not {width}", row.width());
        return Err(ReadError::at(row.line, cause));
    }
    let is_filled = |cell: &str| !cell.is_empty();
    let left = solid.iter().filter_map(|row| row.cells().position(is_filled)).min().unwrap_or(0);
    let right = solid.iter().filter_map(|row| row.cells().rev().position(is_filled)).min();
    let right = right.unwrap_or(0);
    let value =
        |cell: &str| cell.parse().ok().or_else(|| rank(*cell.as_bytes().first()?)?.checked_sub(9));
    let values = solid.iter().flat_map(|row| row.cells()).map(plain_cell).filter_map(value);
    let is_framed = solid.iter().any(|row| row.layout == Layout::Places);
    let fits = |&size: &usize| {
        size == width || (!is_framed && allows_size(size) && values.clone().all(|n| n <= size))
    };
    let sizes = ((width - left - right).max(Rules::MIN_SIZE)..=width).filter(fits);
    let reading = |size: usize| {
        let margin =
            ((width - size).saturating_sub(right)..=(width - size).min(left)).exactly_one();
        let rows = stack(&usable, size)?.zip(margin.ok());
        Some((size, rows.map(|(rows, margin)| Grids { size, margin, rows })))
    };
    let mut readings = sizes.filter_map(reading).collect_vec();
    if readings.len() > 1 {
        readings.retain(|&(size, _)| allows_size(size));
    }
    let cause = match (readings.pop(), readings.pop()) {
        (Some((_, Some(grids))), None) => return Ok(grids),
        (Some((large, _)), Some((small, _))) => format!(
            "with its empty margin the grid could be {small}x{small} or {large}x{large}; say which with --size"
        ),
        (Some(_), None) => {
            "the empty rows or columns at the grid's edge could be blank cells or a \
                            margin; write 0 in one cell of each that belongs to the grid"
                .into()
        }
        (None, _) => {
            miscounted(if usable.len() < width { usable.len() } else { solid.len() }, width)
        }
    };
    Err(ReadError::at(solid.first().map_or(1, |row| row.line), cause))
}

/// Cuts rows into grids of `size` rows, leaving out only rows that may be decoration. `None` if
/// there is no way to, and `Some(None)` if there are several.
fn stack<'a>(rows: &[&'a Row], size: usize) -> Option<Option<Vec<&'a Row>>> {
    let solid = rows.iter().copied().filter(|row| row.is_solid()).collect_vec();
    // The number of ways, up to two, to cut the rows from each place on.
    let mut ways = vec![0_u8; rows.len() + 1];
    ways[rows.len()] = 1;
    let starts_grid = |ways: &[u8], at: usize| match ways.get(at + size) {
        Some(&rest) if rows[at..at + size].iter().any(|row| row.is_solid()) => rest,
        _ => 0,
    };
    for at in (0..rows.len()).rev() {
        let skipping = if rows[at].is_solid() { 0 } else { ways[at + 1] };
        ways[at] = (starts_grid(&ways, at) + skipping).min(2);
    }
    if solid.len() == size || ways[0] == 0 {
        return solid.len().is_multiple_of(size).then_some(Some(solid));
    }
    let (mut at, mut taken) = (0, Vec::new());
    while at < rows.len() {
        let step = if starts_grid(&ways, at) > 0 { size } else { 0 };
        taken.extend(&rows[at..at + step]);
        at += step.max(1);
    }
    Some((ways[0] == 1).then_some(taken))
}

/// Whether some cells count up from 0, 1 or A.
pub fn counts_up<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let numbers = |first: usize| cells.clone().zip(first..).all(|(cell, n)| cell.parse() == Ok(n));
    let is_letter =
        |(cell, n): (&str, usize)| cell.len() == 1 && rank(cell.as_bytes()[0]) == Some(n);
    numbers(0) || numbers(1) || cells.clone().zip(10..).all(is_letter)
}

/// The one grid that some rows are without the labels of their rows or columns, if they have any.
fn labelled<'a>(rows: &[&'a Row]) -> Option<Grids<'a>> {
    let (top, rest) = rows.split_first()?;
    let corner = usize::from(top.cells().next() == Some(""));
    let has_heading = top.layout != Layout::Symbols
        && top.width() - corner == rest.len()
        && counts_up(top.cells().skip(corner));
    let rows = if has_heading { rest } else { rows };
    let (size, width) = (rows.len(), rows.iter().map(|row| row.width()).all_equal_value().ok()?);
    let counts = |column: usize| counts_up(rows.iter().filter_map(|row| row.cells().nth(column)));
    let margin = match width.checked_sub(size)? {
        0 if has_heading && corner == 0 => 0,
        1 if counts(0) => 1,
        1 if counts(size) => 0,
        2 if counts(0) && counts(size + 1) => 1,
        _ => return None,
    };
    (size >= Rules::MIN_SIZE).then(|| Grids { size, margin, rows: rows.to_vec() })
}
