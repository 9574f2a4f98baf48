//! The `encode` command.

mod folder;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

use crate::cli::batch::{self, Answers};
use crate::cli::context::Context;
use crate::cli::flags::{EncodingArgs, InputArgs, SolverArgs};
use crate::cli::output::Output;
use crate::cli::page::Line;
use crate::cli::status::{Failure, Outcome, Status, note};
use cluesat::encode::{ClueMode, EncodeOptions, Encoder, FormulaSize, Question};
use cluesat::engine::{Engine, EngineError, least_solution};
use cluesat::format::Record;
use cluesat::jobs::Source;
use cluesat::model::{Budget, Puzzle};

/// Write a puzzle as a DIMACS formula
///
/// One puzzle goes to standard output or -o, compressed if the name ends in .gz; many go to --out.
/// With --size and no INPUT, the puzzle is the empty board. The header holds all that `decode` needs.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cluesat encode --question unique ..1.3.....32.... -o unique.cnf
  cluesat encode --size 16 --encoding triad --amo commander --stats
  cluesat encode puzzles.txt --clues reduce --out formulas")]
pub struct Args {
    /// What the formula asks
    #[arg(long, default_value = "solve")]
    question: Asked,

    /// Print the variables and clauses of each family, and write no formula
    #[arg(long, conflicts_with = "out")]
    stats: bool,

    /// Write a formula for each puzzle to this folder, with an index.json
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Compress each formula, whatever its name
    #[arg(long, conflicts_with = "stats")]
    gzip: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    encoding: EncodingArgs,
    #[command(flatten)]
    solver: SolverArgs,
}

#[derive(Clone, Copy, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Asked {
    /// Is there a solution?
    Solve,
    /// Is there a solution besides the least? Unsatisfiable exactly when the puzzle is unique
    Unique,
}

const UNSOLVABLE: &str = "the puzzle has no solution to forbid, so this is its `solve` formula";

impl Args {
    fn options(&self) -> EncodeOptions {
        self.encoding.sat_options().encode_options(ClueMode::Units)
    }

    fn encoder(&self, engine: &mut dyn Engine, record: &Record) -> Result<Encoder, EngineError> {
        let puzzle = &record.puzzle;
        let question = match self.question {
            Asked::Solve => Question::Solve,
            Asked::Unique => least_solution(engine, puzzle)?
                .map_or(Question::UniqueOfUnsolvable, Question::Unique),
        };
        Ok(Encoder::new(puzzle, &self.options()).asking(question).written_in(record.alphabet))
    }

    /// Whether the flags stand for the empty board. Other rules flags may well describe piped input.
    fn wants_empty_board(&self) -> Result<bool, Failure> {
        let rules = &self.input.rules;
        let is_idle = rules.spec()?.implied_size().is_some() && io::stdin().is_terminal();
        Ok(self.input.inputs.is_empty() && (rules.size.is_some() || is_idle))
    }

    /// The one puzzle of the input.
    fn only_record(&self) -> Result<Record, Failure> {
        let mut input = self.input.open()?;
        let first = input.next().ok_or_else(|| Failure::error("the input has no puzzle"))??;
        match input.next().transpose()? {
            None => Ok(first),
            Some(second) => Err(batch::fault(
                &input.source_name(),
                &second,
                "a formula holds one puzzle, and this is a second; use --out DIR for many",
            )
            .into()),
        }
    }
}

pub fn run(mut args: Args, context: &Context) -> Outcome {
    let empty = args.wants_empty_board()?.then(|| args.input.rules.rules()).transpose()?;
    let empty = empty.as_ref().map(Puzzle::empty);
    if args.out.is_none() && !args.stats {
        let record = empty.map(Record::new).map_or_else(|| args.only_record(), Ok)?;
        return export_one(&args, &record, context);
    }
    args.input.inputs.extend(empty.map(|puzzle| puzzle.to_string().into()));
    match &args.out {
        Some(path) => folder::export(&args, path, context),
        None => each_encoder(&args, context, |encoder, record, _, answers| {
            let size = encoder.size();
            let mut line = sized(answers.result(record, "puzzle", &record.puzzle), &size);
            for family in &size.families {
                line = line.word(format!("{}={}", family.name, family.clauses));
                if family.variables > 0 {
                    line = line.word(format!("{}.variables={}", family.name, family.variables));
                }
            }
            Ok(())
        }),
    }
}

fn export_one(args: &Args, record: &Record, context: &Context) -> Outcome {
    let path = context.output_path.as_deref();
    if context.json && path.is_none() {
        return Err(Failure::error(
            "DIMACS and JSON cannot share standard output; add -o FILE, --out DIR or --stats",
        ));
    }
    context.set_format("cnf");
    let mut output = context.output()?;
    let encoder = args.encoder(&mut *args.solver.options()?.build(&context.budget)?, record)?;
    if *encoder.question() == Question::UniqueOfUnsolvable {
        note(UNSOLVABLE);
    }
    let gzip = args.gzip && path.and_then(Path::extension).is_none_or(|end| end != "gz");
    let written = write(&encoder, &mut output, gzip, &context.budget);
    let size = written.map_err(|cause| output.failure(cause))?.ok_or(Failure::Stopped)?;
    output.finish()?;
    if let (true, Some(path)) = (context.json, path) {
        Output::stdout("json", true).print_with(|page| {
            sized(
                page.result(record, "puzzle", &record.puzzle).field("file", path.to_string_lossy()),
                &size,
            );
        })?;
    }
    Ok(Status::Done)
}

/// Shows `answer` the encoder of each puzzle, with the puzzle's place in the input.
fn each_encoder(
    args: &Args,
    context: &Context,
    answer: impl Fn(&Encoder, &Record, u64, &mut Answers) -> Result<(), Failure> + Sync,
) -> Outcome {
    let (input, options) = (args.input.open()?, args.solver.options()?);
    batch::run_with_engine(context, input, &options, |engine, records, answers| {
        for (place, record) in (answers.first..).zip(records) {
            context.budget.check()?;
            match args.encoder(engine, record) {
                Ok(encoder) => {
                    if *encoder.question() == Question::UniqueOfUnsolvable {
                        answers.notes.push(format!("line {}: {UNSOLVABLE}", record.line));
                    }
                    answer(&encoder, record, place, answers)?;
                }
                Err(EngineError::Stopped) => return Err(Failure::Stopped),
                Err(error) => answers.fault(record, error),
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

/// Writes a whole formula, or gives `None` if the budget ends first.
fn write(
    encoder: &Encoder,
    out: impl Write,
    gzip: bool,
    budget: &Budget,
) -> io::Result<Option<FormulaSize>> {
    let out = Budgeted { out, budget };
    let written = if gzip {
        let mut packed = GzEncoder::new(out, Compression::fast());
        encoder.write_dimacs(&mut packed).and_then(|size| packed.finish().map(|_| size))
    } else {
        encoder.write_dimacs(out)
    };
    if written.is_err() && budget.is_spent() { Ok(None) } else { written.map(Some) }
}

/// A writer that fails once the budget is spent.
struct Budgeted<'a, W> {
    out: W,
    budget: &'a Budget,
}

impl<W: Write> Write for Budgeted<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.budget.check().map_err(io::Error::other)?;
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
