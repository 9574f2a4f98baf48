//! Records written back as they were read, with every other field kept.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use super::header::Standing;
use super::records::quoted;
use super::{alphabet_line, framed_grid};
use crate::format::record::{Frame, Original};
use crate::format::{Alphabet, Record, escape::guarded, printable};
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
        let (Record { puzzle, alphabet, .. }, size) = (record, record.puzzle.rules().size());
        let (Original { frame, names, values, has_outer_rules, .. }, apart) =
            updated(record, added);
        let (is_table, is_text) =
            (matches!(frame, Frame::Table(_)), matches!(frame, Frame::Line | Frame::Grid));
        let columns = if is_table { names.to_vec() } else { vec![] };
        let shape = (if is_text { Frame::Line } else { frame }, columns);
        let (out, is_first) = (&mut self.out, self.first.is_none());
        if *self.first.get_or_insert_with(|| shape.clone()) != shape {
            return Err(io::Error::other("one file cannot hold other formats or columns"));
        } else if is_text || (is_table && has_outer_rules) {
            self.standing.announce(&mut *out, puzzle.rules(), puzzle.is_pencilmark())?;
        }
        write!(out, "{}", if is_first { head(frame, &names) } else { String::new() })?;
        let fields = names.iter().zip(&values);
        let pairs =
            fields.clone().filter(|it| !it.0.is_empty()).map(|(name, it)| format!(" {name}={it}"));
        let text = match frame {
            Frame::Table(separator) => row(&values, separator),
            Frame::JsonLines | Frame::JsonList => {
                let object =
                    fields.map(|(name, value)| format!("{}:{value}", json!(name))).join(",");
                let value = if *names == [""] { values.concat() } else { format!("{{{object}}}") };
                let value = value.lines().map(str::trim).join("");
                let comma = if is_first { "" } else { "," };
                if frame == Frame::JsonLines { value + "\n" } else { format!("{comma}\n{value}") }
            }
            Frame::Xml => {
                let escaped = |value| quick_xml::escape::escape(value).replace('\n', "&#10;");
                let mut pairs = fields.map(|(name, it)| format!(" {name}=\"{}\"", escaped(it)));
                format!("  <game{}/>\n", pairs.join(""))
            }
            Frame::Line => {
                // The last piece is the comment.
                let mut pieces = fields.filter(|field| field.0.is_empty()).map(|field| field.1);
                let (line, last) =
                    (pieces.clone().join(""), pieces.next_back().map_or(0, String::len));
                let (text, comment) = line.split_at(line[..line.len() - last].trim_end().len());
                let is_evident = alphabet.is_evident(size, alphabet.spell(puzzle).as_bytes());
                let above =
                    if is_evident { String::new() } else { alphabet_line(*alphabet, size) + "\n" };
                format!("{above}{text}{}{comment}\n", { pairs }.join(""))
            }
            Frame::Grid => pairs.map(|pair| format!("#{pair}\n")).join("") + &framed_grid(record),
        };
        write!(out, "{text}")?;
        apart.filter(|_| is_text).map_or(Ok(()), |grid| writeln!(out, "# solution: {grid}"))
    }

    /// The writer.
    pub fn get_mut(&mut self) -> &mut W {
        &mut self.out
    }

    /// [`Self::finish`], which for want of any record writes an empty file like that of `record`.
    pub fn finish_like(mut self, record: &Record) -> io::Result<W> {
        if let (None, Some(original)) = (&self.first, &record.original) {
            write!(self.out, "{}", head(original.frame, &original.names))?;
            self.first = Some((original.frame, Vec::new()));
        }
        self.finish()
    }

    /// Closes what the format has left open, and gives back the writer.
    pub fn finish(mut self) -> io::Result<W> {
        match self.first {
            Some((Frame::JsonList, _)) => writeln!(self.out, "\n]")?,
            Some((Frame::Xml, _)) => writeln!(self.out, "</opensudoku>")?,
            _ => {}
        }
        Ok(self.out)
    }
}

