//! The fewest givens that make a puzzle unique, whichever solution they lead to.
//!
//! Once the solutions are few enough to list, [`Rivals`] is exact. Until then, a greedy choice of
//! givens makes them fewer, for an upper bound, and trying every given raises the lower bound.

use itertools::Itertools;

use super::rivals::Rivals;
use crate::engine::{Engine, EngineError, Verdict};
use crate::model::{Budget, Cell, Clue, DigitSet, Grid, Puzzle, Stopped};
use crate::search::grids::listing::few_solutions;
use crate::search::with;

/// The most solutions that are listed, times the cells of each.
const LISTED_CELLS: usize = 81 << 14;
/// The work that [`Patience::Bounded`] allows, in steps of the search for a hitting set.
const BOUNDED_WORK: u64 = 20_000_000;
const WORK_OF_A_SOLUTION: u64 = 10;
const WORK_OF_A_CHECK: u64 = 100;

/// How long [`constrain`] tries to prove that its givens are the fewest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Patience {
    /// For a fixed amount of work.
    #[default]
    Bounded,
    /// Until it has, or the budget runs out.
    Endless,
}

/// A unique puzzle, made from a draft.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Constrained {
    /// The draft with the added givens.
    pub puzzle: Puzzle,
    /// Its only solution.
    pub solution: Grid,
    /// The added givens, in reading order.
    pub added: Vec<Clue>,
    /// No fewer givens than this make the draft unique.
    pub lower: usize,
}

impl Constrained {
    /// Whether it is proved that no fewer givens will do.
    pub fn is_optimal(&self) -> bool {
        self.lower == self.added.len()
    }
}

/// Adds the fewest givens that make a draft unique, or as few as were found before the patience
/// or the budget ran out. A draft with no solution gives `None`.
///
/// # Errors
/// If the engine fails, or the budget runs out before any unique puzzle is known.
pub fn constrain(
    engine: &mut dyn Engine,
    draft: &Puzzle,
    patience: Patience,
    budget: &Budget,
) -> Result<Option<Constrained>, EngineError> {
    let (solution, lower) = match engine.check(draft)? {
        Verdict::None => return Ok(None),
        Verdict::Unique(solution) => (solution, 0),
        Verdict::Multiple(solution, _) => (solution, missing_digits(draft).max(1)),
    };
    let open = draft.rules().cells().filter(|&cell| lower > 0 && draft.given(cell).is_none());
    let added = open.map(|cell| Clue::Given(cell, solution.digit(cell))).collect();
    let best = Constrained { puzzle: draft.clone(), solution, added, lower };
    let work = if patience == Patience::Bounded { BOUNDED_WORK } else { u64::MAX };
    let mut search = Search { engine, draft, budget, work, best };
    search.trim()?;
    match search.run() {
        Ok(()) | Err(EngineError::Stopped) => {}
        Err(error) => return Err(error),
    }
    let mut best = search.best;
    best.added.sort();
    best.puzzle = with_all(draft, &best.added);
    Ok(Some(best))
}

/// The givens that it takes to leave no two digits free to swap.
fn missing_digits(draft: &Puzzle) -> usize {
    let used: DigitSet = draft.clues().map(Clue::digit).collect();
    draft.rules().regions_only().map_or(0, |rules| rules.least_clues().saturating_sub(used.len()))
}

fn with_all(draft: &Puzzle, clues: &[Clue]) -> Puzzle {
    clues.iter().fold(draft.clone(), |puzzle, &clue| with(&puzzle, clue))
}

struct Search<'a> {
    engine: &'a mut dyn Engine,
    draft: &'a Puzzle,
    budget: &'a Budget,
    work: u64,
    /// Its puzzle is made at the end.
    best: Constrained,
}

