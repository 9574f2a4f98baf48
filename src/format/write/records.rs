//! Whole files, which a [`Reader`](crate::format::Reader) reads back with their rules, names and alphabets.

use std::io::{self, Write};

use super::grid::{framed_grid, symbol};
use super::header::{Standing, alphabet_line, needs_header};
use crate::format::{Alphabet, Record, escape::guarded, printable};
use crate::model::Grid;
use crate::picture::{self, Figure};
use crate::setters::fpuzzles;

/// Writes a line for each puzzle, under `#` lines for what its symbols do not show.
///
/// Fails only if `out` does.
///
/// ```
/// use cluesat::format::{Record, write_lines};
/// use cluesat::model::{Puzzle, Rules};
///
/// let mut record = Record::new(Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?);
/// record.name = Some("Monday".into());
/// let mut text = Vec::new();
/// write_lines(&mut text, [&record])?;
/// assert_eq!(text, b"..1.3.....32.... # Monday\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_lines<'a>(
    mut out: impl Write,
    records: impl IntoIterator<Item = &'a Record>,
) -> io::Result<()> {
    let mut header = Standing::default();
    for Record { puzzle, alphabet, name, .. } in records {
        header.announce(&mut out, puzzle.rules(), puzzle.is_pencilmark())?;
        let (size, board) = (puzzle.rules().size(), alphabet.spell(puzzle));
        if !alphabet.is_evident(size, board.as_bytes()) {
            writeln!(out, "{}", alphabet_line(*alphabet, size))?;
        }
        match name {
            Some(name) => writeln!(out, "{board} # {}", printable(name))?,
            None => writeln!(out, "{board}")?,
        }
    }
    Ok(())
}

/// Writes a framed grid for each puzzle. Pencilmarks that allow one digit or all in each cell
/// become givens.
///
/// Fails only if `out` does.
///
/// ```
/// use cluesat::format::{Record, write_grids};
/// use cluesat::model::{Puzzle, Rules};
///
/// let record = Record::new(Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?);
/// let mut text = Vec::new();
/// write_grids(&mut text, [&record])?;
/// assert!(text.starts_with(b"+-----+-----+\n| . . | 1 . |\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_grids<'a>(
    mut out: impl Write,
    records: impl IntoIterator<Item = &'a Record>,
) -> io::Result<()> {
    let mut header = Standing::default();
    for record in records {
        header.announce(&mut out, record.puzzle.rules(), false)?;
        writeln!(out, "{}", framed_grid(record))?;
    }
    Ok(())
}

/// Writes a table with a row for each puzzle. A name that a spreadsheet would run gets a leading `'`.
///
/// Fails only if `out` does.
///
/// ```
/// use cluesat::format::{Record, write_csv};
/// use cluesat::model::{Puzzle, Rules};
///
/// let mut record = Record::new(Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?);
/// record.name = Some("=A1".into());
/// let mut text = Vec::new();
/// write_csv(&mut text, [&record])?;
/// assert_eq!(text, b"puzzle,name,rules,alphabet\n..1.3.....32....,'=A1,,\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_csv<'a>(
    mut out: impl Write,
    records: impl IntoIterator<Item = &'a Record>,
) -> io::Result<()> {
    out.write_all(csv_header(false).as_bytes())?;
    records.into_iter().try_for_each(|record| out.write_all(csv_row(record, None).as_bytes()))
}

/// The first line of a table of [`csv_row`]s.
pub fn csv_header(with_solutions: bool) -> String {
    let solution = if with_solutions { ",solution" } else { "" };
    format!("puzzle,name,rules,alphabet{solution}\n")
}

/// A record as a line of CSV. The rules and the alphabet are left empty where the puzzle implies them.
///
/// `solution` is `None` for a table without that column, and `Some(None)` for a puzzle without one.
pub fn csv_row(record: &Record, solution: Option<Option<&Grid>>) -> String {
    let Record { puzzle, alphabet, .. } = record;
    let (rules, board) = (puzzle.rules(), alphabet.spell(puzzle));
    let is_plain =
        *alphabet == Alphabet::Standard && alphabet.is_evident(rules.size(), board.as_bytes());
    let name = printable(record.name.as_deref().unwrap_or_default());
    let has_rules = needs_header(rules, puzzle.is_pencilmark());
    let fields = [
        Some(board),
        Some(guarded(&name)),
        Some(if has_rules { serde_json::json!(rules).to_string() } else { String::new() }),
        Some(if is_plain { String::new() } else { alphabet.name(rules.size()) }),
        solution.map(|grid| grid.map(|grid| alphabet.spell(grid)).unwrap_or_default()),
    ];
    // A spreadsheet may split on another separator than ours.
    let field = |it: String| if it.contains([',', ';', '|', '"', ' ']) { quoted(&it) } else { it };
    itertools::join(fields.into_iter().flatten().map(field), ",") + "\n"
}

pub fn quoted(field: &str) -> String {
    format!("\"{}\"", field.replace('"', "\"\""))
}

/// One SVG document with each puzzle, and with its solution in another colour where one is given.
///
/// ```
/// use cluesat::format::{Record, svg_sheet};
/// use cluesat::model::{Puzzle, Rules};
///
/// let record = Record::new(Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?);
/// assert_eq!(svg_sheet(&[(record, None)]).matches("</text>").count(), 4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn svg_sheet(puzzles: &[(Record, Option<Grid>)]) -> String {
    let figures = puzzles.iter().map(|(Record { puzzle, name, alphabet, .. }, solution)| Figure {
        puzzle,
        solution: solution.as_ref(),
        name: name.as_deref().map(|name| printable(name).into()),
        symbols: puzzle
            .rules()
            .digits()
            .map(|digit| symbol(digit, puzzle.rules().size(), *alphabet))
            .collect(),
    });
    picture::sheet(&Vec::from_iter(figures))
}

/// A link that opens a puzzle in f-puzzles, and reads back as it.
///
/// # Errors
/// If f-puzzles cannot state one of its rules. The message names it.
pub fn fpuzzles_link(record: &Record, solution: Option<&Grid>) -> Result<String, String> {
    fpuzzles::link(&record.puzzle, record.name.as_deref(), solution)
}
