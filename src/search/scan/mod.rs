//! Scans: every minimal puzzle of a grid, as the hitting sets of its unavoidable sets.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use cluesat::engine::EngineOptions;
//! use cluesat::model::{Budget, Grid, Rules};
//! use cluesat::search::scan::{each_class, each_puzzle};
//!
//! let budget = Budget::unlimited();
//! let mut engine = EngineOptions::default().build(&budget)?;
//! let grid = Grid::parse(&Rules::classic(4)?, "1234341221434321")?;
//! let (mut puzzles, mut classes) = (0, 0);
//! each_puzzle(engine.as_mut(), &grid, Some(4), &budget, &mut |_puzzle| {
//!     puzzles += 1;
//!     ControlFlow::Continue(())
//! })?;
//! each_class(engine.as_mut(), &grid, Some(4), &budget, &mut |_puzzle| {
//!     classes += 1;
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!((puzzles, classes), (12, 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bands;
mod base;
pub(crate) mod family;
pub(crate) mod harvest;
pub(crate) mod hitting;
pub(crate) mod judge;
pub(crate) mod lanes;
mod plan;
mod quota;
pub(crate) mod settled;
pub(crate) mod sharing;
mod split;
mod stacks;
mod stretch;
#[cfg(test)]
mod tests;
mod walk;
mod zone;

use std::ops::{AddAssign, ControlFlow};

use serde::{Deserialize, Serialize};

use self::plan::{Method, Plan};
pub(crate) use self::stretch::Frontier;
use self::stretch::{Allowance, Branch, Stretch};
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Cell, Clue, Grid, Puzzle, Stopped};
use crate::symmetry::{AutomorphismError, Group};

/// Shows each minimal puzzle of a grid with at most `max_clues` clues to `visit`, until it breaks.
///
/// # Errors
/// If the engine fails or the budget runs out.
pub fn each_puzzle(
    engine: &mut dyn Engine,
    grid: &Grid,
    max_clues: Option<usize>,
    budget: &Budget,
    visit: &mut dyn FnMut(Puzzle) -> ControlFlow<()>,
) -> Result<ScanStats, EngineError> {
    let options = ScanOptions { max_clues, automorphisms: Vec::new() };
    Scan::new(grid, &options, budget)?.run(engine, budget, visit)
}

/// As [`each_puzzle`], but shows only one puzzle of each class, which is faster if the grid has
/// automorphisms.
///
/// # Errors
/// If the engine fails, the budget runs out, or the grid has too many automorphisms to list.
pub fn each_class(
    engine: &mut dyn Engine,
    grid: &Grid,
    max_clues: Option<usize>,
    budget: &Budget,
    visit: &mut dyn FnMut(Puzzle) -> ControlFlow<()>,
) -> Result<ScanStats, EngineError> {
    let automorphisms = match Group::of(grid.rules()).automorphisms(grid, budget) {
        Ok(automorphisms) => automorphisms,
        Err(AutomorphismError::Stopped) => return Err(EngineError::Stopped),
        Err(error) => return Err(EngineError::Failed(error.to_string())),
    };
    Scan::new(grid, &ScanOptions { max_clues, automorphisms }, budget)?.run(engine, budget, visit)
}

/// What to scan for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct ScanOptions {
    /// The most clues that a puzzle may have.
    pub max_clues: Option<usize>,
    /// The grid's automorphisms but the identity, each as the image of every cell, or none.
    /// The scan reports one puzzle of each of their orbits.
    pub automorphisms: Vec<Vec<Cell>>,
}

/// The work that a scan has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ScanStats {
    /// Clue sets looked at.
    pub nodes: u64,
    /// Questions put to the engine.
    pub solver_calls: u64,
}

impl AddAssign for ScanStats {
    fn add_assign(&mut self, other: Self) {
        self.nodes += other.nodes;
        self.solver_calls += other.solver_calls;
    }
}

/// Why a part ends early.
pub(crate) enum ScanHalt {
    /// The caller wants no more puzzles.
    Enough,
    /// The allowance is used up, and this is left.
    Paused(Frontier),
    Error(EngineError),
}

impl ScanHalt {
    /// Adds to a pause what a level above it has left.
    #[cold]
    fn leaving(mut self, rest: impl FnOnce() -> Branch) -> Self {
        if let Self::Paused(frontier) = &mut self {
            frontier.push(rest());
        }
        self
    }
}

impl<E: Into<EngineError>> From<E> for ScanHalt {
    fn from(error: E) -> Self {
        Self::Error(error.into())
    }
}

/// A scan of one grid, cut into parts that can run in any order, on any thread or machine.
#[derive(Debug)]
pub(crate) struct Scan {
    grid: Grid,
    max_clues: usize,
    automorphisms: Vec<Vec<Cell>>,
    plan: Plan,
}

