//! The census that scans grids.

use num_bigint::BigUint;

use super::{Census, class_row};
use crate::engine::EngineError;
use crate::jobs::estimate::CpuClock;
use crate::jobs::run::{Harvest, Run};
use crate::jobs::searches::census_grids::{Share, every_grid, one_of_each};
use crate::jobs::searches::scan_time::{Window, estimate_scans};
use crate::jobs::searches::scanner::{Scanner, Subject};
use crate::jobs::searches::scans::{automorphisms, scan_all};
use crate::jobs::{Estimate, JobError, ResultRow, Settings};
use crate::model::{Budget, Puzzle};
use crate::search::grids::GridClasses;
use crate::search::scan::ScanOptions;
use crate::symmetry::Group;

pub(super) struct ByGrids<'a> {
    request: &'a Census,
    group: &'a Group,
    relabellings: BigUint,
    budget: &'a Budget,
}

impl<'a> ByGrids<'a> {
    pub(super) fn new(request: &'a Census, group: &'a Group, budget: &'a Budget) -> Self {
        // The slow way saves only the relabellings that any regions allow.
        let relabelled = group.rules().regions_only().map_or(0, |rules| rules.size());
        let relabellings = (1..=relabelled).map(BigUint::from).product();
        Self { request, group, relabellings, budget }
    }

    pub(super) fn search(&self, run: &mut Run, settings: &Settings) -> Result<(), JobError> {
        let (group, budget) = (self.group, self.budget);
        run.tally().big("grids", 0u8).count("classes", 0).count("scans", 0);
        run.tally().group("saved").big("scans", 0u8).big("puzzles", 0u8);
        if !self.request.symmetry {
            let grids = every_grid(group, &self.relabellings, run.shard(), budget);
            return scan_all(run, settings, self, grids);
        }
        let classes = settings.pool()?.install(|| GridClasses::new(group, budget))?;
        let grids = one_of_each(&classes, run.next_task()[0], run.shard(), budget);
        scan_all(run, settings, self, grids)
    }

    pub(super) fn estimate(&self, settings: &Settings) -> Result<Estimate, JobError> {
        let clock = CpuClock::start();
        let classes = settings.pool()?.install(|| GridClasses::new(self.group, self.budget))?;
        let set_up = clock.seconds();
        let estimate = estimate_scans(settings, self, |length, rng, budget| {
            let drawn = classes.draw(!self.request.symmetry, rng, budget)?;
            let Some((form, weight)) = drawn else { return Ok(None) };
            let clock = CpuClock::start();
            let grids = classes.starting_at(form, length(self.group.rules()), budget)?;
            let about = || Share { grids: self.relabellings.clone(), is_canonical: true };
            let subjects = grids.into_iter().map(|grid| Subject::alone(grid, about())).collect();
            Ok(Some(Window { subjects, weight, seconds: clock.seconds() }))
        });
        Ok(estimate?.plus(set_up))
    }

    /// The slow way meets a class many times, but its form, up to the relabellings that it saves, just once.
    fn stands_for(&self, puzzle: &Puzzle, form: &Puzzle) -> bool {
        puzzle == form
            || puzzle.rules().regions_only().is_ok() && self.group.are_relabellings(puzzle, form)
    }

    /// How many boards of an orbit the slow way would have met, but the one that we did.
    fn saved(&self, orbit: &BigUint) -> BigUint {
        if self.request.symmetry { orbit / &self.relabellings - 1u8 } else { BigUint::ZERO }
    }
}

impl Scanner for ByGrids<'_> {
    type About = Share;

    fn max_clues(&self) -> Option<usize> {
        self.request.max_clues
    }

    fn options(&self, subject: &mut Subject<Share>) -> Result<ScanOptions, EngineError> {
        let mut options =
            ScanOptions { max_clues: self.request.max_clues, ..ScanOptions::default() };
        if self.request.symmetry {
            options.automorphisms = automorphisms(self.group, &subject.grid, self.budget)?;
        }
        Ok(options)
    }

    fn count(&self, Subject { about, .. }: &Subject<Share>, Harvest { tally, .. }: &mut Harvest) {
        tally.big("grids", about.grids.clone()).count("classes", about.is_canonical.into());
        tally.count("scans", 1).group("saved").big("scans", self.saved(&about.grids));
    }

    fn rows(
        &self,
        subject: &Subject<Share>,
        puzzle: Puzzle,
        harvest: &mut Harvest,
    ) -> Result<Vec<ResultRow>, EngineError> {
        let canonical = self.group.canonical(&puzzle, self.budget)?;
        if !self.request.symmetry && !self.stands_for(&puzzle, &canonical.form) {
            return Ok(Vec::new());
        }
        let orbit = self.group.orbit(&canonical);
        harvest.tally.group("saved").big("puzzles", self.saved(&orbit));
        Ok(vec![class_row(&canonical, &subject.grid, &orbit)])
    }
}
