//! The `decode` command.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use encoding_rs_io::DecodeReaderBytes;

use crate::cli::batch::unless_stopped;
use crate::cli::context::Context;
use crate::cli::page::Page;
use crate::cli::status::{Failure, Outcome, Status};
use cluesat::encode::{Claim, DecodeError, Encoder, Question, decode};
use cluesat::engine::{EngineError, EngineOptions};
use cluesat::jobs::{FewestAnswer, FewestExport};
use cluesat::model::Grid;
use cluesat::store::{FileError, Stream, decompress};

/// Turn a solver's answer to an exported formula back into a checked grid
///
/// For a `solve` formula it prints the solution, or the puzzle and `none`. For a `unique` formula
/// it prints the solution and `unique`, or a second solution and `multiple`. A model is checked
/// against the clauses and the puzzle, and "unsatisfiable" is confirmed by solving the puzzle. For a
/// `fewest` formula it prints the solver's clues as a puzzle, and whether that is unique.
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

impl Args {
    fn blame(&self, error: DecodeError) -> Failure {
        let is_formula = matches!(error, DecodeError::Formula(_));
        fault(if is_formula { &self.formula } else { &self.answer }, &error.to_string())
    }
}

pub fn run(args: Args, context: &Context) -> Outcome {
    if is_stdin(&args.formula) && is_stdin(&args.answer) {
        return Err(Failure::error("the formula and the answer cannot both be standard input"));
    }
    let (mut formula, mut head) = (open(&args.formula)?, Vec::new());
    if asks_fewest(&mut formula, &mut head).map_err(FileError::at(&args.formula))? {
        formula.read_to_end(&mut head).map_err(FileError::at(&args.formula))?;
        return fewest(&args, &String::from_utf8_lossy(&head), context);
    }
    let (encoder, mut claim) = decode(head.as_slice().chain(formula), open(&args.answer)?)
        .map_err(|error| args.blame(error))?;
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

/// Reads into `head` as far as the header says what the formula asks.
fn asks_fewest(formula: &mut impl BufRead, head: &mut Vec<u8>) -> io::Result<bool> {
    /// More than the longest rules and puzzle take.
    const MAX_HEAD: u64 = 256 << 20;
    let mut formula = formula.take(MAX_HEAD);
    loop {
        let start = head.len();
        formula.read_until(b'\n', head)?;
        if FewestExport::is_marked_by(&String::from_utf8_lossy(&head[start..])) {
            return Ok(true);
        } else if !matches!(head.get(start), Some(b'c' | b'*')) {
            return Ok(false);
        }
    }
}

fn fewest(args: &Args, text: &str, context: &Context) -> Outcome {
    let export = FewestExport::read(text).map_err(|error| args.blame(error))?;
    let settings = context.settings(EngineOptions::default());
    let answer = export.decode(open(&args.answer)?, args.trust_solver, &settings);
    let answer = answer.map_err(|error| args.blame(error))?;
    let (verdict, status, found) = match &answer {
        FewestAnswer::Unique { puzzle, is_optimal } => {
            ("unique", Status::Done, Some((puzzle, *is_optimal)))
        }
        FewestAnswer::Multiple { puzzle, is_optimal } => {
            ("multiple", Status::Negative, Some((puzzle, *is_optimal)))
        }
        FewestAnswer::None => ("none", Status::Negative, None),
        _ => ("unknown", Status::Stopped, None),
    };
    let (grid, alphabet) = (&export.question.grid, export.question.alphabet);
    let mut output = context.output()?;
    output.print_with(|page| {
        let Some((puzzle, is_optimal)) = found else {
            return page
                .start(alphabet, "grid", grid)
                .field("verdict", verdict)
                .word(verdict)
                .end(status);
        };
        let clues = puzzle.clue_count();
        let line =
            page.start(alphabet, "puzzle", puzzle).board("grid", grid).field("verdict", verdict);
        let line = line.field("clues", clues).field("optimal", is_optimal);
        line.word(format!("{verdict} clues={clues}{}", if is_optimal { " optimal" } else { "" }))
            .end(status);
    })?;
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
