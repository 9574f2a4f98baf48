//! Answers a stream of puzzles on many threads, in input order and bounded memory.

use std::ops::ControlFlow;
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
    mut deliver: impl FnMut(P) -> Result<(), E> + Send,
) -> Result<(), E> {
    let (chunk_size, mut taken) = (AtomicUsize::new(1), 0);
    let chunks = std::iter::from_fn(|| {
        let chunk = Chunk::take(source, chunk_size.load(Ordering::Relaxed), taken)?;
        taken += chunk.records.len() as u64;
        Some(chunk)
    });
    let work =
        |state: &mut Option<S>, chunk: Chunk, early: &mut dyn FnMut(_) -> ControlFlow<()>| {
            let state = match state {
                Some(state) => state,
                None => state.insert(start()?),
            };
            let (started, records) = (Instant::now(), chunk.records.len() as f64);
            let last = answer(state, chunk, &mut |piece| early(Ok(piece)));
            let growth = CHUNK_TIME.div_duration_f64(started.elapsed()).min(4.0);
            chunk_size.store(((records * growth) as usize).clamp(1, MAX_CHUNK), Ordering::Relaxed);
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