impl Search<'_> {
    fn run(&mut self) -> Result<(), EngineError> {
        if self.best.is_optimal() {
            return Ok(());
        }
        let mut greedy = Vec::new();
        let grids = loop {
            match self.list(&greedy)? {
                Ok(grids) => break grids,
                Err(sample) => greedy.push(rarest(&sample)),
            }
        };
        if greedy.is_empty() {
            self.choose(&[], &grids, usize::MAX)?;
            self.best.lower = self.best.added.len();
            return Ok(());
        }
        // The best of one corner is only a guess, so most of the work is kept for the proof.
        let kept = self.work.saturating_sub(BOUNDED_WORK / 4);
        self.work -= kept;
        let _ = self.choose(&greedy, &grids, usize::MAX);
        self.work += kept;
        self.trim()?;
        while !self.best.is_optimal() {
            self.try_all(&mut Vec::new())?;
            self.best.lower = self.best.added.len().min(self.best.lower + 1);
        }
        Ok(())
    }

    /// Drops each added given that the others imply.
    fn trim(&mut self) -> Result<(), EngineError> {
        for index in (0..self.best.added.len()).rev() {
            let added = &self.best.added;
            let rest = [&added[..index], &added[index + 1..]].concat();
            let looser = with_all(self.draft, &rest);
            if self.engine.other_solution(&looser, &self.best.solution)?.is_none() {
                self.best.added = rest;
            }
        }
        Ok(())
    }

    /// Tries each way to add givens in later cells, up to the lower bound, until one is unique.
    fn try_all(&mut self, added: &mut Vec<Clue>) -> Result<(), EngineError> {
        let is_last = added.len() + 1 == self.best.lower;
        if !is_last && let Ok(grids) = self.list(added)? {
            return Ok(self.choose(added, &grids, self.best.lower)?);
        }
        let (puzzle, rules) = (with_all(self.draft, added), self.draft.rules());
        let later = rules.cells().skip(added.last().map_or(0, |last| last.cell().index() + 1));
        let clues = |cell: Cell| {
            let taken = rules.peers(cell).iter().filter_map(|&peer| puzzle.given(peer)).collect();
            (puzzle.allowed(cell) - taken).iter().map(move |digit| Clue::Given(cell, digit))
        };
        for clue in later.filter(|&cell| puzzle.given(cell).is_none()).flat_map(clues) {
            added.push(clue);
            spend(&mut self.work, WORK_OF_A_CHECK, self.budget)?;
            if !is_last {
                self.try_all(added)?;
            } else if let Verdict::Unique(solution) = self.engine.check(&with(&puzzle, clue))? {
                (self.best.added, self.best.solution) = (added.clone(), solution);
            }
            added.pop();
            if self.best.is_optimal() {
                break;
            }
        }
        Ok(())
    }

    /// Takes the fewest givens that single out one of the solutions with `added`, if that makes
    /// at most `most` and beats the best.
    fn choose(&mut self, added: &[Clue], grids: &[Grid], most: usize) -> Result<(), Stopped> {
        let Self { work, budget, best, .. } = self;
        let left = most.min(best.added.len() - 1).checked_sub(added.len());
        let Some(left) = left.filter(|_| !grids.is_empty()) else { return Ok(()) };
        let enough = best.lower.saturating_sub(added.len());
        Rivals::new(grids, &mut || spend(work, 1, budget)).improve(
            left,
            enough,
            &mut |more, grid| {
                (best.added, best.solution) = ([added, &more].concat(), grid.clone());
            },
        )
    }

    fn list(&mut self, added: &[Clue]) -> Result<Result<Vec<Grid>, Vec<Grid>>, EngineError> {
        let most = LISTED_CELLS / self.draft.rules().cell_count();
        let listed = few_solutions(self.engine, &with_all(self.draft, added), most)?;
        let (Ok(grids) | Err(grids)) = &listed;
        spend(&mut self.work, grids.len() as u64 * WORK_OF_A_SOLUTION, self.budget)?;
        Ok(listed)
    }
}

fn spend(work: &mut u64, amount: u64, budget: &Budget) -> Result<(), Stopped> {
    *work = work.checked_sub(amount).ok_or(Stopped)?;
    budget.check()
}

/// The given that fewest of some grids have. There must be two grids.
fn rarest(grids: &[Grid]) -> Clue {
    let givens = |grid| Grid::to_puzzle(grid).clues().collect_vec();
    let counts = grids.iter().flat_map(givens).counts();
    counts.into_iter().min_by_key(|&(clue, count)| (count, clue)).expect("there are grids").0
}
