//! Finds a candidate for a nested chain to refute.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::packed::pack;
use super::position::{Candidate, Method, Position};
use crate::deduce::board::CandidateBoard;
use crate::model::{Budget, Stopped};
use crate::simd::Level;

/// A candidate that a trial refutes, and the least of some depths that has one. The board's
/// singles must be placed.
pub(in crate::deduce) fn refutable(
    board: &CandidateBoard,
    depths: RangeInclusive<u32>,
    budget: &Budget,
) -> Result<Option<(Candidate, u32)>, Stopped> {
    if depths.is_empty() {
        return Ok(None);
    }
    let position = pack(board, None, Level::current());
    let open = position.open();
    // Trials on a board with many solutions are long and in vain, so it pays to look for those.
    let mut in_solutions = FxHashSet::default();
    for depth in depths {
        if open.iter().all(|candidate| in_solutions.contains(candidate)) {
            break;
        }
        for &candidate in &open {
            if in_solutions.contains(&candidate) {
                continue;
            }
            let mut trial = position.assuming(candidate);
            let mut guesses = board.open_cells().count();
            if let Some(solved) = solution(trial.fork(), &in_solutions, &mut guesses) {
                in_solutions.extend(open.iter().filter(|&&other| solved.allows(other)));
                continue;
            }
            trial.close(Method::trials(depth - 1), budget)?;
            if trial.is_refuted() {
                return Ok(Some((candidate, depth)));
            }
        }
    }
    Ok(None)
}

/// A solution that some guesses find. They go to a cell with few candidates, and avoid `known` ones.
fn solution<'r>(
    mut position: Box<dyn Position<'r> + 'r>,
    known: &FxHashSet<Candidate>,
    guesses: &mut usize,
) -> Option<Box<dyn Position<'r> + 'r>> {
    while !position.is_refuted() {
        let mut open = position.open();
        open.sort_unstable();
        let Some(cell) = open.chunk_by(|a, b| a.0 == b.0).min_by_key(|cell| cell.len()) else {
            return Some(position);
        };
        let guess = *cell.iter().min_by_key(|candidate| known.contains(candidate))?;
        *guesses = guesses.checked_sub(1)?;
        if let Some(solved) = solution(position.assuming(guess), known, guesses) {
            return Some(solved);
        }
        position.remove(guess);
    }
    None
}
