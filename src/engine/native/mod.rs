//! The bit-parallel solvers.
//!
//! Batches go to the lanes, and what they give up is then searched alone. A single question starts
//! on bitboards, if the board is small. What a search finds, and in which order, depends only on
//! the puzzle and the question.

mod batch;
mod bitboard;
mod cover;
mod lanes;
mod learning;
mod lists;
mod lookahead;
mod meter;
mod minimisation;
mod network;
mod propagators;
mod question;
mod race;
mod slices;
mod solvers;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod triads;
mod word;

use std::ops::ControlFlow;

use batch::{Batch, Count, List};
use meter::Meter;
use question::Start;
use solvers::{Solvers, first_of};

use super::{Effort, Engine, EngineError, Removal, Verdict};
use crate::model::{Budget, Clue, Grid, Puzzle, Rules, Stopped};
use crate::simd::Level;

/// Fewer removals than this are quicker one by one.
const FEWEST_IN_BATCH: usize = 4;
/// A count up to this wants few solutions.
const FEW: u64 = 10;

pub(super) fn build(budget: &Budget) -> Box<dyn Engine> {
    Box::new(Native::new(budget, Level::current()))
}

struct Native {
    meter: Meter,
    level: Level,
    /// For the rules last seen.
    solvers: Option<Solvers>,
}

impl Native {
    fn new(budget: &Budget, level: Level) -> Self {
        Self { meter: Meter::new(budget), level, solvers: None }
    }

    fn solvers(&mut self, rules: &Rules) -> Result<(&mut Solvers, &mut Meter), Stopped> {
        self.meter.budget.check()?;
        self.solvers.take_if(|known| known.rules != *rules);
        let solvers = match &mut self.solvers {
            Some(known) => known,
            none => none.insert(Solvers::new(rules, self.level, &self.meter.budget)?),
        };
        Ok((solvers, &mut self.meter))
    }

    fn first<const N: usize>(&mut self, start: Start) -> Result<[Option<Grid>; N], Stopped> {
        let (solvers, meter) = self.solvers(start.puzzle.rules())?;
        solvers.first(start, meter)
    }

    /// The first `N` solutions of a puzzle that a batch gave up.
    fn leftmost<const N: usize>(&mut self, puzzle: &Puzzle) -> Result<[Option<Grid>; N], Stopped> {
        let start = Start { leftmost: Some(N), wants_any_few: N > 1, ..Start::of(puzzle) };
        let (solvers, meter) = self.solvers(puzzle.rules())?;
        solvers.persist(meter, |solver, meter| first_of(solver, start, meter))
    }

    /// Counts alone what a batch gave up, raising `count` to the most solutions that any solver saw.
    fn count_alone(
        &mut self,
        puzzle: &Puzzle,
        limit: u64,
        count: &mut Count,
    ) -> Result<(), Stopped> {
        let (solvers, meter) = self.solvers(puzzle.rules())?;
        solvers.persist_in_counting(puzzle.clue_count(), meter, |solver, meter| {
            let mut seen = 0;
            let start = Start { wants_any_few: limit <= FEW, ..Start::of(puzzle) };
            solver.search(start, meter, &mut |digits| {
                seen += 1;
                count.so_far = seen.max(count.so_far);
                if let Some(latest) = &mut count.latest {
                    latest.copy_from_slice(digits);
                }
                if seen < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        })
    }

    /// Counts up to a positive `limit`. A place for digits is left with the only solution, or zeros.
    fn counts<'a>(
        &mut self,
        puzzles: &[&Puzzle],
        limit: u64,
        mut place: impl FnMut(&Puzzle) -> Option<&'a mut [u8]>,
    ) -> Vec<(u64, Result<(), EngineError>)> {
        let counts = self.in_lanes(
            puzzles,
            |puzzle| puzzle.rules(),
            |puzzle| Count { latest: place(puzzle), ..Count::default() },
            |batch, puzzles, meter, counts| batch.counts(puzzles, limit, meter, counts),
        );
        let completed = |(mut count, puzzle): (Count, &&Puzzle)| {
            let outcome =
                if count.is_final { Ok(()) } else { self.count_alone(puzzle, limit, &mut count) };
            if let Some(latest) = count.latest.filter(|_| (count.so_far, outcome) != (1, Ok(()))) {
                latest.fill(0);
            }
            (count.so_far, outcome.map_err(EngineError::from))
        };
        counts.into_iter().zip(puzzles).map(completed).collect()
    }

    fn solution_besides(
        &mut self,
        start: Start,
        known: &Grid,
    ) -> Result<Option<Grid>, EngineError> {
        let [found] =
            self.first(Start { guide: Some(known.digits()), wants_any_few: true, ..start })?;
        Ok(found)
    }

    /// The answers that the lanes give to `questions`, each run of the same rules together.
    fn in_lanes<Q, A>(
        &mut self,
        questions: &[Q],
        rules: impl Fn(&Q) -> &Rules,
        unanswered: impl FnMut(&Q) -> A,
        ask: impl Fn(&mut dyn Batch, &[Q], &mut Meter, &mut [A]),
    ) -> Vec<A> {
        let mut answers = Vec::from_iter(questions.iter().map(unanswered));
        let mut first = 0;
        for run in questions.chunk_by(|a, b| rules(a) == rules(b)) {
            if let Ok((solvers, meter)) = self.solvers(rules(&run[0]))
                && let Some(lanes) = solvers.for_batch(meter)
            {
                ask(lanes, run, meter, &mut answers[first..][..run.len()]);
            }
            first += run.len();
        }
        answers
    }

    fn verdicts(&mut self, puzzles: &[&Puzzle], wanted: usize) -> Vec<Option<Verdict>> {
        self.in_lanes(
            puzzles,
            |puzzle| puzzle.rules(),
            |_| None,
            |batch, puzzles, meter, verdicts| batch.verdicts(puzzles, wanted, meter, verdicts),
        )
    }
}

fn verdict_of(first_two: [Option<Grid>; 2]) -> Verdict {
    match first_two {
        [Some(first), Some(second)] => Verdict::Multiple(first, second),
        [Some(only), None] => Verdict::Unique(only),
        [None, _] => Verdict::None,
    }
}

impl Engine for Native {
    fn enumerate(
        &mut self,
        puzzle: &Puzzle,
        visit: &mut dyn FnMut(Grid) -> ControlFlow<()>,
    ) -> Result<(), EngineError> {
        let (solvers, meter) = self.solvers(puzzle.rules())?;
        let visit = &mut |digits: &[u8]| visit(Grid::from_valid(puzzle.rules(), digits));
        Ok(solvers.enumerate(Start::of(puzzle), meter, visit)?)
    }

