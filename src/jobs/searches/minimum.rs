//! The fewest clues that some grids need.

use rayon::ThreadPool;

use super::bound_proofs::BoundProofs;
use super::inputs::Item;
use super::scans::count_effort;
use super::{Inputs, Search, certified};
use crate::certificate::Certifier;
use crate::jobs::run::{Identity, Run};
use crate::jobs::{
    Bounds, Certify, FromRow, JobError, Observer, ResultRow, Settings, Storage, Summary,
};
use crate::model::{Cell, Grid, Stopped};
use crate::search::minimum::{self, Progress, minimum};
use crate::search::scan::Scan;
use crate::symmetry::Groups;

/// Finds the fewest clues that each grid needs. If it is stopped, each grid still gets its bounds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Minimum {
    /// The grids. A unique puzzle stands for its solution.
    pub grids: Inputs,
    /// Whether automorphisms save work.
    pub symmetry: bool,
    /// Certifies each lower bound, as far as the budget allows.
    pub certify: Option<Certify>,
}

impl Minimum {
    /// A search with no certificate.
    pub fn new(grids: Inputs) -> Self {
        Self { grids, symmetry: true, certify: None }
    }

    fn each_grid(
        &self,
        run: &mut Run,
        settings: &Settings,
        items: &[Item<Grid>],
        certifier: Option<&Certifier>,
    ) -> Result<(), JobError> {
        let (first, shard, pool) = (run.next_task()[0], run.shard(), settings.pool()?);
        let (mut groups, mut outcome) = (Groups::default(), Ok(()));
        let own = || (0..).zip(items).filter(|(index, _)| shard.owns(*index));
        let mut proofs = certifier.map(|to| BoundProofs::new(to, settings, own().count()));
        for (index, item) in own() {
            let grid = &item.value;
            if index < first {
                proofs.iter_mut().try_for_each(|proofs| proofs.again(run, index, grid))?;
                continue;
            }
            // Automorphisms only save work, so a grid whose time is up still gets its bounds.
            let list = || groups.of(grid.rules()).automorphisms(grid, &settings.budget).ok();
            let automorphisms = self.symmetry.then(list).flatten().unwrap_or_default();
            let place = Place { index, count: items.len(), is_resumable: outcome.is_ok() };
            let mut share = settings.clone();
            share.budget = proofs.as_ref().map_or(share.budget, BoundProofs::search_budget);
            let mut found = bounds(run, &share, &pool, grid, &automorphisms, place)?;
            let certified = proofs.as_mut().map(|proofs| proofs.add(run, index, grid, &mut found));
            let best = with_stored_bounds(run, item, found.clone(), certified.transpose()?);
            run.emit([index, 0, 0], best)?;
            if found.exact().is_none() {
                outcome = Err(Stopped);
            }
            if outcome.is_ok() {
                count_effort(run.tally().group("stats"), found.stats);
                run.mark([index + 1, 0, 0], &())?;
                run.progress((index + 1) as f64 / items.len() as f64)?;
            }
        }
        Ok(outcome.and(proofs.map_or(Ok(()), |proofs| proofs.outcome))?)
    }
}

impl Search for Minimum {
    type Found = Bounds;

    fn run_rows(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<ResultRow>,
    ) -> Result<Summary, JobError> {
        let (grids, given) = (self.grids.grids(settings)?, settings);
        let identity = Identity::new("minimum")
            .with_inputs(&grids)
            .with("symmetry", self.symmetry)
            .with("scan_version", Scan::VERSION);
        identity.run(settings, storage, observer, |run, settings| {
            certified(
                run,
                self.certify.as_ref(),
                given,
                !grids.faults.is_empty(),
                |run, certifier| self.each_grid(run, settings, &grids.items, certifier),
            )
        })
    }
}

/// A grid's row. A run with less time than an earlier one must not replace its bounds by worse ones.
/// Nothing vouches for those, so only the search's own bounds count toward a complete run.
fn with_stored_bounds(
    run: &Run,
    item: &Item<Grid>,
    mut found: minimum::Minimum,
    mut certified: Option<usize>,
) -> ResultRow {
    let stored = run.early_twin(&row(item, &found, None)).and_then(Bounds::from_row);
    if let Some(stored) = stored.filter(|_| found.exact().is_none()) {
        if stored.witness.clue_count() < found.upper {
            (found.upper, found.witness) = (stored.witness.clue_count(), stored.witness);
        }
        (found.lower, certified) = (found.lower.max(stored.lower), certified.max(stored.certified));
    }
    row(item, &found, certified)
}

/// Where a grid stands in the run.
#[derive(Clone, Copy)]
struct Place {
    index: u64,
    count: usize,
    /// Whether every grid before it is settled, so that the checkpoint is about this one.
    is_resumable: bool,
}

fn bounds(
    run: &mut Run,
    Settings { budget, engine, .. }: &Settings,
    pool: &ThreadPool,
    grid: &Grid,
    automorphisms: &[Vec<Cell>],
    Place { index, count, is_resumable }: Place,
) -> Result<minimum::Minimum, JobError> {
    let resume = if is_resumable { run.state()?.unwrap_or_default() } else { Progress::default() };
    let mut recorded = Ok(());
    let report = &mut |progress: &Progress| {
        if recorded.is_ok() && is_resumable {
            let Progress { lower, parts_done, parts, .. } = progress;
            let upper = progress.witness.as_ref().map_or(grid.rules().cell_count(), Vec::len);
            let text = format!(
                "grid {} of {count}: {lower} to {upper} clues, part {parts_done} of {parts}",
                index + 1
            );
            recorded = run.mark([index, 0, 0], progress).and_then(|()| run.status(&text));
            if recorded.is_err() {
                budget.cancel();
            }
        }
    };
    let found = pool.install(|| minimum(grid, automorphisms, engine, budget, resume, report));
    recorded?;
    Ok(found?)
}

fn row(item: &Item<Grid>, found: &minimum::Minimum, certified: Option<usize>) -> ResultRow {
    let minimum::Minimum { lower, upper, witness, .. } = found;
    let row = ResultRow::of_puzzle(witness).with("grid", &item.value).with("lower", lower);
    let row = row.with("upper", upper).with("minimum", found.exact());
    item.label(row.with("certified", certified))
}
