//! Learnt clauses, each watched in two literals that are not false (Moskewicz and others, 2001).

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::literal::{ClauseRef, Literal, Reason};
use super::trail::Trail;
use crate::engine::native::cover::ExactCover;

/// Clauses of up to this glue are never forgotten.
const PERMANENT_GLUE: u32 = 3;

struct Clause {
    /// Where its literals are. The first two are watched, and the first is the one that it implies if
    /// it is a reason.
    span: ClauseRef,
    /// How many decision levels its literals had when it was learnt. Clauses of few are the useful ones.
    glue: u32,
}

#[derive(Clone, Copy)]
struct Watch {
    span: ClauseRef,
    /// Another of its literals. While that holds, the clause need not be looked at.
    blocker: Literal,
}

#[derive(Default)]
pub(super) struct Clauses {
    clauses: Vec<Clause>,
    /// The literals of all clauses, end to end.
    literals: Vec<Literal>,
    watches: Vec<Vec<Watch>>,
    /// The starts of the clauses that conflicts have rested on since the last forgetting.
    used: FxHashSet<u32>,
    /// How much of the trail has been looked at.
    done: usize,
}

impl Clauses {
    pub(super) fn reset(&mut self) {
        self.take_all();
        self.literals.clear();
        self.used.clear();
        self.done = 0;
    }

    fn take_all(&mut self) -> Vec<Clause> {
        for Clause { span, .. } in &self.clauses {
            let watched = &self.literals[span.start as usize..][..span.len.min(2) as usize];
            watched.iter().for_each(|literal| self.watches[literal.index()].clear());
        }
        std::mem::take(&mut self.clauses)
    }

    #[inline]
    pub(super) fn literals(&self, span: ClauseRef) -> &[Literal] {
        &self.literals[span.start as usize..][..span.len as usize]
    }

    /// Notes that a clause was used.
    pub(super) fn touch(&mut self, span: ClauseRef) {
        self.used.insert(span.start);
    }

    /// Follows the trail when it has been cut back.
    pub(super) fn rewind(&mut self, trail: &Trail) {
        self.done = self.done.min(trail.literals.len());
    }

    /// Adds a clause whose first literal is open, and whose others are false with the deepest first,
    /// and assigns that first literal.
    pub(super) fn add(
        &mut self,
        cover: &ExactCover,
        trail: &mut Trail,
        literals: &[Literal],
        glue: u32,
    ) {
        if self.watches.len() < 2 * cover.way_count() {
            self.watches.resize(2 * cover.way_count(), Vec::new());
        }
        let span = self.store(literals, glue);
        trail.assign(cover, literals[0], Reason::Clause(span));
    }

    fn store(&mut self, literals: &[Literal], glue: u32) -> ClauseRef {
        let start = u32::try_from(self.literals.len()).expect("forgetting keeps clauses in memory");
        let span = ClauseRef { start, len: literals.len() as u32 };
        self.literals.extend(literals);
        self.clauses.push(Clause { span, glue });
        if let [first, second, ..] = *literals {
            self.watches[first.index()].push(Watch { span, blocker: second });
            self.watches[second.index()].push(Watch { span, blocker: first });
        }
        span
    }

    /// Adds all that singles and clauses force. Fails with the reason for a conflict.
    pub(super) fn propagate(
        &mut self,
        cover: &ExactCover,
        trail: &mut Trail,
    ) -> Result<(), Reason> {
        loop {
            if self.clauses.is_empty() {
                self.done = trail.literals.len();
            }
            // Clauses go before singles: they reach conflicts sooner, and by shorter arguments.
            while let Some(&literal) = trail.literals.get(self.done) {
                self.done += 1;
                let literal = !literal;
                if !self.watches[literal.index()].is_empty() {
                    let mut watches = std::mem::take(&mut self.watches[literal.index()]);
                    let outcome = self.visit(cover, trail, literal, &mut watches);
                    self.watches[literal.index()] = watches;
                    outcome?;
                }
            }
            if !trail.take_single(cover)? {
                return Ok(());
            }
        }
    }

    /// Moves the watches off a literal that has become false, where they can be moved.
    #[inline]
    fn visit(
        &mut self,
        cover: &ExactCover,
        trail: &mut Trail,
        literal: Literal,
        watches: &mut Vec<Watch>,
    ) -> Result<(), Reason> {
        let (mut read, mut kept, mut outcome) = (0, 0, Ok(()));
        while let Some(&Watch { span, blocker }) = watches.get(read) {
            watches[kept] = watches[read];
            (read, kept) = (read + 1, kept + 1);
            if trail.holds(blocker) {
                continue;
            }
            let (watched, rest) =
                self.literals[span.start as usize..][..span.len as usize].split_at_mut(2);
            let other = watched[usize::from(watched[0] == literal)];
            if trail.holds(other) {
                watches[kept - 1].blocker = other;
                continue;
            }
            match rest.iter_mut().find(|next| !trail.holds(!**next)) {
                Some(next) if trail.holds(*next) => watches[kept - 1].blocker = *next,
                Some(next) => {
                    self.watches[next.index()].push(Watch { span, blocker: other });
                    watched.copy_from_slice(&[other, std::mem::replace(next, literal)]);
                    kept -= 1;
                }
                None if trail.holds(!other) => {
                    outcome = Err(Reason::Clause(span));
                    break;
                }
                None => {
                    watched.copy_from_slice(&[other, literal]);
                    trail.assign(cover, other, Reason::Clause(span));
                }
            }
        }
        watches.drain(kept..read);
        outcome
    }

    /// Forgets half of the clauses that can be spared, the idle ones first, and closes the gaps.
    pub(super) fn forget(&mut self, trail: &mut Trail) {
        let (clauses, literals) = (self.take_all(), std::mem::take(&mut self.literals));
        let literals_of = |span: ClauseRef| &literals[span.start as usize..][..span.len as usize];
        let is_reason = |trail: &Trail, span| {
            let first: Literal = literals_of(span)[0];
            trail.holds(first) && trail.origins[first.way()].1 == Reason::Clause(span)
        };
        let ranked = clauses.into_iter().map(|clause| (is_reason(trail, clause.span), clause));
        let mut ranked = ranked.collect_vec();
        ranked.sort_by_key(|(is_reason, Clause { span, glue })| {
            let is_idle = *glue > PERMANENT_GLUE && !self.used.contains(&span.start);
            (!is_reason, is_idle, *glue, span.len, Reverse(span.start))
        });
        self.used.clear();
        let needed = ranked
            .partition_point(|(is_reason, clause)| *is_reason || clause.glue <= PERMANENT_GLUE);
        ranked.truncate(needed.midpoint(ranked.len()));
        for (is_reason, Clause { span, glue }) in ranked {
            let moved = self.store(literals_of(span), glue);
            if is_reason {
                trail.origins[literals_of(span)[0].way()].1 = Reason::Clause(moved);
            }
        }
    }
}
