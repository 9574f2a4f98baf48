//! The `man` command.

use std::fs;
use std::path::PathBuf;

use clap::CommandFactory;

use crate::cli::Arguments;
use crate::cli::context::Context;
use crate::cli::status::{Outcome, Status};
use cluesat::store::FileError;

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat man --out ~/.local/share/man/man1")]
pub struct Args {
    /// Write the page of every command to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let command = Arguments::command().disable_help_subcommand(true);
    if let Some(folder) = args.out {
        let written =
            fs::create_dir_all(&folder).and_then(|()| clap_mangen::generate_to(command, &folder));
        written.map_err(FileError::at(&folder))?;
        return Ok(Status::Done);
    }
    let mut output = context.output()?;
    clap_mangen::Man::new(command).render(&mut output).map_err(|cause| output.failure(cause))?;
    output.finish()
}
