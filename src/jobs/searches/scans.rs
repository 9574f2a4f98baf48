//! Turns a stream of grids into the parts of their scans, as tasks of a run.

use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::{Either, Itertools};
use rayon::prelude::*;

use crate::engine::{Engine, EngineError};
use crate::jobs::run::{Harvest, Run, Tally, Task};
use crate::jobs::{JobError, ResultRow, Settings};
use crate::model::{Budget, Cell, Grid, Puzzle};
use crate::search::scan::{Frontier, Scan, ScanOptions, ScanStats};
use crate::symmetry::Group;

/// A grid to scan.
pub struct Subject<T> {
    /// Its place in the search. The third number of a task's id is the part.
    pub id: [u64; 2],
    /// The shares of the search that are done before and after it.
    pub span: (f64, f64),
    /// Whether its parts are dealt among the shards. Otherwise it is all this shard's.
    pub is_shared: bool,
    pub grid: Grid,
    pub about: T,
}

/// What a search makes of its scans.
pub trait Scanner: Sync {
    type About: Send + Sync;

    /// Called once for each grid, before its scan is set up.
    fn options(&self, subject: &mut Subject<Self::About>) -> Result<ScanOptions, EngineError>;

    /// Adds a grid's own figures, in just one task of one shard.
    fn count(&self, subject: &Subject<Self::About>, harvest: &mut Harvest);

    /// The rows for a puzzle that the scan has found.
    fn rows(
        &self,
        subject: &Subject<Self::About>,
        puzzle: Puzzle,
        harvest: &mut Harvest,
    ) -> Result<Vec<ResultRow>, EngineError>;
}

struct Prepared<T> {
    subject: Subject<T>,
    scan: Scan,
}

/// Scans every grid on all cores. The grids must come in ascending order of id.
pub fn scan_all<S: Scanner>(
    run: &mut Run,
    settings: &Settings,
    scanner: &S,
    subjects: impl Iterator<Item = Result<Subject<S::About>, EngineError>> + Send,
) -> Result<(), JobError> {
    let (budget, shard, [a, b, _]) = (&settings.budget, run.shard(), run.next_task());
    let mut subjects = subjects.filter(|subject| !matches!(subject, Ok(s) if s.id < [a, b])).fuse();
    // Setting up a scan can cost as much as running it, so each thread sets one up.
    let pool = settings.pool()?;
    let prepared = std::iter::from_fn(|| {
        let batch = subjects.by_ref().take(settings.threads).collect_vec();
        let batch = batch.into_par_iter().map(|subject| prepare(scanner, subject?, budget));
        Some(pool.install(|| batch.collect::<Vec<_>>())).filter(|batch| !batch.is_empty())
    });
    let tasks = prepared.flatten().flat_map(|prepared| match prepared {
        Err(error) => Either::Left(std::iter::once(Err(error))),
        Ok(prepared) => {
            let Subject { id: [a, b], span: (from, to), is_shared, .. } = prepared.subject;
            let parts = prepared.scan.parts().max(1);
            let own = (0..parts).filter(move |&part| !is_shared || shard.owns(a + b + part as u64));
            Either::Right(own.map(move |part| {
                let done = from + (to - from) * (part + 1) as f64 / parts as f64;
                Ok(Task::new([a, b, part as u64], done, (prepared.clone(), part)))
            }))
        }
    });
    let start = || settings.build_engine();
    run.run_tasks(settings, tasks, start, |engine, (prepared, part), harvest| {
        harvest.in_stretches(|harvest, from| {
            run_stretch(scanner, &prepared, (part, from), engine.as_mut(), budget, harvest)
        })
    })
}

fn prepare<S: Scanner>(
    scanner: &S,
    mut subject: Subject<S::About>,
    budget: &Budget,
) -> Result<Arc<Prepared<S::About>>, EngineError> {
    let options = scanner.options(&mut subject)?;
    Ok(Arc::new(Prepared { scan: Scan::new(&subject.grid, &options, budget)?, subject }))
}

fn run_stretch<S: Scanner>(
    scanner: &S,
    Prepared { subject, scan }: &Prepared<S::About>,
    (part, from): (usize, Option<Frontier>),
    engine: &mut dyn Engine,
    budget: &Budget,
    harvest: &mut Harvest,
) -> Result<Option<Frontier>, EngineError> {
    if part == 0 && from.is_none() {
        scanner.count(subject, harvest);
    }
    if part >= scan.parts() {
        return Ok(None);
    }
    let mut outcome = Ok(());
    let found = &mut |puzzle| match scanner.rows(subject, puzzle, harvest) {
        Ok(rows) => rows.into_iter().try_for_each(|row| harvest.push(row)),
        Err(error) => {
            outcome = Err(error);
            ControlFlow::Break(())
        }
    };
    let (stats, frontier) = scan.run_stretch(part, from, engine, budget, found)?;
    count_effort(harvest.tally.group("stats"), stats);
    outcome.map(|()| frontier)
}

/// A grid's automorphisms. Having too many is a failure, as more time would not help.
pub fn automorphisms(
    group: &Group,
    grid: &Grid,
    budget: &Budget,
) -> Result<Vec<Vec<Cell>>, EngineError> {
    group.automorphisms(grid, budget).or_else(|_| {
        budget.check()?;
        let cause = format!("this grid has more automorphisms than a scan can hold: {grid}");
        Err(EngineError::Failed(cause))
    })
}

pub fn count_effort(tally: &mut Tally, stats: ScanStats) {
    tally.count("nodes", stats.nodes).count("solver_calls", stats.solver_calls);
}
