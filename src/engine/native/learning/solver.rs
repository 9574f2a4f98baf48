//! The state of the search, and the steps that change it.

use super::analysis::{Analysis, ImplicationGraph};
use super::clauses::Clauses;
use super::decisions::Scores;
use super::literal::Reason;
use super::theory::Theory;
use super::trail::Trail;
use crate::engine::native::cover::ExactCover;
use crate::engine::native::word::Word;

pub(super) struct Solver<W> {
    pub cover: ExactCover,
    pub trail: Trail,
    pub clauses: Clauses,
    pub scores: Scores,
    theory: Theory<W>,
    analysis: Analysis,
    /// The decisions that only [`Self::next_branch`] may undo, each with whether it is the second of
    /// its two branches. They keep the solutions shown so far from being found again.
    pub fixed: Vec<bool>,
}

impl<W: Word> Solver<W> {
    pub(super) fn new(theory: Theory<W>) -> Self {
        Self {
            cover: ExactCover::default(),
            trail: Trail::default(),
            clauses: Clauses::default(),
            scores: Scores::default(),
            theory,
            analysis: Analysis::default(),
            fixed: Vec::new(),
        }
    }

    /// Starts afresh on the cover.
    pub(super) fn reset(&mut self) {
        self.trail.reset(&self.cover);
        self.clauses.reset();
        self.scores.reset();
        self.theory.reset(&self.cover);
        self.fixed.clear();
    }

    /// Assigns all that singles, clauses and propagators force. Fails with a conflict.
    #[inline]
    pub(super) fn propagate(&mut self) -> Result<(), Reason> {
        loop {
            self.clauses.propagate(&self.cover, &mut self.trail)?;
            if !self.theory.propagate(&self.cover, &mut self.trail)? {
                return Ok(());
            }
        }
    }

    /// The digits of a full assignment.
    pub(super) fn solution(&mut self) -> &[u8] {
        let taken = self.trail.literals.iter().filter(|literal| literal.is_taken());
        for &(cell, digit) in taken.filter_map(|literal| self.cover.placements.get(literal.way())) {
            self.cover.digits[cell.index()] = digit;
        }
        &self.cover.digits
    }

    /// Keeps only the first `level` decisions, and scores the ways that this opens.
    pub(super) fn backtrack(&mut self, level: usize) {
        self.scores.release(&self.trail, level);
        self.unassign(level);
    }

    pub(super) fn unassign(&mut self, level: usize) {
        self.theory.backtrack(&self.cover, &self.trail, level);
        self.trail.backtrack(&self.cover, level);
        self.clauses.rewind(&self.trail);
    }

    /// Learns a clause from a conflict and jumps back to where it implies a literal. False if the
    /// conflict rests on fixed decisions alone.
    pub(super) fn learn(&mut self, conflict: Reason) -> bool {
        if let Reason::Propagator(inference) = conflict
            && self.trail.decisions.len() > self.fixed.len()
        {
            // A propagator may see a conflict only some decisions after its causes.
            let causes = self.theory.causes(&self.cover, &self.trail, inference, None);
            let level = causes.iter().map(|&cause| self.trail.level(cause) as usize).max();
            self.backtrack(level.unwrap_or(0).max(self.fixed.len()));
        }
        if self.trail.decisions.len() == self.fixed.len() {
            return false;
        }
        let Self { cover, trail, clauses, theory, .. } = self;
        let graph = &mut ImplicationGraph { cover, trail, clauses, theory };
        let glue = self.analysis.learn(graph, &mut self.scores, conflict);
        self.analysis.used.iter().for_each(|&clause| self.clauses.touch(clause));
        let level = self.analysis.learnt.get(1).map_or(0, |&literal| self.trail.level(literal));
        self.backtrack(self.fixed.len().max(level as usize));
        self.clauses.add(&self.cover, &mut self.trail, &self.analysis.learnt, glue);
        true
    }

    /// Turns to the deepest decision whose other branch is untried, if there is one.
    pub(super) fn next_branch(&mut self) -> bool {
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

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::RngExt;
    use rand::seq::IteratorRandom;

    use super::super::Learner;
    use super::super::literal::Literal;
    use super::*;
    use crate::engine::native::network::Network;
    use crate::engine::native::question::Start;
    use crate::engine::native::testing::constrained;
    use crate::model::{Budget, Grid};
    use crate::testing::{random_grid, random_puzzle, rng, rules, solutions};

    #[test]
    fn each_reason_came_first_and_forces_its_literal_in_every_solution() {
        let (rng, mut explained) = (&mut rng(1), 0);
        for _ in 0..150 {
            let grid = constrained(&random_grid(&rules(6, &[]), rng), 6, rng);
            let puzzle = random_puzzle(&grid, 4, rng);
            let all = solutions(&puzzle);
            let network = Network::of(grid.rules(), &Budget::unlimited()).unwrap();
            let learner = &mut Learner::<u32>::new(&network);
            assert!(learner.begin(Start::of(&puzzle)));
            let solver = &mut learner.solver;
            let mut outcome = solver.propagate();
            while outcome.is_ok() {
                let ways = 0..solver.cover.placements.len() as u32;
                let Some(way) = ways.filter(|&way| solver.trail.is_open(way)).choose(rng) else {
                    break;
                };
                let decision =
                    if rng.random() { Literal::taken(way) } else { Literal::ruled_out(way) };
                solver.trail.decide(&solver.cover, decision);
                outcome = solver.propagate();
            }
            let Solver { cover, trail, theory, .. } = solver;
            let holds_in = |grid: &Grid, literal: Literal| {
                let (cell, digit) = cover.placements[literal.way()];
                (grid.digit(cell).get() == digit) == literal.is_taken()
            };
            let implied = trail.literals.iter().map(|&lit| (trail.origins[lit.way()].1, Some(lit)));
            let inferences = implied.chain(outcome.err().map(|conflict| (conflict, None)));
            let decided = trail.decisions.first().copied().unwrap_or(usize::MAX);
            for (place, (reason, literal)) in inferences.enumerate().skip(decided) {
                let Reason::Propagator(inference) = reason else { continue };
                let causes = theory.causes(cover, trail, inference, literal.map(Literal::way));
                assert!(causes.iter().all(|cause| trail.literals[..place].contains(cause)));
                let fitting =
                    all.iter().filter(|grid| causes.iter().all(|&cause| holds_in(grid, cause)));
                let keeps = |grid| literal.is_some_and(|literal| holds_in(grid, literal));
                assert_eq!(fitting.filter(|grid| !keeps(grid)).collect_vec(), [] as [&Grid; 0]);
                explained += 1;
            }
        }
        assert!(explained > 200, "{explained}");
    }
}
