//! The last word on clues that hit every set that a tuned enumerator tracks.
//!
//! The enumerators only ever narrow the search by true unavoidable sets. Whatever is left comes
//! here, and is either shown a set that it misses or found unique by the engine.
//!
//! A judge serves one part, and asks only questions whose answer depends on the puzzle alone. So
//! the order of a part's results does not depend on what the engine was asked before.

use std::ops::ControlFlow;

use super::stretch::{Allowance, Branch};
use super::{ScanHalt, ScanStats};
use crate::engine::{Engine, Verdict};
use crate::model::{Budget, Cell, Clue, Grid, Puzzle};

/// The cells of a board of up to 128 cells: cell `c` is bit `c`.
pub(crate) type CellBits = u128;

/// Learnt sets past this many replace older ones.
const LEARNT_LIMIT: usize = 1 << 13;

pub(crate) fn bits_of(cells: impl IntoIterator<Item = Cell>) -> CellBits {
    cells.into_iter().fold(0, |board, cell| board | 1 << cell.index())
}

pub(crate) fn cells_of(board: CellBits) -> impl Iterator<Item = Cell> {
    let low = super::family::bits(board as u64);
    low.chain(super::family::bits((board >> 64) as u64).map(|bit| bit + 64)).map(Cell::new)
}

pub(crate) struct Judge<'a> {
    grid: &'a Grid,
    engine: &'a mut dyn Engine,
    pub(super) budget: &'a Budget,
    found: &'a mut dyn FnMut(Puzzle) -> ControlFlow<()>,
    pub(crate) stats: ScanStats,
    pub(super) allowance: Allowance,
    pub(super) pool: &'a [CellBits],
    /// Whether the pool has every minimal unavoidable set, and so answers for the engine.
    pub(crate) knows_all: bool,
    pub(super) learnt: Vec<CellBits>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(
        grid: &'a Grid,
        pool: &'a [CellBits],
        engine: &'a mut dyn Engine,
        budget: &'a Budget,
        found: &'a mut dyn FnMut(Puzzle) -> ControlFlow<()>,
    ) -> Self {
        let (stats, allowance) = (ScanStats::default(), Allowance::UNLIMITED);
        Self {
            grid,
            engine,
            budget,
            found,
            stats,
            allowance,
            pool,
            knows_all: false,
            learnt: Vec::new(),
        }
    }

    /// Adds a branch to what a pause leaves.
    #[cold]
    pub(super) fn leave(&self, halt: ScanHalt, clues: CellBits, live: CellBits) -> ScanHalt {
        halt.leaving(|| Branch::of(self.grid.rules(), cells_of(clues), cells_of(live)))
    }

    /// An unavoidable set that the clues miss. If there is none and they are minimal, they are reported.
    #[inline(always)]
    pub(super) fn missed_set(&mut self, clues: CellBits) -> Result<Option<CellBits>, ScanHalt> {
        for sets in [&self.learnt, self.pool] {
            if let Some(&set) = sets.iter().find(|&set| set & clues == 0) {
                return Ok(Some(set));
            }
        }
        self.ask(clues)
    }

    /// [`Self::missed_set`] for clues that are known to hit the pool and all that was learnt.
    pub(super) fn ask(&mut self, clues: CellBits) -> Result<Option<CellBits>, ScanHalt> {
        self.budget.check()?;
        let puzzle = self.grid.puzzle_of(cells_of(clues));
        self.stats.solver_calls += u64::from(!self.knows_all);
        if !self.knows_all
            && let Verdict::Multiple(first, second) = self.engine.check(&puzzle)?
        {
            return Ok(Some(self.learn(if first == *self.grid { &second } else { &first })));
        }
        if self.every_clue_is_needed(clues)? && (self.found)(puzzle).is_break() {
            return Err(ScanHalt::Enough);
        }
        Ok(None)
    }

    /// Whether no clue follows from the others. One that does is redundant in every superset.
    pub(super) fn every_clue_is_needed(&mut self, clues: CellBits) -> Result<bool, ScanHalt> {
        // A clue is needed if it alone hits some set.
        let mut doubtful = clues;
        for set in self.pool.iter().chain(&self.learnt) {
            let hit = set & clues;
            doubtful &= if hit & hit.wrapping_sub(1) == 0 { !hit } else { !0 };
            if doubtful == 0 {
                break;
            }
        }
        if self.knows_all {
            return Ok(doubtful == 0);
        }
        for cell in cells_of(doubtful) {
            let mut broken = self.grid.puzzle_of(cells_of(clues).filter(|&other| other != cell));
            broken.add(Clue::RuledOut(cell, self.grid.digit(cell)));
            self.stats.solver_calls += 1;
            let Some(other) = self.engine.solve(&broken)? else {
                return Ok(false);
            };
            self.learn(&other);
        }
        Ok(true)
    }

    fn learn(&mut self, other: &Grid) -> CellBits {
        let pairs = self.grid.digits().iter().zip(other.digits());
        let set = pairs.rev().fold(0, |set, (a, b)| set << 1 | CellBits::from(a != b));
        if self.learnt.len() < LEARNT_LIMIT {
            self.learnt.push(set);
        } else {
            self.learnt[self.stats.solver_calls as usize % LEARNT_LIMIT] = set;
        }
        set
    }
}
