//! The literals that hold on the current branch, and the singles that they force.
//!
//! Singles come in waves: all new literals are tallied, and then all tight needs are met. That
//! keeps the loops long and free of branches. Each level has its own tallies, so none is undone.

use super::literal::{Literal, Table};
use crate::engine::native::lists::Lists;
use crate::engine::native::word::Word;

/// A need's tally has the count of its ways in the low byte, and the sum of their numbers above it.
const WAY_SHIFT: u32 = 8;
/// Set in the tally of a need that is met.
const MET: u32 = 1 << 7;
/// A way's needs are tallied this many at a time, and its rivals ruled out so many.
const NEEDS: usize = 4;
const RIVALS: usize = 8;
/// Pads a way's needs. Its tally means nothing.
const NO_NEED: u16 = 0;

/// Why a literal holds, or what is in conflict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Reason {
    pub kind: Cause,
    /// The way, need, clause or count of decisions that the kind speaks of.
    pub index: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u16)]
pub(super) enum Cause {
    #[default]
    Decision,
    /// This way was taken, and excludes it.
    Rival,
    /// This need has no other way.
    Need,
    /// All other literals of this learnt clause are false.
    Clause,
    /// It follows from this many decisions, by a clause that was too long to keep.
    Decisions,
}

impl Cause {
    pub(super) fn of(self, index: u16) -> Reason {
        Reason { kind: self, index }
    }
}

/// Where a way's literal is on the trail.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    pub place: u16,
    pub level: u16,
}

pub(super) struct Trail {
    /// For each need, that each of its ways is taken.
    pub ways_of: Vec<Box<[Literal]>>,
    /// Each table has some of the needs of every way.
    needs_of: Vec<Table<[u16; NEEDS]>>,
    rivals: Vec<[Literal; RIVALS]>,
    first_rivals: Table<u32>,
    /// Each literal itself unless it is false, and then zero.
    pub possible: Table<u16>,
    literals: Table<Literal>,
    pub reasons: Table<Reason>,
    len: u16,
    /// How much of the trail is in the tallies and the origins.
    tallied: u16,
    pub origins: Table<Origin>,
    /// The place of each decision.
    pub decisions: Vec<u16>,
    tallies: Table<u32>,
    /// The tallies before each decision, end to end.
    saved: Vec<u32>,
    tight: Vec<u16>,
}

impl Trail {
    /// Takes the ways of each need, and for each way from 1, the ways that it excludes.
    pub(super) fn new(needs: &[Vec<u16>], rivals_of: &[Vec<u16>]) -> Self {
        let mut trail = Self {
            ways_of: vec![Box::default()],
            needs_of: Vec::new(),
            rivals: Vec::new(),
            first_rivals: Table::default(),
            possible: Table::default(),
            literals: Table::default(),
            reasons: Table::default(),
            len: 0,
            tallied: 0,
            origins: Table::default(),
            decisions: Vec::new(),
            tallies: Table::default(),
            saved: Vec::new(),
            tight: Vec::new(),
        };
        let mut counts = Table::<usize>::default();
        for (need, ways) in (1..).zip(needs) {
            trail.ways_of.push(ways.iter().copied().map(Literal::taken).collect());
            trail.tight.extend((ways.len() < 2).then_some(need));
            for &way in ways {
                if counts[way] == NEEDS * trail.needs_of.len() {
                    trail.needs_of.push(Table::default());
                }
                trail.needs_of[counts[way] / NEEDS][way][counts[way] % NEEDS] = need;
                counts[way] += 1;
                trail.tallies[need] += share(way);
            }
        }
        for (way, rivals) in (1..).zip(rivals_of) {
            let padded = |ways: &[u16]| {
                std::array::from_fn(|at| {
                    ways.get(at).map_or(Literal::NEVER, |&w| Literal::taken(w))
                })
            };
            trail.rivals.extend(rivals.chunks(RIVALS).map(padded));
            trail.first_rivals[way + 1] = trail.rivals.len() as u32;
            trail.open(way);
        }
        trail
    }

    #[inline]
    pub(super) fn literals(&self) -> &[Literal] {
        &self.literals.0[..usize::from(self.len)]
    }

    #[inline]
    pub(super) fn literal_at(&self, place: u16) -> Literal {
        self.literals[place]
    }

    #[inline]
    pub(super) fn is_false(&self, literal: Literal) -> bool {
        self.possible[literal.0] == 0
    }

    #[inline]
    pub(super) fn level(&self, literal: Literal) -> usize {
        usize::from(self.origins[literal.way()].level)
    }

    #[inline]
    pub(super) fn reason(&self, way: u16) -> Reason {
        self.reasons[self.origins[way].place]
    }

