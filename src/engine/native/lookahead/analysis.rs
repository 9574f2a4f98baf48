//! Learning a clause from a conflict, by the first unique implication point.
//!
//! A way that is taken rules out many others. Where a clause rests on two of those, it names the
//! taken way instead. That halves the clauses and costs no conflicts.

use super::clauses::Clauses;
use super::decisions::Scores;
use super::literal::Literal;
use super::trail::{Cause, Reason, Trail};
use crate::engine::native::minimisation::{Implications, Marks};
use crate::engine::native::word::Word;

#[derive(Default)]
pub(super) struct Analysis {
    /// The last clause learnt, with its literals in the reverse of the trail's order.
    pub learnt: Vec<Literal>,
    /// A bit for the place of each literal that the conflict is known to rest on.
    causes: Vec<u64>,
    marks: Marks,
}

/// Whether `test` passes for the way of each literal in a reason, which may include the one implied.
#[inline(always)]
fn all_ways(
    trail: &Trail,
    clauses: &Clauses,
    Reason { kind, index }: Reason,
    mut test: impl FnMut(u16) -> bool,
) -> bool {
    let literals = match kind {
        Cause::Decision => return false,
        Cause::Rival => return test(index),
        Cause::Need => &trail.ways_of[usize::from(index)],
        Cause::Clause => clauses.literals(index),
        Cause::Decisions => {
            let places = &trail.decisions[..usize::from(index)];
            return places.iter().all(|&place| test(trail.literal_at(place).way()));
        }
    };
    literals.iter().all(|literal| test(literal.way()))
}

impl Implications for (&Trail, &Clauses) {
    #[inline]
    fn level(&self, way: usize) -> usize {
        usize::from(self.0.origins[way as u16].level)
    }

    #[inline(always)]
    fn is_reason_all(
        &mut self,
        way: usize,
        mut test: impl FnMut(&mut Self, usize) -> bool,
    ) -> bool {
        let ((trail, clauses), way) = (*self, way as u16);
        all_ways(trail, clauses, trail.reason(way), |cause| {
            cause == way || test(self, cause.into())
        })
    }
}

impl Analysis {
    /// Learns from a conflict that rests on the last decision.
    pub(super) fn learn(
        &mut self,
        trail: &Trail,
        clauses: &mut Clauses,
        scores: &mut Scores,
        conflict: Reason,
    ) {
        self.causes.clear();
        self.causes.resize(trail.literals().len() / 64 + 1, 0);
        let last = self.resolve(trail, clauses, scores, conflict);
        self.learnt.clear();
        self.learnt.push(!trail.literal_at(last));
        self.marks.reset(1 << u16::BITS, trail.decisions.len());
        self.name_rivals(trail, scores);
        self.marks.minimise(&mut (trail, &*clauses), &mut self.learnt, |it| it.way().into());
    }

    /// Replaces causes by their reasons until the last level has one, and takes that out.
    fn resolve(
        &mut self,
        trail: &Trail,
        clauses: &mut Clauses,
        scores: &mut Scores,
        mut reason: Reason,
    ) -> u16 {
        let causes = &mut self.causes[..];
        let decision = usize::from(trail.decisions[trail.decisions.len() - 1]);
        let (mut place, mut word) = (trail.literals().len(), causes.len() - 1);
        loop {
            if reason.kind == Cause::Clause {
                clauses.touch(reason.index);
            }
            all_ways(trail, clauses, reason, |way| {
                let place = usize::from(trail.origins[way].place);
                causes[place / 64] |= 1 << (place % 64);
                true
            });
            causes[place / 64] &= !(1 << (place % 64));
            while causes[word] == 0 {
                word -= 1;
            }
            place = word * 64 + causes[word].highest();
            causes[word] ^= 1 << (place % 64);
            scores.reward(trail.literal_at(place as u16).way());
            let (first, later) = (causes[decision / 64], &causes[decision / 64 + 1..=word]);
            if later.iter().rev().all(|&bits| bits == 0) && first >> (decision % 64) == 0 {
                return place as u16;
            }
            reason = trail.reasons[place as u16];
        }
    }

    /// Lists the causes in the clause, with the taken way for any two that it rules out.
    fn name_rivals(&mut self, trail: &Trail, scores: &mut Scores) {
        let first = usize::from(trail.decisions[0]);
        let mut previous = Reason::default();
        for word in (first / 64..self.causes.len()).rev() {
            let mut bits = self.causes[word];
            while bits != 0 {
                let place = word * 64 + bits.highest();
                bits ^= 1 << (place % 64);
                if place < first {
                    break;
                }
                let (literal, reason) =
                    (trail.literal_at(place as u16), trail.reasons[place as u16]);
                scores.reward(literal.way());
                self.marks.cover(literal.way().into());
                // A way and those that it rules out are neighbours on the trail.
                let group =
                    if literal.is_taken() { Cause::Rival.of(literal.way()) } else { reason };
                if group.kind == Cause::Rival && group == previous {
                    self.learnt.pop();
                    self.learnt.push(!Literal::taken(group.index));
                    self.marks.cover(group.index.into());
                } else {
                    previous = group;
                    self.learnt.push(!literal);
                }
            }
        }
    }
}
