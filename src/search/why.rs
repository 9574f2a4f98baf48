//! Why a puzzle is not unique: clues that conflict, or a clue that is missing.
//!
//! ```
//! use cluesat::model::{Budget, Puzzle, Rules};
//! use cluesat::search::why::conflict;
//!
//! let puzzle = Puzzle::parse(&Rules::classic(4)?, "1..1.2..........")?;
//! let clues = conflict(&puzzle, &Budget::unlimited())?.expect("there is no solution");
//! let names: Vec<_> = clues.iter().map(|clue| clue.name(puzzle.rules())).collect();
//! assert_eq!(names, ["r1c1=1", "r1c4=1"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use itertools::Itertools;

use crate::cnf::Amo;
use crate::encode::{ClueMode, EncodeOptions, Encoder};
use crate::engine::sat::Varisat;
use crate::model::{Budget, Clue, Grid, Puzzle, Stopped};

/// Past this size, pairwise clauses for the whole board take too much memory.
const MAX_PAIRWISE_SIZE: usize = 25;

/// Clues of a puzzle that have no solution together, but have one without any one of them, or
/// `None` if the puzzle has a solution. They are minimal, and need not be the fewest.
///
/// # Errors
/// If the budget runs out.
pub fn conflict(puzzle: &Puzzle, budget: &Budget) -> Result<Option<Vec<Clue>>, Stopped> {
    let rules = puzzle.rules();
    let amo = if rules.size() <= MAX_PAIRWISE_SIZE { Amo::Pairwise } else { Amo::Product };
    let options = EncodeOptions { amo, clues: ClueMode::Units, ..EncodeOptions::default() };
    let encoder = Encoder::new(&Puzzle::empty(rules), &options);
    let mut solver = Varisat::new(budget);
    encoder.emit(&mut solver);
    let lit = |&clue: &Clue| encoder.map().clue_lit(clue).expect("no variable is reduced");
    let mut core = puzzle.clues().map(|clue| lit(&clue)).collect_vec();
    let is_unsolvable = solver.shrink_core(&mut core)?;
    Ok(is_unsolvable.then(|| puzzle.clues().filter(|clue| core.contains(&lit(clue))).collect()))
}

/// A clue of the puzzle's own kind that holds in `first` and not in `second`, unless they are equal.
/// The grids are two solutions of the puzzle.
///
/// ```
/// use cluesat::model::{Grid, Puzzle, Rules};
/// use cluesat::search::why::distinguishing_clue;
///
/// let rules = Rules::classic(4)?;
/// let puzzle = Puzzle::parse(&rules, ".2.4.4.221434321")?;
/// let first = Grid::parse(&rules, "1234341221434321")?;
/// let second = Grid::parse(&rules, "3214143221434321")?;
/// let clue = distinguishing_clue(&puzzle, &first, &second).expect("they differ");
/// assert_eq!(clue.name(&rules), "r1c1=1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn distinguishing_clue(puzzle: &Puzzle, first: &Grid, second: &Grid) -> Option<Clue> {
    let cell = first.difference(second).iter().next()?;
    Some(if puzzle.is_pencilmark() {
        Clue::RuledOut(cell, second.digit(cell))
    } else {
        Clue::Given(cell, first.digit(cell))
    })
}

#[cfg(test)]
mod tests {
    use rand::seq::IteratorRandom;

    use super::*;
    use crate::engine::EngineKind;
    use crate::model::Variant;
    use crate::testing::{engine, random_grid, random_puzzle, rng, rules};

    #[test]
    fn conflicts_are_unsolvable_and_need_each_clue() {
        let (rng, mut engine) = (&mut rng(1), engine(EngineKind::Backtrack));
        let mut sizes = Vec::new();
        for round in 0..120 {
            let rules = rules(6, [&[][..], &[Variant::X], &[Variant::Latin]][round % 3]);
            let mut puzzle = random_puzzle(&random_grid(&rules, rng), 11, rng);
            let (cell, digit) = (rules.cells().choose(rng), rules.digits().choose(rng));
            puzzle.add(Clue::Given(cell.unwrap(), digit.unwrap()));
            if round % 4 == 0 {
                puzzle = puzzle.to_pencilmarks();
            }
            let found = conflict(&puzzle, &Budget::unlimited()).unwrap();
            assert_eq!(found.is_none(), engine.solve(&puzzle).unwrap().is_some());
            let Some(clues) = found else { continue };
            let mut core = puzzle.clone();
            puzzle.clues().filter(|clue| !clues.contains(clue)).for_each(|clue| core.remove(clue));
            assert_eq!(core.clues().collect_vec(), clues);
            assert_eq!(engine.solve(&core).unwrap(), None);
            assert!(clues.iter().all(|&clue| engine.solve(&core.without(clue)).unwrap().is_some()));
            sizes.push(clues.len());
        }
        assert!(sizes.iter().unique().count() > 5, "{sizes:?}");
    }

    #[test]
    fn rules_with_no_grid_conflict_without_any_clue() {
        let puzzle = Puzzle::parse(&rules(4, &[Variant::AntiKing]), "12..............").unwrap();
        assert_eq!(conflict(&puzzle, &Budget::unlimited()), Ok(Some(Vec::new())));
    }
}
