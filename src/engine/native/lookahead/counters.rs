//! How many literals of each learnt clause are not yet false, counted for 512 clauses at a time.
//!
//! Each literal has a row with a bit for each clause that holds it. The counts are bit-sliced, so a
//! literal that turns false costs one load and a few logical operations for each 512 clauses, and
//! no branch. Each level has its own counts, so none is undone.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::literal::Literal;
use crate::engine::native::word::Word;
use crate::simd::Level;

/// The clauses of a block.
pub(super) const BLOCK: usize = 512;
const WORDS: usize = BLOCK / u64::BITS as usize;
const PLANES: usize = 8;
/// A count is this less the literals left, so its top bit is set when the clause has one or none.
const FULL: usize = (1 << (PLANES - 1)) + 1;
/// The most literals that a clause can have.
pub(super) const LONGEST: usize = FULL - 1;
/// The rows that are added at once.
const RUN: usize = 8;

/// A bit for each clause of a block.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Row([u64; WORDS]);

pub(super) struct Counters {
    tokens: fearless_simd::Level,
    /// One more than the last way.
    ways: u16,
    /// For each block, the row of each literal.
    blocks: Vec<Box<[Row]>>,
    /// For each level and block, the bits of the counts, the lowest first.
    counts: Vec<Vec<[Row; PLANES]>>,
    /// The rows to add.
    rows: Vec<u16>,
}

impl Counters {
    pub(super) fn new(ways: u16, level: Level) -> Self {
        let (blocks, counts, rows) = (Vec::new(), vec![Vec::new()], Vec::new());
        Self { tokens: level.tokens(), ways: ways + 1, blocks, counts, rows }
    }

    pub(super) fn add_block(&mut self) {
        self.blocks.push(vec![Row::default(); 2 * usize::from(self.ways)].into());
        self.counts.iter_mut().for_each(|counts| counts.push(Default::default()));
    }

    /// Starts a level with the counts of the one before.
    pub(super) fn enter(&mut self, level: usize) {
        self.counts.resize(self.counts.len().max(level + 1), Vec::new());
        let (before, after) = self.counts.split_at_mut(level);
        after[0].clone_from(&before[level - 1]);
    }

    /// Puts a clause's literals into the rows, or takes them out again.
    pub(super) fn toggle(&mut self, clause: u16, literals: &[Literal]) {
        let (block, word, bit) = place_of(clause);
        for &literal in literals {
            self.blocks[block][usize::from(row_of(literal, self.ways))].0[word] ^= 1 << bit;
        }
    }

    /// Records that at some level a clause has so many literals left.
    pub(super) fn set(&mut self, clause: u16, level: usize, left: usize) {
        let (block, word, bit) = place_of(clause);
        for (plane, Row(words)) in self.counts[level][block].iter_mut().enumerate() {
            words[word] = words[word] & !(1 << bit) | ((FULL - left) as u64 >> plane & 1) << bit;
        }
    }

    /// Counts the literals that have come to hold, and lists the clauses that this brings down to
    /// one literal or none.
    pub(super) fn count(&mut self, level: usize, holding: &[Literal], tight: &mut Vec<u16>) {
        self.rows.clear();
        self.rows.extend(holding.iter().map(|&literal| row_of(!literal, self.ways)));
        self.rows.resize(holding.len().next_multiple_of(RUN), row_of(Literal::NEVER, self.ways));
        dispatch!(self.tokens, simd => self.count_with(simd, level, tight));
    }

    #[inline(always)]
    fn count_with<S: Simd>(&mut self, simd: S, level: usize, tight: &mut Vec<u16>) {
        let width = S::u64s::LEN;
        for (block, (rows, counts)) in self.blocks.iter().zip(&mut self.counts[level]).enumerate() {
            let before = counts[PLANES - 1];
            for first in (0..WORDS).step_by(width) {
                let mut planes = [S::u64s::splat(simd, 0); PLANES];
                for plane in 0..PLANES {
                    planes[plane] = S::u64s::from_slice(simd, &counts[plane].0[first..][..width]);
                }
                for run in self.rows.as_chunks::<RUN>().0 {
                    let mut bits = [planes[0]; RUN];
                    for at in 0..RUN {
                        let Row(words) = &rows[usize::from(run[at])];
                        bits[at] = S::u64s::from_slice(simd, &words[first..][..width]);
                    }
                    add::<S>(&mut planes, bits);
                }
                for plane in 0..PLANES {
                    planes[plane].store_slice(&mut counts[plane].0[first..][..width]);
                }
            }
            let (after, mut changed) = (&counts[PLANES - 1], 0_u32);
            for word in 0..WORDS {
                changed |= u32::from(after.0[word] != before.0[word]) << word;
            }
            for word in changed.ones() {
                for bit in (after.0[word % WORDS] ^ before.0[word % WORDS]).ones() {
                    tight.push((block * BLOCK + word * 64 + bit) as u16);
                }
            }
        }
    }
}

/// Adds rows to counts, by a tree of carry-save adders.
#[inline(always)]
fn add<S: Simd>(planes: &mut [S::u64s; PLANES], mut bits: [S::u64s; RUN]) {
    let tree = RUN.ilog2() as usize;
    for (plane, sum) in planes[..tree].iter_mut().enumerate() {
        for pair in 0..RUN >> (plane + 1) {
            let (a, b) = (bits[2 * pair], bits[2 * pair + 1]);
            (*sum, bits[pair]) = (a ^ b ^ *sum, a & b | (a ^ b) & *sum);
        }
    }
    let mut carry = bits[0];
    for sum in &mut planes[tree..] {
        (*sum, carry) = (*sum ^ carry, *sum & carry);
    }
}

/// Most literals that turn false take a way. Their rows lie together, and so fill the cache evenly.
#[inline]
fn row_of(literal: Literal, ways: u16) -> u16 {
    literal.way() + ways * u16::from(!literal.is_taken())
}

/// A clause's block, word and bit.
#[inline]
fn place_of(clause: u16) -> (usize, usize, usize) {
    let clause = usize::from(clause);
    (clause / BLOCK, clause / 64 % WORDS, clause % 64)
}
