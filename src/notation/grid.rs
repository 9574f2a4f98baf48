//! Finds the grids in a run of rows, and the board in one field of a record.
//!
//! An empty row or column of a spreadsheet may be blank cells or a margin, and numbers along an
//! edge may be labels. A reading is taken only if it is the only one.

use itertools::Itertools;

use super::board::{Board, is_board_word, is_number, is_square, plain_cell, usual};
use super::row::{Layout, Row, SIGN};
use super::{literal, tidy};
use crate::model::{Rules, alphabet::rank};

/// Square grids that follow each other: their size, the columns before their first, and their rows.
pub struct Grids<'a>(pub usize, pub usize, pub Vec<&'a Row>);

/// The board that a field holds, sound or damaged: on one line, in rows, or as an array.
pub fn board_in(text: &str) -> Option<Board> {
    (text.len() >= 16 || is_board_word(text.trim())).then_some(())?;
    let array = text.trim_end().ends_with([']', '}', ')']).then(|| literal::board(text)).flatten();
    if array.is_some() || text.trim_start().starts_with(['[', '{']) {
        return array;
    }
    let text = tidy(text);
    let text = text.trim().trim_start_matches('=').trim_matches(['"', '\'']);
    // A program that took the board for a number may have added a fraction.
    let whole = text.strip_suffix(".0").filter(|whole| is_number(whole) && is_square(whole.len()));
    let text = whole.unwrap_or(text);
    let kept = text.trim_end_matches('0').len();
    if text.len() == 81 && (10..=15).contains(&kept) && is_number(text) && !text.starts_with('0') {
        let cause = "a spreadsheet has rounded the board to 15 digits; write true blanks as dots";
        return Some(Board::flawed(cause));
    }
    let is_parted = |byte: u8| matches!(byte, 0..=b' ' | b',' | b';' | b'|' | b'/');
    let is_parted = text.bytes().skip(2).fold(false, |any, byte| any | is_parted(byte));
    if !is_parted && is_board_word(text) {
        return Some(Board::of_symbols(text));
    }
    let row = |line| Row::parse(0, line).filter(|row| !row.has_prose);
    let rows: Vec<Row> = text.lines().take(3 * Rules::MAX_SIZE).map(row).collect::<Option<_>>()?;
    let first = rows.iter().find(|row| row.is_solid())?;
    let parts = rows_of_cells(&rows, first.width()).map(|row| row.cells().collect_vec());
    let (parts, is_apart) = (parts.collect_vec(), first.layout != Layout::Symbols);
    let board = if parts.len() == 1 { first.board() } else { Board::of_rows(&parts, is_apart) };
    let flaw = rows.iter().any(Row::has_sign).then(|| SIGN.into()).or(board.flaw);
    (parts.concat().len() >= 16).then_some(Board { flaw, ..board })
}

/// Takes out the empty cells that are mere spacing, since the rows write their blanks.
pub fn tighten(rows: &mut [Row]) {
    let is_digit = |cell: &str| matches!(cell.as_bytes(), [] | [b'1'..=b'9' | b'A'..=b'W']);
    let solid = || rows.iter().filter(|row| row.is_solid());
    let writes_blanks = solid().any(|row| !row.cells().all(is_digit));
    let empties =
        solid().filter_map(|row| Some(row.width() - row.cells().position(str::is_empty)?));
    // A comma may end each row, or each but the last.
    let (ended, are_last) = (empties.clone().count(), empties.max() <= Some(1));
    let has_ends = are_last && ended + 1 >= solid().count() && (writes_blanks || ended > 4);
    let is_loose = |row: &&mut Row| has_ends || (writes_blanks && row.layout == Layout::Places);
    rows.iter_mut().filter(is_loose).for_each(|row| row.cells.retain(|cell| !cell.is_empty()));
}

/// The rows that are cells of a grid `width` wide. A row of fillers is one only if other rows
/// have that filler for a blank.
fn rows_of_cells(rows: &[Row], width: usize) -> impl Iterator<Item = &Row> {
    let has = |blank: &&str| rows.iter().any(|row| row.is_solid() && row.cells().contains(blank));
    let blanks = rows.iter().filter_map(|row| row.filler).unique().filter(has).collect_vec();
    let is_cells = move |filler, row: &Row| row.width() == width && blanks.contains(&filler);
    rows.iter().filter(move |row| row.filler.is_none_or(|filler| is_cells(filler, row)))
}

