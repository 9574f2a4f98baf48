//! Chooses an enumerator, and holds what it has prepared.

use std::ops::ControlFlow;

use super::bands::{self, Bands};
use super::family::{self, Family};
use super::hitting::{self, Hitting};
use super::judge::{CellBits, Judge, bits_of, cells_of};
use super::lanes::with_lanes;
use super::split::PartTree;
use super::stretch::Stretch;
use super::walk::Walk;
use super::{ScanHalt, ScanStats, harvest};
use crate::engine::Engine;
use crate::model::{Budget, Cell, Grid, Puzzle, Rules, Stopped};
use crate::search::unavoidable::minimal_sets;
use crate::simd::Level;

/// The enumerators. They find the same puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Plain,
    Hitting(Level),
    Bands(Level),
}

impl Method {
    pub(super) fn fastest(rules: &Rules, max_clues: usize) -> Self {
        if rules.is_classic() && rules.size() == 9 && max_clues <= bands::MAX_CLUES {
            Self::Bands(Level::current())
        } else if rules.cell_count() <= CellBits::BITS as usize {
            Self::Hitting(Level::current())
        } else {
            Self::Plain
        }
    }
}

#[derive(Debug)]
pub(super) enum Plan {
    Plain(Family, PartTree),
    Hitting(Level, harvest::Pool, PartTree),
    Bands(Level, Bands),
}

impl Plan {
    pub(super) fn new(
        method: Method,
        grid: &Grid,
        max_clues: usize,
        automorphisms: &[Vec<Cell>],
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let rules = grid.rules();
        let cell_count = rules.cell_count();
        let mut sets = Family::new(cell_count);
        let split = |sets: &Family, target: usize| {
            let target = target.min(cell_count.saturating_pow(3) / 32).min(PartTree::MAX_LEAVES);
            PartTree::grow(rules.cells(), sets, automorphisms, max_clues, target, budget)
        };
        Ok(match method {
            Method::Plain => {
                for set in minimal_sets(grid, 6, budget)? {
                    sets.push(&family::row_of(sets.width(), set.cells.iter()));
                }
                let tree = split(&sets, (cell_count * cell_count / 32).min(4096))?;
                Self::Plain(sets, tree)
            }
            Method::Bands(level) if grid.rules().is_classic() => {
                let grid = grid.regions_only().expect("classic rules are regions");
                with_lanes!(level, |lanes| {
                    Self::Bands(level, Bands::new(lanes, grid, max_clues, automorphisms, budget)?)
                })
            }
            Method::Hitting(level) | Method::Bands(level) => {
                let pool = with_lanes!(level, |lanes| harvest::for_any_rules(lanes, grid, budget)?);
                for &set in pool.sets.iter().take(PartTree::SETS) {
                    sets.push(&family::row_of(sets.width(), cells_of(set)));
                }
                // Each clue beyond the plain lower bound multiplies the work.
                let slack = max_clues.saturating_sub(hitting::packing(&pool.sets).0);
                let tree = split(&sets, (4usize.saturating_pow(slack as u32) / 16).max(16))?;
                Self::Hitting(level, pool, tree)
            }
        })
    }

    pub(super) fn parts(&self) -> usize {
        match self {
            Self::Plain(_, tree) | Self::Hitting(_, _, tree) => tree.leaf_count(),
            Self::Bands(_, bands) => bands.parts(),
        }
    }

    /// The part that these clues belong to, if any.
    pub(super) fn part_of(&self, clues: &[u64]) -> Option<usize> {
        match self {
            Self::Plain(_, tree) | Self::Hitting(_, _, tree) => tree.leaf_of(clues),
            Self::Bands(_, bands) => bands.part_of(bits_of(family::cells(clues))),
        }
    }

    /// Shows each minimal puzzle that belongs to a part, and perhaps some that belong to others.
    /// The parts of a scan by bands are small, and never pause.
    pub(super) fn run(
        &self,
        grid: &Grid,
        stretch: Stretch,
        engine: &mut dyn Engine,
        budget: &Budget,
        found: &mut dyn FnMut(Puzzle) -> ControlFlow<()>,
    ) -> (Result<(), ScanHalt>, ScanStats) {
        let Stretch { part, allowance, max_clues, .. } = stretch;
        match self {
            Self::Plain(sets, tree) => {
                let mut walk = Walk::new(grid, sets.clone(), engine, budget, found);
                walk.allowance = allowance;
                let outcome = stretch.each_branch(tree.leaf(part), |branch| {
                    walk.run(&branch.clues, &branch.live, max_clues)
                });
                (outcome, walk.stats)
            }
            Self::Hitting(level, pool, tree) => {
                let judge = &mut Judge::new(grid, &pool.sets, engine, budget, found);
                judge.knows_all = pool.is_whole;
                judge.allowance = allowance;
                let outcome = stretch.each_branch(tree.leaf(part), |branch| {
                    let [clues, live] =
                        [&branch.clues, &branch.live].map(|row| bits_of(family::cells(row)));
                    let left = max_clues - clues.count_ones() as usize;
                    with_lanes!(level, |lanes| Hitting::new(lanes, judge).run(clues, live, left))
                });
                (outcome, judge.stats)
            }
            Self::Bands(level, bands) => {
                let judge = &mut Judge::new(grid, &bands.pool, engine, budget, found);
                (with_lanes!(level, |lanes| bands.run_part(lanes, part, judge)), judge.stats)
            }
        }
    }
}
