//! Denis Berthier's ratings (Pattern-Based Constraint Satisfaction and Logic Puzzles).
//!
//! Each is the least [`Method`] of a series whose fixed point is the solution, so it depends on no
//! order of steps and isomorphs agree.

mod backdoor;
mod bits;
mod closure;
mod packed;
mod plain;
mod position;
mod refutable;
mod table;
#[cfg(test)]
mod tests;

use itertools::Itertools;
pub(crate) use position::Method;
pub(super) use position::{Candidate, Position};
pub(super) use refutable::refutable;

use super::board::CandidateBoard;
use super::singles;
use crate::model::{Budget, Grid, Puzzle, Stopped};
use crate::simd::Level;

/// The rounds of trials that [`Rater::hardness`] looks at.
const ROUNDS: usize = 3;

/// A unique puzzle, with its singles placed.
pub(crate) struct Rater<'p> {
    start: Box<dyn Position<'p> + 'p>,
    solution: &'p Grid,
}

impl<'p> Rater<'p> {
    /// `solution` must be the only one, or no method ever solves the puzzle.
    pub(crate) fn new(puzzle: &'p Puzzle, solution: &'p Grid) -> Self {
        let mut board = CandidateBoard::new(puzzle);
        singles::place_all(&mut board);
        Self { start: packed::pack(&board, Some(solution), Level::current()), solution }
    }

    /// The trial-and-error depth.
    pub(crate) fn depth(&self, budget: &Budget) -> Result<u32, Stopped> {
        self.least(Method::trials, budget)
    }

    /// For the puzzle's own depth: the B rating at 0 and 1, the BxB rating at 2, and none past that.
    pub(crate) fn braid(&self, depth: u32, budget: &Budget) -> Result<Option<u32>, Stopped> {
        let method = |length| Method::braids(length).inside(depth.saturating_sub(1));
        (depth <= 2).then(|| self.least(method, budget)).transpose()
    }

    /// The size of the smallest set of right guesses after which singles finish.
    pub(crate) fn backdoor(&self, budget: &Budget) -> Result<u32, Stopped> {
        backdoor::size(self.start.as_ref(), &self.right_guesses(), budget)
    }

    /// A quick and fine measure to climb by: the depth, and then how many candidates outlast each of
    /// the first rounds of trials at that depth. A round tries all on the same position, so
    /// isomorphs agree.
    pub(crate) fn hardness(&self, budget: &Budget) -> Result<(u32, usize), Stopped> {
        let depth = self.depth(budget)?;
        let Some(inner) = Method::trials(depth).inner() else { return Ok((0, 0)) };
        let (mut position, mut outlasting) = (self.start.fork(), 0);
        position.close(inner, budget)?;
        for _ in 0..ROUNDS {
            let before = position.fork();
            for (cell, digit) in before.open() {
                if self.solution.digit(cell) != digit && position.is_open((cell, digit)) {
                    let mut trial = before.assuming((cell, digit));
                    trial.close(inner, budget)?;
                    if trial.is_refuted() {
                        position.remove((cell, digit));
                    }
                }
            }
            outlasting += position.open().len();
        }
        Ok((depth, outlasting))
    }

    pub(super) fn into_position(self) -> Box<dyn Position<'p> + 'p> {
        self.start
    }

    fn right_guesses(&self) -> Vec<Candidate> {
        let open = self.start.open().into_iter();
        open.filter(|&(cell, digit)| self.solution.digit(cell) == digit).collect_vec()
    }

    /// The number of the first method that solves the puzzle, where each includes the one before.
    fn least(&self, method: impl Fn(u32) -> Method, budget: &Budget) -> Result<u32, Stopped> {
        let (mut position, mut number) = (self.start.fork(), 0);
        while !position.is_solved() {
            number += 1;
            position.close(method(number), budget)?;
        }
        Ok(number)
    }
}
