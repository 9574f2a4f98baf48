//! The commands, one to a file.

mod audit;
mod candidates;
mod canon;
mod census;
mod check;
mod completions;
mod constrain;
mod convert;
mod count;
mod dataset;
mod decode;
mod encode;
mod experiment;
mod explain;
mod generate;
mod generate_boards;
mod grids;
mod hunt;
mod man;
mod merge;
mod minimize;
mod minimum;
mod near;
mod pattern;
mod play;
mod rate;
mod scan;
mod solve;
mod unavoidable;
mod unsat;
mod validate;
mod verify;

use super::context::Context;
use super::status::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    Encode(encode::Args),
    Check(check::Args),
    /// Search for minimal puzzles and other clue sets
    #[command(subcommand, after_help = "Example:\n  cluesat search census --size 4 --out results")]
    Search(Search),
    Decode(decode::Args),
    Validate(validate::Args),
    Solve(solve::Args),
    Count(count::Args),
    Minimize(minimize::Args),
    Candidates(candidates::Args),
    Constrain(constrain::Args),
    Generate(generate::Args),
    Canon(canon::Args),
    Grids(grids::Args),
    Verify(verify::Args),
    Audit(audit::Args),
    /// Clean, split or augment a data set
    #[command(subcommand, after_help = "Example:\n  cluesat dataset clean set.csv -o clean.csv")]
    Dataset(dataset::Verb),
    Convert(convert::Args),
    Explain(explain::Args),
    Rate(rate::Args),
    Experiment(experiment::Args),
    Play(play::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    /// Whether the results are the input's content, so that `-o` may name the input.
    pub fn rewrites_input(&self, context: &Context) -> bool {
        matches!(self, Self::Convert(args) if args.is_readable(context))
    }

    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Encode(args) => encode::run(args, context),
            Self::Check(args) => check::run(args, context),
            Self::Search(search) => search.run(context),
            Self::Decode(args) => decode::run(args, context),
            Self::Validate(args) => validate::run(args, context),
            Self::Solve(args) => solve::run(args, context),
            Self::Count(args) => count::run(args, context),
            Self::Minimize(args) => minimize::run(args, context),
            Self::Candidates(args) => candidates::run(args, context),
            Self::Constrain(args) => constrain::run(args, context),
            Self::Generate(args) => generate::run(args, context),
            Self::Canon(args) => canon::run(args, context),
            Self::Grids(args) => grids::run(args, context),
            Self::Verify(args) => verify::run(args, context),
            Self::Audit(args) => audit::run(args, context),
            Self::Dataset(verb) => verb.run(context),
            Self::Convert(args) => convert::run(args, context),
            Self::Explain(args) => explain::run(args, context),
            Self::Rate(args) => rate::run(args, context),
            Self::Experiment(args) => experiment::run(args, context),
            Self::Play(args) => play::run(args, context),
            Self::Completions(args) => completions::run(args, context),
            Self::Man(args) => man::run(args, context),
        }
    }
}

#[derive(clap::Subcommand)]
pub enum Search {
    Census(census::Args),
    Scan(scan::Args),
    Minimum(minimum::Args),
    Unavoidable(unavoidable::Args),
    Near(near::Args),
    Hunt(hunt::Args),
    Pattern(pattern::Args),
    Unsat(unsat::Args),
    Merge(merge::Args),
}

impl Search {
    pub fn run(self, context: &Context) -> Outcome {
        match self {
            Self::Census(args) => census::run(args, context),
            Self::Scan(args) => scan::run(args, context),
            Self::Minimum(args) => minimum::run(args, context),
            Self::Unavoidable(args) => unavoidable::run(args, context),
            Self::Near(args) => near::run(args, context),
            Self::Hunt(args) => hunt::run(args, context),
            Self::Pattern(args) => pattern::run(args, context),
            Self::Unsat(args) => unsat::run(args, context),
            Self::Merge(args) => merge::run(args, context),
        }
    }
}
