//! Learnt clauses, in a slowly growing number of slots. A new clause takes the slot of an idle one.

use super::counters::{BLOCK, Counters, LONGEST};
use super::literal::Literal;
use super::trail::{Cause, Reason, Trail};
use crate::simd::Level;

/// A clause is read this many literals at a time.
const CHUNK: usize = 32;
/// A slot is an odd number of cache lines, so that the starts of the clauses fill the cache evenly.
const SLOT: usize = LONGEST + CHUNK;
/// More clauses save conflicts and make each dearer. `n` blocks are due after `GROWTH · n²` conflicts.
const GROWTH: u64 = 1000;
const MOST_BLOCKS: u64 = 64;
/// When the slots are full, one in so many is freed.
const FREED_ONE_IN: usize = 8;
/// A new clause counts as used once in so many conflicts.
const HEAD_START: u64 = 200;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Slot([Literal; SLOT]);

#[derive(Clone, Copy, Default)]
struct Record {
    len: u16,
    /// How many decision levels its literals had when it was learnt.
    glue: u16,
    /// How many conflicts have rested on it.
    uses: u32,
    /// The conflict at which it was learnt.
    born: u64,
}

impl Record {
    /// How often it is used, for its length and its glue.
    fn worth(&self, now: u64) -> f32 {
        let rate = (self.uses as f32 + 1.0) / (now - self.born + HEAD_START) as f32;
        rate / (f32::from(self.len) * f32::from(self.len) * f32::from(self.glue))
    }
}

pub(super) struct Clauses {
    slots: Vec<Slot>,
    records: Vec<Record>,
    free: Vec<u16>,
    counters: Counters,
    /// How much of the trail has been counted.
    counted: usize,
    tight: Vec<u16>,
    /// Tight clauses that are not satisfied, each with its last literal.
    units: Vec<(u16, Literal)>,
}

impl Clauses {
    pub(super) fn new(ways: u16, level: Level) -> Self {
        Self {
            slots: Vec::new(),
            records: Vec::new(),
            free: Vec::new(),
            counters: Counters::new(ways, level),
            counted: 0,
            tight: Vec::new(),
            units: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn literals(&self, clause: u16) -> &[Literal] {
        &self.slots[usize::from(clause)].0[..usize::from(self.records[usize::from(clause)].len)]
    }

    /// Notes that a conflict rests on a clause.
    #[inline]
    pub(super) fn touch(&mut self, clause: u16) {
        let record = &mut self.records[usize::from(clause)];
        record.uses = record.uses.saturating_add(1);
    }

    /// Follows the trail to a new level.
    pub(super) fn enter(&mut self, level: usize) {
        self.counters.enter(level);
    }

    /// Follows the trail when it has been cut back.
    pub(super) fn rewind(&mut self, trail: &Trail) {
        self.counted = trail.literals().len();
    }

    /// Whether the trail has literals that have not been counted.
    #[inline]
    pub(super) fn has_backlog(&self, trail: &Trail) -> bool {
        self.counted < trail.literals().len()
    }

    /// Assigns the last literal of each clause that the backlog brings down to one. Fails with a
    /// clause that has none.
    pub(super) fn propagate(&mut self, trail: &mut Trail) -> Result<(), Reason> {
        self.tight.clear();
        let backlog = &trail.literals()[self.counted..];
        self.counters.count(trail.decisions.len(), backlog, &mut self.tight);
        self.counted += backlog.len();

        self.units.resize(self.units.len().max(self.tight.len()), Default::default());
        let mut count = 0;
        for &clause in &self.tight {
            // At most one literal is not false, so or-ing finds it with no branch.
            let mut last = 0;
            for chunk in self.slots[usize::from(clause)].0.as_chunks::<CHUNK>().0 {
                last = chunk.iter().fold(last, |last, literal| last | trail.possible[literal.0]);
                if last != 0 || chunk[CHUNK - 1] == Literal::NEVER {
                    break;
                }
            }
            if last == 0 {
                return Err(Cause::Clause.of(clause));
            }
            self.units[count] = (clause, Literal(last));
            count += usize::from(!trail.is_false(!Literal(last)));
        }
        for &(clause, last) in &self.units[..count] {
            if trail.is_false(last) {
                return Err(Cause::Clause.of(clause));
            }
            if !trail.is_false(!last) {
                trail.assign(last, Cause::Clause.of(clause));
            }
        }
        Ok(())
    }

    /// Adds a clause whose first literal is open, and whose others are false with the deepest
    /// first, and assigns that first literal.
    pub(super) fn add(&mut self, trail: &mut Trail, literals: &[Literal], glue: u16, now: u64) {
        let level = trail.decisions.len();
        if level == 0 || literals.len() > LONGEST {
            return trail.assign(literals[0], Cause::Decisions.of(level as u16));
        }
        if self.free.is_empty() {
            self.make_room(trail, now);
        }
        let clause = self.free.pop().expect("room was made");
        let Slot(slot) = &mut self.slots[usize::from(clause)];
        slot.fill(Literal::NEVER);
        slot[..literals.len()].copy_from_slice(literals);
        self.records[usize::from(clause)] =
            Record { len: literals.len() as u16, glue, uses: 0, born: now };
        self.counters.toggle(clause, literals);
        let mut left = literals.len();
        for level in 0..=level {
            while left > 1 && trail.level(literals[left - 1]) <= level {
                left -= 1;
            }
            self.counters.set(clause, level, left);
        }
        trail.assign(literals[0], Cause::Clause.of(clause));
    }

    /// Adds a block of slots if one is due, or else frees those of the least useful clauses.
    fn make_room(&mut self, trail: &Trail, now: u64) {
        let (slots, blocks) = (self.slots.len(), (self.slots.len() / BLOCK) as u64);
        let mut is_reason = vec![false; slots];
        for reason in &trail.reasons.0[..trail.literals().len()] {
            if reason.kind == Cause::Clause {
                is_reason[usize::from(reason.index)] = true;
            }
        }
        let spare = (0..).zip(&self.records).filter(|&(clause, _)| !is_reason[usize::from(clause)]);
        // Floats of one sign order as their bits do.
        let mut spare: Vec<(u32, u16)> =
            spare.map(|(clause, record)| (record.worth(now).to_bits(), clause)).collect();
        let freed = slots / FREED_ONE_IN;
        if spare.len() <= freed || blocks < MOST_BLOCKS && now >= GROWTH * blocks * blocks {
            self.counters.add_block();
            self.slots.resize(slots + BLOCK, Slot([Literal::NEVER; SLOT]));
            self.records.resize(slots + BLOCK, Record::default());
            return self.free.extend(slots as u16..(slots + BLOCK) as u16);
        }
        let (idlest, ..) = spare.select_nth_unstable(freed);
        self.free.extend(idlest.iter().map(|&(_, clause)| clause));
        self.free.sort_unstable();
        for &clause in &self.free {
            let len = usize::from(self.records[usize::from(clause)].len);
            self.counters.toggle(clause, &self.slots[usize::from(clause)].0[..len]);
        }
    }
}
