//! What each clue that could be added does to a puzzle: no solution, one, or still several.
//!
//! Every candidate gets a lane, and three steps leave the engine almost nothing to do.
//!
//! 1. Singles kill or solve some lanes. A killed lane's candidate is in no solution, so all the
//!    other lanes lose it too, which kills and solves more.
//! 2. The other lanes guess at random until they are solved or dead. A solution is a witness for
//!    every candidate in it, and a candidate with two different witnesses leaves several solutions.
//! 3. The engine settles the rest.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::lanes::PuzzleLanes;
use super::mask::{LANES, Mask};
use crate::engine::{Engine, EngineError, Verdict};
use crate::model::{Budget, Clue, Grid, Puzzle, Stopped};
use crate::search::with;
use crate::simd::Level;

/// The guessing ends when this few lanes are open, and no more than are solved: the last ones add little.
const STRAGGLERS: usize = LANES / 4;
/// Fewer candidates than this cost less in the engine than in another round of lanes.
pub(super) const WORTH_A_ROUND: usize = 24;
/// The bits of the fingerprint by which witnesses are told apart.
const FINGERPRINT_BITS: usize = 8;

/// The clues that leave a solution. Those that leave none are not listed.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Sorted {
    /// In ascending order, each with the solution that it leaves.
    pub(crate) unique: Vec<(Clue, Grid)>,
    /// In ascending order.
    pub(crate) multiple: Vec<Clue>,
}

pub(crate) struct Sieve {
    pub(super) lanes: PuzzleLanes,
    pub(super) budget: Budget,
    /// The candidates that are in no solution.
    refuted: Vec<usize>,
    /// Only the engine's share of the work depends on it, never an answer.
    rng: ChaCha8Rng,
}

impl Sieve {
    pub(crate) fn new(level: Level, budget: &Budget) -> Self {
        let (lanes, rng) = (PuzzleLanes::new(level), ChaCha8Rng::seed_from_u64(0));
        Self { lanes, budget: budget.clone(), refuted: Vec::new(), rng }
    }

    /// Sorts every `wanted` clue on a blank cell of `base`.
    pub(crate) fn sort(
        &mut self,
        engine: &mut dyn Engine,
        base: &Puzzle,
        wanted: impl Fn(Clue) -> bool,
    ) -> Result<Sorted, EngineError> {
        let mut sorted = Sorted::default();
        let mut waiting = self.begin(base, wanted)?;
        let mut hard = Vec::new();
        while !waiting.is_empty() {
            let tried = waiting.split_off(waiting.len().saturating_sub(LANES));
            let mut open = self.try_each(base, &tried, &mut sorted.unique)?;
            if open.len() + waiting.len() >= WORTH_A_ROUND {
                self.guess_to_the_end()?;
                self.take_witnessed([&mut open, &mut waiting, &mut hard], &mut sorted.multiple);
            }
            let pays = open.len() >= WORTH_A_ROUND && open.len() * 3 < tried.len() * 2;
            if pays { &mut waiting } else { &mut hard }.append(&mut open);
        }
        let clues = hard.into_iter().map(|candidate| self.clue(candidate)).collect_vec();
        let puzzles = clues.iter().map(|&clue| with(base, clue)).collect_vec();
        let verdicts = engine.check_batch(&puzzles.iter().collect_vec());
        for (clue, verdict) in clues.into_iter().zip(verdicts) {
            match verdict? {
                Verdict::None => {}
                Verdict::Unique(solution) => sorted.unique.push((clue, solution)),
                Verdict::Multiple(..) => sorted.multiple.push(clue),
            }
        }
        sorted.unique.sort_unstable_by_key(|&(clue, _)| clue);
        sorted.multiple.sort_unstable();
        Ok(sorted)
    }

    /// The first step alone. `unique` may miss some clues, and `multiple` lists all that are in doubt.
    pub(crate) fn skim(
        &mut self,
        base: &Puzzle,
        wanted: impl Fn(Clue) -> bool,
    ) -> Result<Sorted, Stopped> {
        let mut sorted = Sorted::default();
        for tried in self.begin(base, wanted)?.chunks(LANES) {
            let open = self.try_each(base, tried, &mut sorted.unique)?;
            sorted.multiple.extend(open.into_iter().map(|candidate| self.clue(candidate)));
        }
        Ok(sorted)
    }

