//! `--estimate`, and what it prints.

use serde::Serialize;

use crate::cli::context::Context;
use crate::cli::status::Outcome;
use cluesat::jobs::{CensusMethod, Estimate};

/// Each is used from two of it on.
const UNITS: [(f64, &str); 4] =
    [(31_557_600.0, "years"), (3600.0, "hours"), (60.0, "minutes"), (1.0, "seconds")];

#[derive(clap::Args)]
#[command(next_help_heading = "Long runs")]
pub struct EstimateArgs {
    /// Do not search, but sample the work and print the CPU time to expect
    #[arg(long, conflicts_with_all = ["out", "shard", "stats"])]
    estimate: bool,
}

impl EstimateArgs {
    pub fn is_asked(&self) -> bool {
        self.estimate
    }
}

#[derive(Serialize)]
struct Fields<'a> {
    #[serde(flatten)]
    estimate: &'a Estimate,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<&'static str>,
}

pub fn print_estimate(
    estimate: &Estimate,
    method: Option<CensusMethod>,
    context: &Context,
) -> Outcome {
    let mut output = context.output()?;
    output.print_with(|page| {
        if page.json {
            page.object("estimate", &Fields { estimate, method: method.map(CensusMethod::name) });
        } else {
            let by = method.map(|method| format!(" by {method}")).unwrap_or_default();
            page.text_line(format_args!("estimate{by}: {}", in_words(estimate)));
        }
    })?;
    output.finish()
}

fn in_words(estimate: &Estimate) -> String {
    let (length, unit) =
        UNITS.into_iter().find(|(length, _)| estimate.seconds >= 2.0 * length).unwrap_or(UNITS[3]);
    let figure = |seconds: f64| match seconds / length {
        amount @ 1e7.. => format!("{amount:.1e}"),
        amount @ 20.0.. => format!("{amount:.0}"),
        amount @ 1.0.. => format!("{amount:.1}"),
        amount => format!("{amount:.3}"),
    };
    let (seconds, low) = (figure(estimate.seconds), figure(estimate.low));
    match estimate.high.map(figure) {
        Some(high) => format!("{seconds} CPU {unit} ({low} to {high})"),
        None => {
            format!("over {seconds} CPU {unit}; a sample did not finish, so it may be far more")
        }
    }
}
