//! The `completions` command.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::cli::Arguments;
use crate::cli::context::Context;
use crate::cli::status::Outcome;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cluesat completions bash > ~/.local/share/bash-completion/completions/cluesat"
)]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    context.set_format("sh");
    let mut output = context.output()?;
    let mut command = Arguments::command();
    output.print_with(|page| {
        clap_complete::generate(args.shell, &mut command, "cluesat", &mut page.text)
    })?;
    output.finish()
}
