//! Learning a clause from a conflict, by the first unique implication point (Zhang and others, 2001).

use super::clauses::Clauses;
use super::decisions::Scores;
use super::literal::{Literal, Reason};
use super::trail::Trail;
use crate::engine::native::cover::ExactCover;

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
    marks: Vec<Mark>,
    marked: Vec<Literal>,
    /// Whether the clause has a literal at each level.
    has_level: Vec<bool>,
}

/// What a conflict is analysed in.
#[derive(Clone, Copy)]
pub(super) struct ImplicationGraph<'a> {
    pub cover: &'a ExactCover,
    pub trail: &'a Trail,
}

impl ImplicationGraph<'_> {
    /// Whether `test` passes for each literal that a reason rests on, but for the one about `way`.
    #[inline]
    fn all_causes(
        self,
        clauses: &Clauses,
        reason: Reason,
        way: usize,
        mut test: impl FnMut(Literal) -> bool,
    ) -> bool {
        let mut test = |literal: Literal| literal.way() == way || test(literal);
        match reason {
            Reason::Decision => false,
            Reason::Rival(rival) => test(Literal::taken(rival)),
            Reason::Need(need) => {
                self.cover.ways_of[need].iter().all(|&way| test(Literal::ruled_out(way)))
            }
            Reason::Clause(clause) => {
                clauses.literals(clause).iter().all(|&literal| test(!literal))
            }
        }
    }
}

impl Analysis {
    /// Learns from a conflict that came after a decision, and gives the clause's glue.
    pub(super) fn learn(
        &mut self,
        graph: ImplicationGraph,
        clauses: &mut Clauses,
        scores: &mut Scores,
        conflict: Reason,
    ) -> u32 {
        let trail = graph.trail;
        let level = trail.decisions.len() as u32;
        self.marks.resize(graph.cover.ways.len(), Mark::Unseen);
        self.learnt.clear();
        let (mut reason, mut explained, mut pending) = (conflict, usize::MAX, 0);
        let mut latest_first = trail.literals.iter().rev();
        let last = loop {
            if let Reason::Clause(span) = reason {
                clauses.touch(span);
            }
            graph.all_causes(clauses, reason, explained, |literal| {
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
            (reason, explained) = (trail.origins[literal.way()].1, literal.way());
        };
        scores.reward(graph.cover, &self.marked);
        let glue = self.shorten(graph, clauses);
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
    fn shorten(&mut self, graph: ImplicationGraph, clauses: &Clauses) -> u32 {
        self.has_level.clear();
        self.has_level.resize(graph.trail.decisions.len(), false);
        let mut clause = std::mem::take(&mut self.learnt);
        clause
            .iter()
            .for_each(|&literal| self.has_level[graph.trail.level(literal) as usize] = true);
        clause.retain(|&literal| !self.is_implied(graph, clauses, literal, 0));
        self.learnt = clause;
        1 + self.has_level.iter().filter(|&&has| has).count() as u32
    }

    fn is_implied(
        &mut self,
        graph: ImplicationGraph,
        clauses: &Clauses,
        literal: Literal,
        recursion: u32,
    ) -> bool {
        graph.all_causes(clauses, graph.trail.origins[literal.way()].1, literal.way(), |cause| {
            let level = graph.trail.level(cause) as usize;
            if level > 0 && self.marks[cause.way()] == Mark::Unseen {
                let is_implied = recursion < MAX_RECURSION
                    && self.has_level[level]
                    && self.is_implied(graph, clauses, cause, recursion + 1);
                self.mark(cause, if is_implied { Mark::Covered } else { Mark::NotImplied });
            }
            self.marks[cause.way()] != Mark::NotImplied
        })
    }
}
