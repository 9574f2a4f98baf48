//! The `encode` command.

mod fewest;

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::cli::batch;
use crate::cli::context::Context;
use crate::cli::flags::{EncodingArgs, Input, InputArgs, SolverArgs, one_of};
use crate::cli::output::{Output, formats};
use crate::cli::page::{Line, Page};
use crate::cli::printer::Printer;
use crate::cli::status::{Failure, Outcome, Status, note};
use crate::cli::stdin::default_to_empty_board;
use cluesat::encode::{ClueMode, FormulaSize, Projection, Question};
use cluesat::engine::EngineError;
use cluesat::format::Record;
use cluesat::jobs::{Asked, Export, Exported, Forbid, Source, unfit_record};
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
  cluesat encode puzzles.txt --clues reduce --out formulas
  cluesat encode --question fewest 1234341221434321 -o fewest.wcnf")]
pub struct Args {
    /// What the formula asks
    #[arg(long, default_value = "solve")]
    question: QuestionName,

    /// Which solution `--question unique` forbids [default: least]
    #[arg(long, value_name = "SOLUTION", value_parser = one_of(Forbid::ALL, Forbid::name))]
    forbid: Option<Forbid>,

    /// Add clauses that leave out symmetric solutions, but keep at least one of each class
    #[arg(long)]
    break_symmetry: bool,

    /// Permute the variables and clauses by --seed; `decode` undoes it
    #[arg(long)]
    shuffle: bool,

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
    fewest: fewest::FewestArgs,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    encoding: EncodingArgs,
    #[command(flatten)]
    solver: SolverArgs,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum QuestionName {
    /// Is there a solution?
    Solve,
    /// Is there a solution besides the forbidden one? Unsatisfiable exactly when the puzzle is unique
    Unique,
    /// How few clues does this grid need? For QBF, MaxSAT and pseudo-Boolean solvers
    Fewest,
}

const UNSOLVABLE: &str = "the puzzle has no solution to forbid, so this is its `solve` formula";

impl Args {
    fn open(&self) -> Result<Input, Failure> {
        let mut options = self.input.options()?;
        options.solutions = self.forbid == Some(Forbid::Stated) || self.out.is_some();
        Ok(Input::new(self.input.inputs.clone(), options))
    }

    fn export(&self, context: &Context) -> Export {
        let mut export = Export::default();
        export.options = self.encoding.sat_options().encode_options(ClueMode::Units);
        if self.question == QuestionName::Unique {
            (export.question, export.forbid) = (Asked::Unique, self.forbid.unwrap_or_default());
        }
        (export.break_symmetry, export.projection) = (self.break_symmetry, self.projection);
        export.shuffle = self.shuffle.then(|| context.seed());
        export.compression = match (self.gzip, self.xz) {
            (true, _) => Compression::Gzip,
            (_, true) => Compression::Xz,
            _ => Compression::None,
        };
        export
    }

    /// The one puzzle of the input.
    fn only_record(&self) -> Result<Record, Failure> {
        let mut input = self.open()?;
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
    if args.question == QuestionName::Fewest {
        return fewest::run(&args, context);
    }
    default_to_empty_board(&mut args.input, context)?;
    match &args.out {
        Some(folder) => export_many(&args, folder, context),
        None if args.stats => print_sizes(&args, context),
        None => export_one(&args, &args.only_record()?, context),
    }
}

/// Checks how one formula is to be written, and gives the compression that the output will not do itself.
fn compression_of_one(export: &Export, context: &Context) -> Result<Compression, Failure> {
    let path = context.output_path.as_deref();
    if context.json && path.is_none() {
        return Err(Failure::error(
            "DIMACS and JSON cannot share standard output; add -o FILE, --out DIR or --stats",
        ));
    }
    match path.map_or(Compression::None, Compression::of_path) {
        Compression::None => Ok(export.compression),
        named if [Compression::None, named].contains(&export.compression) => Ok(Compression::None),
        _ => Err(Failure::error("the name asks for one compression, and a flag for another")),
    }
}

fn export_one(args: &Args, record: &Record, context: &Context) -> Outcome {
    let (path, mut export) = (context.output_path.as_deref(), args.export(context));
    export.compression = compression_of_one(&export, context)?;
    context.set_format("cnf");
    let mut output = context.output()?;
    let engine = &mut *args.solver.options()?.build(&context.budget)?;
    let encoder = export.encoder(engine, record, &context.budget)?;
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
    let (mut input, settings) = (args.open()?, context.settings(args.solver.options()?));
    let mut printer = Printer::new(context, |page: &mut Page, exported: Exported, _| {
        let (record, path) = (&exported.record, exported.path.to_string_lossy());
        if exported.is_unsolvable {
            page.notes.push(format!("line {}: {UNSOLVABLE}", record.line));
        }
        let line = page.result(record, "puzzle", &record.puzzle);
        sized(line.field("file", &path).word(&path), &exported.size);
    })?;
    let ended = args.export(context).run(&mut input, folder, &settings, &mut printer);
    let output = printer.finish()?;
    ended?;
    output.finish()
}

fn print_sizes(args: &Args, context: &Context) -> Outcome {
    let (input, options, export) = (args.open()?, args.solver.options()?, args.export(context));
    batch::run_with_engine(context, input, &options, |engine, records, answers| {
        for record in records {
            context.budget.check()?;
            let encoder = match export.encoder(engine, record, &context.budget) {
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
