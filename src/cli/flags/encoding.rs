//! Flags that choose how a puzzle becomes a formula.

use std::str::FromStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use strum::EnumMessage;

use cluesat::cnf::Amo;
use cluesat::encode::{ClueMode, Encoding, SumEncoding};
use cluesat::engine::sat::SatOptions;
use cluesat::model::UnknownName;

#[derive(clap::Args)]
#[command(next_help_heading = "Encoding")]
pub struct EncodingArgs {
    /// Which constraints state the rules [default: extended]
    #[arg(long, value_name = "ENCODING", value_parser = one_of(Encoding::ALL, Encoding::name))]
    encoding: Option<Encoding>,

    /// How "at most one" becomes clauses [default: pairwise]
    #[arg(long, value_name = "KIND", value_parser = one_of(Amo::ALL, Amo::name))]
    amo: Option<Amo>,

    /// How the sums of cages, arrows and the like become clauses [default: sets]
    #[arg(long, value_name = "KIND", value_parser = one_of(SumEncoding::ALL, SumEncoding::name))]
    sums: Option<SumEncoding>,

    /// How clues enter [default: units for `encode`; an engine chooses for itself]
    #[arg(long, value_name = "MODE", value_parser = one_of(ClueMode::ALL, ClueMode::name))]
    clues: Option<ClueMode>,

    /// Repeat the pairwise clauses of cells that share several regions, as published counts do
    #[arg(long)]
    keep_duplicates: bool,
}

impl EncodingArgs {
    pub fn sat_options(&self) -> SatOptions {
        let Self { encoding, amo, sums, clues, keep_duplicates } = *self;
        let mut options = SatOptions::default();
        (options.encoding, options.amo, options.clues) = (encoding, amo, clues);
        (options.sums, options.keep_duplicates) = (sums, keep_duplicates);
        options
    }
}

/// Parses one of the library's choices, and lists them all in the help and the completions, each
/// with its documentation.
pub fn one_of<T>(all: &[T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: FromStr<Err = UnknownName> + EnumMessage + Copy + Send + Sync + 'static,
{
    let described = |&choice: &T| {
        let help = choice.get_documentation().unwrap_or_default();
        PossibleValue::new(name(choice)).help(help.trim_end_matches('.'))
    };
    PossibleValuesParser::new(all.iter().map(described)).try_map(|word| word.parse::<T>())
}
