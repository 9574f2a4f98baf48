//! Every minimal puzzle of some grids.

use itertools::Itertools;
use rand::seq::IteratorRandom;

use super::inputs::Item;
use super::scan_time::{Window, estimate_scans};
use super::scanner::{Scanner, Subject};
use super::scans::{automorphisms, scan_all};
use super::{Inputs, Search};
use crate::engine::EngineError;
use crate::jobs::run::{Harvest, Identity};
use crate::jobs::{
    Estimate, FoundPuzzle, JobError, Observer, ResultRow, Settings, Storage, Summary,
};
use crate::model::{Budget, Cell, Grid, Puzzle};
use crate::search::scan::{self, ScanOptions};
use crate::symmetry::{Group, Groups};

/// Finds every minimal puzzle of each grid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scan {
    /// The grids. A unique puzzle stands for its solution.
    pub grids: Inputs,
    /// The most clues that a puzzle may have.
    pub max_clues: Option<usize>,
    /// Whether to give one puzzle of each class, without its images under the grid's automorphisms.
    pub classes: bool,
    /// Whether automorphisms save work. The puzzles are the same without them.
    pub symmetry: bool,
}

impl Scan {
    /// A scan with no bound.
    pub fn new(grids: Inputs) -> Self {
        Self { grids, max_clues: None, classes: false, symmetry: true }
    }

    /// Samples the work, for some seconds, to tell how long all of it would take.
    ///
    /// # Errors
    /// If an input is no grid, an engine fails, or the budget runs out.
    pub fn estimate(&self, settings: &Settings) -> Result<Estimate, JobError> {
        let grids = self.grids.grids(settings)?;
        grids.faults.first().map_or(Ok(()), |fault| Err(JobError::unfit(fault)))?;
        let (items, mut groups) = (&grids.items, Groups::default());
        let scanner = Puzzles { request: self, budget: &settings.budget };
        estimate_scans(settings, &scanner, |length, rng, _| {
            let Some(place) = (0..items.len()).choose(rng) else { return Ok(None) };
            let length = length(items[place].value.rules());
            let window = items[place / length * length..].iter().take(length);
            let subjects =
                window.map(|item| Subject::alone(item.value.clone(), About::of(item, &mut groups)));
            Ok(Some(Window {
                subjects: subjects.collect(),
                weight: items.len() as f64,
                seconds: 0.0,
            }))
        })
    }
}

impl Search for Scan {
    type Found = FoundPuzzle;

    fn run_rows(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<ResultRow>,
    ) -> Result<Summary, JobError> {
        let grids = self.grids.grids(settings)?;
        let identity = Identity::new("scan")
            .with_inputs(&grids)
            .with("max_clues", self.max_clues)
            .with("classes", self.classes)
            .with("symmetry", self.symmetry)
            .with("scan_version", scan::Scan::VERSION);
        identity.run(settings, storage, observer, |run, settings| {
            run.tally().count("scans", 0).group("by_clues");
            run.tally().group("saved").big("puzzles", 0u8);
            let (shard, count) = (run.shard(), grids.items.len());
            let is_shared = !shard.is_balanced_by(count as u64);
            let mut groups = Groups::default();
            let own = (0..).zip(&grids.items).filter(|&(index, _)| is_shared || shard.owns(index));
            let subjects = own.map(|(index, item)| {
                let span = (index as f64 / count as f64, (index + 1) as f64 / count as f64);
                let about = About::of(item, &mut groups);
                Ok(Subject { id: [index, 0], span, is_shared, grid: item.value.clone(), about })
            });
            scan_all(run, settings, &Puzzles { request: self, budget: &settings.budget }, subjects)
        })
    }
}

struct About<'a> {
    item: &'a Item<'a, Grid>,
    group: Group,
    automorphisms: Vec<Vec<Cell>>,
}

impl<'a> About<'a> {
    fn of(item: &'a Item<'a, Grid>, groups: &mut Groups) -> Self {
        Self { item, group: groups.of(item.value.rules()).clone(), automorphisms: Vec::new() }
    }
}

struct Puzzles<'a> {
    request: &'a Scan,
    budget: &'a Budget,
}

impl<'a> Scanner for Puzzles<'a> {
    type About = About<'a>;

    fn max_clues(&self) -> Option<usize> {
        self.request.max_clues
    }

    fn options(&self, subject: &mut Subject<About>) -> Result<ScanOptions, EngineError> {
        let about = &mut subject.about;
        about.automorphisms = automorphisms(&about.group, &subject.grid, self.budget)?;
        let mut options =
            ScanOptions { max_clues: self.request.max_clues, ..ScanOptions::default() };
        if self.request.symmetry {
            options.automorphisms = about.automorphisms.clone();
        }
        Ok(options)
    }

    fn count(&self, _: &Subject<About>, harvest: &mut Harvest) {
        harvest.tally.count("scans", 1);
    }

    /// The least puzzle of an orbit stands for its class, however the scan came upon it.
    fn rows(
        &self,
        Subject { grid, about, .. }: &Subject<About>,
        puzzle: Puzzle,
        harvest: &mut Harvest,
    ) -> Result<Vec<ResultRow>, EngineError> {
        let image = |map: &Vec<Cell>| grid.puzzle_of(puzzle.clues().map(|c| map[c.cell().index()]));
        let orbit = about.automorphisms.iter().map(image).chain([puzzle.clone()]);
        let orbit = orbit.sorted().dedup().collect_vec();
        let least = &orbit[0];
        let found = if self.request.symmetry { &orbit } else { std::slice::from_ref(&puzzle) };
        harvest.tally.group("saved").big("puzzles", found.len() - 1);
        let rows = found.iter().filter_map(|puzzle| {
            let row = ResultRow::of_puzzle(puzzle).with("solution", grid);
            match (puzzle == least, self.request.classes) {
                (true, true) => Some(row.with("orbit", orbit.len().to_string())),
                (true, false) => Some(row),
                (false, true) => None,
                (false, false) => Some(row.with("image_of", least)),
            }
        });
        Ok(rows.map(|row| about.item.label(row)).collect())
    }
}
