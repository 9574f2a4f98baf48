//! Waiting for input, and the empty board that stands in when there is none.

use std::io::{self, IsTerminal};
use std::time::Duration;

use super::context::Context;
use super::flags::InputArgs;
use super::flags::unused::{READING, RULES};
use super::output::{exit_now, worst_printed};
use super::status::{Failure, Status, note};
use cluesat::model::{Budget, Puzzle};
use cluesat::store::{self, Stream};

/// How long a wait may last once the time is up. Other threads print what they have meanwhile.
const PATIENCE: Duration = Duration::from_millis(250);

/// Ends the process if it is left waiting on a FIFO or standard input after the deadline.
pub fn end_wait_at_deadline(budget: &Budget) -> io::Result<()> {
    let Some(left) = budget.remaining() else { return Ok(()) };
    let watch = move || {
        std::thread::sleep(left + PATIENCE);
        while store::longest_wait() < PATIENCE {
            std::thread::sleep(PATIENCE / 2);
        }
        note("stopped: the time ran out while waiting for input, or for a pipe's reader");
        exit_now(worst_printed().max(Status::Stopped).exit_code())
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// Makes the empty board the input if rules are given, no input is named, and nothing is piped in.
pub fn default_to_empty_board(input: &mut InputArgs, context: &Context) -> Result<(), Failure> {
    let is_idle = || io::stdin().is_terminal() || Stream::is_stdin_empty();
    if !input.inputs.is_empty() || context.invocation.first_of(RULES).is_none() {
        return Ok(());
    }
    // Bad rules are reported before any input is waited for.
    input.rules.spec()?;
    if !is_idle() {
        return Ok(());
    }
    if let Some(flag) = context.invocation.first_of(READING).filter(|flag| *flag != "--alphabet") {
        return Err(Failure::error(format_args!("{flag} describes an input, but there is none")));
    }
    let rules = input.rules.rules()?;
    note(format_args!("no puzzle was given, so this is the empty {0}×{0} board", rules.size()));
    input.inputs.push(Puzzle::empty(&rules).to_string().into());
    Ok(())
}
