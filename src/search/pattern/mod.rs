//! The unique puzzles whose clues lie on given cells.
//!
//! The search gives the cells digits one by one. Digits that are not used yet are interchangeable,
//! so only the least of them is tried, and each puzzle appears once for all its relabellings.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use cluesat::engine::EngineOptions;
//! use cluesat::model::{Budget, Puzzle, Rules};
//! use cluesat::search::pattern::{Pattern, PatternOptions};
//!
//! let budget = Budget::unlimited();
//! let mut engine = EngineOptions::default().build(&budget)?;
//! let marks = Puzzle::parse(&Rules::classic(4)?, "..1.1.....11....")?;
//! let pattern = Pattern::new(&marks, &PatternOptions::default())?;
//! let mut found = Vec::new();
//! pattern.run(engine.as_mut(), &budget, &mut |puzzle, _solution| {
//!     found.push(puzzle);
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!(found[0].clue_cells(), marks.clue_cells());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod parts;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::ops::ControlFlow;

use itertools::Itertools;
use parts::{Part, Parts};
use rustc_hash::FxHashSet;

use super::near::StartError;
use super::near::minimality::keep_minimal;
use super::near::sieve::Sieve;
use crate::engine::{Engine, EngineError, Verdict};
use crate::model::{
    Budget, Cell, Clue, Digit, DigitSet, Grid, Puzzle, RegionRules, Rules, Stopped,
};
use crate::search::with;
use crate::simd::Level;

/// A part fills as many of the last cells as have at most this many assignments, clashes included.
const ASSIGNMENTS_IN_A_PART: u64 = 1 << 20;
/// This many of the last cells are filled without inference, which would cost more than it prunes.
const UNPRUNED_CELLS: usize = 3;
/// The engine gets about this many puzzles at a time.
const BATCH: usize = 1024;

/// Which puzzles count.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PatternOptions {
    /// Only the minimal ones.
    pub minimal: bool,
}

/// An exhaustive search of a set of clue cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    rules: RegionRules,
    /// The puzzle that marks the cells, with its digits renamed in the order of `cells`.
    marks: Puzzle,
    /// In the order in which they are filled.
    cells: Vec<Cell>,
    minimal: bool,
}

impl Pattern {
    /// Changes whenever the parts do, so that a stored run is never continued with other parts.
    pub(crate) const VERSION: u32 = 1;

    /// The pattern of the cells in which `marks` has a clue. Its digits may clash; if they do not,
    /// the search begins with them.
    ///
    /// # Errors
    /// If `marks` is a pencilmark puzzle, or its rules have constraints.
    pub fn new(marks: &Puzzle, options: &PatternOptions) -> Result<Self, StartError> {
        let rules = marks.rules().regions_only()?;
        if marks.is_pencilmark() {
            return Err(StartError::Pencilmarks);
        }
        let cells = filling_order(marks);
        let digits = cells.iter().filter_map(|&cell| marks.given(cell)).collect_vec();
        let names = digits.iter().unique().collect_vec();
        let mut marks = marks.clone();
        for (&cell, digit) in cells.iter().zip(&digits) {
            let index = names.iter().take_while(|&&name| name != digit).count();
            marks.add(Clue::Given(cell, Digit::from_index(index)));
        }
        Ok(Self { rules, marks, cells, minimal: options.minimal })
    }

