//! The grids that a census scans.

use std::ops::ControlFlow;

use itertools::Either;
use num_bigint::BigUint;

use super::scanner::Subject;
use crate::engine::{EngineError, EngineKind, EngineOptions};
use crate::jobs::Shard;
use crate::model::{Budget, Grid, Puzzle};
use crate::search::grids::GridClasses;
use crate::symmetry::Group;

/// The most classes of grid that are listed ahead of their scans.
const BATCH: usize = 256;

/// What a scanned grid stands for.
pub struct Share {
    pub grids: BigUint,
    pub is_canonical: bool,
}

type Subjects = Result<Subject<Share>, EngineError>;

/// One grid of each class, from the part `first_part` on.
pub fn one_of_each(
    classes: &GridClasses,
    first_part: u64,
    shard: Shard,
    budget: &Budget,
) -> impl Iterator<Item = Subjects> + Send {
    let parts = classes.parts() as u64;
    let is_shared = !shard.is_balanced_by(parts);
    let own = (first_part..parts).filter(move |&part| is_shared || shard.owns(part));
    own.flat_map(move |part| {
        let mut listed = 0;
        classes.batches(part as usize, BATCH, budget).flat_map(move |batch| {
            let batch = match batch {
                Ok(batch) => batch,
                Err(stopped) => return Either::Left(std::iter::once(Err(stopped.into()))),
            };
            let first = listed;
            listed += batch.len() as u64;
            let done =
                move |index: u64| (part as f64 + index as f64 / listed as f64) / parts as f64;
            Either::Right((first..).zip(batch).map(move |(index, class)| {
                let about = Share { grids: class.orbit, is_canonical: true };
                let span = (done(index), done(index + 1));
                Ok(Subject { id: [part, index], span, is_shared, grid: class.grid, about })
            }))
        })
    })
}

/// The grids as the plain backtracker lists them on its own thread. Under regions alone, those
/// whose first row is in order stand for all.
pub fn every_grid(
    group: &Group,
    relabellings: &BigUint,
    shard: Shard,
    budget: &Budget,
) -> impl Iterator<Item = Subjects> + Send {
    let first_row = Puzzle::of_any_grid(group.rules());
    let (sender, receiver) = std::sync::mpsc::sync_channel(64);
    let own_budget = budget.clone();
    std::thread::spawn(move || {
        let send = |item| sender.send(item).map_or(ControlFlow::Break(()), ControlFlow::Continue);
        let engine = EngineOptions::new(EngineKind::Backtrack).build(&own_budget);
        let listed =
            engine.and_then(|mut e| e.enumerate(&first_row, &mut |grid| send(Ok(Some(grid)))));
        let _ = send(listed.map(|()| None));
    });
    // Only the lister's own word ends the list, so that its death is never taken for the end.
    let next = move || {
        receiver
            .recv()
            .unwrap_or(Err(EngineError::Failed("the grid lister died".into())))
            .transpose()
    };
    let own = (0..).zip(std::iter::from_fn(next));
    own.filter(move |(index, grid)| grid.is_err() || shard.owns(*index)).map(|(index, grid)| {
        let grid: Grid = grid?;
        let is_canonical = group.grid_form(&grid, budget)? == grid;
        let about = Share { grids: relabellings.clone(), is_canonical };
        Ok(Subject { id: [index, 0], span: (0.0, 0.0), is_shared: false, grid, about })
    })
}
