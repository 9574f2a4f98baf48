//! Standard input, whose reader cannot look at the budget while it waits.

use std::io::{self, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use super::output::worst_printed;
use super::status::{Status, note};
use cluesat::model::Budget;
use cluesat::store::abandon_unfinished_files;

/// How long a read may last once the time is up. Other threads print what they have meanwhile.
const PATIENCE: Duration = Duration::from_millis(250);

/// Counts the starts and ends of reads, so it is odd during one.
static EDGES: AtomicU64 = AtomicU64::new(0);

/// Standard input as [`end_wait_at_deadline`] watches it. One thread reads it at a time.
pub struct Stdin;

impl Read for Stdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        EDGES.fetch_add(1, Ordering::SeqCst);
        let read = io::stdin().read(buffer);
        EDGES.fetch_add(1, Ordering::SeqCst);
        read
    }
}

/// Ends the process if it is left waiting for input after the deadline.
pub fn end_wait_at_deadline(budget: &Budget) -> io::Result<()> {
    let Some(left) = budget.remaining() else { return Ok(()) };
    let watch = move || {
        std::thread::sleep(left);
        loop {
            let edges = EDGES.load(Ordering::SeqCst);
            std::thread::sleep(PATIENCE);
            if edges % 2 == 1 && edges == EDGES.load(Ordering::SeqCst) {
                break;
            }
        }
        note("stopped: the time ran out while waiting for input");
        abandon_unfinished_files();
        std::process::exit(worst_printed().max(Status::Stopped).exit_code().into());
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}
