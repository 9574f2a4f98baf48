//! How a hunt for hard puzzles compares them.
//!
//! Braid ratings are too slow and too coarse to climb by, so the pool is ranked by a quicker
//! measure, and only the hardest puzzle of a turn is rated.

use crate::deduce::rating::Rater;
use crate::model::{Budget, Grid, Puzzle, Stopped};
use crate::search::rate::Rating;

/// Room for every braid rating, and every count of candidates, below the next depth.
const DEPTH_STEP: usize = 1 << 20;
/// Puzzles whose measures are this close share a rank, which keeps the pool wide.
const RANK_WIDTH: usize = 8;

/// A number that grows with the depth and then with the braid rating.
pub(super) fn score(depth: usize, braid: Option<u32>) -> usize {
    depth.saturating_mul(DEPTH_STEP) + braid.unwrap_or(0) as usize
}

pub(super) fn score_of(rating: &Rating) -> usize {
    score(rating.depth as usize, rating.braid)
}

pub(super) fn in_words(score: usize) -> String {
    match (score / DEPTH_STEP, score % DEPTH_STEP) {
        (depth, 0) => format!("depth {depth}"),
        (depth, braid) => format!("depth {depth}, braid {braid}"),
    }
}

/// The rank of a puzzle in the pool. Lower is harder.
pub(super) fn rank(puzzle: &Puzzle, solution: &Grid, budget: &Budget) -> Result<usize, Stopped> {
    let (depth, outlasting) = Rater::new(puzzle, solution).hardness(budget)?;
    Ok(u32::MAX as usize - score(depth as usize, None) - outlasting / RANK_WIDTH)
}
