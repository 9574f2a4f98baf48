//! Flags that choose how a puzzle becomes a formula.

use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use cluesat::cnf::Amo;
use cluesat::encode::{ClueMode, Encoding};
use cluesat::engine::sat::SatOptions;
use cluesat::model::UnknownName;

#[derive(clap::Args)]
#[command(next_help_heading = "Encoding")]
pub struct EncodingArgs {
    /// Which constraints state the rules [default: extended]
    #[arg(long, value_name = "ENCODING", value_parser = one_of(Encoding::ALL, encoding_help))]
    encoding: Option<Encoding>,

    /// How "at most one" becomes clauses [default: pairwise]
    #[arg(long, value_name = "KIND", value_parser = one_of(Amo::ALL, amo_help))]
    amo: Option<Amo>,

    /// How clues enter [default: units for `encode`; an engine chooses for itself]
    #[arg(long, value_name = "MODE", value_parser = one_of(ClueMode::ALL, clues_help))]
    clues: Option<ClueMode>,

    /// Repeat the pairwise clauses of cells that share several regions, as published counts do
    #[arg(long)]
    keep_duplicates: bool,
}

impl EncodingArgs {
    pub fn sat_options(&self) -> SatOptions {
        let Self { encoding, amo, clues, keep_duplicates } = *self;
        SatOptions { encoding, amo, clues, keep_duplicates }
    }
}

/// Parses one of the library's choices, and lists them all in the help and the completions.
fn one_of<T>(all: &[T], help: fn(T) -> PossibleValue) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = UnknownName> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().copied().map(help)).try_map(|word| word.parse::<T>())
}

fn encoding_help(encoding: Encoding) -> PossibleValue {
    PossibleValue::new(encoding.name()).help(match encoding {
        Encoding::Minimal => {
            "A cell has at least one digit, and a region has each digit at most once"
        }
        Encoding::Efficient => "Minimal, and a cell has at most one digit",
        Encoding::Extended => "Efficient, and a full region has each digit at least once",
        Encoding::Triad => {
            "Lines and boxes are stated through a variable for each digit of each intersection"
        }
    })
}

fn amo_help(amo: Amo) -> PossibleValue {
    PossibleValue::new(amo.name()).help(match amo {
        Amo::Pairwise => "A clause for each pair, and no new variable",
        Amo::Sequential => "Sinz's sequential counter",
        Amo::Commander => "Klieber and Kwon's commander variables, over groups of three",
        Amo::Product => "Chen's recursive 2-product",
        Amo::Bimander => "Nguyen and Mai's bimander, over groups of two",
        Amo::Bitwise => "A binary number that names the true literal",
    })
}

fn clues_help(clues: ClueMode) -> PossibleValue {
    PossibleValue::new(clues.name()).help(match clues {
        ClueMode::Units => "A unit clause for each clue, after the clauses of the empty board",
        ClueMode::Reduce => {
            "The variables that the clues decide are left out, and the rest renumbered"
        }
    })
}