    pub(super) fn decide(&mut self, literal: Literal) {
        self.decisions.push(self.len);
        self.saved.extend(&self.tallies.0[..self.ways_of.len()]);
        self.assign(literal, Cause::Decision.of(0));
    }

    /// Assigns an open literal. Taking a way rules out its rivals at once, so no two ever clash.
    #[inline(always)]
    pub(super) fn assign(&mut self, literal: Literal, reason: Reason) {
        let (possible, literals) = (&mut *self.possible.0, &mut *self.literals.0);
        let (reasons, way, mut len) = (&mut *self.reasons.0, literal.way(), self.len);
        possible[usize::from((!literal).0)] = 0;
        (literals[usize::from(len)], reasons[usize::from(len)]) = (literal, reason);
        len += 1;
        if literal.is_taken() {
            for needs in &self.needs_of {
                needs[way].iter().for_each(|&need| self.tallies[need] |= MET);
            }
            let chunks = self.first_rivals[way] as usize..self.first_rivals[way + 1] as usize;
            for rivals in &self.rivals[chunks] {
                let open = rivals.map(|rival| std::mem::take(&mut possible[usize::from(rival.0)]));
                reasons[usize::from(len)..][..RIVALS].fill(Cause::Rival.of(way));
                for rival in open {
                    literals[usize::from(len)] = !Literal(rival);
                    len += u16::from(rival != 0);
                }
            }
        }
        self.len = len;
    }

    /// Tallies the new literals, and tells whether that leaves a need with one way or none.
    #[inline]
    pub(super) fn tally(&mut self) -> bool {
        let new = &self.literals.0[usize::from(self.tallied)..usize::from(self.len)];
        let tallies = &mut *self.tallies.0;
        for needs_of in &self.needs_of {
            for literals in new.chunks(u64::BITS as usize / NEEDS) {
                // Gathered in a register, since a store to an unknown place would hold up the tallies.
                let mut tight = 0_u64;
                for literal in literals.iter().rev() {
                    let lost = share(literal.way()) * u32::from(!literal.is_taken());
                    for need in needs_of[literal.way()].into_iter().rev() {
                        let tally = &mut tallies[usize::from(need)];
                        *tally = tally.wrapping_sub(lost);
                        tight = 2 * tight + u64::from((*tally as u8) < 2);
                    }
                }
                let need_at = |bit: usize| needs_of[literals[bit / NEEDS].way()][bit % NEEDS];
                tight.ones().for_each(|bit| self.tight.push(need_at(bit)));
            }
        }
        self.note_origins();
        !self.tight.is_empty()
    }

    /// Notes where the new literals are. After a conflict they are never tallied.
    #[inline]
    pub(super) fn note_origins(&mut self) {
        let level = self.decisions.len() as u16;
        for place in self.tallied..self.len {
            self.origins[self.literals[place].way()] = Origin { place, level };
        }
        self.tallied = self.len;
    }

    /// Takes the last way of each tight need. Fails with a need that has none.
    #[inline]
    pub(super) fn take_singles(&mut self) -> Result<(), Reason> {
        for at in 0..self.tight.len() {
            let need = self.tight[at];
            let tally = self.tallies[need];
            if tally & MET != 0 || need == NO_NEED {
                continue;
            }
            // With no way left, the sum is that of no way.
            let last = Literal::taken((tally >> WAY_SHIFT) as u16);
            if self.is_false(last) {
                return Err(Cause::Need.of(need));
            }
            self.assign(last, Cause::Need.of(need));
        }
        self.tight.clear();
        Ok(())
    }

    /// Keeps only the first `level` decisions, of more.
    pub(super) fn backtrack(&mut self, level: usize) {
        let (kept, needs) = (self.decisions[level], self.ways_of.len());
        for place in kept..self.len {
            self.open(self.literals[place].way());
        }
        self.tallies.0[..needs].copy_from_slice(&self.saved[level * needs..][..needs]);
        self.saved.truncate(level * needs);
        self.decisions.truncate(level);
        self.tight.clear();
        (self.len, self.tallied) = (kept, kept);
    }

    #[inline]
    fn open(&mut self, way: u16) {
        let taken = Literal::taken(way);
        (self.possible[taken.0], self.possible[(!taken).0]) = (taken.0, (!taken).0);
    }
}

/// Whether these needs can be numbered and tallied. Only the largest rules have some that cannot.
pub(super) fn has_room_for(needs: &Lists) -> bool {
    needs.len() < usize::from(u16::MAX) && needs.iter().all(|ways| ways.len() < MET as usize)
}

/// What a way adds to the tallies of its needs.
#[inline]
fn share(way: u16) -> u32 {
    u32::from(way) << WAY_SHIFT | 1
}
