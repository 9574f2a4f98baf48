//! The solvers for one set of rules, and which of them takes a question.

use std::ops::ControlFlow;

use super::batch::{Batch, batch_solver};
use super::bitboard::Bitboards;
use super::learning::Learner;
use super::lookahead::Relay;
use super::meter::Meter;
use super::question::{Search, Start};
use super::race::Race;
use super::triads::TriadSolver;
use crate::model::{Budget, Grid, RegionRules, Rules, Stopped};
use crate::simd::Level;

/// Up to this size the lanes are the fastest for hard puzzles too, all but a few.
const LARGEST_SMALL: usize = 9;
/// The guesses that a single question gets on bitboards.
const QUICK_GUESSES: u64 = 48;
/// The guesses that a check gets on triads, after which the lanes are quicker.
const TRIAD_GUESSES: u64 = 48;
/// The rounds that a small board gets among others. This is more than the rounds that can pass
/// without a backtrack, each of which rules out a candidate.
const BATCH_ROUNDS: u64 = 1024;
/// The rounds that a small board first gets alone. This covers all that 32 lanes can have done
/// for it in a batch, so its solutions are the same whether or not the batch gave it up.
const SOLO_ROUNDS: u64 = 2 * 32 * BATCH_ROUNDS;
/// The guesses that learning gets before those, in a count.
const FIRST_LESSON: u64 = 1024;
/// The rounds that a large board gets in the lanes.
const LARGE_ROUNDS: u64 = 256;
/// A guess of the learning solver costs about as much as this many rounds.
const ROUNDS_PER_GUESS: u64 = 16;

pub(super) struct Solvers {
    pub rules: Rules,
    /// Quick to start, for small boards.
    bitboards: Option<Box<dyn Search>>,
    /// Quicker still, for classic 9×9 boards.
    triads: Option<TriadSolver>,
    lanes: Option<Box<dyn Batch>>,
    /// Takes any question, and never gives up.
    general: Box<dyn Search>,
}

impl Solvers {
    pub(super) fn new(rules: &Rules, level: Level, budget: &Budget) -> Result<Self, Stopped> {
        if let Ok(regions) = rules.regions_only() {
            return Ok(Self::of_regions(&regions, level));
        }
        let general: Box<dyn Search> = match rules.size() {
            ..=32 => Box::new(Race::<u32>::new(rules, level, budget)?),
            _ => Box::new(Race::<u128>::new(rules, level, budget)?),
        };
        Ok(Self { rules: rules.clone(), bitboards: None, triads: None, lanes: None, general })
    }

    pub(super) fn of_regions(rules: &RegionRules, level: Level) -> Self {
        let general: Box<dyn Search> = match rules.size() {
            ..=LARGEST_SMALL => Box::new(Learner::<u32>::of_regions(rules)),
            10..=32 => Box::new(Relay::<u32>::new(rules, level)),
            _ => Box::new(Relay::<u128>::new(rules, level)),
        };
        let bitboards: Option<Box<dyn Search>> = match rules.size() {
            ..=6 => Some(Box::new(Bitboards::<u64, 6>::new(rules))),
            7..=8 => Some(Box::new(Bitboards::<u64, 8>::new(rules))),
            LARGEST_SMALL => Some(Box::new(Bitboards::<u128, 9>::new(rules))),
            _ => None,
        };
        let lanes = batch_solver(rules, level, bitboards.is_some());
        let triads = TriadSolver::new(rules, level);
        Self { rules: Rules::clone(rules), bitboards, triads, lanes, general }
    }

    fn is_small(&self) -> bool {
        self.rules.size() <= LARGEST_SMALL
    }

    /// The lanes, if the board fits them, with the meter set to give up the hard boards of a batch.
    pub(super) fn for_batch(&mut self, meter: &mut Meter) -> Option<&mut (dyn Batch + 'static)> {
        meter.set_patience(if self.is_small() { BATCH_ROUNDS } else { LARGE_ROUNDS });
        self.lanes.as_deref_mut()
    }

