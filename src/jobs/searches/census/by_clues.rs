//! The census that walks clue sets.

use rand::seq::IndexedRandom;

use super::{Census, class_row};
use crate::engine::EngineError;
use crate::jobs::estimate::CpuClock;
use crate::jobs::run::{Harvest, Run, Task};
use crate::jobs::searches::scans::count_effort;
use crate::jobs::{Estimate, JobError, ResultRow, Settings, Shard};
use crate::model::{Budget, Grid, Puzzle, Stopped};
use crate::search::clue_sets::{ClueSets, Finder, Part, Rank, Refuter, Walker};
use crate::search::scan::ScanStats;
use crate::symmetry::{Group, Subgroup};

pub(super) struct ByClues<'a> {
    request: &'a Census,
    group: &'a Group,
    pub sets: ClueSets,
}

impl<'a> ByClues<'a> {
    pub(super) fn new(
        request: &'a Census,
        group: &'a Group,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let subgroup =
            if request.symmetry { Subgroup::of(group, budget)? } else { Subgroup::trivial(group) };
        Ok(Self { request, group, sets: ClueSets::new(group.rules(), request.max_clues, subgroup) })
    }

    pub(super) fn search(&self, run: &mut Run, settings: &Settings) -> Result<(), JobError> {
        let (budget, shard) = (&settings.budget, run.shard());
        let parts = self.sets.parts(budget)?;
        if parts.is_empty() {
            return Ok(());
        }
        run.status("gathering grids")?;
        let refuter = self.refuter(settings)?;
        run.status("")?;
        let (total, mut done) = (parts.iter().map(|part| part.sets).sum::<f64>(), 0.0);
        let tasks = (0..).zip(&parts).filter_map(|(number, part)| {
            done += part.sets;
            shard.owns(number).then(|| Ok(Task::new([number, 0, 0], done / total, part)))
        });
        let walk = |walker: &mut Walker, part: &Part, harvest: &mut Harvest| {
            let from: Option<Vec<Rank>> = harvest.position()?;
            walker.walk(part, from.as_deref(), &mut Rows { census: self, budget, harvest })
        };
        run.run_tasks(settings, tasks, || refuter.walker(budget), walk)
    }

    pub(super) fn estimate(&self, settings: &Settings) -> Result<Estimate, JobError> {
        let clock = CpuClock::start();
        let parts = self.sets.parts(&settings.budget)?;
        let total: f64 = parts.iter().map(|part| part.sets).sum();
        let refuter = self.refuter(settings)?;
        let mut walker = refuter.walker(&settings.budget)?;
        let set_up = clock.seconds();
        let estimate = Estimate::sample(settings, |rng, budget, sample| {
            let Ok(part) = parts.choose_weighted(rng, |part| part.sets) else { return Ok(()) };
            let Some((branch, weight)) = self.sets.sample(part, rng) else { return Ok(()) };
            let mut walk = || {
                Harvest::unkept(budget, |harvest| {
                    walker.walk(&branch, None, &mut Rows { census: self, budget, harvest })
                })
            };
            // The rows above a branch serve many others, so a first walk makes them.
            walk()?;
            sample.time(weight * total / part.sets, walk)
        });
        Ok(estimate?.plus(set_up))
    }

    /// The smallest shard that is sure to find the class of a minimal puzzle.
    pub(super) fn shard_of(&self, puzzle: &Puzzle, budget: &Budget) -> Result<Shard, JobError> {
        let parts = self.sets.parts(budget)?;
        let outside = || JobError::unfit("the puzzle has too many clues for this census");
        let part = self.sets.part_of(&parts, puzzle).ok_or_else(outside)?;
        Ok(Shard::of_one_piece(part as u64, parts.len() as u64))
    }

    fn refuter(&self, settings: &Settings) -> Result<Refuter<'_>, JobError> {
        let fill = || self.sets.refuter(self.request.pool, &settings.engine, &settings.budget);
        Ok(settings.pool()?.install(fill)?)
    }

    /// A class may be met again, which its `canonical` lets the run see.
    fn row(&self, puzzle: &Puzzle, solution: &Grid, budget: &Budget) -> Result<ResultRow, Stopped> {
        let canonical = self.group.canonical(puzzle, budget)?;
        let row = class_row(&canonical, solution, &self.group.orbit(&canonical));
        Ok(row.with("canonical", canonical.form))
    }
}

struct Rows<'a, 'b> {
    census: &'a ByClues<'a>,
    budget: &'a Budget,
    harvest: &'a mut Harvest<'b>,
}

impl Finder for Rows<'_, '_> {
    fn find(&mut self, puzzle: &Puzzle, solution: &Grid) -> Result<(), EngineError> {
        Ok(Stopped::at_break(self.harvest.push(self.census.row(puzzle, solution, self.budget)?))?)
    }

    fn count(&mut self, stats: ScanStats) {
        count_effort(self.harvest.tally.group("stats"), stats);
    }

    fn reach(&mut self, path: &[Rank]) -> Result<(), EngineError> {
        Ok(Stopped::at_break(self.harvest.reach(&path))?)
    }
}
