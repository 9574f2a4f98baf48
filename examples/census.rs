//! Runs the 6×6 census to eight clues on two threads, cancels it, and resumes it from its folder.
//!
//! `cargo run --release --example census -- [FOLDER]`

use std::error::Error;
use std::ops::ControlFlow;

use cluesat::jobs::{Census, FoundPuzzle, JobError, Search, Settings, Storage};
use cluesat::model::{Budget, Rules};

fn main() -> Result<(), Box<dyn Error>> {
    let folder = std::env::args_os().nth(1).unwrap_or("census-6".into());
    let storage = Storage::in_folder(folder);
    let mut census = Census::new(&Rules::classic(6)?);
    census.max_clues = Some(8);
    let mut settings = Settings::default();
    settings.threads = 2;

    // Any thread can cancel a budget. Here the first result does.
    let first = census.run(&settings, &storage, &mut |_: FoundPuzzle| {
        settings.budget.cancel();
        ControlFlow::Continue(())
    });
    match first {
        Err(JobError::Stopped(Some(summary))) => println!("cancelled at {}", summary.results()),
        other => println!("the folder already held {}", other?.results()),
    }

    settings.budget = Budget::unlimited();
    let mut puzzles = Vec::new();
    let summary = census.run(&settings, &storage, &mut |found: FoundPuzzle| {
        puzzles.push(found.puzzle);
        ControlFlow::Continue(())
    })?;
    println!(
        "{} classes, which stand for {} puzzles",
        puzzles.len(),
        summary.by_clues()[&8].puzzles
    );
    Ok(())
}
