//! Expert puzzles, which need a fish and nothing harder. One random minimal puzzle in 600 is such.
//!
//! A puzzle that is too hard gets clues back, in hundreds of ways at once, until one way needs just
//! a fish. It then takes the clues that easier steps deduce. No puzzle inside that ceiling is too
//! easy, and some of the minimal ones come to the same fish.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rand::RngExt;

use super::attempt::{Attempt, Miss, remove_clues};
use super::grader::{Doubts, Grader, Overlaps, doubts};
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Cell, Grid, Puzzle, Rules, Stopped};
use crate::search::near::mask::{LANES, Mask};
use crate::simd::Level;

/// A lane gets back from one to this many orbits at a time.
const MOST_GIFTS: usize = 3;
/// Of the lanes with a fish that is not enough, so many are compared by how much it removes.
const COMPARED: usize = 4;
/// After so many rounds of gifts, or with no fish in sight, a fresh grid is the quicker way, unless
/// more than so many lanes are stuck.
const CASTS: usize = 2;
const FAR_FROM_SOLVED: usize = LANES * 5 / 8;
/// How often a ceiling is minimised, round by round.
const TRIES: [usize; 3] = [6, 12, 24];

/// Steers the attempts of one request.
pub(super) struct Angler<'a> {
    overlaps: Overlaps,
    orbits: &'a [Vec<Cell>],
    budget: &'a Budget,
}

impl<'a> Angler<'a> {
    pub(super) fn new(rules: &Rules, orbits: &'a [Vec<Cell>], budget: &'a Budget) -> Self {
        Self { overlaps: Overlaps::of(rules), orbits, budget }
    }

    /// Takes attempts from a minimal puzzle to a minimal expert one, and tells how each has missed.
    pub(super) fn steer(
        &self,
        engine: &mut dyn Engine,
        attempts: &mut [Attempt],
        counts: &RangeInclusive<usize>,
    ) -> Result<Vec<Option<Miss>>, EngineError> {
        let (mut misses, mut open) = (Vec::new(), Vec::new());
        for (at, attempt) in attempts.iter_mut().enumerate() {
            let ceiling = if attempt.has_wanted_count() { self.ceiling(attempt)? } else { None };
            let miss = if ceiling.is_some() { Miss::NeedsPadding } else { Miss::Other };
            misses.push(attempt.miss().or(Some(miss)));
            open.extend(ceiling.map(|ceiling| (at, ceiling)));
        }

        for tries in TRIES {
            let mut branches = Vec::new();
            for (at, ceiling) in &open {
                let (solution, attempt) = (attempts[*at].solution.clone(), &mut attempts[*at]);
                let branch = |_| attempt.branch(ceiling.clone(), solution.clone(), 0);
                branches.extend((0..tries).map(branch));
            }
            remove_clues(engine, &mut branches)?;
            for (&(at, _), branches) in open.iter().zip(branches.chunks(tries)) {
                let puzzles = branches.iter().map(|branch| &branch.puzzle).collect_vec();
                let solved = self.solved_by_fish(&puzzles, &attempts[at].solution)?;

                let mut experts = solved.iter().map(|lane| puzzles[lane]);
                if let Some(expert) = experts.find(|puzzle| counts.contains(&puzzle.clue_count())) {
                    (attempts[at].puzzle, misses[at]) = (expert.clone(), None);
                }
            }
            open.retain(|&(at, _)| misses[at].is_some());
        }
        Ok(misses)
    }

    /// An expert puzzle that holds the attempt's, and every orbit that easier steps deduce from it.
    pub(super) fn ceiling(&self, attempt: &mut Attempt) -> Result<Option<Puzzle>, Stopped> {
        let Attempt { puzzle, solution, rng, .. } = attempt;
        let mut left = doubts(solution, |cell| puzzle.given(cell).is_some());
        let mut casts = 0;
        loop {
            casts += 1;
            let open = self.orbits.iter().filter(|orbit| !is_known(&left, orbit)).collect_vec();
            if open.is_empty() {
                return Ok(None);
            }
            let mut gifts = vec![Mask::NONE; open.len()];
            for lane in 0..LANES {
                // The draws are the digits of one random fraction.
                let mut fraction = u64::from(rng.random::<u32>());
                for _ in 0..=lane * MOST_GIFTS / LANES {
                    fraction = u64::from(fraction as u32) * open.len() as u64;
                    gifts[(fraction >> u32::BITS) as usize].insert(lane);
                }
            }
            let mut grader = Grader::new(solution, &left, &self.overlaps, Level::current());
            for (orbit, lanes) in open.into_iter().zip(gifts) {
                orbit.iter().for_each(|&cell| grader.give(cell, lanes));
            }
            grader.close_most(self.budget)?;
            let (stuck, before) = (!grader.solved(), grader.candidates().to_vec());
            let fished = grader.close_with_fish(self.budget)?;
            let experts = fished & grader.solved();
            let count = |rows: &[Mask], lane| rows.iter().filter(|row| row.contains(lane)).count();
            let catch = |&lane: &usize| count(&before, lane) - count(grader.candidates(), lane);
            let (hopeful, is_far) = (fished.iter().take(COMPARED), stuck.len() > FAR_FROM_SOLVED);
            let best = (experts.iter().next())
                .or_else(|| hopeful.max_by_key(catch).filter(|_| casts < CASTS || is_far))
                .or_else(|| stuck.iter().next().filter(|_| is_far));
            let Some(lane) = best else { return Ok(None) };
            let mut kept = before.iter().map(|row| row.contains(lane));
            for doubt in &mut left {
                *doubt = doubt.iter().filter(|_| kept.next() == Some(true)).collect();
            }
            if experts.contains(lane) {
                let known = self.orbits.iter().filter(|orbit| is_known(&left, orbit));
                return Ok(Some(solution.puzzle_of(known.flatten().copied())));
            }
        }
    }

    /// Which of some puzzles of one grid need nothing harder than a fish.
    fn solved_by_fish(&self, puzzles: &[&Puzzle], solution: &Grid) -> Result<Mask, Stopped> {
        let mut grader = Grader::of(puzzles, solution, &self.overlaps, Level::current());
        grader.close(self.budget)?;
        grader.close_with_fish(self.budget)?;
        Ok(grader.solved() & Mask::range(0..puzzles.len()))
    }
}

fn is_known(doubts: &Doubts, orbit: &[Cell]) -> bool {
    orbit.iter().all(|cell| doubts[cell.index()].is_empty())
}
