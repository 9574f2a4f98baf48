//! Prints the answers to a stream of puzzles. Each thread lays out its own.

use std::fmt::Display;
use std::ops::{ControlFlow, Deref, DerefMut};

use super::context::Context;
use super::flags::Input;
use super::page::Page;
use super::signals;
use super::status::{Failure, Outcome, Status};
use cluesat::engine::{Engine, EngineError, EngineOptions};
use cluesat::format::Record;
use cluesat::jobs::{Chunk, answer_chunks};
pub use cluesat::jobs::{unfit_record as fault, unless_stopped};
use cluesat::model::Puzzle;

/// A long answer is printed whenever it has grown by this much.
const SPILL_BYTES: usize = 1 << 16;

/// The page that a chunk of records is answered on.
pub struct Answers<'a> {
    page: Page,
    source: &'a str,
    /// The place of the chunk's first record among all records, counted from 0.
    pub first: u64,
    print_early: &'a mut dyn FnMut(Page) -> ControlFlow<()>,
}

impl Answers<'_> {
    /// Reports that one record cannot be answered.
    pub fn fault(&mut self, record: &Record, cause: impl Display) {
        self.page.error(&fault(self.source, record, cause));
    }

    /// Gives what was found of a solvable puzzle. For any other, it prints why there is nothing.
    pub fn if_solvable<T>(
        &mut self,
        record: &Record,
        found: Result<Option<T>, EngineError>,
    ) -> Option<T> {
        let (verdict, status) = match found {
            Ok(Some(found)) => return Some(found),
            Ok(None) => ("none", Status::Negative),
            Err(EngineError::Stopped) => ("unknown", Status::Stopped),
            Err(error) => {
                self.fault(record, error);
                return None;
            }
        };
        let line = self.result(record, "puzzle", &record.puzzle);
        line.field("verdict", verdict).word(verdict).end(status);
        None
    }

    /// Prints what has piled up, for answers with no bound on their length. Breaks if the output has ended.
    pub fn spill(&mut self) -> ControlFlow<()> {
        if self.page.text.len() < SPILL_BYTES {
            return ControlFlow::Continue(());
        }
        self.take_turn()
    }

    /// Waits until all earlier chunks are done, and prints what has piled up. Breaks if the output has ended.
    pub fn take_turn(&mut self) -> ControlFlow<()> {
        let empty = Page::new(self.page.json);
        (self.print_early)(std::mem::replace(&mut self.page, empty))
    }
}

impl Deref for Answers<'_> {
    type Target = Page;

    fn deref(&self) -> &Page {
        &self.page
    }
}

impl DerefMut for Answers<'_> {
    fn deref_mut(&mut self) -> &mut Page {
        &mut self.page
    }
}

/// [`run`] with an engine for each thread.
pub fn run_with_engine(
    context: &Context,
    input: Input,
    options: &EngineOptions,
    answer: impl Fn(&mut dyn Engine, &[Record], &mut Answers) -> Result<(), Failure> + Sync,
) -> Outcome {
    // A missing engine is reported before any input is waited for.
    options.build(&context.budget)?;
    run(
        context,
        input,
        || options.build(&context.budget),
        |engine, records, answers| match engine {
            Ok(engine) => answer(engine.as_mut(), records, answers),
            Err(error) => Err(error.clone().into()),
        },
    )
}

/// Has `answer` fill a page for each chunk of the input, and prints the pages.
/// Each thread gets its own state from `start`. A failure ends the whole run.
pub fn run<S>(
    context: &Context,
    mut input: Input,
    start: impl Fn() -> S + Sync,
    answer: impl Fn(&mut S, &[Record], &mut Answers) -> Result<(), Failure> + Sync,
) -> Outcome {
    let mut output = context.output()?;
    let fill =
        |state: &mut S, chunk: Chunk, print_early: &mut dyn FnMut(Page) -> ControlFlow<()>| {
            let (page, source, first) = (Page::new(context.json), &*chunk.source, chunk.first);
            let mut answers = Answers { page, source, first, print_early };
            answers.text.reserve(chunk.records.len() * 96);
            if let Err(failure) = answer(state, &chunk.records, &mut answers) {
                let _ = answers.take_turn();
                return Err(failure);
            }
            chunk.error.inspect(|error| answers.error(error));
            Ok(answers.page)
        };
    let print =
        |page| signals::exit_code().map_or_else(|| output.print(page), |_| Err(Failure::Stopped));
    let settings = context.settings(EngineOptions::default());
    answer_chunks(&mut input, &settings, || Ok(start()), fill, print)?;
    output.finish()
}

/// The puzzles of some records, as an engine's batch methods take them.
pub fn puzzles(records: &[Record]) -> Vec<&Puzzle> {
    records.iter().map(|record| &record.puzzle).collect()
}
