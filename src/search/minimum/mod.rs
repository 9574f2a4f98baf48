//! A grid's minimum: the fewest clues of any unique puzzle, with a witness.
//!
//! A heuristic gives the upper bound. Scans then raise the lower bound one clue at a time, until
//! one finds a puzzle or the bounds meet. Each scan costs several times the one before, so the
//! early ones are nearly free, and a run that is cut short still has both bounds.
//!
//! ```
//! use cluesat::engine::EngineOptions;
//! use cluesat::model::{Budget, Grid, Rules};
//! use cluesat::search::minimum::fewest_clues;
//!
//! let grid = Grid::parse(&Rules::classic(4)?, "1234341221434321")?;
//! let found = fewest_clues(&EngineOptions::default(), &grid, &Budget::unlimited())?;
//! assert_eq!(found.exact(), Some(4));
//! assert!(found.witness.is_solved_by(&grid));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod heuristic;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::Mutex;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(crate) use self::heuristic::upper_bound;
use super::scan::{Scan, ScanOptions, ScanStats};
use crate::engine::{EngineError, EngineOptions};
use crate::model::{Budget, Cell, Grid, Puzzle};
use crate::symmetry::Group;

/// What is known of a grid's minimum.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Minimum {
    /// No unique puzzle has fewer clues.
    pub lower: usize,
    /// The clues of the witness. The minimum is settled when this equals `lower`.
    pub upper: usize,
    /// A unique puzzle of the grid.
    pub witness: Puzzle,
    /// The work of the scans.
    pub stats: ScanStats,
}

impl Minimum {
    /// The minimum, unless the budget ended before the bounds met.
    pub fn exact(&self) -> Option<usize> {
        (self.lower == self.upper).then_some(self.upper)
    }
}

/// Finds a grid's minimum on the current rayon pool, with an engine for each thread.
///
/// If the budget ends first, the result has the bounds reached, and no [`Minimum::exact`] value.
///
/// # Errors
/// If an engine fails.
pub fn fewest_clues(
    engine: &EngineOptions,
    grid: &Grid,
    budget: &Budget,
) -> Result<Minimum, EngineError> {
    // Automorphisms only save work, so a grid whose own cannot be listed still gets its bounds.
    let automorphisms = Group::of(grid.rules()).automorphisms(grid, budget).unwrap_or_default();
    minimum(grid, &automorphisms, engine, budget, Progress::default(), &mut |_| {})
}

/// How far [`minimum`] has got. It resumes from this, for the same grid, automorphisms and
/// [`Scan::VERSION`]. The default is the start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// No unique puzzle has fewer clues. The current scan looks for this many.
    pub lower: usize,
    /// The row-major cells of the best puzzle known, once the heuristic has finished.
    pub witness: Option<Vec<usize>>,
    /// This many parts of the current scan, from the first, hold no puzzle.
    pub parts_done: usize,
    /// The parts of the current scan.
    pub parts: usize,
    /// The work so far.
    pub stats: ScanStats,
}

/// [`fewest_clues`] for a run that can be watched and resumed.
///
/// `automorphisms` is as in [`ScanOptions`]. `report` is called, by one thread at a time, whenever
/// there is progress. The witness does not depend on the threads, or on where the run was resumed.
pub(crate) fn minimum(
    grid: &Grid,
    automorphisms: &[Vec<Cell>],
    engine: &EngineOptions,
    budget: &Budget,
    resume: Progress,
    report: &mut (dyn FnMut(&Progress) + Send),
) -> Result<Minimum, EngineError> {
    let mut progress = resume;
    let mut witness = match &progress.witness {
        Some(cells) => grid.puzzle_of(grid.rules().cells().filter(|c| cells.contains(&c.index()))),
        None => upper_bound(grid, &mut *engine.build(budget)?, budget, 0)?,
    };
    let mut options = ScanOptions { max_clues: None, automorphisms: automorphisms.to_vec() };
    // A heuristic that was cut short is not recorded, so a resumed run repeats it in full.
    while !budget.is_spent() {
        progress.witness = Some(witness.clues().map(|clue| clue.cell().index()).collect());
        report(&progress);
        if progress.lower >= witness.clue_count() {
            break;
        }
        options.max_clues = Some(progress.lower);
        match first_puzzle(grid, &options, engine, budget, &mut progress, report) {
            Ok(Some(puzzle)) => witness = puzzle,
            Ok(None) => (progress.lower, progress.parts_done) = (progress.lower + 1, 0),
            Err(EngineError::Stopped) => break,
            Err(error) => return Err(error),
        }
    }
    let Progress { lower, stats, .. } = progress;
    Ok(Minimum { lower, upper: witness.clue_count(), witness, stats })
}

