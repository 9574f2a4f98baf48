//! `encode --question fewest`.

use std::io::Write;

use clap::ValueEnum;

use super::{Args, compression_of_one};
use crate::cli::context::Context;
use crate::cli::output::{Output, formats};
use crate::cli::status::{Failure, Outcome, Status, note};
use cluesat::encode::ClueMode;
use cluesat::engine::Verdict;
use cluesat::engine::sat::SatOptions;
use cluesat::jobs::{Fewest, FewestForm};

#[derive(clap::Args)]
#[command(next_help_heading = "Fewest clues")]
pub struct FewestArgs {
    /// The language of `--question fewest` [default: as the name of -o ends]
    #[arg(long, value_name = "FORM")]
    to: Option<FormName>,

    /// The most clues that the QBF allows
    #[arg(long, value_name = "K")]
    max_clues: Option<usize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FormName {
    /// A QBF that is true exactly when --max-clues are enough
    Qdimacs,
    /// MaxSAT: the fewest cells that hit some unavoidable sets
    Wcnf,
    /// The same as a pseudo-Boolean problem
    Opb,
}

impl FewestArgs {
    fn form(&self, sat: &SatOptions, context: &Context) -> Result<FewestForm, Failure> {
        let named = context.output_path.as_deref().and_then(formats::named_by);
        let name = self.to.or_else(|| FormName::from_str(named?, false).ok());
        let refuse = |cause: &str| Err(Failure::error(cause));
        match (name, self.max_clues) {
            (None, _) => refuse("--question fewest needs --to qdimacs, wcnf or opb"),
            (Some(FormName::Qdimacs), None) => refuse("--to qdimacs needs --max-clues K"),
            (Some(FormName::Qdimacs), Some(max_clues)) => {
                Ok(FewestForm::Qdimacs { max_clues, options: sat.encode_options(ClueMode::Units) })
            }
            (_, most) if most.is_some() || *sat != SatOptions::default() => {
                refuse("--max-clues and the encoding flags need --to qdimacs")
            }
            (Some(FormName::Wcnf), _) => Ok(FewestForm::Wcnf),
            (Some(FormName::Opb), _) => Ok(FewestForm::Opb),
        }
    }
}

pub fn run(args: &Args, context: &Context) -> Outcome {
    let form = args.fewest.form(&args.encoding.sat_options(), context)?;
    let compression = compression_of_one(&args.export(context), context)?;
    let (record, settings) = (args.only_record()?, context.settings(args.solver.options()?));
    context.set_format(form.name());
    let mut output = context.output()?;
    let Verdict::Unique(grid) = settings.build_engine()?.check(&record.puzzle)? else {
        return Err(Failure::error("the input must be a grid, or a puzzle with just one solution"));
    };
    let mut question = Fewest::new(&grid, form);
    question.alphabet = record.alphabet;
    let problem = question.problem(&settings)?;
    let written = compression.compress(&mut output).and_then(|mut out| {
        out.write_all(problem.text.as_bytes())?;
        out.finish().map(drop)
    });
    written.map_err(|cause| output.failure(cause))?;
    output.finish()?;
    if !problem.is_exact {
        note("the optimum of this problem is only a lower bound on the grid's clues");
    }
    if let (true, Some(path)) = (context.json, &context.output_path) {
        Output::stdout(formats::JSON, true).print_with(|page| {
            (page.result(&record, "grid", &grid).field("file", path.to_string_lossy()))
                .field("variables", problem.variables)
                .field("clauses", problem.clauses)
                .field("exact", problem.is_exact);
        })?;
    }
    Ok(Status::Done)
}
