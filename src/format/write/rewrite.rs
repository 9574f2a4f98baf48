//! Records written back as they were read, with every other field kept.

use std::io::{self, Write};

use itertools::Itertools;
use quick_xml::escape::escape;
use serde_json::{Value, json};

use super::grid::framed_grid;
use super::header::{Standing, alphabet_line};
use crate::format::alphabet::Alphabet;
use crate::format::escape::printable;
use crate::format::parse::table::needs_guard;
use crate::format::record::{Frame, Original, Record};
use crate::model::Puzzle;

/// Writes records in the format in which they were read under
/// [`keep_fields`](crate::format::ReadOptions::keep_fields). Any other record is written as a line.
///
/// ```
/// use cluesat::format::{ReadOptions, Reader, RecordWriter};
///
/// let mut options = ReadOptions::default();
/// options.keep_fields = true;
/// let table = "puzzle;source\n0010300000320000;\"a; b\"\n";
/// let mut writer = RecordWriter::new(Vec::new());
/// for record in Reader::new(table.as_bytes(), "table.csv", &options) {
///     writer.write(&record?, &[("clues", 4.into())])?;
/// }
/// assert_eq!(writer.finish()?, b"puzzle;source;clues\n0010300000320000;\"a; b\";4\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct RecordWriter<W> {
    out: W,
    /// The frame of the first record and, in a table, its columns.
    first: Option<(Frame, Vec<String>)>,
    standing: Standing,
}

impl<W: Write> RecordWriter<W> {
    /// A writer of one file.
    pub fn new(out: W) -> Self {
        Self { out, first: None, standing: Standing::default() }
    }

    /// Writes a record with some fields added, each in place of any that has its name.
    ///
    /// # Errors
    /// If writing fails, or the record has another format or other columns than the first.
    pub fn write(&mut self, record: &Record, added: &[(&str, Value)]) -> io::Result<()> {
        let Record { puzzle, alphabet, name, .. } = record;
        let Original { frame, names, mut values, places, has_outer_rules, is_replaced } =
            match &record.original {
                Some(original) => (**original).clone(),
                None => {
                    let pieces = [
                        Some(alphabet.spell(puzzle)),
                        name.as_ref().map(|name| format!(" # {}", printable(name))),
                    ];
                    *Original::new(
                        Frame::Line,
                        pieces.into_iter().flatten().collect(),
                        [vec![0], vec![]],
                    )
                }
            };
        let solution = record.stated_solution().and_then(Result::ok).map(|grid| grid.to_puzzle());
        let is_json = matches!(frame, Frame::Json { .. });
        for (board, places) in
            [Some(puzzle), solution.as_ref()].into_iter().zip(&places).filter(|_| is_replaced)
        {
            respell(board, *alphabet, places, &mut values, is_json);
        }
        let apart = solution.filter(|_| places[1].is_empty()).map(|grid| alphabet.spell(&grid));
        let mut fields = names
            .iter()
            .cloned()
            .pad_using(values.len(), |_| String::new())
            .zip(values)
            .collect_vec();
        let mut added = added.to_vec();
        if is_json {
            added.extend(has_outer_rules.then(|| ("rules", json!(puzzle.rules()))));
            added.extend(
                apart.as_ref().filter(|_| names.is_empty()).map(|grid| ("solution", json!(grid))),
            );
            fields[0].0.extend((names.is_empty() && !added.is_empty()).then_some("puzzle"));
        }
        for (name, value) in &added {
            let text = match value {
                Value::String(text) if !is_json && needs_guard(text) => format!("'{text}"),
                Value::String(text) if !is_json => text.clone(),
                Value::Null if !is_json => String::new(),
                value => value.to_string(),
            };
            match fields.iter_mut().find(|field| field.0 == *name) {
                Some(field) => field.1 = text,
                None => fields.push((name.to_string(), text)),
            }
        }

        let is_table = matches!(frame, Frame::Table { .. });
        let columns = fields.iter().filter(|_| is_table).map(|field| field.0.clone()).collect_vec();
        let shape = (if frame == Frame::Grid { Frame::Line } else { frame }, columns);
        let (out, is_first) = (&mut self.out, self.first.is_none());
        if *self.first.get_or_insert_with(|| shape.clone()) != shape {
            return Err(io::Error::other(
                "the records differ in their format or their columns, so one file cannot hold them",
            ));
        }
        if shape.0 == Frame::Line || (is_table && has_outer_rules) {
            self.standing.announce(
                &mut *out,
                puzzle.rules(),
                puzzle.is_pencilmark() && frame != Frame::Grid,
            )?;
        }
        let pair = |(name, value): &(String, String)| format!("{name}={value}");
        match frame {
            Frame::Table { separator, has_header } => {
                if is_first && has_header {
                    write_row(out, shape.1.iter(), separator)?;
                }
                write_row(out, fields.iter().map(|field| &field.1), separator)?;
            }
            Frame::Json { is_list } => {
                let start = if !is_list {
                    ""
                } else if is_first {
                    "[\n"
                } else {
                    ",\n"
                };
                let object =
                    fields.iter().map(|(name, value)| format!("{}:{value}", json!(name))).join(",");
                let text = if names.is_empty() && added.is_empty() {
                    fields.remove(0).1
                } else {
                    format!("{{{object}}}")
                };
                write!(
                    out,
                    "{start}{}{}",
                    text.lines().map(str::trim).join(""),
                    if is_list { "" } else { "\n" }
                )?;
            }
            Frame::Xml => {
                let quoted = |value| escape(value).replace('\n', "&#10;");
                let attributes = fields
                    .iter()
                    .map(|(name, value)| format!("{name}=\"{}\"", quoted(value)))
                    .join(" ");
                writeln!(
                    out,
                    "{}  <game {attributes}/>",
                    if is_first { "<opensudoku>\n" } else { "" }
                )?;
            }
            Frame::Line => {
                if !alphabet.is_evident(puzzle.rules().size(), alphabet.spell(puzzle).as_bytes()) {
                    writeln!(out, "{}", alphabet_line(*alphabet, puzzle.rules().size()))?;
                }
                let (pieces, added) = fields.split_at(fields.len() - added.len());
                let line = pieces.iter().map(|piece| &piece.1).join("");
                let (text, comment) =
                    line.split_at(line.split('#').next().unwrap_or_default().trim_end().len());
                writeln!(
                    out,
                    "{text}{}{comment}",
                    added.iter().map(|field| format!(" {}", pair(field))).join("")
                )?;
            }
            Frame::Grid => {
                fields.iter().try_for_each(|field| writeln!(out, "# {}", pair(field)))?;
                write!(out, "{}{}", if is_first { "" } else { "\n" }, framed_grid(record))?;
            }
        }
        apart
            .filter(|_| shape.0 == Frame::Line)
            .map_or(Ok(()), |grid| writeln!(out, "# solution: {grid}"))
    }

