//! The `dataset` commands.

mod augment;
mod clean;
mod file;
mod split;

use crate::cli::context::Context;
use crate::cli::status::Outcome;

#[derive(clap::Subcommand)]
pub enum Verb {
    Clean(clean::Args),
    Split(split::Args),
    Augment(augment::Args),
}

impl Verb {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Clean(args) => clean::run(args, context),
            Self::Split(args) => split::run(args, context),
            Self::Augment(args) => augment::run(args, context),
        }
    }
}
