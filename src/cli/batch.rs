//! Answers a stream of puzzles on all cores, in input order and bounded memory.

use std::fmt::Display;
use std::ops::{ControlFlow, Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::context::Context;
use super::flags::Input;
use super::page::Page;
use super::signals;
use super::status::{Failure, Outcome};
use cluesat::engine::{Engine, EngineError, EngineOptions};
use cluesat::format::{ReadError, Record};
use cluesat::jobs::in_order;
use cluesat::model::Puzzle;

/// The most records that a worker takes at once.
const MAX_CHUNK: usize = 2048;
/// The most cells that a worker takes at once, which bounds memory on large boards.
const MAX_CHUNK_CELLS: usize = MAX_CHUNK * 81;
/// Chunks grow or shrink toward this much work, which keeps all cores busy to the end.
const CHUNK_TIME: Duration = Duration::from_millis(20);
/// A long answer is printed whenever it has grown by this much.
const SPILL_BYTES: usize = 1 << 16;

/// Records that follow each other in one source, and the error that came after them.
pub struct Chunk {
    pub source: Arc<str>,
    /// The place of the first record among all records.
    first: u64,
    pub records: Vec<Record>,
    pub error: Option<ReadError>,
}

type Piece = Result<Page, Failure>;

/// The page that a chunk of records is answered on.
pub struct Answers<'a> {
    page: Page,
    source: &'a str,
    /// The place of the chunk's first record among all records, counted from 0.
    pub first: u64,
    print_early: &'a mut dyn FnMut(Piece) -> ControlFlow<()>,
}

impl Answers<'_> {
    /// Reports that one record cannot be answered.
    pub fn fault(&mut self, record: &Record, cause: impl Display) {
        self.page.error(&fault(self.source, record, cause));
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
        (self.print_early)(Ok(std::mem::replace(&mut self.page, empty)))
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

/// An error about a record that was read well but does not suit the command.
pub fn fault(source: &str, record: &Record, cause: impl Display) -> ReadError {
    ReadError::new(source, Some(record.line), cause)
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
    let mut output = context.output_for(&input)?;
    let chunk_size = AtomicUsize::new(1);
    let mut taken = 0;
    let chunks = std::iter::from_fn(|| {
        let chunk = next_chunk(&mut input, chunk_size.load(Ordering::Relaxed), taken)?;
        taken += chunk.records.len() as u64;
        Some(chunk)
    });

    let work =
        |state: &mut S, chunk: Chunk, print_early: &mut dyn FnMut(Piece) -> ControlFlow<()>| {
            let started = Instant::now();
            let mut answers = Answers {
                page: Page::new(context.json),
                source: &chunk.source,
                first: chunk.first,
                print_early,
            };
            answers.text.reserve(chunk.records.len() * 96);
            if let Err(failure) = answer(state, &chunk.records, &mut answers) {
                let _ = (answers.print_early)(Ok(answers.page));
                return Err(failure);
            }
            chunk.error.inspect(|error| answers.error(error));
            let growth = CHUNK_TIME.div_duration_f64(started.elapsed()).min(4.0);
            chunk_size.store(
                ((chunk.records.len() as f64 * growth) as usize).clamp(1, MAX_CHUNK),
                Ordering::Relaxed,
            );
            Ok(answers.page)
        };

    let mut ended = Ok(());
    in_order(chunks, context.threads, 32 + 4 * context.threads, start, work, |piece| {
        ended = if signals::exit_code().is_some() {
            Err(Failure::Stopped)
        } else {
            piece.and_then(|page| output.print(page))
        };
        if ended.is_ok() {
            return ControlFlow::Continue(());
        }
        context.budget.cancel();
        ControlFlow::Break(())
    });
    ended?;
    output.finish()
}

/// Up to `size` records that can be had without waiting for more than the first.
pub fn next_chunk(input: &mut Input, size: usize, first: u64) -> Option<Chunk> {
    let mut item = input.next()?;
    let mut chunk = Chunk {
        source: input.source_name(),
        first,
        records: Vec::with_capacity(size),
        error: None,
    };
    let mut cells = 0;
    loop {
        match item {
            Ok(record) => {
                cells += record.puzzle.rules().cell_count();
                chunk.records.push(record);
            }
            Err(error) => chunk.error = Some(error),
        }
        if chunk.error.is_some() || chunk.records.len() >= size || cells >= MAX_CHUNK_CELLS {
            return Some(chunk);
        }
        let Some(next) = input.next_if_ready() else {
            return Some(chunk);
        };
        item = next;
    }
}

/// The puzzles of some records, as an engine's batch methods take them.
pub fn puzzles(records: &[Record]) -> Vec<&Puzzle> {
    records.iter().map(|record| &record.puzzle).collect()
}

/// Turns "time ran out", which is a result to print, into `None`.
pub fn unless_stopped<T>(answer: Result<T, EngineError>) -> Result<Option<T>, EngineError> {
    match answer {
        Err(EngineError::Stopped) => Ok(None),
        answer => answer.map(Some),
    }
}
