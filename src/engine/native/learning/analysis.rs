//! Learning a clause from a conflict, by the first unique implication point (Zhang and others, 2001).

use super::clauses::Clauses;
use super::decisions::Scores;
use super::literal::{ClauseRef, Literal, Reason};
use super::theory::Theory;
use super::trail::Trail;
use crate::engine::native::cover::ExactCover;
use crate::engine::native::minimisation::{Implications, Marks};
use crate::engine::native::word::Word;

#[derive(Default)]
pub(super) struct Analysis {
    /// The last clause learnt: its one literal at the conflict's level, then the deepest of the rest.
    pub learnt: Vec<Literal>,
    /// The clauses that it was resolved from.
    pub used: Vec<ClauseRef>,
    marks: Marks,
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

impl<W: Word> Implications for ImplicationGraph<'_, W> {
    #[inline]
    fn level(&self, way: usize) -> usize {
        self.trail.origins[way].0 as usize
    }

    #[inline]
    fn is_reason_all(
        &mut self,
        way: usize,
        mut test: impl FnMut(&mut Self, usize) -> bool,
    ) -> bool {
        self.all_causes(self.trail.origins[way].1, Some(way), |graph, it| test(graph, it.way()))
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
        self.marks.reset(graph.cover.way_count(), trail.decisions.len());
        self.learnt.clear();
        self.used.clear();
        let (mut reason, mut explained, mut pending) = (conflict, None, 0);
        let mut latest_first = trail.literals.iter().rev();
        let last = loop {
            if let Reason::Clause(span) = reason {
                self.used.push(span);
            }
            graph.all_causes(reason, explained, |_, literal| {
                if !self.marks.is_covered(literal.way()) && trail.level(literal) > 0 {
                    self.marks.cover(literal.way());
                    if trail.level(literal) == level {
                        pending += 1
                    } else {
                        self.learnt.push(!literal)
                    }
                }
                true
            });
            let &literal = latest_first
                .find(|literal| self.marks.is_covered(literal.way()))
                .expect("a conflict rests on the last decision");
            pending -= 1;
            if pending == 0 {
                break literal;
            }
            (reason, explained) = (trail.origins[literal.way()].1, Some(literal.way()));
        };
        scores.reward(graph.cover, self.marks.marked());
        self.learnt.insert(0, !last);
        let glue = self.marks.minimise(graph, &mut self.learnt, Literal::way);
        if let Some(deepest) = (1..self.learnt.len()).max_by_key(|&at| trail.level(self.learnt[at]))
        {
            self.learnt.swap(1, deepest);
        }
        glue as u32
    }
}