impl Scan {
    /// Changes whenever the parts do, so that a checkpoint of other parts is not resumed.
    pub(crate) const VERSION: u32 = 4;

    /// Finds the grid's small unavoidable sets and cuts the search into parts.
    pub(crate) fn new(
        grid: &Grid,
        options: &ScanOptions,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let method = Method::fastest(grid.rules(), options.max_clues.unwrap_or(usize::MAX));
        Self::with_method(method, grid, options, budget)
    }

    fn with_method(
        method: Method,
        grid: &Grid,
        options: &ScanOptions,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let cell_count = grid.rules().cell_count();
        let max_clues = options.max_clues.map_or(cell_count, |bound| bound.min(cell_count));
        let automorphisms = options.automorphisms.clone();
        let plan = Plan::new(method, grid, max_clues, &automorphisms, budget)?;
        Ok(Self { grid: grid.clone(), max_clues, automorphisms, plan })
    }

    /// The number of parts. Like their contents, it depends only on the grid and the options.
    pub(crate) fn parts(&self) -> usize {
        self.plan.parts()
    }

    /// The part that these clues belong to. With automorphisms, some images belong to none.
    pub(crate) fn part_of(&self, puzzle: &Puzzle) -> Option<usize> {
        let width = self.grid.rules().cell_count().div_ceil(64);
        self.plan.part_of(&family::row_of(width, puzzle.clues().map(Clue::cell)))
    }

    /// Shows each puzzle of one part to `found`, until it breaks.
    ///
    /// # Panics
    /// If there is no such part.
    pub(crate) fn run_part(
        &self,
        part: usize,
        engine: &mut dyn Engine,
        budget: &Budget,
        found: &mut dyn FnMut(Puzzle) -> ControlFlow<()>,
    ) -> Result<ScanStats, EngineError> {
        let whole = self.run_within(Allowance::UNLIMITED, part, None, engine, budget, found);
        whole.map(|(stats, _)| stats)
    }

    /// [`Self::run_part`] for one stretch, from the part's start or from a frontier that an earlier
    /// stretch gave. Gives the next frontier, unless the part is over.
    pub(crate) fn run_stretch(
        &self,
        part: usize,
        from: Option<Frontier>,
        engine: &mut dyn Engine,
        budget: &Budget,
        found: &mut dyn FnMut(Puzzle) -> ControlFlow<()>,
    ) -> Result<(ScanStats, Option<Frontier>), EngineError> {
        let is_tuned = !matches!(self.plan, Plan::Plain(..));
        let allowance = Allowance::of_a_stretch(self.grid.rules(), is_tuned);
        self.run_within(allowance, part, from, engine, budget, found)
    }

    fn run_within(
        &self,
        allowance: Allowance,
        part: usize,
        from: Option<Frontier>,
        engine: &mut dyn Engine,
        budget: &Budget,
        found: &mut dyn FnMut(Puzzle) -> ControlFlow<()>,
    ) -> Result<(ScanStats, Option<Frontier>), EngineError> {
        budget.check()?;
        let report = &mut |puzzle: Puzzle| {
            if self.reports(part, &puzzle) { found(puzzle) } else { ControlFlow::Continue(()) }
        };
        let stretch = Stretch { part, from, allowance, max_clues: self.max_clues };
        match self.plan.run(&self.grid, stretch, engine, budget, report) {
            (Ok(()) | Err(ScanHalt::Enough), stats) => Ok((stats, None)),
            (Err(ScanHalt::Paused(frontier)), stats) => Ok((stats, Some(frontier))),
            (Err(ScanHalt::Error(error)), _) => Err(error),
        }
    }

    /// Runs every part in turn, until `found` breaks.
    fn run(
        &self,
        engine: &mut dyn Engine,
        budget: &Budget,
        found: &mut dyn FnMut(Puzzle) -> ControlFlow<()>,
    ) -> Result<ScanStats, EngineError> {
        let (mut stats, mut flow) = (ScanStats::default(), ControlFlow::Continue(()));
        for part in 0..self.parts() {
            stats += self.run_part(part, engine, budget, &mut |puzzle| {
                flow = found(puzzle);
                flow
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(stats)
    }

    /// Whether a puzzle belongs to this part, and is the least of its images that belong to any.
    fn reports(&self, part: usize, puzzle: &Puzzle) -> bool {
        let width = self.grid.rules().cell_count().div_ceil(64);
        let cells: Vec<Cell> = puzzle.clues().map(Clue::cell).collect();
        let own = family::row_of(width, cells.iter().copied());
        let mut image = own.clone();
        self.plan.part_of(&own) == Some(part)
            && !self.automorphisms.iter().any(|map| {
                image.fill(0);
                cells.iter().for_each(|cell| family::insert(&mut image, map[cell.index()]));
                image < own && self.plan.part_of(&image).is_some()
            })
    }
}
