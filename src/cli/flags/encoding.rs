//! Flags that choose how a puzzle becomes a formula.

use crate::cnf::Amo;
use crate::encode::{ClueMode, Encoding};
use crate::engine::sat::SatOptions;

#[derive(clap::Args)]
#[command(next_help_heading = "Encoding")]
pub struct EncodingArgs {
    /// Which constraints state the rules [default: extended]
    #[arg(long, value_name = "ENCODING")]
    encoding: Option<Encoding>,

    /// How "at most one" becomes clauses [default: pairwise]
    #[arg(long, value_name = "KIND")]
    amo: Option<Amo>,

    /// How clues enter [default: units for `encode`; an engine chooses for itself]
    #[arg(long, value_name = "MODE")]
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
