//! The minimal unavoidable sets of some grids.

use itertools::Itertools;

use super::inputs::Item;
use super::{Inputs, Search};
use crate::jobs::run::{Harvest, Identity, Task};
use crate::jobs::{FoundSet, JobError, Observer, ResultRow, Settings, Storage, Summary};
use crate::model::Grid;
use crate::search::unavoidable::each_round;

/// Lists each grid's minimal unavoidable sets, smallest first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unavoidable {
    /// The grids. A unique puzzle stands for its solution.
    pub grids: Inputs,
    /// The most cells that a set may have.
    pub max_size: usize,
}

impl Unavoidable {
    /// A list of the sets of up to `max_size` cells.
    pub fn new(grids: Inputs, max_size: usize) -> Self {
        Self { grids, max_size }
    }
}

impl Search for Unavoidable {
    type Found = FoundSet;

    fn run_rows(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<ResultRow>,
    ) -> Result<Summary, JobError> {
        let grids = self.grids.grids(settings)?;
        let identity =
            Identity::new("unavoidable").with_inputs(&grids).with("max_size", self.max_size);
        identity.run(settings, storage, observer, |run, settings| {
            run.tally().greatest("max_size", self.max_size as u64).group("by_size");
            let (shard, count) = (run.shard(), grids.items.len() as f64);
            let own = (0..).zip(&grids.items).filter(|&(index, _)| shard.owns(index));
            let tasks = own.map(|(n, item)| Ok(Task::new([n, 0, 0], (n + 1) as f64 / count, item)));
            let list = |(): &mut (), item: &Item<Grid>, harvest: &mut Harvest| {
                let grid = &item.value;
                each_round(grid, self.max_size, &settings.budget, &mut |sets| {
                    for set in sets {
                        let cells =
                            set.cells.iter().map(|c| grid.rules().cell_name(c)).collect_vec();
                        let row = ResultRow::of_grid(grid)
                            .with("cells", &cells)
                            .with("size", cells.len());
                        harvest.push(item.label(row.with("other", &set.other)))?;
                    }
                    harvest.show()
                })
            };
            run.run_tasks(settings, tasks, || Ok(()), list)
        })
    }
}
