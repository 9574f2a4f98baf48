//! The `man` command.

use std::path::{Path, PathBuf};

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use crate::cli::Arguments;
use crate::cli::context::Context;
use crate::cli::status::{Outcome, Status};
use cluesat::store::{FileError, FolderLock, write_file};

/// Print the man page, or write one for each command
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat man --out ~/.local/share/man/man1")]
pub struct Args {
    /// Write the page of every command to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let mut command = Arguments::command().disable_help_subcommand(true);
    if let Some(folder) = args.out {
        let _lock = FolderLock::acquire(&folder)?;
        command.build();
        write_pages(&command, &folder)?;
        return Ok(Status::Done);
    }
    context.set_format("1");
    let mut output = context.output()?;
    Man::new(command).render(&mut output).map_err(|cause| output.failure(cause))?;
    output.finish()
}

fn write_pages(command: &Command, folder: &Path) -> Result<(), FileError> {
    let page = Man::new(command.clone());
    write_file(&folder.join(page.get_filename()), |file| page.render(file))?;
    command.get_subcommands().try_for_each(|inner| write_pages(inner, folder))
}
