//! The comments at the head of an exported formula, from which the encoder can be built again.

use std::fmt::{Display, Write};

use itertools::Itertools;
use serde::Serialize;

use super::{CONSTRUCTION_VERSION, ClueMode, EncodeOptions, Encoder, Question};
use crate::format::Alphabet;
use crate::model::{Grid, Puzzle, Rules};

/// The version of the header's layout.
const FORMAT_VERSION: u32 = 1;

/// Every comment line before `p cnf`.
pub(super) fn spell(encoder: &Encoder, variables: u32) -> String {
    let mut text = String::new();
    for (key, value) in fields(encoder) {
        writeln!(text, "c cluesat {key} {value}").expect("a string takes any text");
    }
    let cells = encoder.map().count();
    encoder.projection().spell(cells, variables, &mut text);
    text
}

/// The `c cluesat KEY VALUE` lines of a file.
#[derive(Default)]
pub(super) struct Fields(Vec<(String, String)>);

impl Fields {
    /// Keeps a comment if it is one of ours.
    pub(super) fn take(&mut self, comment: &str) {
        let field = comment.strip_prefix("cluesat ").and_then(|field| field.split_once(' '));
        self.0.extend(field.map(|(key, value)| (key.into(), value.into())));
    }

    /// The encoder that writes just these lines.
    pub(super) fn encoder(&self) -> Result<Encoder, String> {
        if self.0.is_empty() {
            return Err("there is no `c cluesat` header, so `encode` did not write this".into());
        }
        for (key, known) in [("format", FORMAT_VERSION), ("construction", CONSTRUCTION_VERSION)] {
            let version = self.read(key, str::parse::<u32>)?;
            if version != known {
                return Err(format!("the {key} has version {version}; this release reads {known}"));
            }
        }
        let rules = self.read("rules", serde_json::from_str::<Rules>)?;
        let puzzle = self.read("puzzle", |text| Puzzle::parse(&rules, text))?;
        let options = self.read("options", serde_json::from_str::<EncodeOptions>)?;
        let question = if self.get("forbidden").is_some() {
            let grid = self.read("forbidden", |text| Grid::parse(&rules, text))?;
            if !puzzle.is_solved_by(&grid) {
                return Err("the header's `forbidden` grid does not solve its puzzle".into());
            }
            Question::Unique(grid)
        } else if self.get("unsolvable").is_some() {
            Question::UniqueOfUnsolvable
        } else {
            Question::Solve
        };
        let alphabet = self.get("alphabet").map(|_| self.read("alphabet", str::parse::<Alphabet>));
        let alphabet = alphabet.transpose()?.filter(|alphabet| alphabet.suits(rules.size()));
        let encoder = Encoder::new(&puzzle, &options).asking(question);
        let encoder = encoder.written_in(alphabet.unwrap_or_default());
        let expected = fields(&encoder);
        for key in ["question", "map"] {
            let stated = self.0.iter().filter(|field| field.0 == key).map(|field| &field.1);
            if !stated.eq(expected.iter().filter(|field| field.0 == key).map(|field| &field.1)) {
                return Err(format!("the header's `{key}` does not go with the rest of it"));
            }
        }
        Ok(encoder)
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|field| field.0 == key).map(|field| field.1.as_str())
    }

    fn read<'a, T, E: Display>(
        &'a self,
        key: &str,
        parse: impl FnOnce(&'a str) -> Result<T, E>,
    ) -> Result<T, String> {
        let text = self.get(key).ok_or_else(|| format!("the header has no `{key}` line"))?;
        parse(text).map_err(|cause| format!("the header's `{key}` is unreadable: {cause}"))
    }
}

fn fields(encoder: &Encoder) -> Vec<(&'static str, String)> {
    let mut fields = vec![
        ("format", FORMAT_VERSION.to_string()),
        ("construction", CONSTRUCTION_VERSION.to_string()),
        ("rules", json(encoder.puzzle().rules())),
        ("puzzle", encoder.puzzle().to_string()),
        ("options", json(encoder.options())),
    ];
    if encoder.alphabet() != Alphabet::Standard {
        fields.push(("alphabet", encoder.alphabet().name(encoder.puzzle().rules().size())));
    }
    match encoder.question() {
        Question::Solve => fields.push(("question", "solve".into())),
        Question::Unique(grid) => {
            fields.extend([("question", "unique".into()), ("forbidden", grid.to_string())]);
        }
        Question::UniqueOfUnsolvable => fields.extend([
            ("question", "solve".into()),
            ("unsolvable", "uniqueness was asked, but the puzzle has no solution to forbid".into()),
        ]),
    }
    fields.extend(map_lines(encoder).into_iter().map(|line| ("map", line)));
    fields
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("rules and options are plain data")
}

/// A formula for the whole board, or else `digit:variable` for each variable of each cell.
fn map_lines(encoder: &Encoder) -> Vec<String> {
    let rules = encoder.puzzle().rules();
    if encoder.options().clues == ClueMode::Units {
        let (cells, size) = (rules.cell_count(), rules.size());
        return vec![format!("variable = {cells}*(row-1) + {size}*(column-1) + digit")];
    }
    let line = |cell| {
        let entry = |digit| Some(format!("{digit}:{}", encoder.map().lit(cell, digit)?));
        let entries = rules.digits().filter_map(entry).join(" ");
        (!entries.is_empty()).then(|| format!("{} {entries}", rules.cell_name(cell)))
    };
    rules.cells().filter_map(line).collect()
}
