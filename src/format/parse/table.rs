//! Tables with a record in each row: CSV with any usual separator.

use std::io::{self, Read};
use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord};
use itertools::Itertools;

use super::comment::{heed, is_comment, is_remark};
use super::line::{board_words, check_length, measure};
use crate::format::draft::columns::Columns;
use crate::format::draft::fields;
use crate::format::draft::keys::Role;
use crate::format::draft::sink::Sink;
use crate::format::error::{ReadError, quoted};
use crate::format::limits;
use crate::format::record::Frame;
use crate::format::source::Source;
use crate::model::RulesSpec;

/// A quote that stays open for this many bytes was never meant as one.
const LONGEST_QUOTE: usize = 1 << 20;

fn csv_reader<R: Read>(text: R, separator: u8) -> csv::Reader<R> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text)
}

/// The trimmed fields of one line.
pub fn split(line: &str, separator: u8) -> Vec<String> {
    let row =
        csv_reader(line.as_bytes(), separator).into_records().flatten().next().unwrap_or_default();
    values(&row, separator).map(|field| field.trim().to_owned()).collect()
}

fn values(row: &StringRecord, separator: u8) -> impl Iterator<Item = &str> {
    row.iter().filter(move |field| separator != b' ' || !field.is_empty())
}

/// Gives the CSV parser no more than the line that it needs, so that comments stay out of its sight.
pub struct Feed {
    pub source: Source,
    /// How much of the window it has had.
    given: usize,
    is_unclosed: bool,
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let end =
            self.source.line_end(self.given).map_err(|error| io::Error::other(error.cause))?;
        let is_runaway =
            self.given > LONGEST_QUOTE && self.source.window()[..self.given].ends_with('\n');
        let Some(end) = end.filter(|_| !is_runaway) else {
            self.is_unclosed = true;
            return (&b"\"\n"[..]).read(buffer);
        };
        let count = (&self.source.window().as_bytes()[self.given..=end]).read(buffer)?;
        self.given += count;
        Ok(count)
    }
}

pub struct Table {
    pub csv: csv::Reader<Feed>,
    row: StringRecord,
    separator: u8,
    /// Their names are empty if there is no header.
    columns: Columns,
    has_header: bool,
}

impl Table {
    /// `source` starts after the header.
    pub fn new(source: Source, separator: u8, columns: Columns) -> Self {
        let csv = csv_reader(Feed { source, given: 0, is_unclosed: false }, separator);
        let has_header = columns.names.iter().any(|name| !name.is_empty());
        Self { csv, row: StringRecord::new(), separator, columns, has_header }
    }

    /// Reads a row or a comment. Tells whether there was one.
    pub fn step(&mut self, sink: &mut Sink) -> Result<bool, ReadError> {
        let source = &mut self.csv.get_mut().source;
        let Some(end) = source.line_end(0)? else { return Ok(false) };
        let (line, text, separator) =
            (source.line, &source.window()[..end], char::from(self.separator));
        // A first column of names may hold one such as `#12`.
        let is_named = matches!(self.columns.list[0].role, Role::Name | Role::Id)
            && text
                .strip_prefix('#')
                .is_some_and(|rest| !rest.starts_with(' ') && rest.contains(separator));
        if text.trim_start_matches('\u{feff}').trim().is_empty()
            || is_remark(text)
            || (is_comment(text) && !is_named)
        {
            is_comment(text).then(|| heed(line, text, sink));
            source.pass(end + 1);
            return Ok(true);
        }
        if end > limits::FIELDS && text.matches(separator).count() >= limits::FIELDS {
            return Err(ReadError::at(line, limits::too_many_fields()));
        }
        if sink.line_length.is_none() {
            measure(source.lines(), sink);
        }
        self.csv.read_record(&mut self.row).map_err(|cause| ReadError::at(line, cause))?;
        let Feed { source, given, is_unclosed } = self.csv.get_mut();
        // A stray quote takes the rows after it into its field.
        let is_row = |text: &str| {
            text.matches(separator).count() + 1 >= self.columns.names.len()
                && !board_words(text).is_empty()
        };
        let has_rows =
            *given > end + 1 && self.row.iter().any(|field| field.lines().skip(1).any(is_row));
        let (length, is_unclosed) =
            (std::mem::take(given), std::mem::take(is_unclosed) || has_rows);
        source.pass(if is_unclosed { end + 1 } else { length });
        if is_unclosed {
            sink.offer(line, Err("a quote opens here and is never closed".into()));
        } else {
            self.offer_row(line, sink);
        }
        Ok(true)
    }

