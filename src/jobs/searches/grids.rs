//! One grid of each class.

use std::ops::ControlFlow;

use super::Search;
use crate::engine::EngineError;
use crate::jobs::run::{Harvest, Identity, Task};
use crate::jobs::{JobError, Observer, ResultRow, Settings, Storage, Summary};
use crate::model::{Budget, Grid, Rules};
use crate::search::grids::{GridClass, GridClasses};
use crate::symmetry::Group;

/// Up to 9×9 a part is marked after this many grids. Past that they come slowly, and each is marked.
const GRIDS_IN_A_STRETCH: u64 = 4096;

/// Lists the classes of grid, in ascending order.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Grids {
    /// The rules.
    pub rules: Rules,
}

impl Grids {
    /// A list of the classes of these rules.
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone() }
    }

    fn list(
        &self,
        classes: &GridClasses,
        part: usize,
        budget: &Budget,
        harvest: &mut Harvest,
    ) -> Result<(), EngineError> {
        let last = harvest.position::<String>()?.map(|grid| Grid::parse(&self.rules, &grid));
        let last = last.transpose().map_err(|cause| EngineError::Failed(cause.to_string()))?;
        let mut listed = 0_u64;
        Ok(classes.run_part_after(part, last.as_ref(), budget, &mut |class| {
            let row = ResultRow::of_grid(&class.grid)
                .with("automorphisms", class.automorphisms.to_string())
                .with("orbit", class.orbit.to_string());
            harvest.tally.big("grids", class.orbit).count("classes", 1);
            harvest.push(row)?;
            listed += 1;
            if self.rules.size() > 9 || listed.is_multiple_of(GRIDS_IN_A_STRETCH) {
                harvest.reach(&class.grid)?;
            }
            ControlFlow::Continue(())
        })?)
    }
}

impl Search for Grids {
    type Found = GridClass;

    fn run_rows(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<ResultRow>,
    ) -> Result<Summary, JobError> {
        let identity = Identity::new("grids").with_rules(&self.rules);
        let identity = identity.with("grids_version", GridClasses::VERSION);
        identity.run(settings, storage, observer, |run, settings| {
            run.tally().big("grids", 0u8).count("classes", 0);
            if run.is_complete() {
                return Ok(());
            }
            let cut = || GridClasses::new(&Group::of(&self.rules), &settings.budget);
            let classes = settings.pool()?.install(cut)?;
            let (parts, shard) = (classes.parts(), run.shard());
            let tasks = (0..parts).filter(|&part| shard.owns(part as u64)).map(|part| {
                Ok(Task::new([part as u64, 0, 0], (part + 1) as f64 / parts as f64, part))
            });
            let list = |(): &mut (), part, harvest: &mut Harvest| {
                self.list(&classes, part, &settings.budget, harvest)
            };
            run.run_tasks(settings, tasks, || Ok(()), list)
        })
    }
}
