//! Redundant clues, and removing them.
//!
//! Every function takes a unique puzzle with its solution. That is not checked, and for anything else
//! the answer means nothing. The answers rest only on whether solutions exist, so every engine gives
//! the same ones. The functions fail if the engine does, or if its budget runs out.
//!
//! ```
//! use cluesat::engine::EngineOptions;
//! use cluesat::model::{Budget, Grid, Rules};
//! use cluesat::search::minimal::{minimize, redundant_clues};
//!
//! let grid = Grid::parse(&Rules::classic(4)?, "1234341221434321")?;
//! let engine = &mut *EngineOptions::default().build(&Budget::unlimited())?;
//! assert_eq!(redundant_clues(engine, &grid.to_puzzle(), &grid)?.len(), 16);
//! let puzzle = minimize(engine, &grid.to_puzzle(), &grid, 1)?;
//! assert!(redundant_clues(engine, &puzzle, &grid)?.is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::ops::ControlFlow;

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::engine::{Engine, EngineError, Removal};
use crate::model::{Clue, Grid, Puzzle};

/// The clues that can each be removed alone without losing uniqueness. A minimal puzzle has none.
pub fn redundant_clues(
    engine: &mut dyn Engine,
    puzzle: &Puzzle,
    solution: &Grid,
) -> Result<Vec<Clue>, EngineError> {
    redundant_among(engine, puzzle, solution, puzzle.clues())
}

/// A minimal puzzle inside `puzzle`: tries to remove each clue once, in an order drawn from `seed`.
pub fn minimize(
    engine: &mut dyn Engine,
    puzzle: &Puzzle,
    solution: &Grid,
    seed: u64,
) -> Result<Puzzle, EngineError> {
    let mut order = puzzle.clues().collect_vec();
    order.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
    let mut puzzle = puzzle.clone();
    for clue in order {
        if engine.solution_breaking(&puzzle, solution, clue)?.is_none() {
            puzzle.remove(clue);
        }
    }
    Ok(puzzle)
}

/// Shows every minimal puzzle inside `puzzle` once to `visit`, until it breaks.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use cluesat::engine::EngineOptions;
/// use cluesat::model::{Budget, Grid, Puzzle, Rules};
/// use cluesat::search::minimal::each_minimal;
///
/// let rules = Rules::classic(4)?;
/// let puzzle = Puzzle::parse(&rules, "12..3..2.14..3.1")?;
/// let solution = Grid::parse(&rules, "1234341221434321")?;
/// let engine = &mut *EngineOptions::default().build(&Budget::unlimited())?;
/// let mut inside = Vec::new();
/// each_minimal(engine, &puzzle, &solution, &mut |minimal| {
///     inside.push(minimal);
///     ControlFlow::Continue(())
/// })?;
/// assert!(inside.len() > 1 && inside.iter().all(|minimal| minimal.clue_count() <= 6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn each_minimal(
    engine: &mut dyn Engine,
    puzzle: &Puzzle,
    solution: &Grid,
    visit: &mut dyn FnMut(Puzzle) -> ControlFlow<()>,
) -> Result<(), EngineError> {
    // Each entry is a unique puzzle, the clues that its branch may still remove, and the redundant
    // clues that it has to keep because an earlier branch removed them.
    let mut pending = vec![(puzzle.clone(), puzzle.clues().collect_vec(), Vec::new())];
    while let Some((puzzle, open, kept)) = pending.pop() {
        // A clue that is needed stays needed as others go, so it is never asked about again.
        let open = redundant_among(engine, &puzzle, solution, open)?;
        let kept = redundant_among(engine, &puzzle, solution, kept)?;
        if open.is_empty() {
            if kept.is_empty() && visit(puzzle).is_break() {
                break;
            }
            continue;
        }
        if !can_all_become_needed(engine, &puzzle, &open, &kept)? {
            continue;
        }
        for (index, &clue) in open.iter().enumerate().rev() {
            pending.push((
                puzzle.without(clue),
                open[index + 1..].to_vec(),
                [&kept, &open[..index]].concat(),
            ));
        }
    }
    Ok(())
}

/// Whether each kept clue would be needed if every open clue went. If one would not, it is redundant in the whole branch.
fn can_all_become_needed(
    engine: &mut dyn Engine,
    puzzle: &Puzzle,
    open: &[Clue],
    kept: &[Clue],
) -> Result<bool, EngineError> {
    let mut core = puzzle.clone();
    open.iter().for_each(|&clue| core.remove(clue));
    for &clue in kept {
        let mut broken = core.without(clue);
        broken.add(clue.negated());
        if engine.solve(&broken)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn redundant_among(
    engine: &mut dyn Engine,
    puzzle: &Puzzle,
    solution: &Grid,
    clues: impl IntoIterator<Item = Clue>,
) -> Result<Vec<Clue>, EngineError> {
    let clues = clues.into_iter().collect_vec();
    let removals = clues.chunks(1).map(|clues| Removal { puzzle, solution, clues }).collect_vec();
    let needed = engine.needed_batch(&removals)?;
    Ok(clues.into_iter().zip(needed).filter(|&(_, needed)| !needed).map(|(clue, _)| clue).collect())
}
