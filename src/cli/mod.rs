//! Arguments, printing and progress.

mod batch;
mod commands;
mod context;
mod flags;
mod game;
mod help;
mod invocation;
mod output;
mod page;
mod printer;
mod rewriter;
mod search;
mod signals;
mod status;
mod stdin;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};

use commands::Command;
use context::Context;
use invocation::Invocation;
use page::Page;
use status::{Failure, Outcome, Status, note};

/// SAT research on Sudoku and its relatives: export DIMACS, check uniqueness, search for minimal puzzles.
#[derive(Parser)]
#[command(version, max_term_width = 110, after_help = EXIT_CODES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    common: flags::CommonArgs,
}

const EXIT_CODES: &str = "\
`cluesat COMMAND --help` explains a command and gives an example.

Exit codes:
  0  done        2  bad input or usage, or a failed read or write
  1  negative    3  out of time    130, 143  stopped by a signal";

/// Runs the program on the arguments of this process.
pub fn main() -> ExitCode {
    let mut program = help::with_groups(Arguments::command());
    let matches = program.get_matches_mut();
    let Arguments { command, common } =
        Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let context = Context::new(common, Invocation::new(&program, &matches));
    let status_of = |failure: Failure| {
        report(&failure, &context);
        failure.status()
    };
    let status = run(command, &context).unwrap_or_else(status_of).max(output::worst_printed());
    let is_whole = status <= Status::Negative && signals::exit_code().is_none();
    let status = output::conclude(is_whole).map_or_else(status_of, |()| status);
    ExitCode::from(signals::exit_code().unwrap_or(status.exit_code()))
}

fn run(command: Command, context: &Context) -> Outcome {
    flags::unused::refuse_unused(&context.invocation)?;
    output::guard::refuse_overlap(&context.invocation, command.rewrites_input(context))?;
    cluesat::vector_path().map_err(Failure::error)?;
    signals::watch(&context.budget).map_err(Failure::error)?;
    stdin::end_wait_at_deadline(&context.budget).map_err(Failure::error)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(context.threads).stack_size(8 << 20);
    pool.build_global().map_err(Failure::error)?;
    command.run(context)
}

fn report(failure: &Failure, context: &Context) {
    match failure {
        Failure::Error(message) => {
            note(format_args!("error: {message}"));
            if context.json && context.output_path.is_none() {
                let mut page = Page::new(true);
                page.object("error", &serde_json::json!({ "message": message }));
                let _ = std::io::Write::write_all(&mut std::io::stdout(), &page.text);
            }
        }
        Failure::Stopped if signals::exit_code().is_none() => {
            note("stopped: the time ran out before the answer was known")
        }
        Failure::Stopped | Failure::ClosedPipe => {}
    }
}
