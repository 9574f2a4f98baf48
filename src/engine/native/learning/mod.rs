//! One puzzle at a time, for boards of any size, by conflict-driven clause learning.
//!
//! The variables are the ways of an exact cover, and propagators enforce any other constraints.
//! Each conflict yields a learnt clause, as in a SAT solver, but the rules never become clauses.

mod analysis;
mod clauses;
mod decisions;
mod literal;
mod narrow;
mod solver;
mod theory;
mod trail;

use std::ops::ControlFlow;

use literal::Literal;
use solver::Solver;
use theory::Theory;

use super::cover::{ExactCover, Reducer, Way};
use super::meter::Meter;
use super::network::Network;
use super::propagators::propagators;
use super::question::{Search, Start};
use super::word::Word;
use crate::model::{RegionRules, Stopped};

/// The conflicts before the first restart. Runs then grow quickly up to `LONG_RUN`, and slowly past
/// it: restarts help to find a solution, but not to show that there is no other.
const FIRST_RESTART: u64 = 100;
const LONG_RUN: u64 = 1000;
/// The conflicts between two forgettings, which grow by one for every so many.
const FORGETTING: u64 = 2000;
const FORGETTING_SLOWDOWN: u64 = 200;
/// The conflicts after which a puzzle is worth narrowing.
const NARROWING: u64 = 1000;

/// The solver for boards whose digits fit in `W`.
pub(super) struct Learner<W> {
    reducer: Reducer<W>,
    solver: Solver<W>,
    schedule: Schedule,
}

/// When a search restarts and forgets clauses, counted in conflicts.
#[derive(Default)]
struct Schedule {
    conflicts: u64,
    next_restart: u64,
    next_forgetting: u64,
}

impl<W: Word> Learner<W> {
    pub(super) fn new(network: &Network) -> Self {
        let Network { rules, allowed, groups, .. } = network;
        Self {
            reducer: Reducer::new(rules, allowed, groups),
            solver: Solver::new(Theory::new(propagators(network), rules.cell_count())),
            schedule: Schedule::default(),
        }
    }

    pub(super) fn of_regions(rules: &RegionRules) -> Self {
        Self::new(&Network::blank(rules))
    }

    /// Takes up a question. False if its clues clash.
    pub(super) fn begin(&mut self, start: Start) -> bool {
        if self.reducer.reduce(start, &mut self.solver.cover).is_err() {
            return false;
        }
        self.solver.reset();
        // A restart costs up to a decision for each open cell.
        let next_restart = (self.solver.cover.open_cells as u64 / 2).max(FIRST_RESTART);
        self.schedule = Schedule { conflicts: 0, next_restart, next_forgetting: FORGETTING };
        true
    }

    /// [`Search::search`] for the question begun, from where the meter last stopped it.
    pub(super) fn resume(
        &mut self,
        guide: Option<&[u8]>,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        let work = 1 + self.solver.cover.way_count() as u64 / 128;
        loop {
            let solver = &mut self.solver;
            let has_more = match solver.propagate() {
                Err(conflict) if solver.learn(conflict) => self.keep_schedule(meter)?,
                Err(_) => solver.next_branch(),
                Ok(()) => match solver.scores.choose(&solver.cover, &solver.trail, guide) {
                    Some(way) => {
                        meter.guess(work)?;
                        solver.trail.decide(&solver.cover, Literal::taken(way));
                        true
                    }
                    None => visit(solver.solution()).is_continue() && solver.next_branch(),
                },
            };
            if !has_more {
                return Ok(());
            }
        }
    }

    /// Counts a conflict and does what is due. False if that shows that there is no solution.
    fn keep_schedule(&mut self, meter: &mut Meter) -> Result<bool, Stopped> {
        let Self { solver, schedule, .. } = self;
        schedule.conflicts += 1;
        if schedule.conflicts == schedule.next_restart {
            schedule.next_restart +=
                (schedule.conflicts / 2).min(LONG_RUN + schedule.conflicts / 4);
            solver.backtrack(solver.fixed.len());
        }
        if schedule.conflicts == schedule.next_forgetting {
            schedule.next_forgetting += FORGETTING + schedule.conflicts / FORGETTING_SLOWDOWN;
            solver.clauses.forget(&mut solver.trail);
        }
        if schedule.conflicts == NARROWING && solver.fixed.is_empty() {
            solver.backtrack(0);
            return solver.narrow(meter);
        }
        Ok(true)
    }

    /// Whether the question has proved hard enough to be narrowed.
    pub(super) fn is_hard(&self) -> bool {
        self.schedule.conflicts >= NARROWING
    }

    /// The question begun. Its digits mean nothing in cells that have ways.
    pub(super) fn cover(&self) -> &ExactCover {
        &self.solver.cover
    }

    /// Whether a way is taken or ruled out in every solution, as far as is known.
    pub(super) fn settled(&self, way: Way) -> Option<bool> {
        let (trail, taken) = (&self.solver.trail, Literal::taken(way));
        (!trail.is_open(way) && trail.level(taken) == 0).then(|| trail.holds(taken))
    }
}

impl<W: Word> Search for Learner<W> {
    fn search(
        &mut self,
        start: Start,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        if self.begin(start) { self.resume(start.guide, meter, visit) } else { Ok(()) }
    }
}
