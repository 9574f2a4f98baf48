//! The plain enumerator: every minimal puzzle below a branch, for any board.
//!
//! It branches on an unavoidable set that no clue hits, and each branch kills the cells of its
//! earlier siblings. When it knows no such set, the engine supplies one or finds the clues unique.
//! So its answer is right whichever sets it starts with.
//!
//! It asks only questions whose answer depends on the puzzle alone, so that the order of the
//! results does not depend on what the engine was asked before.

use std::ops::ControlFlow;

use super::family::{self, Family};
use super::stretch::{Allowance, Branch};
use super::{ScanHalt, ScanStats};
use crate::engine::{Engine, Verdict};
use crate::model::{Budget, Cell, Clue, Grid, Puzzle};

/// A level keeps no more learnt sets than fit this many words.
const LEVEL_WORDS: usize = 1 << 14;
/// With fewer clues to go, finding a redundant clue early costs more than it saves.
const MINIMALITY_HORIZON: usize = 4;
const POLL_INTERVAL: u64 = 64;

pub(super) struct Walk<'a> {
    grid: &'a Grid,
    engine: &'a mut dyn Engine,
    budget: &'a Budget,
    found: &'a mut dyn FnMut(Puzzle) -> ControlFlow<()>,
    pub(super) stats: ScanStats,
    pub(super) allowance: Allowance,
    /// Unavoidable sets: those given at the start, then those learnt.
    known: Family,
    clues: Vec<Cell>,
    clue_row: Vec<u64>,
    /// For each clue, a set that at one time it alone hit.
    private: Vec<Vec<u64>>,
    levels: Vec<Level>,
}

/// A node on the path from the branch's root.
struct Level {
    clue_count: usize,
    unhit: Family,
    live: Vec<u64>,
    untried: Vec<Cell>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(
        grid: &'a Grid,
        known: Family,
        engine: &'a mut dyn Engine,
        budget: &'a Budget,
        found: &'a mut dyn FnMut(Puzzle) -> ControlFlow<()>,
    ) -> Self {
        let (clues, clue_row, private, levels, stats) = Default::default();
        let allowance = Allowance::UNLIMITED;
        Self {
            grid,
            engine,
            budget,
            found,
            stats,
            allowance,
            known,
            clues,
            clue_row,
            private,
            levels,
        }
    }

    /// Reports each minimal puzzle made of `clues` and live cells, with at most `max_clues` in all.
    pub(super) fn run(
        &mut self,
        clues: &[u64],
        live: &[u64],
        max_clues: usize,
    ) -> Result<(), ScanHalt> {
        self.clues = family::cells(clues).collect();
        self.clue_row = clues.to_vec();
        self.private.clear();
        let mut unhit = Family::new(self.grid.rules().cell_count());
        unhit.select(&self.known, |set| !family::intersects(set, clues));
        self.open(unhit, live.to_vec(), max_clues)?;
        while let Some(level) = self.levels.last_mut() {
            for cell in self.clues.drain(level.clue_count..) {
                family::remove(&mut self.clue_row, cell);
            }
            let Some(cell) = level.untried.pop() else {
                self.levels.pop();
                continue;
            };
            family::remove(&mut level.live, cell);
            family::insert(&mut self.clue_row, cell);
            self.clues.push(cell);
            let mut unhit = Family::new(self.grid.rules().cell_count());
            unhit.select(&level.unhit, |set| !family::contains(set, cell));
            let live = level.live.clone();
            self.open(unhit, live, max_clues)?;
            if self.allowance.is_used_by(&self.stats) {
                return Err(ScanHalt::Paused(self.frontier()));
            }
        }
        Ok(())
    }

    fn frontier(&self) -> Vec<Branch> {
        let open = self.levels.iter().rev().filter(|level| !level.untried.is_empty());
        open.map(|level| {
            let clues = self.clues[..level.clue_count].iter().copied();
            Branch::of(self.grid.rules(), clues, family::cells(&level.live))
        })
        .collect()
    }

    /// Settles the current clues, or pushes a level that branches on them.
    fn open(
        &mut self,
        mut unhit: Family,
        live: Vec<u64>,
        max_clues: usize,
    ) -> Result<(), ScanHalt> {
        if self.stats.nodes.is_multiple_of(POLL_INTERVAL) {
            self.budget.check()?;
        }
        self.stats.nodes += 1;
        let left = max_clues - self.clues.len();
        if unhit.packs_more_than(left, &live)
            || left >= MINIMALITY_HORIZON && !self.every_clue_is_needed()?
        {
            return Ok(());
        }
        if unhit.len() == 0 {
            let puzzle = self.grid.puzzle_of(self.clues.iter().copied());
            self.stats.solver_calls += 1;
            let Verdict::Multiple(first, second) = self.engine.check(&puzzle)? else {
                if self.every_clue_is_needed()? && (self.found)(puzzle).is_break() {
                    return Err(ScanHalt::Enough);
                }
                return Ok(());
            };
            unhit.push(&self.learn(if first == *self.grid { &second } else { &first }));
        }
        if let Some(set) = unhit.narrowest(&live).filter(|_| left > 0) {
            let mut untried: Vec<Cell> = family::cells(&set).collect();
            untried.reverse();
            self.levels.push(Level { clue_count: self.clues.len(), unhit, live, untried });
        }
        Ok(())
    }

    /// Whether no clue follows from the others. One that does is redundant in the whole branch.
    fn every_clue_is_needed(&mut self) -> Result<bool, ScanHalt> {
        self.private.resize(self.clues.len(), vec![0; self.clue_row.len()]);
        for index in 0..self.clues.len() {
            let cell = self.clues[index];
            let is_private = |set: &&[u64]| {
                family::contains(set, cell) && family::overlap(set, &self.clue_row) == 1
            };
            if is_private(&self.private[index].as_slice()) {
                continue;
            }
            let chosen_at = self.levels.iter().find(|level| level.clue_count == index);
            let candidates = chosen_at.map_or(&self.known, |level| &level.unhit);
            if let Some(set) = candidates.iter().find(is_private) {
                self.private[index].copy_from_slice(set);
                continue;
            }
            let mut broken = self.grid.puzzle_of(self.clues.iter().copied().filter(|&c| c != cell));
            broken.add(Clue::RuledOut(cell, self.grid.digit(cell)));
            self.stats.solver_calls += 1;
            let Some(other) = self.engine.solve(&broken)? else {
                return Ok(false);
            };
            self.private[index] = self.learn(&other);
        }
        Ok(true)
    }

    /// Keeps the set in which another grid differs, at each level whose clues miss it.
    fn learn(&mut self, other: &Grid) -> Vec<u64> {
        let set = family::row_of(self.known.width(), self.grid.difference(other).iter());
        let missed = self.clues.iter().take_while(|&&cell| !family::contains(&set, cell)).count();
        let levels = self.levels.iter_mut().filter(|level| level.clue_count <= missed);
        for sets in levels.map(|level| &mut level.unhit).chain([&mut self.known]) {
            if sets.len() * sets.width() < LEVEL_WORDS {
                sets.push(&set);
            }
        }
        set
    }
}
