//! Searches that are a sequence of independent tasks.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Run, Tally};
use crate::engine::EngineError;
use crate::jobs::{JobError, ResultRow, Settings, in_order};
use crate::model::{Budget, Stopped};

/// A task hands its rows on whenever it has this many.
const SPILL_ROWS: usize = 1 << 15;
/// Once this many rows wait behind an unfinished task, other tasks wait with theirs.
const MAX_WAITING_ROWS: usize = 1 << 17;
/// Tasks differ in cost by orders of magnitude, so many may pass a slow one.
const WINDOW: usize = 1 << 14;

/// A task's place in its search, the same in every shard: say, a grid and a part of its scan.
pub type TaskId = [u64; 3];

/// A piece of work. A resumed run does it again, from its start or the last position that it reached.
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
///
/// Its rows are sorted by their first board before they are handed on, so that the order in which
/// an engine finds them does not show.
pub struct Harvest<'a> {
    /// The task's share of the summary.
    pub tally: Tally,
    /// Where an earlier run has left the task.
    position: Value,
    rows: Vec<ResultRow>,
    /// The rows before this many are in their final order.
    sorted: usize,
    /// Whether every earlier task is over.
    has_turn: &'a dyn Fn() -> bool,
    spill: &'a mut dyn FnMut(Vec<ResultRow>, Option<Mark>) -> ControlFlow<()>,
}

/// The figures of a task since its last mark, and how far it has got.
type Mark = (Tally, Reach);

enum Reach {
    Position(Value),
    /// The task is over, and with it this share of the search.
    End(f64),
    Failure(EngineError),
}

impl Harvest<'_> {
    /// Does a task only for the time that it takes. It is told to end once the budget has.
    pub fn unkept<T>(budget: &Budget, work: impl FnOnce(&mut Harvest) -> T) -> T {
        work(&mut Harvest {
            tally: Tally::default(),
            position: Value::Null,
            rows: Vec::new(),
            sorted: 0,
            has_turn: &|| true,
            spill: &mut |_, _| budget.check().map_or(ControlFlow::Break(()), ControlFlow::Continue),
        })
    }

    /// Adds a row. Breaks if the run has ended.
    pub fn push(&mut self, row: ResultRow) -> ControlFlow<()> {
        self.rows.push(row);
        if self.rows.len() - self.sorted < SPILL_ROWS {
            return ControlFlow::Continue(());
        }
        self.hand_on(None)
    }

    /// Shows the rows so far, unless an earlier task is still running. Breaks if the run has ended.
    pub fn show(&mut self) -> ControlFlow<()> {
        if self.is_due() { self.hand_on(None) } else { ControlFlow::Continue(()) }
    }

    /// [`Self::show`], and declares that the task can go on from `position`, having pushed and
    /// tallied just what it has. So a task that may never end still makes lasting progress.
    pub fn reach(&mut self, position: &impl Serialize) -> ControlFlow<()> {
        if !self.is_due() {
            return ControlFlow::Continue(());
        }
        let tally = std::mem::take(&mut self.tally);
        self.hand_on(Some((tally, Reach::Position(json!(position)))))
    }

    /// The position that an earlier run has reached, if the task is resumed from one.
    pub fn position<T: DeserializeOwned>(&mut self) -> Result<Option<T>, EngineError> {
        serde_json::from_value(self.position.take()).map_err(|cause| {
            EngineError::Failed(format!("the checkpoint's position does not fit: {cause}"))
        })
    }

    /// Does a task that is cut into stretches. Each is given the position that the last one gave.
    pub fn in_stretches<T: Serialize + DeserializeOwned>(
        &mut self,
        mut stretch: impl FnMut(&mut Self, Option<T>) -> Result<Option<T>, EngineError>,
    ) -> Result<(), EngineError> {
        let mut position = self.position()?;
        while let Some(next) = stretch(self, position)? {
            Stopped::at_break(self.reach(&next))?;
            position = Some(next);
        }
        Ok(())
    }

    /// Sorts here whether or not the rows are due, or their order would depend on timing.
    fn is_due(&mut self) -> bool {
        self.sort();
        self.rows.len() >= SPILL_ROWS || (self.has_turn)()
    }

    fn sort(&mut self) {
        self.rows[self.sorted..].sort_by(|a, b| a.lead().1.cmp(b.lead().1));
        self.sorted = self.rows.len();
    }

    fn take_rows(&mut self) -> Vec<ResultRow> {
        self.sort();
        self.sorted = 0;
        std::mem::take(&mut self.rows)
    }

    fn hand_on(&mut self, mark: Option<Mark>) -> ControlFlow<()> {
        let rows = self.take_rows();
        (self.spill)(rows, mark)
    }
}

