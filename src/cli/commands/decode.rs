//! The `decode` command.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;

use crate::cli::batch::unless_stopped;
use crate::cli::context::Context;
use crate::cli::page::Page;
use crate::cli::status::{Failure, Outcome, Status};
use cluesat::encode::{Claim, DecodeError, Encoder, Question, decode};
use cluesat::engine::{EngineError, EngineOptions};
use cluesat::model::Grid;
use cluesat::store::{FileError, Stream, decompress};

/// Turn a solver's answer to an exported formula back into a checked grid
///
/// For a `solve` formula it prints the solution, or the puzzle and `none`. For a `unique` formula
/// it prints the solution and `unique`, or a second solution and `multiple`. A model is checked
/// against the clauses and the puzzle, and "unsatisfiable" is confirmed by solving the puzzle.
#[derive(clap::Args)]
#[command(after_help = "Example:
  cluesat encode ..1.3.....32.... -o puzzle.cnf
  cadical puzzle.cnf | cluesat decode puzzle.cnf -")]
pub struct Args {
    /// A formula that `encode` wrote, or `-`
    #[arg(value_name = "CNF")]
    formula: PathBuf,

    /// What the solver printed, its result file, a Python list of literals, or `-`
    #[arg(value_name = "ANSWER", default_value = "-")]
    answer: PathBuf,

    /// Take the solver's word for "unsatisfiable"
    #[arg(long)]
    trust_solver: bool,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    if is_stdin(&args.formula) && is_stdin(&args.answer) {
        return Err(Failure::error("the formula and the answer cannot both be standard input"));
    }
    let (encoder, mut claim) =
        decode(open(&args.formula)?, open(&args.answer)?).map_err(|error| match error {
            DecodeError::Formula(cause) => fault(&args.formula, &cause),
            error => fault(&args.answer, &error.to_string()),
        })?;
    if claim == Claim::Unsatisfiable && !args.trust_solver {
        match unless_stopped(any_model(&encoder, context))? {
            Some(None) => {}
            Some(Some(_)) => {
                let cause = "it says unsatisfiable, but the formula has a model, \
                             so it is false or answers another formula";
                return Err(fault(&args.answer, cause));
            }
            None => claim = Claim::Unknown,
        }
    }
    let mut output = context.output()?;
    output.print_with(|page| report(&encoder, &claim, page))?;
    output.finish()
}

fn any_model(encoder: &Encoder, context: &Context) -> Result<Option<Grid>, EngineError> {
    let mut engine = EngineOptions::default().build(&context.budget)?;
    match encoder.question() {
        Question::Unique(known) => engine.other_solution(encoder.puzzle(), known),
        _ => engine.solve(encoder.puzzle()),
    }
}

fn report(encoder: &Encoder, claim: &Claim, page: &mut Page) {
    let (puzzle, alphabet) = (encoder.puzzle(), encoder.alphabet());
    let mut unsolved = |verdict, status| {
        let line = page.start(alphabet, "puzzle", puzzle).field("verdict", verdict);
        line.field("solution", ()).word(verdict).end(status);
    };
    match (claim, encoder.question()) {
        (Claim::Solutions(grids), question) => {
            for grid in grids {
                let line = page.start(alphabet, "solution", grid).board("puzzle", puzzle);
                match question {
                    Question::Unique(known) => (line.field("verdict", "multiple"))
                        .boards("solutions", &[known, grid])
                        .word("multiple")
                        .end(Status::Negative),
                    _ => line.field("verdict", "solved").end(Status::Done),
                }
            }
        }
        (Claim::Unsatisfiable, Question::Unique(known)) => {
            let line = page.start(alphabet, "solution", known).board("puzzle", puzzle);
            line.field("verdict", "unique").word("unique").end(Status::Done);
        }
        (Claim::Unsatisfiable, _) => unsolved("none", Status::Negative),
        _ => unsolved("unknown", Status::Stopped),
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn fault(path: &Path, cause: &str) -> Failure {
    let name = if is_stdin(path) { Path::new("standard input") } else { path };
    Failure::error(format_args!("{}: {cause}", name.display()))
}

/// Opens a file or standard input, and unpacks it if it is compressed.
pub fn open(path: &Path) -> Result<impl BufRead, FileError> {
    let source = if is_stdin(path) { Stream::stdin() } else { Stream::open(path)? };
    // PowerShell saves a solver's output as UTF-16.
    Ok(BufReader::new(DecodeReaderBytes::new(decompress(source).map_err(FileError::at(path))?)))
}
