//! Turns a stream of grids into the parts of their scans, as tasks of a run.

use std::ops::ControlFlow;
use std::sync::Arc;

use itertools::Either;

use super::prepare::{Batches, Prepared};
use super::scanner::{Scanner, Subject};
use crate::engine::{Engine, EngineError};
use crate::jobs::run::{Harvest, Run, Tally, Task};
use crate::jobs::{JobError, Settings};
use crate::model::{Budget, Cell, Grid};
use crate::search::scan::sharing::Sharing;
use crate::search::scan::{Frontier, ScanStats};
use crate::symmetry::Group;

/// Scans every grid on all cores. The grids must come in ascending order of id.
pub fn scan_all<S: Scanner>(
    run: &mut Run,
    settings: &Settings,
    scanner: &S,
    subjects: impl Iterator<Item = Result<Subject<S::About>, EngineError>> + Send,
) -> Result<(), JobError> {
    let (budget, shard, [a, b, _]) = (&settings.budget, run.shard(), run.next_task());
    let subjects = subjects.filter(|subject| !matches!(subject, Ok(s) if s.id < [a, b]));
    let sharing = Sharing::new(scanner.max_clues());
    let batches = Batches::new(scanner, settings, &sharing, subjects)?;
    let tasks = batches.flatten().flat_map(|prepared| match prepared {
        Err(error) => Either::Left(std::iter::once(Err(error))),
        Ok(prepared) => {
            let Subject { id: [a, b], span: (from, to), is_shared, .. } = prepared.subject;
            let parts = prepared.scan.as_ref().map_or(1, |scan| scan.parts().max(1));
            let own = prepared.parts.clone().into_iter();
            let own = own.filter(move |&part| !is_shared || shard.owns(a + b + part as u64));
            let prepared = Arc::new(prepared);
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

pub fn run_stretch<S: Scanner>(
    scanner: &S,
    Prepared { subject, scan, stats, .. }: &Prepared<S::About>,
    (part, from): (usize, Option<Frontier>),
    engine: &mut dyn Engine,
    budget: &Budget,
    harvest: &mut Harvest,
) -> Result<Option<Frontier>, EngineError> {
    if part == 0 && from.is_none() {
        scanner.count(subject, harvest);
        count_effort(harvest.tally.group("stats"), *stats);
    }
    let Some(scan) = scan.as_ref().filter(|scan| part < scan.parts()) else { return Ok(None) };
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
