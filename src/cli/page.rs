//! Results and errors laid out as text, ready to be printed.

use std::fmt::Display;
use std::io::Write;

use serde::Serialize;

use super::status::Status;
use crate::format::{
    Alphabet, ReadError, Record, alphabet_line, needs_header, printable, write_json,
};
use crate::model::{Grid, Puzzle, Rules};

/// What a reader must know to read a printed board back.
#[derive(Clone, PartialEq)]
pub struct Style {
    pub rules: Rules,
    pub pencilmarks: bool,
}

/// A puzzle or a grid.
pub trait Board {
    fn rules(&self) -> &Rules;
    fn is_pencilmark(&self) -> bool;
    fn spell_into(&self, out: &mut Vec<u8>);
}

impl Board for Puzzle {
    fn rules(&self) -> &Rules {
        self.rules()
    }

    fn is_pencilmark(&self) -> bool {
        self.is_pencilmark()
    }

    fn spell_into(&self, out: &mut Vec<u8>) {
        self.spell_into(out);
    }
}

impl Board for Grid {
    fn rules(&self) -> &Rules {
        self.rules()
    }

    fn is_pencilmark(&self) -> bool {
        false
    }

    fn spell_into(&self, out: &mut Vec<u8>) {
        self.spell_into(out);
    }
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
    pub fn result<'a>(&'a mut self, record: &'a Record, key: &str, board: &impl Board) -> Line<'a> {
        let mut line = self.start(record.alphabet, key, board);
        line.record = Some(record);
        line
    }

    /// Starts a result that comes from no input record.
    pub fn new_result<'a>(&'a mut self, key: &str, board: &impl Board) -> Line<'a> {
        self.start(Alphabet::default(), key, board)
    }

    /// Starts a result in a given alphabet.
    pub fn start<'a>(&'a mut self, alphabet: Alphabet, key: &str, board: &impl Board) -> Line<'a> {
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

/// One result under construction, which ends when it is dropped.
///
/// Fields appear only in JSON, and words only in plain output.
pub struct Line<'a> {
    page: &'a mut Page,
    alphabet: Alphabet,
    /// Rules that the JSON object has to state.
    rules: Option<Rules>,
    record: Option<&'a Record>,
}

impl Line<'_> {
    /// A JSON field.
    pub fn field(mut self, key: &str, value: impl Serialize) -> Self {
        self.put(key, value);
        self
    }

    /// A JSON field that holds a board.
    pub fn board(mut self, key: &str, board: &impl Board) -> Self {
        if self.page.json {
            self.key(key);
            self.quoted(board);
        }
        self
    }

    /// A JSON field that holds an array of boards.
    pub fn boards(mut self, key: &str, boards: &[&impl Board]) -> Self {
        if self.page.json {
            self.key(key);
            self.page.text.push(b'[');
            for (index, &board) in boards.iter().enumerate() {
                self.page.text.extend((index > 0).then_some(b','));
                self.quoted(board);
            }
            self.page.text.push(b']');
        }
        self
    }

    /// A word of the plain line.
    pub fn word(self, word: impl AsRef<str>) -> Self {
        if !self.page.json {
            self.page.text.push(b' ');
            self.page.text.extend_from_slice(word.as_ref().as_bytes());
        }
        self
    }

    /// Takes note of the result's outcome and ends the line.
    pub fn end(self, status: Status) {
        self.page.raise(status);
    }

    fn put(&mut self, key: &str, value: impl Serialize) {
        if self.page.json {
            self.key(key);
            self.page.value(&value);
        }
    }

    fn key(&mut self, key: &str) {
        for part in [",\"", key, "\":"] {
            self.page.text.extend_from_slice(part.as_bytes());
        }
    }

    fn quoted(&mut self, board: &impl Board) {
        self.page.text.push(b'"');
        self.spell(board);
        self.page.text.push(b'"');
    }

    fn spell(&mut self, board: &impl Board) {
        let start = self.page.text.len();
        board.spell_into(&mut self.page.text);
        self.alphabet.respell(&mut self.page.text[start..]);
    }
}

impl Drop for Line<'_> {
    fn drop(&mut self) {
        let name = self.record.and_then(|record| record.name.as_deref());
        if self.page.json {
            if let Some(rules) = self.rules.take() {
                self.put("rules", rules);
            }
            if let Some(name) = name {
                self.put("name", name);
            }
            if let Some(record) = self.record {
                self.put("line", record.line);
            }
            self.page.text.push(b'}');
        } else if let Some(name) = name {
            self.page.text.extend(b" # ");
            self.page.text.extend(printable(name).as_bytes());
        }
        self.page.text.push(b'\n');
    }
}