    fn offer_row(&mut self, line: u64, sink: &mut Sink) {
        let Self { row, separator, columns, has_header, .. } = self;
        let mut values = values(row, *separator).map(unguarded).collect_vec();
        let (count, width) = (values.len(), columns.names.len());
        if is_padding(&values, columns) {
            return;
        }
        let has_more = values.iter().skip(width).any(|value| !value.trim().is_empty());
        if columns.has_cells() && (count < width || has_more) {
            return sink.offer(line, Err(format!("the row has {count} fields, not {width}")));
        }
        if has_more {
            let unnamed = Columns::named(vec![String::new(); count].into(), &sink.options);
            columns.list.extend(unnamed.list.into_iter().skip(width));
            columns.names =
                columns.names.iter().cloned().pad_using(count, |_| String::new()).collect();
        }
        values.resize(columns.names.len(), "");
        let frame = Frame::Table { separator: *separator, has_header: *has_header };
        let found =
            fields::draft(line, frame, columns, &values, &RulesSpec::default(), &sink.options);
        if !matches!(&found, Ok(Some(draft)) if draft.board.is_whole()) && *has_header {
            // Tables that were joined keep their headers.
            let names: Arc<[String]> = values
                .iter()
                .map(|name| name.trim().trim_start_matches('\u{feff}').into())
                .collect();
            let header = Columns::named(names, &sink.options);
            let is_new = header.has(|role| role == Role::Puzzle)
                && header.names.iter().all(|name| !name.starts_with(char::is_numeric));
            if is_new || header.names == columns.names {
                *columns = header;
                return;
            }
        }
        let mut draft = found.and_then(|found| {
            found.ok_or_else(|| match &sink.options.column {
                Some(column) => format!("there is no column {}", quoted(column)),
                None => "the row holds no puzzle".into(),
            })
        });
        // A table with a column for the rules may well mix sizes.
        let may_be_cut = !columns.has(|role| matches!(role, Role::Rules | Role::Size));
        draft.iter_mut().for_each(|draft| check_length(draft, may_be_cut, sink));
        let originals = draft.iter_mut().flat_map(|draft| &mut draft.original);
        for original in originals {
            original
                .values
                .iter_mut()
                .zip(self::values(row, *separator))
                .for_each(|(kept, raw)| raw.clone_into(kept));
        }
        sink.offer(line, draft);
    }
}

/// Whether a row is no record: it is empty, a rule, a sum, or has only a remark in a column of its own.
fn is_padding(values: &[&str], columns: &Columns) -> bool {
    let is_remark = |place: usize| {
        let is_other = || {
            columns.list.iter().any(|column| {
                column.places == [place] && matches!(column.role, Role::Other | Role::Plain)
            })
        };
        values[place].trim_matches([' ', '\t', '-', ':']).is_empty()
            || (place > 0 && values[place].len() < 16 && is_other())
    };
    let is_sum = values[0].trim().eq_ignore_ascii_case("total")
        && values.iter().all(|value| board_words(value).is_empty());
    is_sum || (0..values.len()).all(is_remark)
}

/// Whether a spreadsheet would take a field for a formula, or for the guard against one.
pub fn needs_guard(field: &str) -> bool {
    field.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}

/// A field without the `'` that keeps a spreadsheet from running it.
fn unguarded(field: &str) -> &str {
    field.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(field)
}
