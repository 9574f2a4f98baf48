//! Every class of minimal puzzle of some rules.

use num_bigint::BigUint;

use super::census_grids::{Share, every_grid, one_of_each};
use super::scans::{Scanner, Subject, automorphisms, scan_all};
use super::{Search, certified, in_one_piece};
use crate::certificate::Certifier;
use crate::engine::EngineError;
use crate::jobs::certify::in_time;
use crate::jobs::run::{Harvest, Identity, Run};
use crate::jobs::{
    Certify, FoundPuzzle, JobError, Observer, ResultRow, Settings, Storage, Summary,
};
use crate::model::{Budget, Puzzle, Rules, Stopped};
use crate::search::grids::GridClasses;
use crate::search::scan::{Scan, ScanOptions};
use crate::symmetry::Group;

/// Finds the canonical form of every class of minimal puzzle, by a scan of one grid of each class.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Census {
    /// The rules.
    pub rules: Rules,
    /// The most clues that a puzzle may have.
    pub max_clues: Option<usize>,
    /// Whether symmetry saves work. Without it, every grid is scanned, or under regions alone every
    /// one whose first row is in order.
    pub symmetry: bool,
    /// Certifies a census that finds nothing. That needs `max_clues`, and the census in one piece.
    pub certify: Option<Certify>,
}

impl Census {
    /// A census with no bound.
    pub fn new(rules: &Rules) -> Self {
        Self { rules: rules.clone(), max_clues: None, symmetry: true, certify: None }
    }
}

impl Search for Census {
    type Found = FoundPuzzle;

    fn run_rows(
        &self,
        settings: &Settings,
        storage: &Storage,
        observer: &mut dyn Observer<ResultRow>,
    ) -> Result<Summary, JobError> {
        let (rules, given) = (&self.rules, settings);
        settings.build_engine()?;
        if self.certify.is_some() {
            in_one_piece(storage, "a certified census")?;
            self.max_clues.ok_or(JobError::unfit("a certified census needs a bound on clues"))?;
            in_time(Certifier::allows_census(rules, &settings.budget), "--certify")?;
        }
        let identity = Identity::new("census")
            .with_rules(rules)
            .with("max_clues", self.max_clues)
            .with("symmetry", self.symmetry)
            .with("scan_version", Scan::VERSION)
            .with("grids_version", GridClasses::VERSION);
        identity.run(settings, storage, observer, |run, settings| {
            run.tally().big("grids", 0u8).count("classes", 0).count("scans", 0).group("by_clues");
            run.tally().group("saved").big("scans", 0u8).big("puzzles", 0u8);
            let (budget, group) = (&settings.budget, Group::of(rules));
            // The slow way saves only the relabellings that any regions allow.
            let relabelled = rules.regions_only().map_or(0, |rules| rules.size());
            let relabellings = (1..=relabelled).map(BigUint::from).product();
            let scans = GridScans { request: self, group, relabellings, budget };
            certified(run, self.certify.as_ref(), given, false, |run, certifier| {
                if !self.symmetry {
                    let grids = every_grid(&scans.group, &scans.relabellings, run.shard(), budget);
                    scan_all(run, settings, &scans, grids)?;
                } else if !run.is_complete() {
                    let classes = GridClasses::new(&scans.group, budget)?;
                    let grids = one_of_each(&classes, run.next_task()[0], run.shard(), budget);
                    scan_all(run, settings, &scans, grids)?;
                }
                certifier.zip(self.max_clues).map_or(Ok(()), |(certifier, max_clues)| {
                    certify_if_empty(certifier, run, rules, max_clues, settings)
                })
            })
        })
    }
}

/// After a complete census: certifies that it was right to find nothing, if it did.
fn certify_if_empty(
    certifier: &Certifier,
    run: &mut Run,
    rules: &Rules,
    max_clues: usize,
    settings: &Settings,
) -> Result<(), JobError> {
    run.remark("certified", false);
    if run.rows() > 0 {
        return Ok(());
    }
    run.status("certifying")?;
    let prove = || certifier.census(rules, max_clues, &settings.engine, &settings.budget);
    if let Some(puzzle) = in_time(settings.pool()?.install(prove), "--certify")?.ok_or(Stopped)? {
        return Err(JobError::failed(format_args!("the census missed the unique puzzle {puzzle}")));
    }
    run.remark("certified", true);
    Ok(())
}

/// What a census makes of its scans.
struct GridScans<'a> {
    request: &'a Census,
    group: Group,
    relabellings: BigUint,
    budget: &'a Budget,
}

impl GridScans<'_> {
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

impl Scanner for GridScans<'_> {
    type About = Share;

    fn options(&self, subject: &mut Subject<Share>) -> Result<ScanOptions, EngineError> {
        let mut options =
            ScanOptions { max_clues: self.request.max_clues, ..ScanOptions::default() };
        if self.request.symmetry {
            options.automorphisms = automorphisms(&self.group, &subject.grid, self.budget)?;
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
        let solution = canonical.map.apply_to_grid(&subject.grid);
        let row = ResultRow::of_puzzle(&canonical.form).with("solution", solution);
        Ok(vec![row.with("orbit", orbit.to_string())])
    }
}