/// What stands above the first record.
fn head(frame: Frame, names: &[String]) -> String {
    match frame {
        Frame::Table(by) if names.iter().any(|name| !name.is_empty()) => row(names, by),
        Frame::JsonList => "[".into(),
        Frame::Xml => "<opensudoku>\n".into(),
        _ => String::new(),
    }
}

fn row(fields: &[String], separator: u8) -> String {
    let separator = char::from(separator);
    let is_special = |text: &str| text.contains([separator, '"', '\n']) || text.starts_with('#');
    let field = |text: &String| if is_special(text) { quoted(text) } else { text.clone() };
    fields.iter().map(field).join(&separator.to_string()) + "\n"
}

/// A record's fields with a name for each, its new boards and what is added; and its solution, if
/// no field holds that.
fn updated(record: &Record, added: &[(&str, Value)]) -> (Original, Option<String>) {
    let Record { puzzle, alphabet, name, .. } = record;
    let mut row = record.original.as_deref().cloned().unwrap_or_else(|| {
        let name = name.as_ref().map(|name| format!(" # {}", printable(name))).unwrap_or_default();
        Original { values: vec![alphabet.spell(puzzle), name], ..Original::default() }
    });
    let is_json = row.frame.is_json();
    let solution = record.stated_solution().and_then(Result::ok).map(|grid| grid.to_puzzle());
    let boards = [Some(puzzle), solution.as_ref()].into_iter().filter(|_| row.is_replaced);
    for (board, places) in boards.zip(&row.places) {
        let old = places.first().map_or("", |&first| &row.values[first]);
        let texts = board.map(|board| respelled(board, *alphabet, places.len(), old));
        for (&place, text) in places.iter().zip(texts.unwrap_or(vec!["".into(); places.len()])) {
            let is_string =
                row.values[place].starts_with('"') || (places.len() == 1 && !text.starts_with('['));
            let is_quoted = is_json && (is_string || text.is_empty());
            row.values[place] = if is_quoted { json!(text).to_string() } else { text };
        }
    }
    let apart = solution.filter(|_| row.places[1].is_empty()).map(|grid| alphabet.spell(&grid));
    let (mut names, mut added) = (row.names.to_vec(), added.to_vec());
    added.extend((is_json && row.has_outer_rules).then(|| ("rules", json!(puzzle.rules()))));
    added.extend(apart.iter().filter(|_| is_json).map(|grid| ("solution", json!(grid))));
    let has_names =
        names.iter().any(|name| !name.is_empty()) || !matches!(row.frame, Frame::Table(_));
    names.resize(row.values.len(), if is_json && !added.is_empty() { "puzzle" } else { "" }.into());
    for (name, value) in added {
        let text = value.as_str().or(value.as_null().map(|()| "")).filter(|_| !is_json);
        let place = names.iter().position(|known| known == name).unwrap_or(names.len());
        names.extend((place == names.len()).then(|| if has_names { name } else { "" }.into()));
        row.values.resize(names.len(), String::new());
        row.values[place] = text.map_or_else(|| value.to_string(), guarded);
    }
    (Original { names: names.into(), ..row }, apart)
}

/// A board for some fields, spelled as the `old` first of them is: in symbols with the same
/// blank, or in numbers, flat or in rows.
fn respelled(board: &Puzzle, alphabet: Alphabet, fields: usize, old: &str) -> Vec<String> {
    let (size, is_standard) = (board.rules().size(), alphabet == Alphabet::Standard);
    let blank = if old.contains('0') && is_standard && size <= 9 { "0" } else { "." };
    match (board.givens().filter(|_| is_standard), old.matches('[').count()) {
        (Some(givens), _) if fields > 1 => givens.iter().map(u8::to_string).collect(),
        _ if fields > 1 => alphabet.spell(board).chars().map(String::from).collect(),
        (Some(givens), 1) => vec![json!(givens).to_string()],
        (Some(givens), 2..) => vec![json!(givens.chunks(size).collect_vec()).to_string()],
        _ => vec![alphabet.spell(board).replace('.', blank)],
    }
}
