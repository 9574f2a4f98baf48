//! Searches that are a sequence of independent tasks.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Row, Run, RunError, Tally, in_order};
use crate::engine::EngineError;
use crate::model::Budget;

/// A task hands its rows on whenever it has this many.
const SPILL_ROWS: usize = 1 << 15;
/// Once this many rows wait behind an unfinished task, other tasks wait with theirs.
const MAX_WAITING_ROWS: usize = 1 << 17;
/// Tasks differ in cost by orders of magnitude, so many may pass a slow one.
const WINDOW: usize = 1 << 14;

/// A task's place in its search, the same in every shard: say, a grid and a part of its scan.
pub type TaskId = [u64; 3];

/// A piece of work that is done whole or, after a resume, again.
pub struct Task<T> {
    id: TaskId,
    done: f64,
    work: T,
}

impl<T> Task<T> {
    /// `done` is the share of the search, from 0 to 1, that is behind it once this task is.
    pub fn new(id: TaskId, done: f64, work: T) -> Self {
        Self { id, done, work }
    }
}

/// What a task has found.
pub struct Harvest<'a> {
    /// The task's share of the summary.
    pub tally: Tally,
    rows: Vec<Row>,
    /// Whether every earlier task is over.
    has_turn: &'a dyn Fn() -> bool,
    spill: &'a mut dyn FnMut(Vec<Row>) -> ControlFlow<()>,
}

impl Harvest<'_> {
    /// Adds a row. Breaks if the run has ended.
    pub fn push(&mut self, row: Row) -> ControlFlow<()> {
        self.rows.push(row);
        if self.rows.len() < SPILL_ROWS {
            return ControlFlow::Continue(());
        }
        (self.spill)(std::mem::take(&mut self.rows))
    }

    /// Shows the rows so far, unless an earlier task is still running. Breaks if the run has ended.
    ///
    /// Only a task that finds its rows in ascending order may ask, or their order would depend on timing.
    pub fn show(&mut self) -> ControlFlow<()> {
        if !(self.has_turn)() {
            return ControlFlow::Continue(());
        }
        (self.spill)(std::mem::take(&mut self.rows))
    }
}

/// Rows of a task and, in its last piece, its figures with its share of the search or why it ended early.
struct Piece {
    id: TaskId,
    rows: Vec<Row>,
    end: Option<(Tally, Result<f64, EngineError>)>,
}

impl Run<'_> {
    /// Does the tasks that are not done yet, which must come in ascending order, and marks after each.
    ///
    /// Each thread gets its own state from `start`. A task's rows are sorted by their first board,
    /// so that the order in which an engine finds them does not show. A failure cancels `budget`.
    pub fn run_tasks<T, S>(
        &mut self,
        threads: usize,
        budget: &Budget,
        tasks: impl Iterator<Item = Result<Task<T>, EngineError>> + Send,
        start: impl Fn() -> Result<S, EngineError> + Sync,
        work: impl Fn(&mut S, T, &mut Harvest) -> Result<(), EngineError> + Sync,
    ) -> Result<(), RunError> {
        if self.is_complete() {
            return Ok(());
        }
        let (waiting, ended) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let piece = |id, mut rows: Vec<Row>, end| {
            rows.sort_by(|a, b| a.lead().1.cmp(b.lead().1));
            waiting.fetch_add(rows.len(), Ordering::Relaxed);
            Piece { id, rows, end }
        };
        let failed = |id, error| piece(id, Vec::new(), Some((Tally::default(), Err(error))));
        let perform = |state: &mut Result<S, EngineError>,
                       (place, task): (usize, Result<Task<T>, EngineError>),
                       early: &mut dyn FnMut(Piece) -> ControlFlow<()>| {
            let (state, task) = match (state, task) {
                (Ok(state), Ok(task)) => (state, task),
                (_, Err(error)) => return failed(TaskId::default(), error),
                (Err(error), Ok(task)) => return failed(task.id, error.clone()),
            };
            let spill = &mut |rows| early(piece(task.id, rows, None));
            let has_turn = &|| ended.load(Ordering::Relaxed) == place;
            let mut harvest =
                Harvest { tally: Tally::default(), rows: Vec::new(), has_turn, spill };
            let outcome = work(state, task.work, &mut harvest);
            let Harvest { tally, mut rows, spill, .. } = harvest;
            if !rows.is_empty() && waiting.load(Ordering::Relaxed) > MAX_WAITING_ROWS {
                let _ = spill(std::mem::take(&mut rows));
            }
            piece(task.id, rows, Some((tally, outcome.map(|()| task.done))))
        };

        let tasks = remaining(tasks, self.next_task(), budget).enumerate();
        let (mut outcome, mut done) = (Ok(()), 0.0);
        in_order(tasks, threads, WINDOW, start, perform, |piece| {
            waiting.fetch_sub(piece.rows.len(), Ordering::Relaxed);
            ended.fetch_add(piece.end.is_some().into(), Ordering::Relaxed);
            if let Err(error) = self.accept(piece, &mut outcome, &mut done) {
                outcome = Err(error);
                budget.cancel();
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        outcome
    }

    /// From a task that was cut short on, rows and figures still reach the summary, but nothing is marked.
    fn accept(
        &mut self,
        piece: Piece,
        outcome: &mut Result<(), RunError>,
        done: &mut f64,
    ) -> Result<(), RunError> {
        for row in &piece.rows {
            self.emit(piece.id, row)?;
        }
        if let Some((tally, end)) = piece.end {
            self.tally().join(tally);
            match end {
                Ok(share) if outcome.is_ok() => {
                    let ([a, b, c], state) = (piece.id, self.checkpoint.state.take());
                    self.mark([a, b, c + 1], &state)?;
                    *done = share;
                }
                Ok(_) => {}
                Err(EngineError::Stopped) => *outcome = Err(RunError::Stopped),
                Err(error) => return Err(error.into()),
            }
        }
        self.progress(*done)
    }
}

/// The tasks from `first` on. The sequence ends with its first error, which a spent budget is.
fn remaining<T>(
    tasks: impl Iterator<Item = Result<Task<T>, EngineError>>,
    first: TaskId,
    budget: &Budget,
) -> impl Iterator<Item = Result<Task<T>, EngineError>> {
    let tasks = tasks.filter(move |task| !matches!(task, Ok(task) if task.id < first));
    let tasks = tasks.map(|task| task.and_then(|task| Ok(budget.check().map(|()| task)?)));
    itertools::Itertools::take_while_inclusive(tasks, Result::is_ok)
}
