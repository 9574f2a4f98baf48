//! Unavoidable sets for somebody else's solver to hit.
//!
//! This is the loop of [`bound`](super::bound) with no proof kept: sets are added until the smallest
//! choices of cells that hit them all are unique puzzles, or a fixed effort is spent.

use itertools::Itertools;

use super::super::formula::hit_clause;
use super::super::totalizer::clue_lit;
use super::bound::BoundProver;
use super::shape;
use crate::cnf::ClauseSink;
use crate::engine::sat::Varisat;
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, CellSet, Grid, Rules, Stopped};

/// The effort on one limit, in bytes of the solver's proof. Unlike time it is the same everywhere.
const EFFORT_PER_LIMIT: u64 = 1 << 25;
/// The most choices of cells that are looked at.
const MAX_CHOICES: usize = 20_000;
/// Past this size one look at a nearly empty board can take minutes.
const MAX_REFINED_SIZE: usize = 9;

/// Some of a grid's unavoidable sets, of which none holds another.
pub(crate) struct SetsToHit {
    /// In ascending order of size.
    pub sets: Vec<CellSet>,
    /// Whether the fewest cells that hit them all are as many as the grid's minimum.
    pub is_exact: bool,
}

pub(crate) fn sets_to_hit(
    grid: &Grid,
    engine: &mut dyn Engine,
    budget: &Budget,
) -> Result<SetsToHit, EngineError> {
    let (rules, mut prover) = (grid.rules(), BoundProver::new(grid));
    let (mut limit, mut is_exact) = (prover.learn_small_sets(budget)?, false);
    let mut choices = 0..if rules.size() <= MAX_REFINED_SIZE { MAX_CHOICES } else { 0 };
    'limits: while !is_exact && !choices.is_empty() {
        let (sets, mut solver) = (prover.sets(), Varisat::new(budget));
        shape::tree(rules, &sets, &shape::packing(rules, &sets), budget)?
            .emit_at_most(limit, &mut solver);
        sets.iter().for_each(|set| solver.add_clause(&hit_clause(set)));
        for _ in &mut choices {
            let effort = EFFORT_PER_LIMIT.saturating_sub(solver.effort());
            let Ok(model) = solver.solve_within(&[], effort) else { break 'limits };
            let Some(model) = model else { break };
            let cells = rules.cells().filter(|&cell| model.holds(clue_lit(cell))).collect_vec();
            let missed = prover.learn_missed_set(&grid.puzzle_of(cells.iter().copied()), engine)?;
            is_exact |= missed.is_none();
            let another = || cells.iter().map(|&cell| !clue_lit(cell)).collect();
            solver.add_clause(&missed.as_ref().map_or_else(another, hit_clause));
        }
        limit += 1;
    }
    budget.check()?;
    let mut sets: Vec<CellSet> = Vec::new();
    for set in prover.sets() {
        if !sets.iter().any(|smaller| smaller.iter().all(|cell| set.contains(cell))) {
            sets.push(set);
        }
    }
    Ok(SetsToHit { sets, is_exact })
}

/// Writes "at most `limit` cells are clues", where the cell with index i is one if variable i + 1
/// holds, and returns the number of variables.
pub(crate) fn emit_clue_limit(
    rules: &Rules,
    limit: usize,
    sink: &mut dyn ClauseSink,
    budget: &Budget,
) -> Result<u32, Stopped> {
    Ok(shape::tree(rules, &[], &[], budget)?.emit_at_most(limit, sink))
}
