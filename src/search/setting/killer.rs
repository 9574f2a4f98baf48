//! Random killers with no givens.

use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::engine::{Engine, EngineError};
use crate::model::rule::Cage;
use crate::model::{Cell, Grid, Place, Puzzle, Rule};

/// No cage has more cells.
const LARGEST_CAGE: usize = 5;

/// A grid under its rules and some cages, of which it is the only solution with no given. The cages
/// are connected, cover the board, and have 2 to 5 cells. They depend on the seed, not on the engine.
///
/// It starts with a cage for each cell, and joins neighbours while the solution stays unique. If
/// some cell is left alone, which would be a given in all but name, the answer is `None`.
///
/// # Errors
/// If the engine fails or its budget runs out.
pub fn killer_of(
    engine: &mut dyn Engine,
    grid: &Grid,
    seed: u64,
) -> Result<Option<Grid>, EngineError> {
    let (rules, rng) = (grid.rules(), &mut ChaCha8Rng::seed_from_u64(seed));
    let mut cages = rules.cells().map(|cell| vec![cell]).collect_vec();
    let touch = |(&a, &b): (&Cell, &Cell)| {
        let ((row, column), (other_row, other_column)) = (rules.position(a), rules.position(b));
        row.abs_diff(other_row) + column.abs_diff(other_column) == 1
    };
    // Lone cells go first, while the puzzle is still easy. Then each cage gets a chance to grow.
    for grows_past in [1, 2] {
        let mut order = rules.cells().collect_vec();
        order.shuffle(rng);
        for cell in order {
            let own = cages.iter().position(|cage| cage.contains(&cell)).expect("cages cover");
            if cages[own].len() > grows_past || grows_past > 1 && rng.random_ratio(2, 3) {
                continue;
            }
            let joins = |other: &Vec<Cell>| {
                other.len() + cages[own].len() <= LARGEST_CAGE
                    && cages[own].iter().cartesian_product(other).any(touch)
                    && cages[own].iter().chain(other).map(|&at| grid.digit(at)).all_unique()
            };
            let mut others = cages.iter().positions(joins).collect_vec();
            others.shuffle(rng);
            others.sort_by_key(|&other| cages[other].len() > 2);
            for other in others {
                let mut fewer = cages.clone();
                fewer[own] = cages[own].iter().merge(&cages[other]).copied().collect();
                fewer.remove(other);
                let solution = caged(grid, &fewer)?;
                if engine.other_solution(&Puzzle::empty(solution.rules()), &solution)?.is_none() {
                    cages = fewer;
                    break;
                }
            }
        }
        if cages.iter().any(|cage| cage.len() == 1) {
            return Ok(None);
        }
    }
    caged(grid, &cages).map(Some)
}

fn caged(grid: &Grid, cages: &[Vec<Cell>]) -> Result<Grid, EngineError> {
    let cage = |cells: &Vec<Cell>| {
        let sum = cells.iter().map(|&cell| i64::from(grid.digit(cell).get())).sum();
        let cells = cells.iter().map(|&cell| Place::of(grid.rules().size(), cell)).collect();
        Rule::from(Cage { cells, sum: Some(sum) })
    };
    let rules = grid.rules().with(cages.iter().sorted().map(cage));
    let rules = rules.map_err(|cause| EngineError::Failed(cause.to_string()))?;
    Ok(Grid::from_valid(&rules, grid.digits()))
}
