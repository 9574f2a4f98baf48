//! The comments at the head of an exported formula, from which the encoder can be built again.

use std::fmt::Display;
use std::io::{self, Write};

use itertools::Itertools;
use serde::Serialize;

use super::lex::LexLeader;
use super::{CONSTRUCTION_VERSION, ClueMode, EncodeOptions, Encoder, FormulaSize, Question};
use crate::cnf::{DimacsWriter, Lit};
use crate::format::Alphabet;
use crate::model::{Constraint, Grid, Puzzle, Rules};

/// Of the header's layout, and of the clauses.
const VERSIONS: [(&str, u32); 2] = [("format", 1), ("construction", CONSTRUCTION_VERSION)];

const SYMMETRY_NOTE: &str = "broken: the models include at least one solution of each class";

impl Encoder {
    /// Streams a whole DIMACS file, with the header that [`decode`](super::decode) needs.
    /// `out` needs no buffer, and is not flushed.
    ///
    /// # Errors
    /// If a write fails.
    pub fn write_dimacs(&self, mut out: impl Write) -> io::Result<FormulaSize> {
        let size = self.size();
        let lines =
            fields(self).into_iter().map(|(key, value)| format!("c cluesat {key} {value}\n"));
        let mut text = lines.collect();
        let cells = self.map().lits().map(Lit::variable).sorted_unstable().collect_vec();
        self.projection().spell(&cells, size.variables, &mut text);
        out.write_all(text.as_bytes())?;
        let mut writer = DimacsWriter::new(out, size.variables, size.clauses);
        self.emit(&mut writer);
        writer.finish().map(|()| size)
    }
}

/// The `c cluesat KEY VALUE` lines of a file.
#[derive(Default)]
pub(crate) struct HeaderFields(Vec<(String, String)>);

impl HeaderFields {
    /// Keeps a comment if it is one of ours.
    pub(crate) fn take(&mut self, comment: &str) {
        let field = comment.strip_prefix("cluesat ").and_then(|field| field.split_once(' '));
        self.0.extend(field.map(|(key, value)| (key.into(), value.into())));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The encoder that writes just these lines.
    pub(super) fn encoder(&self) -> Result<Encoder, String> {
        if self.is_empty() {
            return Err("there is no `c cluesat` header, so `encode` did not write this".into());
        }
        self.check_versions()?;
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
        let encoder = Encoder::new(&puzzle, &options).asking(question);
        let mut encoder = encoder.written_in(self.alphabet(&rules)?);
        if self.get("symmetry").is_some() {
            let leaders = self.all("leader").map(|text| LexLeader::read(&rules, text));
            let leaders =
                leaders.collect::<Option<_>>().filter(|_| self.get("forbidden").is_none());
            encoder = encoder.led_by(leaders.ok_or("the header's `leader` lines make no sense")?);
        }
        if self.get("shuffle").is_some() {
            encoder = encoder.shuffled(self.read("shuffle", str::parse::<u64>)?);
        }
        let expected = fields(&encoder);
        for key in ["question", "map"] {
            if !self
                .all(key)
                .eq(expected.iter().filter(|field| field.0 == key).map(|field| &field.1))
            {
                return Err(format!("the header's `{key}` does not go with the rest of it"));
            }
        }
        Ok(encoder)
    }

    pub(crate) fn check_versions(&self) -> Result<(), String> {
        for (key, known) in VERSIONS {
            let version = self.read(key, str::parse::<u32>)?;
            if version != known {
                return Err(format!("the {key} has version {version}; this release reads {known}"));
            }
        }
        Ok(())
    }

    pub(crate) fn alphabet(&self, rules: &Rules) -> Result<Alphabet, String> {
        let alphabet = self.get("alphabet").map(|_| self.read("alphabet", str::parse::<Alphabet>));
        Ok(alphabet
            .transpose()?
            .filter(|alphabet| alphabet.suits(rules.size()))
            .unwrap_or_default())
    }

    /// The lines with which every header starts.
    pub(crate) fn opening(rules: &Rules) -> Vec<(&'static str, String)> {
        let versions = VERSIONS.into_iter().map(|(key, version)| (key, version.to_string()));
        versions.chain([("rules", json(rules))]).collect()
    }

    fn all(&self, key: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |field| field.0 == key).map(|field| field.1.as_str())
    }

    pub(crate) fn get(&self, key: &'static str) -> Option<&str> {
        self.all(key).next()
    }

    pub(crate) fn read<'a, T, E: Display>(
        &'a self,
        key: &'static str,
        parse: impl FnOnce(&'a str) -> Result<T, E>,
    ) -> Result<T, String> {
        let text = self.get(key).ok_or_else(|| format!("the header has no `{key}` line"))?;
        parse(text).map_err(|cause| format!("the header's `{key}` is unreadable: {cause}"))
    }
}

fn fields(encoder: &Encoder) -> Vec<(&'static str, String)> {
    let rules = encoder.puzzle().rules();
    let mut options = serde_json::to_value(encoder.options()).expect("options are plain data");
    if !rules.constraints().iter().any(|constraint| matches!(constraint, Constraint::Sum { .. })) {
        options.as_object_mut().map(|options| options.shift_remove("sums"));
    }
    let mut fields = HeaderFields::opening(rules);
    fields.extend([("puzzle", encoder.puzzle().to_string()), ("options", json(&options))]);
    if encoder.alphabet() != Alphabet::Standard {
        fields.push(("alphabet", encoder.alphabet().name(rules.size())));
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
    if let Some(leaders) = &encoder.leaders {
        fields.push(("symmetry", SYMMETRY_NOTE.into()));
        fields.extend(leaders.iter().map(|leader| ("leader", leader.spell(rules))));
    }
    fields.extend(encoder.shuffle_seed().map(|seed| ("shuffle", seed.to_string())));
    fields.extend(map_lines(encoder).into_iter().map(|line| ("map", line)));
    fields
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("rules and options are plain data")
}

/// A formula for the whole board, or else `digit:variable` for each variable of each cell.
fn map_lines(encoder: &Encoder) -> Vec<String> {
    let rules = encoder.puzzle().rules();
    if encoder.options().clues == ClueMode::Units && encoder.shuffle_seed().is_none() {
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
