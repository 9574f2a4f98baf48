//! Results and errors laid out as text, ready to be printed.

mod line;
mod printable;

use std::fmt::Display;
use std::io::Write;

use serde::Serialize;

pub use self::line::Line;
pub use self::printable::{Printable, symbols_unlike_numbers};
use super::status::Status;
use cluesat::format::{Alphabet, ReadError, Record, alphabet_line, needs_header, write_json};
use cluesat::model::Rules;

/// What a reader must know to read a printed board back.
#[derive(Clone, PartialEq)]
pub struct Style {
    pub rules: Rules,
    pub pencilmarks: bool,
}

/// A stretch of output. Workers fill pages, and [`Output`](super::output::Output) prints them in order.
#[derive(Default)]
pub struct Page {
    /// Whether results are wanted as JSON.
    pub json: bool,
    /// What goes to standard output.
    pub text: Vec<u8>,
    /// The places in `text` where the style of plain lines changes.
    pub styles: Vec<(usize, Style)>,
    /// Whether plain lines may be any puzzle with nothing after it.
    pub has_bare_lines: bool,
    /// What goes to standard error.
    pub notes: Vec<String>,
    pub status: Status,
    /// How much of `text` is errors.
    pub error_bytes: usize,
}

impl Page {
    pub fn new(json: bool) -> Self {
        Self { json, ..Self::default() }
    }

    /// Takes note of an outcome.
    pub fn raise(&mut self, status: Status) {
        self.status = self.status.max(status);
    }

    /// Starts a result about an input record: a JSON object or a plain line, led by `board`.
    pub fn result<'a>(
        &'a mut self,
        record: &'a Record,
        key: &str,
        board: &impl Printable,
    ) -> Line<'a> {
        let mut line = self.start(record.alphabet, key, board);
        line.record = Some(record);
        line
    }

    /// Starts a result that comes from no input record.
    pub fn new_result<'a>(&'a mut self, key: &str, board: &impl Printable) -> Line<'a> {
        self.start(Alphabet::default(), key, board)
    }

    /// Starts a result in a given alphabet.
    pub fn start<'a>(
        &'a mut self,
        alphabet: Alphabet,
        key: &str,
        board: &impl Printable,
    ) -> Line<'a> {
        let (rules, size) = (board.rules(), board.rules().size());
        if self.json {
            self.text.extend(br#"{"type":"result""#);
            let rules = needs_header(rules, board.is_pencilmark()).then(|| rules.clone());
            let line = Line { page: self, alphabet, rules, record: None }.board(key, board);
            if alphabet == Alphabet::Standard {
                return line;
            }
            return line.field("alphabet", alphabet.name(size));
        }
        self.set_style(rules, board.is_pencilmark());
        let start = self.text.len();
        let mut line = Line { page: self, alphabet, rules: None, record: None };
        line.spell(board);
        if !alphabet.is_evident(size, &line.page.text[start..]) {
            let header = alphabet_line(alphabet, size) + "\n";
            line.page.text.splice(start..start, header.bytes());
        }
        line
    }

    /// Says how the plain lines that follow are to be read.
    pub fn set_style(&mut self, rules: &Rules, pencilmarks: bool) {
        let same =
            |(_, last): &(usize, Style)| last.rules == *rules && last.pencilmarks == pencilmarks;
        if !self.styles.last().is_some_and(same) {
            self.styles.push((self.text.len(), Style { rules: rules.clone(), pencilmarks }));
        }
    }

    /// Adds a line of plain text.
    pub fn text_line(&mut self, text: impl Display) {
        writeln!(self.text, "{text}").expect("a vector takes every write");
    }

    /// Adds a JSON object of a `type`. `fields` must serialise as a map.
    pub fn object(&mut self, kind: &str, fields: &impl Serialize) {
        #[derive(Serialize)]
        struct Typed<'a, T> {
            r#type: &'a str,
            #[serde(flatten)]
            fields: &'a T,
        }
        self.value(&Typed { r#type: kind, fields });
        self.text.push(b'\n');
    }

    /// Reports bad input on standard error, and in its place among JSON results.
    pub fn error(&mut self, error: &ReadError) {
        self.raise(Status::Error);
        self.notes.push(format!("error: {error}"));
        if self.json {
            let ReadError { source_name, line, column, cause, .. } = error;
            let start = self.text.len();
            self.object("error", &serde_json::json!({"file": source_name, "line": line, "column": column, "message": cause}));
            self.error_bytes += self.text.len() - start;
        }
    }

    fn value(&mut self, value: &(impl Serialize + ?Sized)) {
        write_json(&mut self.text, value).expect("results have only string keys");
    }
}
