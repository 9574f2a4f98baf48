//! The `rate` command.

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::page::Line;
use crate::cli::printer::Printer;
use crate::cli::status::{Outcome, Status};
use cluesat::format::Record;
use cluesat::jobs::Rate;
use cluesat::search::rate::{RateOptions, Rated, Rating};

/// Rate each puzzle's difficulty, by Berthier's ratings
///
/// The depth is how many assumptions have to be open at once: 0 if singles solve the puzzle. The
/// braid rating is B at depths 0 and 1, and BxB at depth 2. A puzzle that is not unique gets its
/// verdict and no rating.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat rate --backdoor ..1.3.....32....")]
pub struct Args {
    /// Add the size of the smallest set of right guesses after which singles finish
    #[arg(long)]
    backdoor: bool,

    /// Leave out the braid rating, which takes long where it is high
    #[arg(long)]
    no_braid: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let mut rate = Rate::default();
    (rate.options.braid, rate.options.backdoor) = (!args.no_braid, args.backdoor);
    let (mut input, settings) = (args.input.open()?, context.settings(args.engine.options()?));
    let mut printer = Printer::new(context, |page, (record, rated): (Record, _), _| {
        describe(page.result(&record, "puzzle", &record.puzzle), rated, rate.options)
    })?;
    let ended = rate.run(&mut input, &settings, &mut printer);
    let output = printer.finish()?;
    ended?;
    output.finish()
}

fn describe(line: Line, rated: Option<Rated>, options: RateOptions) {
    let unrated = |line: Line, verdict: &str, status| {
        line.field("verdict", verdict).word(verdict).end(status)
    };
    let Rating { depth, braid, backdoor, is_complete, .. } = match rated {
        Some(Rated::Unique(rating)) => rating,
        Some(Rated::NotUnique(verdict)) => return unrated(line, verdict.name(), Status::Negative),
        _ => return unrated(line, "unknown", Status::Stopped),
    };
    let mut line = line.field("verdict", "unique");
    let columns = [
        ("depth", Some(depth), true),
        ("braid", braid, options.braid),
        ("backdoor", backdoor, options.backdoor),
    ];
    for (name, value, _) in columns.into_iter().filter(|&(.., is_wanted)| is_wanted) {
        line = match value {
            Some(value) => line.word(format!("{name}={value}")),
            None if name == "braid" && depth > 2 => line,
            None => line.word(format!("{name}=unknown")),
        }
        .field(name, value);
    }
    line.field("complete", is_complete).end(if is_complete {
        Status::Done
    } else {
        Status::Stopped
    })
}
