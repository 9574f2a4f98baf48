//! Hard questions about large boards, by clause learning with lookahead.
//!
//! The learning solver takes the question first. If it proves hard, what is left becomes a compact
//! exact cover for a solver that has no propagators to serve, and is built for long refutations.

mod analysis;
mod clauses;
mod counters;
mod decisions;
mod literal;
mod solver;
#[cfg(test)]
mod tests;
mod trail;

use std::ops::ControlFlow;

use itertools::Itertools;
use solver::Solver;

use super::cover::Way;
use super::learning::Learner;
use super::meter::Meter;
use super::question::{Search, Start};
use super::word::Word;
use crate::model::{RegionRules, Stopped};
use crate::simd::Level;

/// The decisions that the learning solver makes between two looks at how it fares.
const TURN: u64 = 64;
/// Boards with more open ways are sparse. Their searches are deep, and their clauses long.
const MOST_WAYS: usize = 4000;

/// The learning solver, which hands hard questions on. It never gives up.
pub(super) struct Relay<W> {
    learner: Learner<W>,
    level: Level,
}

impl<W: Word> Relay<W> {
    pub(super) fn new(rules: &RegionRules, level: Level) -> Self {
        Self { learner: Learner::of_regions(rules), level }
    }

    /// The ways that the learning solver has not settled.
    fn open_ways(&self) -> Vec<Way> {
        let ways = 0..self.learner.cover().way_count() as Way;
        ways.filter(|&way| self.learner.settled(way).is_none()).collect()
    }

    /// A solver whose way `n` is `open[n - 1]`.
    fn solver(&self, open: &[Way]) -> Solver {
        let cover = self.learner.cover();
        let number = |way: &Way| open.binary_search(way).ok().map(|at| at as u16 + 1);
        let is_met = |ways: &[Way]| ways.iter().any(|&way| self.learner.settled(way) == Some(true));
        let needs = cover.ways_of.iter().filter(|ways| !is_met(ways));
        let needs = needs.map(|ways| ways.iter().filter_map(number).collect()).collect_vec();
        let rivals_of = open.iter().map(|&way| {
            let in_needs = cover.needs_of[way].iter().flat_map(|&need| &cover.ways_of[need]);
            let rivals = in_needs.chain(&cover.rivals_of[way]).filter(|&&rival| rival != way);
            rivals.filter_map(number).unique().collect()
        });
        Solver::new(&needs, &rivals_of.collect_vec(), self.level)
    }

    /// Searches the open ways afresh. It may show a solution more than once.
    fn finish(
        &self,
        open: &[Way],
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        let (cover, mut solver) = (self.learner.cover(), self.solver(open));
        let mut digits = cover.digits.clone();
        while let Some(taken) = solver.next_solution(meter)? {
            let settled = (0..cover.way_count() as Way)
                .filter(|&way| self.learner.settled(way) == Some(true));
            for way in settled.chain(taken.iter().map(|&number| open[usize::from(number) - 1])) {
                let (cell, digit) = cover.placements[way as usize];
                digits[cell.index()] = digit;
            }
            if visit(&digits).is_break() || !solver.reject() {
                break;
            }
        }
        Ok(())
    }
}

impl<W: Word> Search for Relay<W> {
    fn search(
        &mut self,
        start: Start,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        if !start.wants_any_few {
            return self.learner.search(start, meter, visit);
        }
        let mut shown: Vec<Vec<u8>> = Vec::new();
        let visit = &mut |digits: &[u8]| {
            if shown.iter().any(|known| known == digits) {
                return ControlFlow::Continue(());
            }
            shown.push(digits.to_vec());
            visit(digits)
        };
        if !self.learner.begin(start) {
            return Ok(());
        }
        while !self.learner.is_hard() {
            meter.set_patience(TURN);
            match self.learner.resume(start.guide, meter, visit) {
                Ok(()) => return Ok(()),
                Err(Stopped) => meter.budget.check()?,
            }
        }
        meter.set_patience(u64::MAX);
        let open = self.open_ways();
        if open.len() > MOST_WAYS || !trail::has_room_for(&self.learner.cover().ways_of) {
            return self.learner.resume(start.guide, meter, visit);
        }
        self.finish(&open, meter, visit)
    }
}
