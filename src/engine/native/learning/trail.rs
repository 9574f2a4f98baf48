//! The literals that hold on the current branch, each with its reason.
//!
//! Each need counts its remaining ways, so singles cost no scanning.

use std::ops::Range;

use super::literal::{Literal, Reason};
use crate::engine::native::cover::{ExactCover, Way};
use crate::engine::native::word::Word;

/// A need's tally is this for each way left, plus those ways' numbers: so the last way is known at once.
const PER_WAY: u64 = 1 << 32;
/// Added to the tally of a need that is met.
const MET: u64 = PER_WAY << 16;

#[derive(Default)]
pub(super) struct Trail {
    pub literals: Vec<Literal>,
    /// The place in `literals` of each decision.
    pub decisions: Vec<usize>,
    /// For each way that has a literal, its decision level and its reason.
    pub origins: Vec<(u32, Reason)>,
    holds: Vec<[bool; 2]>,
    tallies: Vec<u64>,
    /// Needs that have come down to one way or none. Each can be here twice, and there is room for that.
    tight: Vec<u32>,
    /// The part of `tight` that has not been dealt with.
    pending: Range<usize>,
}

impl Trail {
    pub(super) fn reset(&mut self, cover: &ExactCover) {
        self.literals.clear();
        self.decisions.clear();
        self.origins.resize(cover.way_count(), (0, Reason::Decision));
        self.holds.clear();
        self.holds.resize(cover.way_count(), [false; 2]);
        let needs = 0..cover.ways_of.len() as u32;
        let tally =
            |need| cover.ways_of[need].iter().map(|&way| PER_WAY + u64::from(way)).sum::<u64>();
        self.tallies.clear();
        self.tallies.extend(needs.clone().map(tally));
        self.tight.clear();
        self.tight.extend(needs.filter(|&need| self.tallies[need as usize] < 2 * PER_WAY));
        self.pending = 0..self.tight.len();
        self.tight.resize(2 * self.tallies.len() + 1, 0);
    }

    #[inline]
    pub(super) fn holds(&self, literal: Literal) -> bool {
        self.holds.as_flattened()[literal.index()]
    }

    #[inline]
    pub(super) fn is_open(&self, way: Way) -> bool {
        self.holds[way as usize] == [false; 2]
    }

    /// How many decisions came before a literal.
    #[inline]
    pub(super) fn level(&self, literal: Literal) -> u32 {
        self.origins[literal.way()].0
    }

    /// The first need with the fewest ways, unless all are met.
    pub(super) fn tightest_need(&self) -> Option<u32> {
        let counts = || self.tallies.iter().map(|&tally| (tally / PER_WAY) as i32);
        let least = counts().min().filter(|&least| least < (MET / PER_WAY) as i32)?;
        counts().position(|count| count == least).map(|need| need as u32)
    }

    pub(super) fn decide(&mut self, cover: &ExactCover, literal: Literal) {
        self.decisions.push(self.literals.len());
        self.assign(cover, literal, Reason::Decision);
    }

    /// Assigns a literal about an open way. Taking a way rules out its rivals at once, so no two ever clash.
    #[inline]
    pub(super) fn assign(&mut self, cover: &ExactCover, literal: Literal, reason: Reason) {
        let way = literal.way() as Way;
        if !literal.is_taken() {
            return self.rule_out(cover, way, reason);
        }
        self.note(literal, reason);
        let needs = &cover.needs_of[way];
        needs.iter().for_each(|&need| self.tallies[need as usize] += MET);
        for &need in needs {
            if self.tallies[need as usize] >= MET + 2 * PER_WAY {
                self.rule_out_rivals(cover, way, &cover.ways_of[need]);
            }
        }
        self.rule_out_rivals(cover, way, &cover.rivals_of[way]);
    }

    #[inline(always)]
    fn rule_out_rivals(&mut self, cover: &ExactCover, way: Way, rivals: &[Way]) {
        for rivals in rivals.chunks(u64::BITS as usize) {
            // Which rivals are open is unpredictable, so they are gathered without a branch.
            let open =
                rivals.iter().rfold(0, |open, &rival| open << 1 | u64::from(self.is_open(rival)));
            for index in open.ones() {
                self.rule_out(cover, rivals[index], Reason::Rival(way));
            }
        }
    }

    #[inline]
    fn note(&mut self, literal: Literal, reason: Reason) {
        self.holds.as_flattened_mut()[literal.index()] = true;
        self.origins[literal.way()] = (self.decisions.len() as u32, reason);
        self.literals.push(literal);
    }

    #[inline(always)]
    fn rule_out(&mut self, cover: &ExactCover, way: Way, reason: Reason) {
        self.note(Literal::ruled_out(way), reason);
        for &need in &cover.needs_of[way] {
            let tally = &mut self.tallies[need as usize];
            *tally -= PER_WAY + u64::from(way);
            self.tight[self.pending.end] = need;
            self.pending.end += usize::from(*tally < 2 * PER_WAY);
        }
    }

    /// Takes a way that is the last of its need, and tells whether there was one. Fails with a need
    /// that has none.
    #[inline]
    pub(super) fn take_single(&mut self, cover: &ExactCover) -> Result<bool, Reason> {
        while let Some(index) = self.pending.next() {
            let need = self.tight[index];
            match self.tallies[need as usize] {
                0 => return Err(Reason::Need(need)),
                tally @ ..MET => {
                    self.assign(cover, Literal::taken(tally as Way), Reason::Need(need));
                    return Ok(true);
                }
                _ => {}
            }
        }
        self.pending = 0..0;
        Ok(false)
    }

    /// Keeps only the first `level` decisions.
    pub(super) fn backtrack(&mut self, cover: &ExactCover, level: usize) {
        let Some(&length) = self.decisions.get(level) else {
            return;
        };
        for literal in self.literals.drain(length..) {
            self.holds[literal.way()] = [false; 2];
            let change = if literal.is_taken() {
                MET.wrapping_neg()
            } else {
                PER_WAY + literal.way() as u64
            };
            for &need in &cover.needs_of[literal.way() as Way] {
                self.tallies[need as usize] = self.tallies[need as usize].wrapping_add(change);
            }
        }
        self.decisions.truncate(level);
        self.pending = 0..0;
    }
}
