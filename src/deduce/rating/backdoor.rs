//! The fewest right guesses after which singles finish.
//!
//! If singles are stuck after some guesses, they are stuck after any of the placements that those
//! led to. So a backdoor has a cell outside each stuck position, and the search branches on the
//! cells outside one that is as full as can be.

use super::position::{Candidate, Position};
use crate::model::{Budget, Stopped};

/// `guesses` are the open candidates of the only solution.
pub(super) fn size(
    position: &dyn Position,
    guesses: &[Candidate],
    budget: &Budget,
) -> Result<u32, Stopped> {
    let mut size = 0;
    while !finishes(position, guesses, size, budget)? {
        size += 1;
    }
    Ok(size)
}

/// Whether singles finish after at most `count` of some guesses.
fn finishes(
    position: &dyn Position,
    guesses: &[Candidate],
    count: u32,
    budget: &Budget,
) -> Result<bool, Stopped> {
    if position.is_solved() || count == 0 {
        return Ok(position.is_solved());
    }
    budget.check()?;
    let (mut stuck, mut outside) = (position.fork(), Vec::new());
    for &guess in guesses {
        if stuck.is_open(guess) {
            match stuck.assuming(guess) {
                fuller if fuller.is_solved() => outside.push(guess),
                fuller => stuck = fuller,
            }
        }
    }
    let mut rest = guesses.to_vec();
    for guess in outside {
        rest.retain(|&other| other != guess);
        if finishes(position.assuming(guess).as_ref(), &rest, count - 1, budget)? {
            return Ok(true);
        }
    }
    Ok(false)
}
