//! Flags that say where the puzzles are and what their rules are.

mod sources;

use std::ffi::OsString;
use std::path::PathBuf;

pub use sources::Input;

use crate::cli::status::Failure;
use cluesat::format::{Alphabet, Format, ReadOptions, read_rules_file_skipping};
use cluesat::model::{BoxShape, Rules, RulesError, RulesSpec, Variant};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub struct RulesArgs {
    /// The number of digits [default: from the input, or 9]
    #[arg(long, value_name = "N")]
    pub size: Option<usize>,

    /// Boxes of H rows by W columns [default: the squarest with H ≤ W]
    #[arg(long = "box", value_name = "HxW")]
    box_shape: Option<BoxShape>,

    /// Any of latin, x, windoku, disjoint, anti-knight, anti-king and non-consecutive, with commas between; `generate` also takes killer
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    variant: Vec<VariantWord>,

    /// A rules file, or a puzzle of f-puzzles, ISS, SudokuMaker, SumoCue or Solo whose rules are taken
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// Fields to pass over though they may hold a rule; `ruleset` is a setter's prose, and `drawings` shading and marks
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    skip_fields: Vec<String>,
}

/// A word of `--variant`.
#[derive(Clone, Copy, PartialEq)]
enum VariantWord {
    Variant(Variant),
    /// Not a rule, but a request for cages.
    Killer,
}

impl std::str::FromStr for VariantWord {
    type Err = RulesError;

    fn from_str(word: &str) -> Result<Self, RulesError> {
        if word.trim().eq_ignore_ascii_case("killer") {
            Ok(Self::Killer)
        } else {
            word.parse().map(Self::Variant)
        }
    }
}

impl RulesArgs {
    /// Whether `--variant` asks for killers. A command that does not take that refuses it.
    pub fn take_killer(&mut self) -> bool {
        self.variant.extract_if(.., |word| *word == VariantWord::Killer).count() > 0
    }

    /// What the flags say, which may leave the size to the input.
    pub fn spec(&self) -> Result<RulesSpec, Failure> {
        let read = |path| read_rules_file_skipping(path, &self.skip_fields);
        let mut spec = self.rules.as_deref().map(read).transpose()?.unwrap_or_default();
        spec.size = agreed("--size", self.size, spec.size)?;
        spec.box_shape = agreed("--box", self.box_shape, spec.box_shape)?;
        for word in &self.variant {
            let VariantWord::Variant(variant) = word else {
                return Err(Failure::error(
                    "only `generate` takes --variant killer; a killer's cages come with it or from --rules",
                ));
            };
            spec.variants.push(*variant);
        }
        if spec.implied_size().is_some() {
            Rules::new(&spec)?;
        }
        Ok(spec)
    }

    /// The rules for a command that reads no puzzle: 9×9 unless the flags say otherwise.
    pub fn rules(&self) -> Result<Rules, Failure> {
        let mut spec = self.spec()?;
        spec.size = spec.implied_size().or(Some(9));
        Ok(Rules::new(&spec)?)
    }
}

fn agreed<T: PartialEq + std::fmt::Display>(
    flag: &str,
    given: Option<T>,
    in_file: Option<T>,
) -> Result<Option<T>, Failure> {
    match (given, in_file) {
        (Some(given), Some(in_file)) if given != in_file => Err(Failure::error(format_args!(
            "{flag} is {given}, but the rules file says {in_file}"
        ))),
        (given, in_file) => Ok(given.or(in_file)),
    }
}

#[derive(clap::Args)]
pub struct InputArgs {
    /// A file, `-`, or the puzzle itself [default: standard input]
    #[arg(value_name = "INPUT", help_heading = "Arguments")]
    pub inputs: Vec<OsString>,

    /// One of line, grid, pencilmarks, csv, json, opensudoku, solo, f-puzzles, iss, sumocue and sudokumaker [default: from the content]
    #[arg(long, value_name = "FORMAT", help_heading = "Input")]
    format: Option<Format>,

    /// The symbols of large boards: 1-G, 0-F or A-P, and likewise at other sizes [default: from the content]
    #[arg(long, value_name = "RANGE", help_heading = "Input")]
    alphabet: Option<Alphabet>,

    /// The column or JSON key that holds the puzzle, by name or counted from 1
    #[arg(long, value_name = "NAME", help_heading = "Input")]
    column: Option<String>,

    #[command(flatten)]
    pub rules: RulesArgs,
}

impl InputArgs {
    /// The records of every INPUT in turn, or of standard input if there is none.
    pub fn open(&self) -> Result<Input, Failure> {
        Ok(Input::new(self.inputs.clone(), self.options()?))
    }

    /// [`Self::open`] for a command that writes the rows back, with all that they hold.
    pub fn open_rows(&self) -> Result<Input, Failure> {
        let mut options = self.options()?;
        (options.keep_fields, options.solutions) = (true, true);
        Ok(Input::new(self.inputs.clone(), options))
    }

    /// What the flags say about every input.
    pub fn options(&self) -> Result<ReadOptions, Failure> {
        let mut options = ReadOptions::default();
        options.rules = self.rules.spec()?;
        options.format = self.format.unwrap_or_default();
        options.alphabet = self.alphabet;
        options.column.clone_from(&self.column);
        options.skip_fields.clone_from(&self.rules.skip_fields);
        Ok(options)
    }
}
