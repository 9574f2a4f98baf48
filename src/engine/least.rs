//! A puzzle's least solution, which is the same whichever engine finds it.

use super::{Engine, EngineError, Verdict};
use crate::model::{Clue, Grid, Puzzle};

/// The solution that is least when read row by row, if there is any.
///
/// ```
/// use cluesat::engine::{EngineOptions, least_solution};
/// use cluesat::model::{Budget, Puzzle, Rules};
///
/// let engine = &mut *EngineOptions::default().build(&Budget::unlimited())?;
/// let least = least_solution(engine, &Puzzle::empty(&Rules::classic(4)?))?;
/// assert_eq!(least.unwrap().to_string(), "1234341221434321");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the engine gives no answer to one of its questions.
pub fn least_solution(
    engine: &mut dyn Engine,
    puzzle: &Puzzle,
) -> Result<Option<Grid>, EngineError> {
    let mut least = match engine.check(puzzle)? {
        Verdict::None => return Ok(None),
        Verdict::Unique(solution) => return Ok(Some(solution)),
        Verdict::Multiple(first, second) => first.min(second),
    };
    let (rules, mut prefix) = (puzzle.rules(), puzzle.clone());
    for cell in rules.cells() {
        let mut digits = puzzle.allowed(cell);
        let peers = rules.peers(cell).iter();
        peers.filter_map(|&peer| prefix.given(peer)).for_each(|digit| digits.remove(digit));
        let known = least.digit(cell);
        for digit in digits.iter().take_while(|&digit| digit < known) {
            prefix.add(Clue::Given(cell, digit));
            if let Some(lower) = engine.solve(&prefix)? {
                least = lower;
                break;
            }
        }
        prefix.add(Clue::Given(cell, least.digit(cell)));
    }
    Ok(Some(least))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::EngineKind;
    use crate::model::Variant;
    use crate::testing::{engine, random_grid, random_puzzle, rng, rules, solutions};

    #[test]
    fn it_is_the_first_of_all_solutions_in_order() {
        let mut rng = rng(1);
        for (size, variants, clues) in [(4, &[][..], 1), (6, &[], 8), (6, &[Variant::X], 5)] {
            let puzzle =
                random_puzzle(&random_grid(&rules(size, variants), &mut rng), clues, &mut rng);
            for kind in [EngineKind::Auto, EngineKind::Varisat] {
                let least = least_solution(&mut *engine(kind), &puzzle).unwrap();
                assert_eq!(least.as_ref(), solutions(&puzzle).first());
            }
        }
    }
}
