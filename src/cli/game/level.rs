//! Puzzles of a grade, under any rules.
//!
//! Minimal puzzles of large boards and of most variants are nearly all fiendish or worse. So one
//! that is too hard gets clues back until it is not.

use std::ops::Range;
use std::time::Duration;

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use cluesat::deduce::{Grade, Outcome, Techniques, explain};
use cluesat::engine::EngineOptions;
use cluesat::model::{Budget, Clue, Puzzle, Rules, Stopped};
use cluesat::search::generate::{GenerateError, GenerateOptions, Generated, Generator};

/// How long clues are removed for. On a large board the last ones take far longer, and would come back.
const REMOVAL_TIME: Duration = Duration::from_secs(3);
/// The most attempts that are made together.
const MAX_BATCH: u64 = 128;

/// A unique puzzle that needs the technique of `grade` and no harder one.
pub fn puzzle(
    rules: &Rules,
    grade: Grade,
    seed: u64,
    budget: &Budget,
) -> Result<Puzzle, GenerateError> {
    let generator = Generator::new(rules, &GenerateOptions::default(), seed)?;
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    // Common grades come at once, and rare ones sooner in batches.
    let mut numbers = 0..1;
    loop {
        budget.check()?;
        for made in unique_puzzles(&generator, numbers.clone(), &budget.child(Some(REMOVAL_TIME)))?
        {
            if let Some(puzzle) = eased(made, grade, &mut rng, budget)? {
                return Ok(puzzle);
            }
        }
        numbers = numbers.end..numbers.end + numbers.end.min(MAX_BATCH);
    }
}

fn unique_puzzles(
    generator: &Generator,
    numbers: Range<u64>,
    budget: &Budget,
) -> Result<Vec<Generated>, GenerateError> {
    let mut engine = EngineOptions::default().build(budget)?;
    match generator.attempts(engine.as_mut(), numbers, budget) {
        Ok(attempts) => Ok(attempts.into_iter().flatten().collect()),
        Err(GenerateError::Stopped(unfinished)) => {
            Ok(unfinished.map(|made| *made).into_iter().collect())
        }
        Err(cause) => Err(cause),
    }
}

/// Adds clues where the techniques of `grade` get stuck. There is no puzzle if it ends up too easy.
fn eased(
    made: Generated,
    grade: Grade,
    rng: &mut ChaCha8Rng,
    budget: &Budget,
) -> Result<Option<Puzzle>, Stopped> {
    let Generated { mut puzzle, solution, .. } = made;
    loop {
        let explanation = explain(&puzzle, Techniques::up_to(grade.technique()), budget);
        if explanation.outcome == Outcome::Stopped {
            return Err(Stopped);
        }
        let open =
            puzzle.rules().cells().filter(|cell| explanation.candidates[cell.index()].len() > 1);
        match open.choose(rng) {
            Some(cell) => puzzle.add(Clue::Given(cell, solution.digit(cell))),
            None => return Ok((explanation.grade() == Some(grade)).then_some(puzzle)),
        }
    }
}
