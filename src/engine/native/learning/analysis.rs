//! Learning a clause from a conflict, by the first unique implication point (Zhang and others, 2001).

use super::clauses::Clauses;
use super::decisions::Scores;
use super::literal::{ClauseRef, Literal, Reason};
use super::theory::Theory;
use super::trail::Trail;
use crate::engine::native::cover::ExactCover;
use crate::engine::native::word::Word;

/// How many reasons deep a literal is followed to show that a clause does not need it.
const MAX_RECURSION: u32 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    /// In the clause, or implied by it.
    Covered,
    NotImplied,
}

#[derive(Default)]
pub(super) struct Analysis {
    /// The last clause learnt: its one literal at the conflict's level, then the deepest of the rest.
    pub learnt: Vec<Literal>,
    /// The clauses that it was resolved from.
    pub used: Vec<ClauseRef>,
    marks: Vec<Mark>,
    marked: Vec<Literal>,
    /// Whether the clause has a literal at each level.
    has_level: Vec<bool>,
}

/// What a conflict is analysed in.
pub(super) struct ImplicationGraph<'a, W> {
    pub cover: &'a ExactCover,
    pub trail: &'a Trail,
    pub clauses: &'a Clauses,
    pub theory: &'a mut Theory<W>,
}

impl<W: Word> ImplicationGraph<'_, W> {
    /// Whether `test` passes for each literal that a reason rests on. It is the reason for what
    /// holds of `way`, or with none, for a conflict.
    #[inline]
    fn all_causes(
        &mut self,
        reason: Reason,
        way: Option<usize>,
        mut test: impl FnMut(&mut Self, Literal) -> bool,
    ) -> bool {
        let (cover, trail, clauses) = (self.cover, self.trail, self.clauses);
        let own = way.unwrap_or(usize::MAX);
        let mut test =
            |graph: &mut Self, literal: Literal| literal.way() == own || test(graph, literal);
        match reason {
            Reason::Decision => false,
            Reason::Rival(rival) => test(self, Literal::taken(rival)),
            Reason::Need(need) => {
                cover.ways_of[need].iter().all(|&way| test(self, Literal::ruled_out(way)))
            }
            Reason::Clause(clause) => {
                clauses.literals(clause).iter().all(|&literal| test(self, !literal))
            }
            Reason::Propagator(inference) => {
                (0..self.theory.causes(cover, trail, inference, way).len()).all(|at| {
                    let cause = self.theory.causes(cover, trail, inference, way)[at];
                    test(self, cause)
                })
            }
        }
    }
}

impl Analysis {
    /// Learns from a conflict that rests on the last decision, and gives the clause's glue.
    pub(super) fn learn<W: Word>(
        &mut self,
        graph: &mut ImplicationGraph<W>,
        scores: &mut Scores,
        conflict: Reason,
    ) -> u32 {
        let trail = graph.trail;
        let level = trail.decisions.len() as u32;
        self.marks.resize(graph.cover.way_count(), Mark::Unseen);
        self.learnt.clear();
        self.used.clear();
        let (mut reason, mut explained, mut pending) = (conflict, None, 0);
        let mut latest_first = trail.literals.iter().rev();
        let last = loop {
            if let Reason::Clause(span) = reason {
                self.used.push(span);
            }
            graph.all_causes(reason, explained, |_, literal| {
                if self.marks[literal.way()] == Mark::Unseen && trail.level(literal) > 0 {
                    self.mark(literal, Mark::Covered);
                    if trail.level(literal) == level {
                        pending += 1
                    } else {
                        self.learnt.push(!literal)
                    }
                }
                true
            });
            let &literal = latest_first
                .find(|literal| self.marks[literal.way()] == Mark::Covered)
                .expect("a conflict rests on the last decision");
            pending -= 1;
            if pending == 0 {
                break literal;
            }
            (reason, explained) = (trail.origins[literal.way()].1, Some(literal.way()));
        };
        scores.reward(graph.cover, &self.marked);
        let glue = self.shorten(graph);
        if let Some(deepest) = (0..self.learnt.len()).max_by_key(|&at| trail.level(self.learnt[at]))
        {
            self.learnt.swap(0, deepest);
        }
        self.learnt.insert(0, !last);
        self.marked.drain(..).for_each(|literal| self.marks[literal.way()] = Mark::Unseen);
        glue
    }

    fn mark(&mut self, literal: Literal, mark: Mark) {
        self.marks[literal.way()] = mark;
        self.marked.push(literal);
    }

    /// Drops the literals that the others imply, and counts the levels.
    fn shorten<W: Word>(&mut self, graph: &mut ImplicationGraph<W>) -> u32 {
        self.has_level.clear();
        self.has_level.resize(graph.trail.decisions.len(), false);
        let mut clause = std::mem::take(&mut self.learnt);
        clause
            .iter()
            .for_each(|&literal| self.has_level[graph.trail.level(literal) as usize] = true);
        clause.retain(|&literal| !self.is_implied(graph, literal, 0));
        self.learnt = clause;
        1 + self.has_level.iter().filter(|&&has| has).count() as u32
    }

    fn is_implied<W: Word>(
        &mut self,
        graph: &mut ImplicationGraph<W>,
        literal: Literal,
        recursion: u32,
    ) -> bool {
        graph.all_causes(
            graph.trail.origins[literal.way()].1,
            Some(literal.way()),
            |graph, cause| {
                let level = graph.trail.level(cause) as usize;
                if level > 0 && self.marks[cause.way()] == Mark::Unseen {
                    let is_implied = recursion < MAX_RECURSION
                        && self.has_level[level]
                        && self.is_implied(graph, cause, recursion + 1);
                    self.mark(cause, if is_implied { Mark::Covered } else { Mark::NotImplied });
                }
                self.marks[cause.way()] != Mark::NotImplied
            },
        )
    }
}
