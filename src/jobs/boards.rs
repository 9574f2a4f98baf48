//! Random grids with a share of their cells given, as benchmarks for solvers.
//!
//! They are hardest with 40 to 50% given, and harder still when the blanks are spread evenly:
//! Achlioptas, Gomes, Kautz and Selman, "Generating Satisfiable Problem Instances", AAAI 2000, and
//! Kautz and others, "Balance and Filtering in Structured Satisfiable Problems", IJCAI 2001.

use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::observer::stop_if;
use super::{GenerateEnd, JobError, Observer, Settings, fresh_seed, in_order};
use crate::format::Alphabet;
use crate::model::{Grid, Puzzle, Rules};
use crate::search::generate::{GenerateError, GenerateOptions, Generator};

/// How many switches are tried for each cell of a balanced board.
const SWITCHES_PER_CELL: usize = 100;

/// Makes boards that have a solution, and need be neither unique nor minimal. They depend on the
/// seed, but not on the threads.
///
/// ```
/// use std::ops::ControlFlow;
/// use cluesat::jobs::{GenerateBoards, PlantedBoard, Settings};
/// use cluesat::model::Rules;
///
/// let mut request = GenerateBoards::new(&Rules::classic(16)?, 2, 0.5);
/// request.balanced = true;
/// let _ = request.run(&Settings::default(), &mut |board: PlantedBoard| {
///     assert!(board.puzzle.clue_count() == 128 && board.puzzle.is_solved_by(&board.solution));
///     ControlFlow::Continue(())
/// })?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GenerateBoards {
    /// The rules.
    pub rules: Rules,
    /// How many boards.
    pub count: u64,
    /// The share of the cells that are given, from 0 to 1.
    pub given: f64,
    /// Whether all rows and columns have the same number of blanks, to within one.
    pub balanced: bool,
}

/// Some cells of a random grid.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlantedBoard {
    /// The cells that are given.
    pub puzzle: Puzzle,
    /// The grid, which may be one solution of many.
    pub solution: Grid,
}

impl GenerateBoards {
    /// A request for boards whose blanks are anywhere.
    pub fn new(rules: &Rules, count: u64, given: f64) -> Self {
        Self { rules: rules.clone(), count, given, balanced: false }
    }

    /// Shows each board.
    ///
    /// # Errors
    /// If the share is not from 0 to 1, the engine fails, or the job is stopped.
    pub fn run(
        &self,
        settings: &Settings,
        observer: &mut dyn Observer<PlantedBoard>,
    ) -> Result<GenerateEnd, JobError> {
        if !(0.0..=1.0).contains(&self.given) {
            let given = self.given;
            return Err(JobError::unfit(format_args!(
                "a share is from 0 to 1, such as 0.48, and not {given}"
            )));
        }
        let (settings, seed) =
            (&settings.with_own_budget(), settings.seed.unwrap_or_else(fresh_seed));
        observer.begin(Some(seed), Alphabet::default());
        let grids = Generator::new(&self.rules, &GenerateOptions::default(), seed)
            .map_err(JobError::unfit)?;
        let early_end = in_order(
            0..self.count,
            settings,
            4 * settings.threads,
            || settings.build_engine(),
            |engine, number, _| {
                settings.budget.check()?;
                let engine = engine.as_mut().map_err(|error| error.clone())?.as_mut();
                let solution = grids.grids(engine, number..number + 1, &settings.budget)?.remove(0);
                // The grids have the streams of the seed itself.
                let mut rng = ChaCha8Rng::seed_from_u64(!seed);
                rng.set_stream(number);
                Ok(PlantedBoard { puzzle: self.blanked(&solution, &mut rng), solution })
            },
            |board| match board {
                Ok(board) => stop_if(observer.result(board)).map_err(Err),
                Err(GenerateError::NoGrid) => Err(Ok(GenerateEnd::NoGrid)),
                Err(GenerateError::Stopped(_)) => Err(Err(JobError::Stopped(None))),
                Err(error) => Err(Err(JobError::failed(error))),
            },
        );
        early_end.err().unwrap_or(Ok(GenerateEnd::Complete))
    }

    fn blanked(&self, grid: &Grid, rng: &mut ChaCha8Rng) -> Puzzle {
        let (size, cells) = (self.rules.size(), self.rules.cell_count());
        let count = (self.given * cells as f64).round() as usize;
        let mut is_given = (0..cells).map(|at| at < count).collect_vec();
        if self.balanced {
            is_given = balanced(size, count, rng);
        } else {
            is_given.shuffle(rng);
        }
        grid.puzzle_of(self.rules.cells().filter(|cell| is_given[cell.index()]))
    }
}

/// A random choice of cells with the same number in each row and column, to within one.
///
/// It starts from whole broken diagonals, and then switches the corners of random rectangles, which
/// keeps every line's count and can reach any choice with those counts (Ryser, 1957).
fn balanced(size: usize, count: usize, rng: &mut ChaCha8Rng) -> Vec<bool> {
    let [rows, columns] = [(); 2].map(|()| {
        let mut lines = (0..size).collect_vec();
        lines.shuffle(rng);
        lines
    });
    let mut is_chosen = vec![false; size * size];
    (0..count)
        .for_each(|at| is_chosen[rows[at % size] * size + columns[(at + at / size) % size]] = true);
    for _ in 0..SWITCHES_PER_CELL * size * size {
        let [top, bottom, left, right] =
            [size, size, 1, 1].map(|step| step * rng.random_range(0..size));
        let corners = [top + left, top + right, bottom + right, bottom + left];
        if corners.map(|at| is_chosen[at]) == [true, false, true, false] {
            corners.into_iter().for_each(|at| is_chosen[at] ^= true);
        }
    }
    is_chosen
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::rng;

    #[test]
    fn balanced_lines_differ_by_at_most_one() {
        for (size, count) in [(4, 0), (4, 7), (6, 36), (9, 39), (16, 123)] {
            let chosen =
                balanced(size, count, &mut rng(1)).into_iter().positions(|is| is).collect_vec();
            assert_eq!(chosen.len(), count);
            for line in 0..size {
                let in_row = chosen.iter().filter(|&&at| at / size == line).count();
                let in_column = chosen.iter().filter(|&&at| at % size == line).count();
                assert!(
                    [in_row, in_column]
                        .iter()
                        .all(|n| (count / size..=count.div_ceil(size)).contains(n))
                );
            }
        }
    }
}