    /// Puts a question to solvers until one answers.
    ///
    /// A few sparse puzzles hide a small contradiction that the lanes meet again under every
    /// unrelated guess, and that learning finds once. So the two take turns, each turn longer than the last.
    pub(super) fn persist<T>(
        &mut self,
        meter: &mut Meter,
        mut ask: impl FnMut(&mut dyn Search, &mut Meter) -> Result<T, Stopped>,
    ) -> Result<T, Stopped> {
        let is_small = self.is_small();
        let Some(lanes) = self.lanes.as_deref_mut().filter(|_| is_small) else {
            meter.set_patience(u64::MAX);
            return ask(self.general.as_mut(), meter);
        };
        let mut rounds = SOLO_ROUNDS;
        loop {
            let turns: [(&mut dyn Search, _); 2] =
                [(lanes, rounds), (self.general.as_mut(), rounds / ROUNDS_PER_GUESS)];
            for (solver, patience) in turns {
                meter.set_patience(patience);
                match ask(solver, meter) {
                    Err(Stopped) => meter.budget.check()?,
                    answer => return answer,
                }
            }
            rounds = rounds.saturating_mul(4);
        }
    }

    /// [`Self::persist`] for a count that a batch gave up. A sparse board most likely has such a hidden
    /// contradiction, and any solutions will do, so learning gets a short turn first.
    pub(super) fn persist_in_counting(
        &mut self,
        clues: usize,
        meter: &mut Meter,
        mut ask: impl FnMut(&mut dyn Search, &mut Meter) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        meter.set_patience(FIRST_LESSON);
        let is_sparse = self.is_small() && self.lanes.is_some() && clues < 2 * self.rules.size();
        if is_sparse && ask(self.general.as_mut(), meter).is_ok() {
            return Ok(());
        }
        self.persist(meter, ask)
    }

    /// Up to `N` solutions other than the guide, from bitboards if the question is easy.
    pub(super) fn first<const N: usize>(
        &mut self,
        start: Start,
        meter: &mut Meter,
    ) -> Result<[Option<Grid>; N], Stopped> {
        meter.set_patience(QUICK_GUESSES);
        match self.bitboards.as_deref_mut().map(|solver| first_of(solver, start, meter)) {
            Some(Ok(found)) => Ok(found),
            _ => self.persist(meter, |solver, meter| first_of(solver, start, meter)),
        }
    }

    /// Up to two solutions. Seeded searches rest on which solution [`Self::first`] gives, so only
    /// this question goes to the triads.
    pub(super) fn two(
        &mut self,
        start: Start,
        meter: &mut Meter,
    ) -> Result<[Option<Grid>; 2], Stopped> {
        let Some(triads) = &mut self.triads else { return self.first(start, meter) };
        meter.set_patience(TRIAD_GUESSES);
        first_of(triads, start, meter)
            .or_else(|Stopped| self.persist(meter, |solver, meter| first_of(solver, start, meter)))
    }

    /// Shows every solution once. No solver can take over once some have been shown.
    pub(super) fn enumerate(
        &mut self,
        start: Start,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        let is_small = self.is_small() && self.lanes.is_some();
        if is_small && self.first(start, meter)? == [None] {
            return Ok(());
        }
        meter.set_patience(u64::MAX);
        match self.lanes.as_deref_mut() {
            Some(lanes) if is_small => lanes.search(start, meter, visit),
            _ => self.general.search(start, meter, visit),
        }
    }

    #[cfg(test)]
    pub(super) fn each(&mut self) -> impl Iterator<Item = &mut dyn Search> {
        let lanes = self.lanes.as_deref_mut().map(|lanes| lanes as _);
        let bitboards = self.bitboards.as_deref_mut().map(|solver| solver as _);
        let triads = self.triads.as_mut().map(|solver| solver as _);
        [lanes, bitboards, triads, Some(self.general.as_mut() as _)].into_iter().flatten()
    }
}

/// Up to `N` solutions other than the guide.
pub(super) fn first_of<const N: usize>(
    solver: &mut dyn Search,
    start: Start,
    meter: &mut Meter,
) -> Result<[Option<Grid>; N], Stopped> {
    let (mut found, mut count) = ([const { None }; N], 0);
    solver.search(start, meter, &mut |digits| {
        if start.guide != Some(digits) {
            found[count] = Some(Grid::from_valid(start.puzzle.rules(), digits));
            count += 1;
        }
        if count < N { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    Ok(found)
}