    fn solve(&mut self, puzzle: &Puzzle) -> Result<Option<Grid>, EngineError> {
        let [found] = self.first(Start::of(puzzle))?;
        Ok(found)
    }

    fn check(&mut self, puzzle: &Puzzle) -> Result<Verdict, EngineError> {
        let (solvers, meter) = self.solvers(puzzle.rules())?;
        Ok(verdict_of(solvers.two(Start { wants_any_few: true, ..Start::of(puzzle) }, meter)?))
    }

    fn check_batch(&mut self, puzzles: &[&Puzzle]) -> Vec<Result<Verdict, EngineError>> {
        let verdicts = self.verdicts(puzzles, 2).into_iter().zip(puzzles);
        verdicts
            .map(|(verdict, puzzle)| {
                verdict.map_or_else(|| Ok(verdict_of(self.leftmost(puzzle)?)), Ok)
            })
            .collect()
    }

    fn solve_batch(&mut self, puzzles: &[&Puzzle]) -> Vec<Result<Option<Grid>, EngineError>> {
        let verdicts = self.verdicts(puzzles, 1).into_iter().zip(puzzles);
        let solution = |(verdict, puzzle): (_, &&Puzzle)| match verdict {
            Some(Verdict::Unique(grid) | Verdict::Multiple(grid, _)) => Ok(Some(grid)),
            Some(Verdict::None) => Ok(None),
            None => Ok(self.leftmost(puzzle).map(|[grid]| grid)?),
        };
        verdicts.map(solution).collect()
    }

    fn count(&mut self, puzzle: &Puzzle, limit: u64, count: &mut u64) -> Result<(), EngineError> {
        let outcome;
        (*count, outcome) = self.count_batch(&[puzzle], limit).swap_remove(0);
        outcome
    }

    fn count_batch(
        &mut self,
        puzzles: &[&Puzzle],
        limit: u64,
    ) -> Vec<(u64, Result<(), EngineError>)> {
        if limit == 0 {
            return vec![(0, Ok(())); puzzles.len()];
        }
        self.counts(puzzles, limit, |_| None)
    }

    fn unique_batch(
        &mut self,
        puzzles: &[&Puzzle],
        digits: &mut Vec<u8>,
    ) -> Vec<(u64, Result<(), EngineError>)> {
        let (start, cells) = (digits.len(), |puzzle: &Puzzle| puzzle.rules().cell_count());
        digits.resize(start + puzzles.iter().copied().map(cells).sum::<usize>(), 0);
        let mut rest = &mut digits[start..];
        self.counts(puzzles, 2, |puzzle| rest.split_off_mut(..cells(puzzle)))
    }

    fn enumerate_batch(
        &mut self,
        puzzles: &[&Puzzle],
        limit: usize,
    ) -> Result<Vec<Vec<u8>>, EngineError> {
        let lists = self.in_lanes(
            puzzles,
            |puzzle| puzzle.rules(),
            |_| List::default(),
            |batch, puzzles, meter, lists| {
                if limit > 0 {
                    batch.lists(puzzles, limit, meter, lists);
                }
            },
        );
        let completed = |(list, puzzle): (List, &&Puzzle)| {
            if list.is_final { Ok(list.digits) } else { super::listed(self, puzzle, limit) }
        };
        lists.into_iter().zip(puzzles).map(completed).collect()
    }

    fn other_solution(
        &mut self,
        puzzle: &Puzzle,
        known: &Grid,
    ) -> Result<Option<Grid>, EngineError> {
        self.solution_besides(Start::of(puzzle), known)
    }

    fn solution_breaking(
        &mut self,
        puzzle: &Puzzle,
        solution: &Grid,
        clue: Clue,
    ) -> Result<Option<Grid>, EngineError> {
        self.solution_besides(Start::breaking(puzzle, clue), solution)
    }

    fn needed_batch(&mut self, removals: &[Removal]) -> Result<Vec<bool>, EngineError> {
        let needed = self.in_lanes(
            removals,
            |removal| removal.puzzle.rules(),
            |_| None,
            |batch, removals, meter, needed| {
                if removals.len() >= FEWEST_IN_BATCH {
                    batch.needed(removals, meter, needed);
                }
            },
        );
        let needed = needed.into_iter().zip(removals);
        needed
            .map(|(known, removal)| known.map_or_else(|| super::is_needed(self, removal), Ok))
            .collect()
    }

    fn take_effort(&mut self) -> Effort {
        Effort(vec![("guesses", std::mem::take(&mut self.meter.guesses))])
    }
}
