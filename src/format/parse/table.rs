//! Tables with a record in each row: CSV with any usual separator.

use std::io::{self, Read};

use csv::{ReaderBuilder, StringRecord};
use itertools::Itertools;

use super::comment::{heed, is_comment, is_remark};
use super::line::{check_length, measure};
use super::words::board_words;
use super::{Parser, Step};
use crate::format::draft::{Columns, Role, Sink};
use crate::format::escape::unguarded;
use crate::format::record::Frame;
use crate::notation::{FIELDS, TOO_WIDE, board_in};
use crate::store::Text;

/// A quote that stays open for this many bytes was never meant as one.
const LONGEST_QUOTE: usize = 1 << 20;

fn csv_reader<R: Read>(text: R, separator: u8) -> csv::Reader<R> {
    ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text)
}

/// The trimmed fields of one line.
pub fn split(line: &str, separator: u8) -> Vec<String> {
    let row = csv_reader(line.as_bytes(), separator).into_records().flatten().next();
    fields(&row.unwrap_or_default(), separator).map(|field| field.trim().into()).collect()
}

fn fields(row: &StringRecord, separator: u8) -> impl Iterator<Item = &str> {
    row.iter().filter(move |field| separator != b' ' || !field.is_empty())
}

/// Gives the CSV parser no more than the line that it needs, so that comments stay out of its sight.
struct Feed {
    source: Text,
    /// How much of the window it has had.
    given: usize,
    is_unclosed: bool,
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (end, window) = (self.source.line_end(self.given)?, self.source.window().as_bytes());
        let end = end.filter(|_| self.given <= LONGEST_QUOTE || window[self.given - 1] != b'\n');
        self.is_unclosed = end.is_none();
        let count = end.map_or(&b"\"\n"[..], |end| &window[self.given..=end]).read(buffer)?;
        self.given += count;
        Ok(count)
    }
}

pub struct Table {
    csv: csv::Reader<Feed>,
    row: StringRecord,
    separator: u8,
    /// Their names are empty if there is no header.
    columns: Columns,
}

impl Parser for Table {
    fn step(&mut self, sink: &mut Sink) -> Step {
        let (source, separator) = (&mut self.csv.get_mut().source, char::from(self.separator));
        let Some(end) = source.line_end(0)? else { return Ok(false) };
        let (line, text) = (source.line, source.window()[..end].trim_start_matches('\u{feff}'));
        // A first column of names may hold one such as `#easy`.
        let has_names = matches!(self.columns.list[0].role, Role::Name | Role::Id);
        let is_named = has_names && text.starts_with('#') && !text.starts_with("# ");
        let is_aside = is_comment(text) && !(is_named && text.contains(separator));
        if is_aside || text.trim().is_empty() || is_remark(text) {
            is_aside.then(|| heed(line, text, sink));
            source.pass(end + 1);
            return Ok(true);
        } else if end > FIELDS && text.matches(separator).count() >= FIELDS {
            return Err(io::Error::other(TOO_WIDE));
        }
        measure(source.window(), sink);
        self.csv.read_record(&mut self.row)?;
        let Feed { source, given, is_unclosed } = self.csv.get_mut();
        // A stray quote takes the rows after it into its field.
        let is_wide = |text: &&str| text.split(separator).count() >= self.columns.names.len();
        let mut taken = self.row.iter().flat_map(|field| field.lines().skip(1)).filter(is_wide);
        let is_stray =
            *is_unclosed || (*given > end + 1 && taken.any(|it| !board_words(it).is_empty()));
        source.pass(if is_stray { end + 1 } else { *given });
        *given = 0;
        match is_stray {
            true => sink.refuse(line, "a quote opens here and is never closed"),
            false => self.offer_row(line, sink),
        }
        Ok(true)
    }

    fn source(&mut self) -> &mut Text {
        &mut self.csv.get_mut().source
    }
}

impl Table {
    /// `source` starts after the header.
    pub fn new(source: Text, separator: u8, columns: Columns) -> Self {
        let csv = csv_reader(Feed { source, given: 0, is_unclosed: false }, separator);
        Self { csv, row: StringRecord::new(), separator, columns }
    }

    fn offer_row(&mut self, line: u64, sink: &mut Sink) {
        let (separator, Self { row, columns, .. }) = (self.separator, self);
        let mut values = fields(row, separator).map(unguarded).collect_vec();
        let (count, width) = (values.len(), columns.names.len());
        let has_more = values.iter().skip(width).any(|value| !value.trim().is_empty());
        if is_padding(&values, columns) {
            return;
        } else if columns.has_cells() && (count < width || has_more) {
            return sink.refuse(line, format!("the row has {count} fields, not {width}"));
        } else if has_more {
            columns.list.extend(Columns::named(vec![""; count], &sink.options).list.drain(width..));
            columns.names = columns.names.iter().cloned().pad_using(count, |_| "".into()).collect();
        }
        values.resize(columns.names.len(), "");
        let mut draft = columns.draft(Frame::Table(separator), &values, &sink.options);
        if !draft.as_ref().is_ok_and(|draft| draft.board.is_whole()) {
            // Tables that were joined keep their headers.
            let names = values.iter().map(|name| name.trim().trim_start_matches('\u{feff}'));
            let header = Columns::named(names.clone(), &sink.options);
            let is_words = names.clone().all(|name| !name.starts_with(char::is_numeric));
            if (is_words && header.has(|it| it == Role::Puzzle)) || header.names == columns.names {
                return *columns = header;
            }
        }
        if let Ok(draft) = &mut draft {
            // A table with a column for the rules may well mix sizes, in rows that are whole.
            let may_mix =
                count >= width && columns.has(|it| matches!(it, Role::Rules | Role::Size));
            check_length(draft, !may_mix, sink);
            let kept = draft.original.iter_mut().flat_map(|original| &mut original.values);
            kept.zip(fields(row, separator)).for_each(|(kept, raw)| raw.clone_into(kept));
        }
        sink.offer(line, draft);
    }
}

/// Whether a row is no record: it is empty, a rule, a sum, or only a remark in a column of its own.
fn is_padding(values: &[&str], columns: &Columns) -> bool {
    let role = |at| columns.list.iter().find(|it| it.places == [at]).map(|it| it.role);
    let is_remark = |at| at > 0 && matches!(role(at), Some(Role::Other | Role::Plain));
    let is_idle = |(at, value): (usize, &&str)| {
        value.trim_matches([' ', '\t', '-', ':']).is_empty() || (value.len() < 16 && is_remark(at))
    };
    let is_puzzle = |it: &&str| board_in(it).is_some_and(|it| it.is_whole() && it.is_sparse());
    let is_sum = values.first().is_some_and(|first| first.trim().eq_ignore_ascii_case("total"));
    values.iter().enumerate().all(is_idle) || (is_sum && !values.iter().any(is_puzzle))
}
