//! A quick search for a puzzle with few clues.
//!
//! It drops a few clues at random and looks, exhaustively, for fewer to take their place. Failing
//! that it moves sideways, to another puzzle with as many. Its effort is counted in work and not
//! in time, so that its answer can be had again.

use std::cell::Cell;
use std::ops::ControlFlow;

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Clue, Grid, Puzzle};
use crate::search::minimal::minimize;
use crate::search::scan::ScanHalt;
use crate::search::scan::harvest;
use crate::search::scan::hitting::Hitting;
use crate::search::scan::judge::{CellBits, Judge, bits_of, cells_of};
use crate::search::scan::lanes::with_lanes;
use crate::simd::Level;

/// Boards too large for the tuned enumerator are only minimised, this many times.
const RESTARTS: u64 = 16;
const DROPPED_CLUES: usize = 6;
const ROUNDS_PER_CELL: usize = 16;
const MAX_NODES: u64 = 2_000_000;
const MAX_SOLVER_CALLS: u64 = 4_000;

/// A unique puzzle of the grid with few clues. If the budget ends, it is the best found so far.
pub(crate) fn upper_bound(
    grid: &Grid,
    engine: &mut dyn Engine,
    budget: &Budget,
    seed: u64,
) -> Result<Puzzle, EngineError> {
    let mut best = grid.to_puzzle();
    match improve(grid, engine, budget, seed, &mut best) {
        Ok(()) | Err(EngineError::Stopped) => Ok(best),
        Err(error) => Err(error),
    }
}

fn improve(
    grid: &Grid,
    engine: &mut dyn Engine,
    budget: &Budget,
    seed: u64,
    best: &mut Puzzle,
) -> Result<(), EngineError> {
    let is_small = grid.rules().cell_count() <= CellBits::BITS as usize;
    for restart in 0..if is_small { 1 } else { RESTARTS } {
        budget.check()?;
        let puzzle = minimize(engine, &grid.to_puzzle(), grid, seed.wrapping_add(restart))?;
        if puzzle.clue_count() < best.clue_count() {
            *best = puzzle;
        }
    }
    if is_small && best.clue_count() > 0 {
        exchange(grid, engine, budget, seed, best)
    } else {
        Ok(())
    }
}

fn exchange(
    grid: &Grid,
    engine: &mut dyn Engine,
    budget: &Budget,
    seed: u64,
    best: &mut Puzzle,
) -> Result<(), EngineError> {
    let (rules, level) = (grid.rules(), Level::current());
    let pool = with_lanes!(level, |lanes| harvest::for_any_rules(lanes, grid, budget)?);
    let latest = Cell::new(None);
    let keep = &mut |puzzle| {
        latest.set(Some(puzzle));
        ControlFlow::Break(())
    };
    let judge = &mut Judge::new(grid, &pool.sets, engine, budget, keep);
    judge.knows_all = pool.is_whole;
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    for _ in 0..ROUNDS_PER_CELL * rules.cell_count() {
        if judge.stats.nodes > MAX_NODES || judge.stats.solver_calls > MAX_SOLVER_CALLS {
            break;
        }
        let clues = bits_of(best.clues().map(Clue::cell));
        let dropped = cells_of(clues).sample(rng, DROPPED_CLUES);
        let kept = clues & !bits_of(dropped.iter().copied());
        let live = bits_of(rules.cells()) & !kept;
        let others = live & !bits_of(dropped.iter().copied().choose(rng));
        for (live, left) in [(live, dropped.len() - 1), (others, dropped.len())] {
            let outcome =
                with_lanes!(level, |lanes| Hitting::new(lanes, judge).run(kept, live, left));
            if let Err(ScanHalt::Error(error)) = outcome {
                return Err(error);
            } else if let Some(puzzle) = latest.take() {
                *best = puzzle;
                break;
            }
        }
    }
    Ok(())
}