    /// Shows each puzzle to `visit`, with its solution, until it breaks. Every engine gives the same
    /// ones in the same order. No two are relabellings of each other, but some may be of one class.
    ///
    /// # Errors
    /// If the engine fails or the budget runs out. At 9×9, few patterns can be searched to the end.
    pub fn run(
        &self,
        engine: &mut dyn Engine,
        budget: &Budget,
        visit: &mut dyn FnMut(Puzzle, Grid) -> ControlFlow<()>,
    ) -> Result<(), EngineError> {
        let mut flow = ControlFlow::Continue(());
        for part in self.parts(budget) {
            self.run_part(&part?, engine, budget, &mut |puzzle, solution| {
                flow = visit(puzzle, solution);
                flow
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The parts, in an order that depends only on the marks. They take turns among distant
    /// corners of the search, so that a run that cannot finish is a fair sample.
    pub(crate) fn parts(&self, budget: &Budget) -> Parts<'_> {
        let size = self.rules().size() as u64;
        let depth = self.cells.len().saturating_sub(ASSIGNMENTS_IN_A_PART.ilog(size) as usize);
        let root = (!self.has_swappable_lines()).then(|| Puzzle::empty(self.rules()));
        Parts::new(self, root, depth, budget)
    }

    /// [`Self::run`] for one part. The parts can run in any order.
    pub(crate) fn run_part(
        &self,
        part: &Part,
        engine: &mut dyn Engine,
        budget: &Budget,
        visit: &mut dyn FnMut(Puzzle, Grid) -> ControlFlow<()>,
    ) -> Result<(), EngineError> {
        let mut sieve = Sieve::new(Level::current(), budget);
        let (mut pending, mut filled) = (vec![part.filled.clone()], Vec::new());
        while let Some(puzzle) = pending.pop() {
            let depth = puzzle.clue_count();
            let live = self.live_clues(&mut sieve, &puzzle)?;
            if self.cells.len() - depth > UNPRUNED_CELLS {
                pending.extend(self.choices(&puzzle, &live).map(|clue| with(&puzzle, clue)));
            } else {
                self.fill(puzzle, &live, &mut filled);
            }
            if filled.len() >= BATCH || pending.is_empty() {
                let found = self.keep_wanted(engine, std::mem::take(&mut filled))?;
                if found.into_iter().try_for_each(|(puzzle, grid)| visit(puzzle, grid)).is_break() {
                    break;
                }
            }
        }
        Ok(())
    }

    fn rules(&self) -> &Rules {
        self.marks.rules()
    }

    /// For each cell of the pattern that is still blank, the digits that inference leaves it.
    fn live_clues(&self, sieve: &mut Sieve, puzzle: &Puzzle) -> Result<Vec<DigitSet>, Stopped> {
        let sorted = sieve.skim(puzzle, |clue| self.marks.given(clue.cell()).is_some())?;
        let mut live = vec![DigitSet::EMPTY; self.rules().cell_count()];
        for clue in sorted.unique.into_iter().map(|(clue, _)| clue).chain(sorted.multiple) {
            live[clue.cell().index()].insert(clue.digit());
        }
        Ok(live)
    }

    /// The clues to try in the next cell of a puzzle that is not full yet.
    fn choices(&self, puzzle: &Puzzle, live: &[DigitSet]) -> impl Iterator<Item = Clue> + use<> {
        let (rules, depth) = (self.rules(), puzzle.clue_count());
        let (cell, later) = (self.cells[depth], self.cells.len() - depth - 1);
        let used = self.cells[..depth].iter().filter_map(|&cell| puzzle.given(cell));
        let used = used.max().map_or(0, |highest| highest.index() + 1);
        let seen: DigitSet = rules.peers(cell).iter().filter_map(|&at| puzzle.given(at)).collect();
        // Two digits that no clue uses could trade places in any solution.
        let digits = match self.rules.least_clues().saturating_sub(used + later) {
            0 => DigitSet::full(used + 1),
            1 => DigitSet::only(Digit::from_index(used)),
            _ => DigitSet::EMPTY,
        };
        (digits & (live[cell.index()] - seen)).iter().map(move |digit| Clue::Given(cell, digit))
    }

    fn fill(&self, puzzle: Puzzle, live: &[DigitSet], filled: &mut Vec<Puzzle>) {
        if puzzle.clue_count() == self.cells.len() {
            return filled.push(puzzle);
        }
        self.choices(&puzzle, live).for_each(|clue| self.fill(with(&puzzle, clue), live, filled));
    }

    fn keep_wanted(
        &self,
        engine: &mut dyn Engine,
        puzzles: Vec<Puzzle>,
    ) -> Result<Vec<(Puzzle, Grid)>, EngineError> {
        let verdicts = engine.check_batch(&puzzles.iter().collect_vec());
        let mut unique = Vec::new();
        for (puzzle, verdict) in puzzles.into_iter().zip(verdicts) {
            if let Verdict::Unique(solution) = verdict? {
                unique.push((puzzle, solution));
            }
        }
        if self.minimal { keep_minimal(engine, unique) } else { Ok(unique) }
    }

    /// Whether two rows, or two columns, have no clue and could trade places in any solution.
    fn has_swappable_lines(&self) -> bool {
        let rules = self.rules();
        let regions: FxHashSet<Vec<Cell>> =
            rules.regions().iter().map(|r| r.cells().iter().copied().sorted().collect()).collect();
        let is_blank = |line: &&[Cell]| line.iter().all(|&cell| self.marks.given(cell).is_none());
        let can_swap = |one: &[Cell], other: &[Cell]| {
            let mut image = rules.cells().collect_vec();
            one.iter().zip(other).for_each(|(a, b)| image.swap(a.index(), b.index()));
            let moved = |cells: &[Cell]| cells.iter().map(|at| image[at.index()]).collect_vec();
            regions.iter().all(|cells| {
                let mut cells = moved(cells);
                cells.sort_unstable();
                regions.contains(&cells)
            })
        };
        rules.regions()[..2 * rules.size()].chunks(rules.size()).any(|lines| {
            let blank = lines.iter().map(|line| line.cells()).filter(is_blank).collect_vec();
            blank.iter().array_combinations().any(|[one, other]| can_swap(one, other))
        })
    }
}

/// The marked cells, each the one with the most peers before it, so that clashes come early.
fn filling_order(marks: &Puzzle) -> Vec<Cell> {
    let mut left = marks.clue_cells().iter().collect_vec();
    let mut earlier_peers = vec![0; marks.rules().cell_count()];
    let mut order = Vec::new();
    while let Some(at) = left.iter().position_min_by_key(|c| Reverse(earlier_peers[c.index()])) {
        let cell = left.remove(at);
        marks.rules().peers(cell).iter().for_each(|peer| earlier_peers[peer.index()] += 1);
        order.push(cell);
    }
    order
}