    /// Drops clues from which, with the rest of `base`, singles derive a clue of `base`. No minimal
    /// puzzle holds both `base` and such a clue.
    pub(crate) fn drop_those_implying(
        &mut self,
        base: &Puzzle,
        clues: &mut Vec<Clue>,
    ) -> Result<(), Stopped> {
        for given in base.clues() {
            if clues.is_empty() {
                break;
            }
            let rest = base.without(given);
            let tried = self.begin(&rest, |clue| clues.binary_search(&clue).is_ok())?;
            self.refuted.extend(self.lanes.candidate(given.cell(), given.digit()));
            for tried in tried.chunks(LANES) {
                self.try_each_quietly(tried)?;
            }
            let implying = self.refuted.iter().map(|&at| self.clue(at)).sorted().collect_vec();
            clues.retain(|clue| implying.binary_search(clue).is_err());
        }
        Ok(())
    }

    fn begin(
        &mut self,
        base: &Puzzle,
        wanted: impl Fn(Clue) -> bool,
    ) -> Result<Vec<usize>, Stopped> {
        self.budget.check()?;
        self.lanes.share(base);
        self.refuted.clear();
        let mut candidates = (0..self.lanes.candidates().len()).collect_vec();
        candidates.retain(|&candidate| wanted(self.clue(candidate)));
        Ok(candidates)
    }

    #[inline]
    pub(super) fn clue(&self, candidate: usize) -> Clue {
        let (cell, digit) = self.lanes.candidates()[candidate];
        Clue::Given(cell, digit)
    }

    /// Takes the first step with at most a lane's worth of candidates, and returns those still open.
    fn try_each(
        &mut self,
        base: &Puzzle,
        tried: &[usize],
        unique: &mut Vec<(Clue, Grid)>,
    ) -> Result<Vec<usize>, Stopped> {
        let firsts = self.try_each_quietly(tried)?;
        for lane in (self.lanes.solved() & firsts).iter() {
            unique.push((self.clue(tried[lane]), self.lanes.solution(base, lane)));
        }
        Ok((self.lanes.open() & firsts).iter().map(|lane| tried[lane]).collect())
    }

    /// Deals the candidates to the lanes, round and round, and returns the lanes of the first deal.
    fn try_each_quietly(&mut self, tried: &[usize]) -> Result<Mask, Stopped> {
        let lanes = &mut self.lanes;
        lanes.reset(Mask::ALL);
        (0..LANES).zip(tried.iter().cycle()).for_each(|(lane, &at)| lanes.place(at, lane));
        self.refuted.iter().for_each(|&candidate| lanes.forbid(candidate));
        let firsts = Mask::range(0..tried.len());
        let mut alive = firsts;
        loop {
            lanes.poll(&self.budget)?;
            let moved = lanes.sweep();
            let killed = alive & lanes.dead();
            if (moved | killed).is_empty() {
                return Ok(firsts);
            }
            alive = alive & !killed;
            for lane in killed.iter() {
                lanes.forbid(tried[lane]);
                self.refuted.push(tried[lane]);
            }
        }
    }

    pub(super) fn guess_to_the_end(&mut self) -> Result<(), Stopped> {
        let mut moved = Mask::NONE;
        while self.lanes.open().len() > STRAGGLERS.min(self.lanes.solved().len()) {
            self.lanes.poll(&self.budget)?;
            let (taken, turn) = (Mask(self.rng.random()), self.rng.random::<u16>());
            self.lanes.guess(self.lanes.open() & !moved, taken, turn.into());
            moved = self.lanes.sweep();
        }
        Ok(())
    }

    /// Each bit is the parity of some candidates, so lanes that differ in it hold different grids.
    pub(super) fn fingerprint(&self) -> [Mask; FINGERPRINT_BITS] {
        let mut fingerprint = [Mask::NONE; FINGERPRINT_BITS];
        for candidate in 0..self.lanes.candidates().len() {
            let scrambled = (candidate as u32).wrapping_pow(2).wrapping_mul(0x9E37_79B9) >> 24;
            let bit = &mut fingerprint[scrambled as usize % FINGERPRINT_BITS];
            *bit = *bit ^ self.lanes.placed(candidate);
        }
        fingerprint
    }

    /// Moves the candidates that have two different witnesses from `lists` to `multiple`.
    fn take_witnessed(&self, lists: [&mut Vec<usize>; 3], multiple: &mut Vec<Clue>) {
        let fingerprint = self.fingerprint();
        let solved = self.lanes.solved();
        let is_witnessed = |candidate: &mut usize| {
            let witnesses = self.lanes.placed(*candidate) & solved;
            let splits =
                |&bit: &Mask| !(witnesses & bit).is_empty() && witnesses & bit != witnesses;
            fingerprint.iter().any(splits)
        };
        for list in lists {
            multiple.extend(list.extract_if(.., is_witnessed).map(|at| self.clue(at)));
        }
    }
}
