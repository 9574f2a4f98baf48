//! The minimal puzzles some clues away from others.

use super::classes::{Classes, Known};
use super::{Inputs, Search};
use crate::jobs::run::{Identity, Task};
use crate::jobs::{FoundPuzzle, JobError, Observer, ResultRow, Settings, Storage, Summary};
use crate::search::near::{Neighbourhood, Path};
use crate::symmetry::Groups;

/// Finds one puzzle of each class in the [`Neighbourhood`] of each start, but for the start's own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Near {
    /// The starts, which need not be unique.
    pub starts: Inputs,
    /// How many clues to remove.
    pub remove: usize,
    /// How many to add then.
    pub add: usize,
    /// Puzzles whose classes are not reported.
    pub known: Inputs,
}

impl Near {
    /// A search that removes and then adds so many clues.
    pub fn new(starts: Inputs, remove: usize, add: usize) -> Self {
        Self { starts, remove, add, known: Inputs::default() }
    }
}

impl Search for Near {
    type Found = FoundPuzzle;

    fn run_rows(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<ResultRow>,
    ) -> Result<Summary, JobError> {
        let (mut groups, known) = (Groups::default(), self.known.all()?);
        let starts = self.starts.prepare(|start| {
            let near = Neighbourhood::new(start, self.remove, self.add);
            let group = groups.of(start.rules()).clone();
            Ok(near.map(|near| (near, group)).map_err(|error| error.to_string()))
        })?;
        let identity = Identity::new("near")
            .with_inputs(&starts)
            .with("remove", self.remove)
            .with("add", self.add)
            .with("parts_version", Neighbourhood::VERSION)
            .with_known(&known);
        let known = &Known::of(&known, &starts.items, &settings.budget)?;
        identity.run(settings, storage, observer, |run, settings| {
            let (shard, count, budget) = (run.shard(), starts.items.len() as f64, &settings.budget);
            let tasks = (0..).zip(&starts.items).flat_map(|(index, item)| {
                let parts = item.value.0.parts();
                (0..parts).filter(move |&part| shard.owns(index + part as u64)).map(move |part| {
                    let done = (index as f64 + (part + 1) as f64 / parts as f64) / count;
                    Ok(Task::new([index, 0, part as u64], done, (item, part)))
                })
            });
            let start = || settings.build_engine();
            run.run_tasks(settings, tasks, start, |engine, (item, part), harvest| {
                let (near, group) = &item.value;
                let classes = Classes { item, group, known, except: Some(near.start()) };
                harvest.in_stretches(|harvest, from: Option<Path>| {
                    classes.harvest(harvest, budget, |visit| {
                        near.run_stretch(
                            part,
                            &from.unwrap_or_default(),
                            &mut **engine,
                            budget,
                            visit,
                        )
                    })
                })
            })
        })
    }
}
