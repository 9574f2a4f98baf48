//! One puzzle at a time, for boards of any size, by conflict-driven clause learning.
//!
//! The variables are the ways of an exact cover. Each conflict yields a learnt clause, as in a SAT
//! solver, but the rules never become clauses.

mod analysis;
mod clauses;
mod decisions;
mod literal;
mod narrow;
mod trail;

use std::ops::ControlFlow;

use analysis::{Analysis, ImplicationGraph};
use clauses::Clauses;
use decisions::Scores;
use literal::{Literal, Reason};
use trail::Trail;

use super::cover::{Clash, ExactCover, Reducer};
use super::meter::Meter;
use super::question::{Search, Start};
use super::word::Word;
use crate::model::{Rules, Stopped};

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
    solver: Solver,
}

#[derive(Default)]
struct Solver {
    cover: ExactCover,
    trail: Trail,
    clauses: Clauses,
    analysis: Analysis,
    scores: Scores,
    /// The decisions that only [`Self::next_branch`] may undo, each with whether it is the second of its two
    /// branches. They keep the solutions shown so far from being found again.
    fixed: Vec<bool>,
}

/// When a search restarts and forgets clauses, counted in conflicts.
struct Schedule {
    conflicts: u64,
    next_restart: u64,
    next_forgetting: u64,
}

impl<W: Word> Learner<W> {
    pub(super) fn new(rules: &Rules) -> Self {
        Self { reducer: Reducer::new(rules), solver: Solver::default() }
    }
}

impl<W: Word> Search for Learner<W> {
    fn search(
        &mut self,
        start: Start,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        match self.reducer.reduce(start, &mut self.solver.cover) {
            Ok(()) => self.solver.search(start.guide, meter, visit),
            Err(Clash) => Ok(()),
        }
    }
}

impl Solver {
    fn reset(&mut self) {
        self.trail.reset(&self.cover);
        self.clauses.reset();
        self.scores.reset();
        self.fixed.clear();
    }

    fn search(
        &mut self,
        guide: Option<&[u8]>,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        self.reset();
        let work = 1 + self.cover.ways.len() as u64 / 128;
        // A restart costs up to a decision for each open cell.
        let next_restart = (self.cover.open_cells as u64 / 2).max(FIRST_RESTART);
        let mut schedule = Schedule { conflicts: 0, next_restart, next_forgetting: FORGETTING };
        loop {
            let has_more = match self.clauses.propagate(&self.cover, &mut self.trail) {
                Err(_) if self.trail.decisions.len() == self.fixed.len() => self.next_branch(),
                Err(reason) => {
                    self.learn(reason, &mut schedule);
                    let is_hard = schedule.conflicts == NARROWING && self.fixed.is_empty();
                    !is_hard || {
                        self.backtrack(0);
                        self.narrow(meter)?
                    }
                }
                Ok(()) => match self.scores.choose(&self.cover, &self.trail, guide) {
                    Some(way) => {
                        meter.guess(work)?;
                        self.trail.decide(&self.cover, Literal::taken(way));
                        true
                    }
                    None => visit(self.solution()).is_continue() && self.next_branch(),
                },
            };
            if !has_more {
                return Ok(());
            }
        }
    }

    fn solution(&mut self) -> &[u8] {
        for literal in self.trail.literals.iter().filter(|literal| literal.is_taken()) {
            let (cell, digit) = self.cover.ways[literal.way()];
            self.cover.digits[cell.index()] = digit;
        }
        &self.cover.digits
    }

    fn backtrack(&mut self, level: usize) {
        self.scores.release(&self.trail, level);
        self.trail.backtrack(&self.cover, level);
        self.clauses.rewind(&self.trail);
    }

    fn learn(&mut self, conflict: Reason, schedule: &mut Schedule) {
        let graph = ImplicationGraph { cover: &self.cover, trail: &self.trail };
        let glue = self.analysis.learn(graph, &mut self.clauses, &mut self.scores, conflict);
        let level =
            self.analysis.learnt.get(1).map_or(0, |&literal| self.trail.level(literal) as usize);
        self.backtrack(level.max(self.fixed.len()));
        self.clauses.add(&self.cover, &mut self.trail, &self.analysis.learnt, glue);
        schedule.conflicts += 1;
        if schedule.conflicts == schedule.next_restart {
            schedule.next_restart +=
                (schedule.conflicts / 2).min(LONG_RUN + schedule.conflicts / 4);
            self.backtrack(self.fixed.len());
        }
        if schedule.conflicts == schedule.next_forgetting {
            schedule.next_forgetting += FORGETTING + schedule.conflicts / FORGETTING_SLOWDOWN;
            self.clauses.forget(&mut self.trail);
        }
    }

    /// Turns to the deepest decision whose other branch is untried, if there is one.
    fn next_branch(&mut self) -> bool {
        self.fixed.resize(self.trail.decisions.len(), false);
        let Some(level) = self.fixed.iter().rposition(|is_second| !is_second) else {
            return false;
        };
        let decision = self.trail.literals[self.trail.decisions[level]];
        self.backtrack(level);
        self.fixed.truncate(level);
        self.fixed.push(true);
        self.trail.decide(&self.cover, !decision);
        true
    }
}
