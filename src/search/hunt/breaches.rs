//! The minimal puzzles near one with many clues, read off the grids that break one or two of them.
//!
//! Such a puzzle has few solutions without a clue or two, so they can be listed. Take a clue out and
//! add others. The result is unique if just one of the solutions without that clue fits them. An old
//! clue is still needed only if some grid that breaks it, and at most the one taken out too, fits
//! them. So a few hundred short lists rule out nearly all of many thousand puzzles.

use std::slice::ChunksExact;

use itertools::Itertools;

use crate::engine::{Engine, EngineError};
use crate::model::{Clue, Digit, DigitSet, Grid, Puzzle};
use crate::search::near::minimality::keep_minimal;
use crate::search::with;

/// Lists are cut at this length, so that a set of solutions fits a word.
const MOST_GRIDS: usize = u128::BITS as usize;
const LISTS_AT_ONCE: usize = 1024;

/// What is known of one puzzle. Its clues go by their place in [`Puzzle::clues`].
pub(super) struct Breaches<'a> {
    puzzle: &'a Puzzle,
    solution: &'a Grid,
    clues: Vec<Clue>,
    /// For each clue, the digits of the grids that break it alone, end to end.
    single: Vec<Vec<u8>>,
    /// The same for pairs of clues.
    double: Vec<Vec<u8>>,
    /// For each clue, the others whose lists with it are whole, each with its place in `double`.
    partners: Vec<Vec<(usize, usize)>>,
}

impl<'a> Breaches<'a> {
    /// The puzzle must be unique.
    pub(super) fn of(
        engine: &mut dyn Engine,
        puzzle: &'a Puzzle,
        solution: &'a Grid,
    ) -> Result<Self, EngineError> {
        let (rules, clues) = (puzzle.rules(), puzzle.clues().collect_vec());
        let allowed = rules.cells().map(|cell| puzzle.allowed(cell)).collect_vec();
        let breaking = |broken: &[usize; 2]| {
            let mut allowed = allowed.clone();
            for clue in broken.map(|at| clues[at]) {
                allowed[clue.cell().index()] = rules.all_digits() - DigitSet::only(clue.digit());
            }
            Puzzle::from_pencilmarks(rules, allowed).expect("the digits are those of the rules")
        };
        let mut list = |broken: &[[usize; 2]]| {
            let mut lists = Vec::with_capacity(broken.len());
            for some in broken.chunks(LISTS_AT_ONCE) {
                let puzzles = some.iter().map(breaking).collect_vec();
                lists.extend(engine.enumerate_batch(&puzzles.iter().collect_vec(), MOST_GRIDS)?);
            }
            Ok::<_, EngineError>(lists)
        };
        let single = list(&(0..clues.len()).map(|at| [at, at]).collect_vec())?;
        let count = |grids: &Vec<u8>| grids.len() / rules.cell_count();
        let listed = (0..clues.len()).filter(|&at| count(&single[at]) < MOST_GRIDS);
        // The clues with the fewest grids rule out the most, so they come first.
        let pairs = listed.sorted_by_key(|&at| single[at].len()).array_combinations().collect_vec();
        let double = list(&pairs)?;
        let mut partners = vec![Vec::new(); clues.len()];
        for (place, [a, b]) in pairs.into_iter().enumerate() {
            if count(&double[place]) < MOST_GRIDS {
                partners[a].push((b, place));
                partners[b].push((a, place));
            }
        }
        Ok(Self { puzzle, solution, clues, single, double, partners })
    }

    /// Whether the solutions without a clue are few enough to be listed.
    pub(super) fn is_listed(&self, out: usize) -> bool {
        self.grids(&self.single[out]).len() < MOST_GRIDS
    }

