//! Answers a stream of puzzles on many threads, in input order and bounded memory.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::source::MAX_CHUNK;
use super::{Chunk, Settings, Source, in_order};
use crate::engine::EngineError;

/// Chunks grow or shrink toward this much work, which keeps all cores busy to the end.
const CHUNK_TIME: Duration = Duration::from_millis(20);

/// Has `answer` turn each chunk of a source into a `P`, and gives those to `deliver` in order.
///
/// This is how a job of your own runs in parallel. Each thread gets its own state from `start`.
/// An answer with no bound on its length passes earlier pieces to its third argument, which waits
/// for the chunk's turn. The first error from either side ends the batch, and cancels the budget of
/// `settings` to call off the other threads, so pass [`Settings::with_own_budget`].
///
/// ```
/// use cluesat::jobs::{self, JobError, Settings};
/// use cluesat::model::{Puzzle, Rules};
///
/// let boards = vec![Puzzle::empty(&Rules::classic(4)?); 3];
/// let (settings, mut counts) = (Settings::default().with_own_budget(), Vec::new());
/// jobs::answer_chunks::<_, _, JobError>(
///     &mut jobs::puzzles(boards),
///     &settings,
///     || Ok(settings.build_engine()?),
///     |engine, chunk, _| {
///         let puzzles: Vec<_> = chunk.records.iter().map(|record| &record.puzzle).collect();
///         Ok(engine.count_batch(&puzzles, u64::MAX))
///     },
///     |counted| Ok(counts.extend(counted)),
/// )?;
/// assert_eq!(counts, vec![(288, Ok(())); 3]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The first that `start`, `answer` or `deliver` gives.
pub fn answer_chunks<S, P: Send, E: Send>(
    source: &mut (impl Source + ?Sized),
    settings: &Settings,
    start: impl Fn() -> Result<S, E> + Sync,
    answer: impl Fn(&mut S, Chunk, &mut dyn FnMut(P) -> ControlFlow<()>) -> Result<P, E> + Sync,
    deliver: impl FnMut(P) -> Result<(), E> + Send,
) -> Result<(), E> {
    let take = |size, first| {
        Chunk::take(source, size, first as u64).map(|chunk| (chunk.records.len(), chunk))
    };
    paced(take, settings, start, answer, deliver)
}

/// [`answer_chunks`] for `count` items that are in memory: a chunk is a range of their places.
///
/// So the threads read at the same time, and need no record for each item.
///
/// # Errors
/// The first that `start`, `answer` or `deliver` gives.
pub fn answer_ranges<S, P: Send, E: Send>(
    count: usize,
    settings: &Settings,
    start: impl Fn() -> Result<S, E> + Sync,
    answer: impl Fn(&mut S, Range<usize>) -> Result<P, E> + Sync,
    deliver: impl FnMut(P) -> Result<(), E> + Send,
) -> Result<(), E> {
    let take = |size: usize, first: usize| {
        let places = first..count.min(first + size);
        (!places.is_empty()).then_some((places.len(), places))
    };
    paced(take, settings, start, |state, places, _| answer(state, places), deliver)
}

/// `take` is told how many items are wanted and how many it has given, and counts those of its chunk.
fn paced<C, S, P: Send, E: Send>(
    mut take: impl FnMut(usize, usize) -> Option<(usize, C)> + Send,
    settings: &Settings,
    start: impl Fn() -> Result<S, E> + Sync,
    answer: impl Fn(&mut S, C, &mut dyn FnMut(P) -> ControlFlow<()>) -> Result<P, E> + Sync,
    mut deliver: impl FnMut(P) -> Result<(), E> + Send,
) -> Result<(), E> {
    let (chunk_size, mut taken) = (AtomicUsize::new(1), 0);
    let chunks = std::iter::from_fn(|| {
        take(chunk_size.load(Ordering::Relaxed), taken).inspect(|(items, _)| taken += items)
    });
    let work =
        |state: &mut Option<S>, (items, chunk), early: &mut dyn FnMut(_) -> ControlFlow<()>| {
            let state = match state {
                Some(state) => state,
                None => state.insert(start()?),
            };
            let started = Instant::now();
            let last = answer(state, chunk, &mut |piece| early(Ok(piece)));
            let size = items as f64 * CHUNK_TIME.div_duration_f64(started.elapsed()).min(4.0);
            chunk_size.store((size as usize).clamp(1, MAX_CHUNK), Ordering::Relaxed);
            last
        };
    let deliver = |piece: Result<P, E>| piece.and_then(&mut deliver);
    in_order(chunks, settings, 32 + 4 * settings.threads, || None, work, deliver)
}

/// Turns "time ran out", which is an answer to report, into `None`.
///
/// # Errors
/// If the engine has failed.
pub fn unless_stopped<T>(answer: Result<T, EngineError>) -> Result<Option<T>, EngineError> {
    match answer {
        Err(EngineError::Stopped) => Ok(None),
        answer => answer.map(Some),
    }
}
