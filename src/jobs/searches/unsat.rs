//! The smallest clue sets that break no rule yet have no solution.

use super::{Search, in_one_piece};
use crate::engine::EngineError;
use crate::jobs::run::{Identity, Run, Task};
use crate::jobs::{FoundPuzzle, JobError, Observer, ResultRow, Settings, Storage, Summary};
use crate::model::{Budget, Puzzle, RegionRules, Rules, Stopped};
use crate::search::unsat::{ClueLevel, unsolvable_extensions};
use crate::symmetry::Group;

/// Finds the classes of the smallest clue sets that break no rule yet have no solution.
///
/// It cannot be cut into shards.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unsat {
    /// The rules.
    pub rules: Rules,
}

impl Unsat {
    /// A search under these rules.
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone() }
    }
}

impl Search for Unsat {
    type Found = FoundPuzzle;

    fn run_rows(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<ResultRow>,
    ) -> Result<Summary, JobError> {
        in_one_piece(storage, "a search for unsolvable clue sets")?;
        let rules = &self.rules.regions_only().map_err(JobError::unfit)?;
        settings.build_engine()?;
        let identity = Identity::new("unsat").with_rules(&self.rules);
        let identity = identity.with("unsat_version", ClueLevel::VERSION);
        identity.run(settings, storage, observer, |run, settings| {
            let outcome = if run.is_complete() { Ok(()) } else { climb(run, settings, rules) };
            let clues = clues_sought(run)?;
            let has_found = run.rows() > 0 || run.early_rows().next().is_some();
            run.remark("minimum", has_found.then_some(clues));
            run.remark("lower", clues);
            outcome
        })
    }
}

/// The run's state: every set of fewer clues has a solution.
fn clues_sought(run: &Run) -> Result<u64, JobError> {
    Ok(run.state()?.unwrap_or(0))
}

fn climb(run: &mut Run, settings: &Settings, rules: &RegionRules) -> Result<(), JobError> {
    let (group, budget, pool) = (&Group::of(rules), &settings.budget, settings.pool()?);
    let empty = Puzzle::empty(rules);
    if clues_sought(run)? == 0 && settings.build_engine()?.solve(&empty)?.is_none() {
        run.emit([0; 3], row(group, &empty, budget)?)?;
        return Ok(());
    }
    // Levels are not stored: a resumed run lists them again, but solves nothing twice.
    let mut level = ClueLevel::first(rules);
    for clues in 1.. {
        if clues >= clues_sought(run)? {
            let count = level.classes().len();
            run.mark(run.next_task().max([clues, 0, 0]), &clues)?;
            run.status(&format!("{clues} clues, from {count} classes of one fewer"))?;
            // How many levels there will be is not known, and so neither is the share done.
            let tasks = (0..).zip(level.classes());
            run.run_tasks(
                settings,
                tasks.map(|(index, class)| Ok(Task::new([clues, index, 0], 0.0, class))),
                || settings.build_engine(),
                |engine, class, harvest| {
                    for puzzle in unsolvable_extensions(class, engine.as_mut())? {
                        Stopped::at_break(harvest.push(row(group, &puzzle, budget)?))?;
                    }
                    Ok(())
                },
            )?;
            if run.rows() > 0 {
                break;
            }
            run.mark([clues + 1, 0, 0], &(clues + 1))?;
            run.status(&format!("listing the classes of {clues} clues"))?;
        }
        level = pool.install(|| level.next(group, budget))?;
    }
    Ok(())
}

fn row(group: &Group, puzzle: &Puzzle, budget: &Budget) -> Result<ResultRow, EngineError> {
    let canonical = group.canonical(puzzle, budget)?;
    let row = ResultRow::of_puzzle(&canonical.form).with("canonical", &canonical.form);
    Ok(row.with("orbit", group.orbit(&canonical).to_string()))
}
