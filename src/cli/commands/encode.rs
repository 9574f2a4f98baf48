//! The `encode` command.

use std::path::{Path, PathBuf};

use crate::cli::batch;
use crate::cli::context::Context;
use crate::cli::flags::{EncodingArgs, InputArgs, SolverArgs, one_of};
use crate::cli::output::{Output, formats};
use crate::cli::page::{Line, Page};
use crate::cli::printer::Printer;
use crate::cli::status::{Failure, Outcome, Status, note};
use crate::cli::stdin::default_to_empty_board;
use cluesat::encode::{ClueMode, FormulaSize, Projection, Question};
use cluesat::engine::EngineError;
use cluesat::format::Record;
use cluesat::jobs::{Asked, Export, Exported, Source, unfit_record};
use cluesat::store::Compression;

/// Write a puzzle as a DIMACS formula
///
/// One puzzle goes to standard output or -o, compressed if the name ends in .gz or .xz; many go to --out.
/// With rules, no INPUT and nothing piped in, the puzzle is the empty board.
/// The header holds all that `decode` needs.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cluesat encode --question unique ..1.3.....32.... -o unique.cnf
  cluesat encode --size 16 --encoding triad --amo commander --stats
  cluesat encode puzzles.txt --clues reduce --out formulas")]
pub struct Args {
    /// What the formula asks
    #[arg(long, default_value_t, value_parser = one_of(Asked::ALL, Asked::name))]
    question: Asked,

    /// Print the variables and clauses of each family, and write no formula
    #[arg(long, conflicts_with = "out")]
    stats: bool,

    /// Write a formula for each puzzle to this folder, with an index.json
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// How the header names the cell variables for model counters
    #[arg(long, value_name = "FORM", default_value_t, value_parser = one_of(Projection::ALL, Projection::name))]
    projection: Projection,

    /// Compress each formula with gzip
    #[arg(long, conflicts_with = "stats")]
    gzip: bool,

    /// Compress each formula with xz
    #[arg(long, conflicts_with_all = ["stats", "gzip"])]
    xz: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    encoding: EncodingArgs,
    #[command(flatten)]
    solver: SolverArgs,
}

const UNSOLVABLE: &str = "the puzzle has no solution to forbid, so this is its `solve` formula";

impl Args {
    fn export(&self) -> Export {
        let mut export = Export::default();
        export.options = self.encoding.sat_options().encode_options(ClueMode::Units);
        (export.question, export.projection) = (self.question, self.projection);
        export.compression = match (self.gzip, self.xz) {
            (true, _) => Compression::Gzip,
            (_, true) => Compression::Xz,
            _ => Compression::None,
        };
        export
    }

    /// The one puzzle of the input.
    fn only_record(&self) -> Result<Record, Failure> {
        let mut input = self.input.open()?;
        let first = input.next().ok_or_else(|| Failure::error("the input has no puzzle"))??;
        match input.next().transpose()? {
            None => Ok(first),
            Some(second) => Err(unfit_record(
                &input.source_name(),
                &second,
                "a formula holds one puzzle, and this is a second; use --out DIR for many",
            )
            .into()),
        }
    }
}

pub fn run(mut args: Args, context: &Context) -> Outcome {
    default_to_empty_board(&mut args.input, context)?;
    match &args.out {
        Some(folder) => export_many(&args, folder, context),
        None if args.stats => print_sizes(&args, context),
        None => export_one(&args, &args.only_record()?, context),
    }
}

fn export_one(args: &Args, record: &Record, context: &Context) -> Outcome {
    let (path, mut export) = (context.output_path.as_deref(), args.export());
    if context.json && path.is_none() {
        return Err(Failure::error(
            "DIMACS and JSON cannot share standard output; add -o FILE, --out DIR or --stats",
        ));
    }
    // The output itself compresses as its name asks.
    let named = path.map_or(Compression::None, Compression::of_path);
    if named != Compression::None {
        if ![Compression::None, named].contains(&export.compression) {
            return Err(Failure::error(
                "the name asks for one compression, and a flag for another",
            ));
        }
        export.compression = Compression::None;
    }
    context.set_format("cnf");
    let mut output = context.output()?;
    let encoder = export.encoder(&mut *args.solver.options()?.build(&context.budget)?, record)?;
    if *encoder.question() == Question::UniqueOfUnsolvable {
        note(UNSOLVABLE);
    }
    let written = export.write(&encoder, &mut output, &context.budget);
    let size = written.map_err(|cause| output.failure(cause))?.ok_or(Failure::Stopped)?;
    output.finish()?;
    if let (true, Some(path)) = (context.json, path) {
        Output::stdout(formats::JSON, true).print_with(|page| {
            let line = page.result(record, "puzzle", &record.puzzle);
            sized(line.field("file", path.to_string_lossy()), &size);
        })?;
    }
    Ok(Status::Done)
}

fn export_many(args: &Args, folder: &Path, context: &Context) -> Outcome {
    let (mut input, settings) = (args.input.open()?, context.settings(args.solver.options()?));
    let mut printer = Printer::new(context, |page: &mut Page, exported: Exported, _| {
        let (record, path) = (&exported.record, exported.path.to_string_lossy());
        if exported.is_unsolvable {
            page.notes.push(format!("line {}: {UNSOLVABLE}", record.line));
        }
        let line = page.result(record, "puzzle", &record.puzzle);
        sized(line.field("file", &path).word(&path), &exported.size);
    })?;
    let ended = args.export().run(&mut input, folder, &settings, &mut printer);
    let output = printer.finish()?;
    ended?;
    output.finish()
}

fn print_sizes(args: &Args, context: &Context) -> Outcome {
    let (input, options, export) = (args.input.open()?, args.solver.options()?, args.export());
    batch::run_with_engine(context, input, &options, |engine, records, answers| {
        for record in records {
            context.budget.check()?;
            let encoder = match export.encoder(engine, record) {
                Ok(encoder) => encoder,
                Err(EngineError::Stopped) => return Err(Failure::Stopped),
                Err(error) => {
                    answers.fault(record, error);
                    continue;
                }
            };
            if *encoder.question() == Question::UniqueOfUnsolvable {
                answers.notes.push(format!("line {}: {UNSOLVABLE}", record.line));
            }
            let size = encoder.size();
            let mut line = sized(answers.result(record, "puzzle", &record.puzzle), &size);
            for family in &size.families {
                line = line.word(format!("{}={}", family.name, family.clauses));
                if family.variables > 0 {
                    line = line.word(format!("{}.variables={}", family.name, family.variables));
                }
            }
        }
        Ok(())
    })
}

fn sized<'a>(line: Line<'a>, size: &FormulaSize) -> Line<'a> {
    line.field("variables", size.variables)
        .field("cell_variables", size.cell_variables)
        .field("clauses", size.clauses)
        .field("families", &size.families)
        .word(format!("variables={} clauses={}", size.variables, size.clauses))
}
