//! The sieve for two added clues. Its three steps stay, but each serves every pair at once.
//!
//! A solution is a witness for all the thousands of pairs in it, so few pairs ever need a lane. A
//! pair that singles kill becomes a rule for all later lanes: where one is placed, the other goes.

use itertools::Itertools;

use super::mask::{LANES, Mask};
use super::sieve::{Sieve, WORTH_A_ROUND};
use crate::engine::{Engine, EngineError, Verdict};
use crate::model::{Clue, Grid, Puzzle, Stopped};
use crate::search::with;

/// About the most pairs that are held at a time.
const MOST_PAIRS: usize = 1 << 18;
/// How often a pair gets a lane before the engine gets it.
const PASSES: usize = 2;
/// How often the lanes hear of the unsolvable pairs before they guess, and the sweeps after each time.
const LESSONS: usize = 2;
const SWEEPS: usize = 3;

/// Two candidates of the lanes, and the fingerprint of a solution with both, once one is known.
#[derive(Clone, Copy)]
struct Pair {
    candidates: [u32; 2],
    witness: Option<u8>,
}

/// What is known of the pairs of one base.
#[derive(Default)]
struct Verdicts {
    unsolvable: Vec<[u32; 2]>,
    unique: Vec<([u32; 2], Grid)>,
}

/// How many first clues [`Sieve::unique_pairs`] should get, if each goes with so many others.
pub(super) fn firsts_at_once(others: usize) -> usize {
    (MOST_PAIRS / others.max(1)).clamp(1, LANES)
}

impl Sieve {
    /// The unique puzzles that are `base` and two of `clues`, one of them among the first `firsts`.
    ///
    /// The clues must ascend, and each alone leave several solutions. The pairs ascend too.
    pub(super) fn unique_pairs(
        &mut self,
        engine: &mut dyn Engine,
        base: &Puzzle,
        clues: &[Clue],
        firsts: usize,
    ) -> Result<Vec<(Puzzle, Grid)>, EngineError> {
        let (mut waiting, mut verdicts) = (self.pairs(base, clues, firsts)?, Verdicts::default());
        for _ in 0..PASSES {
            let mut doubtful = Vec::new();
            while waiting.len() >= WORTH_A_ROUND {
                self.budget.check()?;
                // Pairs from all over the list give the most varied witnesses.
                let mut turns = (0..waiting.len().div_ceil(LANES)).cycle();
                let tried = waiting.extract_if(.., |_| turns.next() == Some(0)).collect_vec();
                doubtful.extend(self.try_pairs(base, &tried, &mut verdicts)?);
                self.guess_to_the_end()?;
                self.drop_witnessed([&mut waiting, &mut doubtful]);
            }
            waiting.append(&mut doubtful);
        }
        let fuller = |pair: [u32; 2]| {
            pair.iter().fold(base.clone(), |puzzle, &at| with(&puzzle, self.clue(at as usize)))
        };
        for hard in waiting.chunks(LANES) {
            let puzzles = hard.iter().map(|pair| fuller(pair.candidates)).collect_vec();
            for (pair, verdict) in
                hard.iter().zip(engine.check_batch(&puzzles.iter().collect_vec()))
            {
                if let Verdict::Unique(solution) = verdict? {
                    verdicts.unique.push((pair.candidates, solution));
                }
            }
        }
        verdicts.unique.sort_unstable_by_key(|&(pair, _)| pair);
        Ok(verdicts.unique.into_iter().map(|(pair, solution)| (fuller(pair), solution)).collect())
    }

    /// The pairs in which singles do not settle the second clue from the first.
    fn pairs(
        &mut self,
        base: &Puzzle,
        clues: &[Clue],
        firsts: usize,
    ) -> Result<Vec<Pair>, Stopped> {
        let lanes = &mut self.lanes;
        lanes.share(base);
        let all = clues
            .iter()
            .filter_map(|clue| lanes.candidate(clue.cell(), clue.digit()))
            .collect_vec();
        lanes.reset(Mask::ALL);
        all.iter().take(firsts).enumerate().for_each(|(lane, &at)| lanes.place(at, lane));
        lanes.propagate(&self.budget)?;
        let mut pairs = Vec::new();
        for (index, &second) in all.iter().enumerate() {
            let partners = lanes.undecided(second) & Mask::range(0..index.min(firsts));
            let pair =
                |lane| Pair { candidates: [all[lane], second].map(|at| at as u32), witness: None };
            pairs.extend(partners.iter().map(pair));
        }
        Ok(pairs)
    }

    /// Takes the first step with at most a lane's worth of pairs, and returns those still open.
    fn try_pairs(
        &mut self,
        base: &Puzzle,
        tried: &[Pair],
        verdicts: &mut Verdicts,
    ) -> Result<Vec<Pair>, Stopped> {
        let lanes = &mut self.lanes;
        lanes.reset(Mask::ALL);
        for (lane, pair) in (0..LANES).zip(tried.iter().cycle()) {
            pair.candidates.iter().for_each(|&at| lanes.place(at as usize, lane));
        }
        let firsts = Mask::range(0..tried.len());
        let mut alive = firsts;
        for _ in 0..LESSONS {
            lanes.keep_apart(&verdicts.unsolvable);
            for _ in 0..SWEEPS {
                lanes.poll(&self.budget)?;
                lanes.sweep();
            }
            let killed = alive & lanes.dead();
            alive = alive & !killed;
            verdicts.unsolvable.extend(killed.iter().map(|lane| tried[lane].candidates));
        }
        let solved = lanes.solved() & firsts;
        verdicts
            .unique
            .extend(solved.iter().map(|lane| (tried[lane].candidates, lanes.solution(base, lane))));
        Ok((lanes.open() & firsts).iter().map(|lane| tried[lane]).collect())
    }

    /// Drops the pairs that have now had two different witnesses.
    fn drop_witnessed(&self, lists: [&mut Vec<Pair>; 2]) {
        let mut prints = [0_u8; LANES];
        let solved = self.lanes.solved();
        for bit in self.fingerprint() {
            for lane in solved.iter() {
                prints[lane] = prints[lane] << 1 | u8::from(bit.contains(lane));
            }
        }
        let holders = (0..self.lanes.candidates().len())
            .map(|at| self.lanes.placed(at) & solved)
            .collect_vec();
        for list in lists {
            list.retain_mut(|Pair { candidates: [first, second], witness }| {
                let witnesses = holders[*first as usize] & holders[*second as usize];
                witnesses.is_empty()
                    || witnesses
                        .iter()
                        .all(|lane| *witness.get_or_insert(prints[lane]) == prints[lane])
            });
        }
    }
}