    /// The writer.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// [`Self::finish`], which for want of any record writes an empty file like that of `record`.
    pub fn finish_like(mut self, record: &Record) -> io::Result<W> {
        let original = record.original.as_deref().filter(|_| self.first.is_none());
        match original.map(|original| (original.frame, &original.names)) {
            Some((Frame::Table { separator, has_header: true }, names)) => {
                write_row(&mut self.out, names.iter(), separator)?
            }
            Some((Frame::Json { is_list: true }, _)) => writeln!(self.out, "[]")?,
            Some((Frame::Xml, _)) => writeln!(self.out, "<opensudoku/>")?,
            _ => {}
        }
        self.finish()
    }

    /// Closes what the format has left open, and gives back the writer.
    pub fn finish(mut self) -> io::Result<W> {
        match self.first {
            Some((Frame::Json { is_list: true }, _)) => writeln!(self.out, "\n]")?,
            Some((Frame::Xml, _)) => writeln!(self.out, "</opensudoku>")?,
            _ => {}
        }
        Ok(self.out)
    }
}

fn write_row<'a>(
    out: &mut impl Write,
    fields: impl Iterator<Item = &'a String>,
    separator: u8,
) -> io::Result<()> {
    let field = |text: &String| {
        let needs_quotes =
            text.contains([char::from(separator), '"', '\n']) || text.starts_with('#');
        if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.clone() }
    };
    writeln!(out, "{}", fields.map(field).join(&char::from(separator).to_string()))
}

/// Puts a board in the fields at some places, spelled as the one there is: in symbols with the same
/// blank, or in numbers, flat or in rows.
fn respell(
    board: Option<&Puzzle>,
    alphabet: Alphabet,
    places: &[usize],
    values: &mut [String],
    is_json: bool,
) {
    let Some(board) = board else {
        return places
            .iter()
            .for_each(|&place| values[place] = if is_json { "null" } else { "" }.into());
    };
    match (places, board.givens().filter(|_| alphabet == Alphabet::Standard)) {
        ([], _) => {}
        (&[place], Some(givens)) if values[place].trim_start_matches('"').starts_with('[') => {
            let has_rows = values[place].matches('[').count() > 1;
            let array = if has_rows {
                json!(givens.chunks(board.rules().size()).collect_vec())
            } else {
                json!(givens)
            };
            values[place] = if values[place].starts_with('"') {
                format!("\"{array}\"")
            } else {
                array.to_string()
            };
        }
        (&[place], _) => {
            let has_zeros = values[place].contains('0')
                && alphabet == Alphabet::Standard
                && board.rules().size() <= 9;
            let text = alphabet.spell(board).replace('.', if has_zeros { "0" } else { "." });
            values[place] = if is_json { json!(text).to_string() } else { text };
        }
        (_, Some(givens)) => {
            places.iter().zip(givens).for_each(|(&place, given)| values[place] = given.to_string())
        }
        _ => places.iter().zip(alphabet.spell(board).chars()).for_each(|(&place, symbol)| {
            values[place] = if is_json { json!(symbol).to_string() } else { symbol.into() };
        }),
    }
}
