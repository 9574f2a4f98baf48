//! Every class of minimal puzzle of some rules.

mod by_clues;
mod by_grids;
mod method;

use num_bigint::BigUint;

use self::by_clues::ByClues;
use self::by_grids::ByGrids;
pub use self::method::CensusMethod;
use super::{Search, certified, in_one_piece};
use crate::certificate::Certifier;
use crate::engine::Verdict;
use crate::jobs::certify::in_time;
use crate::jobs::run::{Identity, Run};
use crate::jobs::{
    Certify, Estimate, FoundPuzzle, JobError, Observer, ResultRow, Settings, Shard, Storage,
    Summary,
};
use crate::model::{Grid, Puzzle, Rules, Stopped};
use crate::search::clue_sets::ClueSets;
use crate::search::grids::GridClasses;
use crate::search::minimal::redundant_clues;
use crate::search::scan::Scan;
use crate::symmetry::{Canonical, Group};

/// Finds the canonical form of every class of minimal puzzle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Census {
    /// The rules.
    pub rules: Rules,
    /// The most clues that a puzzle may have.
    pub max_clues: Option<usize>,
    /// Whether symmetry saves work. Without it, every grid is scanned or every clue set is tried,
    /// under regions alone up to relabelling.
    pub symmetry: bool,
    /// Certifies a census that finds nothing. That needs `max_clues`, and the census in one piece.
    pub certify: Option<Certify>,
    /// How it searches. Without one, it [picks](Self::method_for) it.
    pub method: Option<CensusMethod>,
    /// The most grids with which clue sets are refuted. It changes the time, and never the answer.
    pub pool: Option<usize>,
}

impl Census {
    /// A census with no bound.
    pub fn new(rules: &Rules) -> Self {
        let rules = rules.clone();
        Self { rules, max_clues: None, symmetry: true, certify: None, method: None, pool: None }
    }

    /// Samples the work, for some seconds, to tell how long all of it would take.
    ///
    /// # Errors
    /// If the request is unfit, an engine fails, or the budget runs out.
    pub fn estimate(&self, settings: &Settings) -> Result<Estimate, JobError> {
        let (group, budget) = (Group::of(&self.rules), &settings.budget);
        match self.method_for(settings, &Storage::default())? {
            CensusMethod::Grids => ByGrids::new(self, &group, budget).estimate(settings),
            CensusMethod::Clues => ByClues::new(self, &group, budget)?.estimate(settings),
        }
    }

    /// The smallest shard of the census by clue sets that is sure to find the class of a minimal
    /// puzzle. Running it checks a search that is too long to run whole.
    ///
    /// # Errors
    /// If the census cannot hold the puzzle, or the budget runs out.
    pub fn shard_of(&self, puzzle: &Puzzle, settings: &Settings) -> Result<Shard, JobError> {
        if *puzzle.rules() != self.rules || puzzle.is_pencilmark() {
            return Err(JobError::unfit(
                "the puzzle must have givens, and the rules of the census",
            ));
        }
        let mut engine = settings.build_engine()?;
        let Verdict::Unique(solution) = engine.check(puzzle)? else {
            return Err(JobError::unfit("the puzzle is not unique, so no census has it"));
        };
        if !redundant_clues(engine.as_mut(), puzzle, &solution)?.is_empty() {
            return Err(JobError::unfit("the puzzle is not minimal, so no census has it"));
        }
        let (group, budget) = (Group::of(&self.rules), &settings.budget);
        ByClues::new(self, &group, budget)?.shard_of(puzzle, budget)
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
            .with("symmetry", self.symmetry);
        let method = self.method_for(settings, storage)?;
        let identity = match method {
            CensusMethod::Grids => identity
                .with("scan_version", Scan::VERSION)
                .with("grids_version", GridClasses::VERSION),
            CensusMethod::Clues => {
                identity.with("method", method.name()).with("clues_version", ClueSets::VERSION)
            }
        };
        identity.run(settings, storage, observer, |run, settings| {
            run.tally().group("by_clues");
            let (group, budget) = (&Group::of(rules), &settings.budget);
            certified(run, self.certify.as_ref(), given, false, |run, certifier| {
                match method {
                    _ if run.is_complete() => {}
                    CensusMethod::Grids => {
                        ByGrids::new(self, group, budget).search(run, settings)?
                    }
                    CensusMethod::Clues => {
                        ByClues::new(self, group, budget)?.search(run, settings)?
                    }
                }
                certifier.zip(self.max_clues).map_or(Ok(()), |(certifier, max_clues)| {
                    certify_if_empty(certifier, run, rules, max_clues, settings)
                })
            })
        })
    }
}

/// The row of a class, given the solution of the puzzle that has this form.
fn class_row(canonical: &Canonical, solution: &Grid, orbit: &BigUint) -> ResultRow {
    let solution = canonical.map.apply_to_grid(solution);
    ResultRow::of_puzzle(&canonical.form)
        .with("solution", solution)
        .with("orbit", orbit.to_string())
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