/// What the threads of one scan share.
struct Race<'a> {
    progress: &'a mut Progress,
    report: &'a mut (dyn FnMut(&Progress) + Send),
    next: usize,
    empty: Vec<bool>,
    /// The parts that have started, each with the budget that calls it off.
    running: Vec<(usize, Budget)>,
    /// The puzzle of the lowest part that is known to have one.
    best: Option<(usize, Puzzle)>,
}

impl Race<'_> {
    fn start(&mut self, budget: &Budget) -> Option<(usize, Budget)> {
        if self.best.is_some() || self.next >= self.empty.len() {
            return None;
        }
        self.running.push((self.next, budget.child(None)));
        self.next += 1;
        self.running.last().cloned()
    }

    fn finish(&mut self, part: usize, stats: ScanStats, puzzle: Option<Puzzle>) {
        self.running.retain(|(other, _)| *other != part);
        self.progress.stats += stats;
        self.empty[part] = puzzle.is_none();
        if let Some(puzzle) = puzzle.filter(|_| !self.is_beaten(part)) {
            self.best = Some((part, puzzle));
            let later = self.running.iter().filter(|(other, _)| *other > part);
            later.for_each(|(_, budget)| budget.cancel());
        }
        while self.empty.get(self.progress.parts_done) == Some(&true) {
            self.progress.parts_done += 1;
        }
        (self.report)(self.progress);
    }

    fn is_beaten(&self, part: usize) -> bool {
        self.best.as_ref().is_some_and(|(best, _)| *best < part)
    }
}

/// The first puzzle of the first part that has one.
fn first_puzzle(
    grid: &Grid,
    options: &ScanOptions,
    engine: &EngineOptions,
    budget: &Budget,
    progress: &mut Progress,
    report: &mut (dyn FnMut(&Progress) + Send),
) -> Result<Option<Puzzle>, EngineError> {
    let scan = Scan::new(grid, options, budget)?;
    progress.parts = scan.parts();
    let (next, empty) = (progress.parts_done, vec![false; scan.parts()]);
    let race = Mutex::new(Race { progress, report, next, empty, running: Vec::new(), best: None });
    let lock = || race.lock().expect("no thread has panicked");
    let budget = &budget.child(None);
    let work = |_| {
        let mut engine = engine.build(budget)?;
        let start = || lock().start(budget);
        while let Some((part, own_budget)) = start() {
            let mut first = None;
            let outcome = scan.run_part(part, &mut *engine, &own_budget, &mut |puzzle| {
                first = Some(puzzle);
                ControlFlow::Break(())
            });
            match outcome {
                Ok(stats) => lock().finish(part, stats, first),
                Err(EngineError::Stopped) if lock().is_beaten(part) => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    };
    let threads = (0..rayon::current_num_threads()).into_par_iter();
    let errors: Vec<EngineError> =
        threads.filter_map(|thread| work(thread).err().inspect(|_| budget.cancel())).collect();
    let best = lock().best.take().map(|(_, puzzle)| puzzle);
    match errors.into_iter().max_by_key(|error| *error != EngineError::Stopped) {
        Some(EngineError::Stopped) if best.is_some() => Ok(best),
        Some(error) => Err(error),
        None => Ok(best),
    }
}