    /// Every minimal puzzle that has one listed clue swapped for one or two others.
    pub(super) fn neighbours(
        &self,
        engine: &mut dyn Engine,
    ) -> Result<Vec<(Puzzle, Grid)>, EngineError> {
        let mut unique = Vec::new();
        for out in (0..self.clues.len()).filter(|&out| self.is_listed(out)) {
            let solutions =
                self.grids(&self.single[out]).chain([self.solution.digits()]).collect_vec();
            let mut candidates = self.telling(out, &solutions);
            for &partner in &self.partners[out] {
                candidates.retain(|&(clue, _)| self.has_witness(partner, [clue; 2]));
            }
            let base = self.puzzle.without(self.clues[out]);
            let solution = |fitting: u128| {
                Grid::from_valid(base.rules(), solutions[fitting.trailing_zeros() as usize])
            };
            for (clue, fitting) in
                candidates.extract_if(.., |(_, fitting)| fitting.is_power_of_two())
            {
                unique.push((with(&base, clue), solution(fitting)));
            }
            for [&(first, fit_first), &(second, fit_second)] in
                candidates.iter().array_combinations()
            {
                let is_witnessed = |&partner| self.has_witness(partner, [first, second]);
                if (fit_first & fit_second).is_power_of_two()
                    && self.partners[out].iter().all(is_witnessed)
                {
                    unique.push((
                        with(&with(&base, first), second),
                        solution(fit_first & fit_second),
                    ));
                }
            }
        }
        keep_minimal(engine, unique)
    }

    /// The other clues that some of the solutions without a clue fit but not all, each with those.
    fn telling(&self, out: usize, solutions: &[&[u8]]) -> Vec<(Clue, u128)> {
        let (rules, mut clues) = (self.puzzle.rules(), Vec::new());
        let mut fitting = vec![0_u128; rules.size() + 1];
        for cell in rules.cells() {
            let digits = solutions.iter().map(|digits| digits[cell.index()]);
            if !digits.clone().all_equal() {
                digits
                    .clone()
                    .enumerate()
                    .for_each(|(at, digit)| fitting[usize::from(digit)] |= 1 << at);
                let take = |digit: Digit| {
                    (Clue::Given(cell, digit), std::mem::take(&mut fitting[digit.index() + 1]))
                };
                clues.extend(
                    rules
                        .digits()
                        .map(take)
                        .filter(|&(clue, fit)| fit != 0 && clue != self.clues[out]),
                );
            }
        }
        clues
    }

    /// Whether some grid breaks a kept clue, and fits the added ones and all but the one that is out.
    fn has_witness(&self, (kept, place): (usize, usize), added: [Clue; 2]) -> bool {
        let [(a, x), (b, y)] = added.map(|clue| (clue.cell().index(), clue.digit().get()));
        let fits = |digits: &[u8]| digits[a] == x && digits[b] == y;
        self.grids(&self.single[kept]).any(fits) || self.grids(&self.double[place]).any(fits)
    }

    fn grids<'g>(&self, list: &'g [u8]) -> ChunksExact<'g, u8> {
        list.chunks_exact(self.solution.digits().len())
    }
}

/// The minimal puzzles with other givens on the same cells, whose blanks solve to the same digits.
pub(super) fn twins(
    engine: &mut dyn Engine,
    puzzle: &Puzzle,
    solution: &Grid,
) -> Result<Vec<(Puzzle, Grid)>, EngineError> {
    let rules = puzzle.rules();
    // Only a full region is sure to leave its blanks the same digits.
    if !rules.regions().iter().all(|region| rules.is_full(region)) {
        return Ok(Vec::new());
    }
    let (given, blank): (Vec<_>, Vec<_>) =
        rules.cells().partition(|&cell| puzzle.given(cell).is_some());
    let list = engine.enumerate_batch(&[&solution.puzzle_of(blank)], MOST_GRIDS)?.swap_remove(0);
    let grids = list.chunks(solution.digits().len()).sorted();
    // Which grids a cut list holds is up to the engine.
    if grids.len() == MOST_GRIDS {
        return Ok(Vec::new());
    }
    let others = grids.filter(|&digits| digits != solution.digits());
    let others = others.map(|digits| Grid::from_valid(rules, digits));
    keep_minimal(engine, others.map(|grid| (grid.puzzle_of(given.iter().copied()), grid)).collect())
}