pub fn grids(rows: &[Row], allows: impl Fn(usize) -> bool) -> Result<Grids<'_>, (u64, String)> {
    let solid = rows.iter().filter(|row| row.is_solid()).collect_vec();
    let width = usual(solid.iter().map(|row| row.width()));
    let usable = rows_of_cells(rows, width).collect_vec();
    if let Some(grid) = labelled(&solid).or_else(|| labelled(&usable)).filter(|g| allows(g.0)) {
        return Ok(grid);
    }
    if let Some(row) = solid.iter().find(|row| row.width() != width) {
        let cause = format!("the row has {} cells, not {width}", row.width());
        return Err((row.line, cause));
    }
    // The columns that are empty throughout, unless a frame shows that they are cells.
    let is_filled = |at: usize| {
        solid.iter().any(|row| row.layout != Layout::Fields || !row.cells[at].is_empty())
    };
    let left = (0..width).position(is_filled).unwrap_or(0);
    let right = (0..width).rev().position(is_filled).unwrap_or(0);
    let letter = |cell: &str| rank(*cell.as_bytes().first()?)?.checked_sub(9);
    let cells = solid.iter().flat_map(|row| row.cells()).map(plain_cell);
    let highest = || cells.clone().filter_map(|cell| cell.parse().ok().or(letter(cell))).max();
    let fits = |&size: &usize| size == width || (allows(size) && highest() <= Some(size));
    let reading = |size: usize| {
        let margins = (width - size).saturating_sub(right)..=(width - size).min(left);
        Some((size, stack(&usable, size)?.zip(margins.exactly_one().ok())))
    };
    let sizes = (width - left - right).max(Rules::MIN_SIZE)..=width;
    let mut readings = sizes.filter(fits).filter_map(reading).collect_vec();
    let is_alone = readings.len() == 1;
    readings.retain(|&(size, _)| is_alone || allows(size));
    let count = if usable.len() < width { usable.len() } else { solid.len() };
    let cause = match (readings.pop(), readings.pop()) {
        (Some((size, Some((rows, margin)))), None) => return Ok(Grids(size, margin, rows)),
        (Some((large, _)), Some((small, _))) => {
            format!("the sheet could be {small}x{small} or {large}x{large}; say which with --size")
        }
        (Some(_), None) => "the empty edge could be blank cells or a margin; write 0 in it".into(),
        (None, _) => format!("the grid has {count} rows of {width} cells"),
    };
    Err((solid.first().map_or(1, |row| row.line), cause))
}

/// Cuts rows into grids of `size` rows, leaving out only rows that may be decoration. `None` if
/// there is no way to, and `Some(None)` if there are several.
fn stack<'a>(rows: &[&'a Row], size: usize) -> Option<Option<Vec<&'a Row>>> {
    let solid = rows.iter().copied().filter(|row| row.is_solid()).collect_vec();
    // The number of ways, up to two, to cut the rows from each place on.
    let mut ways = vec![0_u8; rows.len() + size];
    ways[rows.len()] = 1;
    let has_cells = |at: usize| rows[at..].iter().take(size).any(|row| row.is_solid());
    for at in (0..rows.len()).rev() {
        let skipping = if rows[at].is_solid() { 0 } else { ways[at + 1] };
        ways[at] = (skipping + if has_cells(at) { ways[at + size] } else { 0 }).min(2);
    }
    if solid.len() == size || ways[0] == 0 {
        // A row that was doubled must not take the place of an empty one.
        let has_double =
            rows.len() > solid.len() && solid.windows(2).any(|it| it[0].text == it[1].text);
        return (solid.len().is_multiple_of(size) && !has_double).then_some(Some(solid));
    }
    let (mut at, mut taken) = (0, Vec::new());
    while at < rows.len() {
        let step = if has_cells(at) && ways[at + size] > 0 { size } else { 0 };
        taken.extend(&rows[at..at + step]);
        at += step.max(1);
    }
    Some((ways[0] == 1).then_some(taken))
}

/// Whether rows of numbers are a map of cages or pieces: they have no blank, and many a number stands
/// beside its like, as in no grid.
pub fn is_map(rows: &[Row]) -> bool {
    let words = rows.iter().flat_map(|row| row.text.split([' ', '\t', ',', '|', '[', ']']));
    let words = words.filter(|word| !word.is_empty());
    let is_label = |word: &str| is_number(word) && word.len() <= 2 && !word.starts_with('0');
    rows.len() >= 6
        && words.clone().all(is_label)
        && words.clone().unique().count() >= Rules::MIN_SIZE
        && words.clone().counts().into_values().max() <= Some(rows.len())
        && words.clone().tuple_windows().filter(|(a, b)| a == b).count() * 4 > words.count()
}

/// Whether some cells count up from 0, 1 or A.
pub fn counts_up<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let counts = |first, radix| {
        cells.clone().zip(first..).all(|(cell, n)| usize::from_str_radix(cell, radix) == Ok(n))
    };
    counts(0, 10) || counts(1, 10) || counts(10, 36)
}

/// The one grid that some rows are without the labels of their rows or columns, if they have any.
fn labelled<'a>(rows: &[&'a Row]) -> Option<Grids<'a>> {
    let (top, rest) = rows.split_first()?;
    let heading = top.cells().skip(usize::from(top.cells().next() == Some("")));
    let is_heading = heading.len() == rest.len() && counts_up(heading.clone());
    let rows = if is_heading && top.layout != Layout::Symbols { rest } else { rows };
    let (size, width) = (rows.len(), rows.iter().map(|row| row.width()).all_equal_value().ok()?);
    let counts = |column: usize| counts_up(rows.iter().filter_map(|row| row.cells().nth(column)));
    let counts_down = || counts_up(rows.iter().rev().filter_map(|row| row.cells().next()));
    let margin = match width.checked_sub(size).filter(|_| size >= Rules::MIN_SIZE)? {
        0 if size == rest.len() && top.width() == size => 0,
        // LaTeX numbers the rows from the bottom, in whichever order they are set.
        1 if counts(0) && top.text.trim_start().starts_with("\\setrow") => {
            return Some(Grids(size, 1, rows.iter().rev().copied().collect()));
        }
        1 if counts(0) || counts_down() => 1,
        1 if counts(size) => 0,
        2 if counts(0) && counts(size + 1) => 1,
        _ => return None,
    };
    Some(Grids(size, margin, rows.to_vec()))
}
