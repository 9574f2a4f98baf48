//! What a shared scan finds of one grid.

use std::ops::ControlFlow;

use super::judge::{CellBits, Judge};
use super::{ScanHalt, ScanStats};
use crate::engine::Engine;
use crate::model::{Budget, Grid, Puzzle};

/// Every minimal puzzle of a grid within the bound.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settled {
    /// In any order, and some perhaps twice.
    pub puzzles: Vec<Puzzle>,
    pub stats: ScanStats,
}

impl Settled {
    /// Adds the puzzles that `search` shows to a judge.
    pub(super) fn add(
        &mut self,
        grid: &Grid,
        pool: &[CellBits],
        engine: &mut dyn Engine,
        budget: &Budget,
        search: impl FnOnce(&mut Judge) -> Result<(), ScanHalt>,
    ) -> Result<(), ScanHalt> {
        budget.check()?;
        let found = &mut |puzzle| {
            self.puzzles.push(puzzle);
            ControlFlow::Continue(())
        };
        let judge = &mut Judge::new(grid, pool, engine, budget, found);
        search(judge)?;
        self.stats += judge.stats;
        Ok(())
    }
}