/// Rows of a task, and the mark that follows them.
struct Piece {
    id: TaskId,
    rows: Vec<ResultRow>,
    mark: Option<Mark>,
}

impl Run<'_> {
    /// Does the tasks that are not done yet, which must come in ascending order, and marks after each.
    ///
    /// Each thread gets its own state from `start`. A failure cancels the budget.
    pub fn run_tasks<T, S>(
        &mut self,
        settings: &Settings,
        tasks: impl Iterator<Item = Result<Task<T>, EngineError>> + Send,
        start: impl Fn() -> Result<S, EngineError> + Sync,
        work: impl Fn(&mut S, T, &mut Harvest) -> Result<(), EngineError> + Sync,
    ) -> Result<(), JobError> {
        if self.is_complete() {
            return Ok(());
        }
        let (first, position) = (self.next_task(), self.checkpoint.position.clone());
        let (waiting, ended) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let piece = |id, rows: Vec<ResultRow>, mark| {
            waiting.fetch_add(rows.len(), Ordering::Relaxed);
            Piece { id, rows, mark }
        };
        let failed =
            |id, error| piece(id, Vec::new(), Some((Tally::default(), Reach::Failure(error))));
        let perform = |state: &mut Result<S, EngineError>,
                       (place, task): (usize, Result<Task<T>, EngineError>),
                       early: &mut dyn FnMut(Piece) -> ControlFlow<()>| {
            let (state, task) = match (state, task) {
                (Ok(state), Ok(task)) => (state, task),
                (_, Err(error)) => return failed(TaskId::default(), error),
                (Err(error), Ok(task)) => return failed(task.id, error.clone()),
            };
            let mut harvest = Harvest {
                tally: Tally::default(),
                position: if task.id == first { position.clone() } else { Value::Null },
                rows: Vec::new(),
                sorted: 0,
                has_turn: &|| ended.load(Ordering::Relaxed) == place,
                spill: &mut |rows, mark| early(piece(task.id, rows, mark)),
            };
            let outcome = work(state, task.work, &mut harvest);
            if !harvest.rows.is_empty() && waiting.load(Ordering::Relaxed) > MAX_WAITING_ROWS {
                let _ = harvest.hand_on(None);
            }
            let reach = outcome.map_or_else(Reach::Failure, |()| Reach::End(task.done));
            piece(task.id, harvest.take_rows(), Some((harvest.tally, reach)))
        };

        let tasks = remaining(tasks, first, &settings.budget).enumerate();
        let (mut outcome, mut done) = (Ok(()), 0.0);
        in_order(tasks, settings, WINDOW, start, perform, |piece| {
            waiting.fetch_sub(piece.rows.len(), Ordering::Relaxed);
            let is_last = matches!(piece.mark, Some((_, Reach::End(_) | Reach::Failure(_))));
            ended.fetch_add(is_last.into(), Ordering::Relaxed);
            self.accept(piece, &mut outcome, &mut done)
        })?;
        outcome
    }

    /// From a task that was cut short on, rows and figures still reach the summary, but nothing is marked.
    fn accept(
        &mut self,
        Piece { id: id @ [a, b, c], rows, mark }: Piece,
        outcome: &mut Result<(), JobError>,
        done: &mut f64,
    ) -> Result<(), JobError> {
        for row in rows {
            self.emit(id, row)?;
        }
        if let Some((tally, reach)) = mark {
            self.tally().join(tally);
            match reach {
                Reach::Failure(EngineError::Stopped) => *outcome = Err(JobError::Stopped(None)),
                Reach::Failure(error) => return Err(error.into()),
                _ if outcome.is_err() => {}
                Reach::Position(position) => self.mark_at(id, position)?,
                Reach::End(share) => {
                    self.mark_at([a, b, c + 1], Value::Null)?;
                    *done = share;
                }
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
