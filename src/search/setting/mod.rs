//! A setter's tools: what a draft allows, what it lacks, and what it could do without.
//!
//! ```
//! use cluesat::engine::EngineOptions;
//! use cluesat::model::{Budget, Puzzle, Rules, rule::Thermometer};
//! use cluesat::search::setting::{Patience, candidates, constrain};
//!
//! let rules = Rules::classic(4)?.with([Thermometer { cells: "r1c1 r1c2 r1c3".parse()? }.into()])?;
//! let (draft, budget) = (Puzzle::empty(&rules), Budget::unlimited());
//! let engine = &mut *EngineOptions::default().build(&budget)?;
//! let marks = candidates(engine, &draft)?.expect("it has solutions");
//! assert_eq!(format!("{:?}", marks.allowed(rules.cell_at(0, 1))), "{2, 3}");
//!
//! let done = constrain(engine, &draft, Patience::Bounded, &budget)?.expect("it has solutions");
//! assert!(done.is_optimal() && done.added.len() == 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod constrain;
mod killer;
mod rivals;

use itertools::Itertools;

pub use self::constrain::{Constrained, Patience, constrain};
pub use self::killer::killer_of;
use super::grids::listing::few_solutions;
use super::with;
use crate::engine::{Engine, EngineError};
use crate::model::{Clue, DigitSet, Grid, Puzzle, Rules};

/// A draft with no more solutions than this has them listed, and needs no further question.
const FIRST_SOLUTIONS: usize = 256;

/// The pencilmark puzzle that allows each cell just the digits that it has in some solution, or
/// `None` if there is no solution.
///
/// # Errors
/// If the engine fails or its budget runs out.
pub fn candidates(engine: &mut dyn Engine, puzzle: &Puzzle) -> Result<Option<Puzzle>, EngineError> {
    let rules = puzzle.rules();
    let mut seen = vec![DigitSet::EMPTY; rules.cell_count()];
    let note = |seen: &mut [DigitSet], grid: &Grid| {
        rules.cells().for_each(|cell| seen[cell.index()].insert(grid.digit(cell)));
    };
    let listed = few_solutions(engine, puzzle, FIRST_SOLUTIONS)?;
    let (Ok(grids) | Err(grids)) = &listed;
    if grids.is_empty() {
        return Ok(None);
    }
    grids.iter().for_each(|grid| note(&mut seen, grid));
    for (cell, digit) in rules.cells().cartesian_product(rules.digits()) {
        if listed.is_err()
            && (puzzle.allowed(cell) - seen[cell.index()]).contains(digit)
            && let Some(grid) = engine.solve(&with(puzzle, Clue::Given(cell, digit)))?
        {
            note(&mut seen, &grid);
        }
    }
    Ok(Some(Puzzle::from_pencilmarks(rules, seen).expect("the digits come from grids")))
}

/// The named rules that can each go alone and leave `solution` the only one, as places in the
/// [spec's list](crate::model::RulesSpec::rules). The puzzle must be unique, which is not checked.
///
/// # Errors
/// If the engine fails or its budget runs out.
pub fn redundant_rules(
    engine: &mut dyn Engine,
    puzzle: &Puzzle,
    solution: &Grid,
) -> Result<Vec<usize>, EngineError> {
    let mut redundant = Vec::new();
    for index in 0..puzzle.rules().spec().rules.len() {
        let mut spec = puzzle.rules().spec().clone();
        spec.rules.remove(index);
        let rest = Rules::new(&spec).map_err(|cause| EngineError::Failed(cause.to_string()))?;
        // Under a negative rule, the lack of a dot is a clue too, which the solution may break.
        if let Ok(solution) = Grid::new(&rest, solution.digits()) {
            let mut looser = Puzzle::empty(&rest);
            puzzle.clues().for_each(|clue| looser.add(clue));
            redundant.extend(engine.other_solution(&looser, &solution)?.is_none().then_some(index));
        }
    }
    Ok(redundant)
}
