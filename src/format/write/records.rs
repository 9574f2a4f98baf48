//! Whole files, which a [`Reader`](crate::format::Reader) reads back with their rules, names and alphabets.

use std::io::{self, Write};

use super::{csv_header, csv_row, framed_grid};
use crate::format::header::DEFAULT_HEADER;
use crate::format::{Record, alphabet_line, header_line, printable};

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
    let mut header = Header::default();
    for Record { puzzle, alphabet, name, .. } in records {
        header.update(&mut out, header_line(puzzle.rules(), puzzle.is_pencilmark()))?;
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
    let mut header = Header::default();
    for record in records {
        header.update(&mut out, header_line(record.puzzle.rules(), false))?;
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

/// The `# rules:` line that is in force, if one has been written.
#[derive(Default)]
struct Header(Option<String>);

impl Header {
    fn update(&mut self, out: &mut impl Write, line: String) -> io::Result<()> {
        if self.0.as_deref().unwrap_or(DEFAULT_HEADER) != line {
            writeln!(out, "{}", self.0.insert(line))?;
        }
        Ok(())
    }
}
