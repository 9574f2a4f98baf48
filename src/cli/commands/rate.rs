//! The `rate` command.

use itertools::Itertools;

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::page::Line;
use crate::cli::printer::Printer;
use crate::cli::rewriter::{Rewriter, observed};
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

    /// Print the input's own rows, with a column added for each rating
    #[arg(long)]
    add_columns: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let mut rate = Rate::default();
    (rate.options.braid, rate.options.backdoor) = (!args.no_braid, args.backdoor);
    let settings = context.settings(args.engine.options()?);
    if args.add_columns {
        let (mut rows, mut output) = (args.input.open_rows()?, Rewriter::new(context));
        let take = |(record, rated): (Record, Option<Rated>)| {
            output.status = output.status.max(status(rated.as_ref()));
            let columns = columns(rated.and_then(|rated| rated.rating()), rate.options);
            output.write(&record, &columns.map(|(name, value)| (name, value.into())).collect_vec())
        };
        let ended = observed(context, take, |observer| rate.run(&mut rows, &settings, observer));
        return output.finish(ended);
    }
    let mut input = args.input.open()?;
    let mut printer = Printer::new(context, |page, (record, rated): (Record, _), _| {
        describe(page.result(&record, "puzzle", &record.puzzle), rated, rate.options)
    })?;
    let ended = rate.run(&mut input, &settings, &mut printer);
    let output = printer.finish()?;
    ended?;
    output.finish()
}

fn status(rated: Option<&Rated>) -> Status {
    match rated {
        Some(Rated::Unique(rating)) if rating.is_complete => Status::Done,
        Some(Rated::NotUnique(_)) => Status::Negative,
        _ => Status::Stopped,
    }
}

/// The ratings that were asked for, by name.
fn columns(
    rating: Option<Rating>,
    options: RateOptions,
) -> impl Iterator<Item = (&'static str, Option<u32>)> {
    let depth = ("depth", rating.map(|rating| rating.depth));
    let braid = options.braid.then(|| ("braid", rating.and_then(|rating| rating.braid)));
    let backdoor = options.backdoor.then(|| ("backdoor", rating.and_then(|it| it.backdoor)));
    [Some(depth), braid, backdoor].into_iter().flatten()
}

fn describe(line: Line, rated: Option<Rated>, options: RateOptions) {
    let (status, rating) = (status(rated.as_ref()), rated.as_ref().and_then(Rated::rating));
    let mut line = match rated {
        Some(Rated::Unique(_)) => line.field("verdict", "unique"),
        Some(Rated::NotUnique(verdict)) => {
            line.field("verdict", verdict.name()).word(verdict.name())
        }
        _ => line.field("verdict", "unknown").word("unknown"),
    };
    for (name, value) in columns(rating, options) {
        line = match (value, rating) {
            (Some(value), _) => line.word(format!("{name}={value}")),
            (_, Some(rating)) if name != "braid" || rating.depth <= 2 => {
                line.word(format!("{name}=unknown"))
            }
            _ => line,
        }
        .field(name, value);
    }
    line.field("complete", status != Status::Stopped).end(status)
}
