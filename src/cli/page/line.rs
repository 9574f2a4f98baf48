//! One result, as a plain line or as a JSON object.

use serde::Serialize;

use super::{Page, Printable};
use crate::cli::status::Status;
use cluesat::engine::Effort;
use cluesat::format::{Alphabet, Record, printable};
use cluesat::model::Rules;

/// One result under construction, which ends when it is dropped.
///
/// Fields appear only in JSON, and words only in plain output.
pub struct Line<'a> {
    pub(super) page: &'a mut Page,
    pub(super) alphabet: Alphabet,
    /// Rules that the JSON object has to state.
    pub(super) rules: Option<Rules>,
    pub(super) record: Option<&'a Record>,
}

impl Line<'_> {
    /// A JSON field.
    pub fn field(mut self, key: &str, value: impl Serialize) -> Self {
        self.put(key, value);
        self
    }

    /// A JSON field that holds a board.
    pub fn board(mut self, key: &str, board: &impl Printable) -> Self {
        if self.page.json {
            self.key(key);
            self.quoted(board);
        }
        self
    }

    /// A JSON field that holds an array of boards.
    pub fn boards(mut self, key: &str, boards: &[&impl Printable]) -> Self {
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

    /// An engine's effort, if it is known.
    pub fn effort(self, effort: Option<&Effort>) -> Self {
        let Some(effort) = effort else { return self };
        let word = |line: Self, (name, value)| line.word(format!("{name}={value}"));
        effort.iter().fold(self.field("stats", effort), word)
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

    fn quoted(&mut self, board: &impl Printable) {
        self.page.text.push(b'"');
        self.spell(board);
        self.page.text.push(b'"');
    }

    pub(super) fn spell(&mut self, board: &impl Printable) {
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
