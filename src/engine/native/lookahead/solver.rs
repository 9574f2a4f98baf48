//! The search: it learns from conflicts, and looks ahead before its first few decisions.

use super::analysis::Analysis;
use super::clauses::Clauses;
use super::decisions::Scores;
use super::literal::Literal;
use super::trail::{Cause, Reason, Trail};
use crate::engine::native::meter::Meter;
use crate::model::Stopped;
use crate::simd::Level;

/// The conflicts before the first restart. Runs then grow quickly up to `LONG_RUN`, and slowly past it.
const FIRST_RESTART: u64 = 100;
const LONG_RUN: u64 = 1000;
/// The weight of the newest conflict in the mean level of conflicts.
const DEPTH_STEP: f32 = 0.002;
/// A decision is worth probes when it lies this many levels above the conflicts.
const LEAST_HEIGHT: f32 = 4.5;
/// The ways that are probed at that height, and at each above it.
const CANDIDATES: [usize; 7] = [8, 12, 18, 27, 40, 60, 90];
/// A probe costs about an eighth of a conflict. This bounds their share of a deep search.
const PROBES_PER_CONFLICT: u64 = 3;
const WORK_PER_GUESS: u64 = 16;

pub(super) struct Solver {
    trail: Trail,
    clauses: Clauses,
    scores: Scores,
    analysis: Analysis,
    candidates: Vec<u16>,
    next_restart: u64,
    /// The mean level of recent conflicts.
    depth: f32,
    probes: u64,
}

impl Solver {
    /// Takes the ways of each need, and for each way from 1, the ways that it excludes.
    pub(super) fn new(needs: &[Vec<u16>], rivals_of: &[Vec<u16>], level: Level) -> Self {
        let ways = rivals_of.len() as u16;
        Self {
            trail: Trail::new(needs, rivals_of),
            clauses: Clauses::new(ways, level),
            scores: Scores::new(ways),
            analysis: Analysis::default(),
            candidates: Vec::new(),
            next_restart: FIRST_RESTART,
            depth: 0.0,
            probes: 0,
        }
    }

    /// The ways of a solution, unless all have been given. One may be given again.
    pub(super) fn next_solution(&mut self, meter: &mut Meter) -> Result<Option<Vec<u16>>, Stopped> {
        loop {
            match self.propagate() {
                Ok(()) => match self.choose() {
                    Some(literal) => {
                        meter.guess(WORK_PER_GUESS)?;
                        self.decide(literal);
                    }
                    None => {
                        let taken = self.trail.literals().iter().filter(|lit| lit.is_taken());
                        return Ok(Some(taken.map(|literal| literal.way()).collect()));
                    }
                },
                Err(_) if self.trail.decisions.is_empty() => return Ok(None),
                Err(conflict) => self.learn(conflict),
            }
        }
    }

    /// Leaves the solution just given. False if there can be no other.
    pub(super) fn reject(&mut self) -> bool {
        let level = self.trail.decisions.len();
        if level > 0 {
            self.learn(Cause::Decisions.of(level as u16));
        }
        level > 0
    }

    /// Assigns all that singles and clauses force. Fails with a conflict.
    fn propagate(&mut self) -> Result<(), Reason> {
        let Self { trail, clauses, .. } = self;
        loop {
            // Most conflicts come from singles, and then the clauses need not be counted.
            let outcome = if trail.tally() {
                trail.take_singles()
            } else if clauses.has_backlog(trail) {
                clauses.propagate(trail)
            } else {
                return Ok(());
            };
            outcome.inspect_err(|_| trail.note_origins())?;
        }
    }

    fn decide(&mut self, literal: Literal) {
        self.trail.decide(literal);
        self.clauses.enter(self.trail.decisions.len());
    }

    fn unassign(&mut self, level: usize) {
        self.trail.backtrack(level);
        self.clauses.rewind(&self.trail);
    }

    fn backtrack(&mut self, level: usize) {
        self.scores.release(&self.trail, usize::from(self.trail.decisions[level]));
        self.unassign(level);
    }

    /// Learns a clause from a conflict, and jumps back to where it implies a literal.
    fn learn(&mut self, conflict: Reason) {
        self.scores.count_conflict();
        self.depth += DEPTH_STEP * (self.trail.decisions.len() as f32 - self.depth);
        self.analysis.learn(&self.trail, &mut self.clauses, &mut self.scores, conflict);
        let (learnt, trail) = (&self.analysis.learnt, &self.trail);
        let glue = learnt.chunk_by(|&a, &b| trail.level(a) == trail.level(b)).count();
        self.backtrack(learnt.get(1).map_or(0, |&literal| trail.level(literal)));
        let now = self.scores.conflicts();
        self.clauses.add(&mut self.trail, &self.analysis.learnt, glue as u16, now);
        if now >= self.next_restart && !self.trail.decisions.is_empty() {
            self.next_restart = now + (now / 2).min(LONG_RUN + now / 4);
            self.backtrack(0);
        }
    }

    /// The literal to decide, unless every way is assigned.
    fn choose(&mut self) -> Option<Literal> {
        let height = self.depth - self.trail.decisions.len() as f32 - LEAST_HEIGHT;
        let count =
            match height >= 0.0 && self.probes < PROBES_PER_CONFLICT * self.scores.conflicts() {
                true => CANDIDATES[(height as usize).min(CANDIDATES.len() - 1)],
                false => 1,
            };
        self.scores.best(&self.trail, count, &mut self.candidates);
        let mut best = (0.0, Literal::taken(*self.candidates.first()?));
        for at in (0..self.candidates.len()).filter(|_| count > 1) {
            let taken = Literal::taken(self.candidates[at]);
            // A literal that fails is decided, so that a clause is learnt from it.
            let Some(if_not) = self.probe(!taken) else { return Some(!taken) };
            let Some(if_so) = self.probe(taken) else { return Some(taken) };
            let merit = if_so * if_so * if_not * f64::from(self.scores.weight(&[taken]));
            if merit > best.0 {
                best = (merit, taken);
            }
        }
        Some(best.1)
    }

    /// The scores of all that a literal forces, unless it leads to a conflict.
    fn probe(&mut self, literal: Literal) -> Option<f64> {
        let (level, before) = (self.trail.decisions.len(), self.trail.literals().len());
        self.probes += 1;
        self.decide(literal);
        let outcome = self.propagate().ok();
        let weight = outcome.map(|()| self.scores.weight(&self.trail.literals()[before..]));
        self.unassign(level);
        weight.map(f64::from)
    }
}
