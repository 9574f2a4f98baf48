//! The vector operations of the tuned enumerators, on lists of one-word sets and on bit vectors.
//!
//! A value of a [`SetLanes`] type proves that the processor has its instructions. The trait's own
//! methods are the plain versions, which the other types replace and are tested against.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(test)]
mod tests;

#[cfg(target_arch = "x86_64")]
pub(crate) use self::{avx2::Avx2, avx512::Avx512};
use super::family::bits;

/// Evaluates an expression with `$lanes` bound to the [`SetLanes`] of a [`Level`](crate::simd::Level).
macro_rules! with_lanes {
    ($level:expr, |$lanes:ident| $body:expr) => {{
        use $crate::search::scan::lanes;
        match $level {
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx512 => {
                let $lanes = lanes::Avx512::new();
                $body
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::Level::Avx2 => {
                let $lanes = lanes::Avx2::new();
                $body
            }
            _ => {
                let $lanes = lanes::Portable;
                $body
            }
        }
    }};
}
pub(crate) use with_lanes;

/// A piece of a bit vector, as wide as the widest register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Block(pub(crate) [u64; 8]);

impl Block {
    pub(crate) const BITS: usize = 512;
    pub(crate) const ZERO: Self = Self([0; 8]);

    #[inline(always)]
    pub(crate) fn toggle(&mut self, bit: usize) {
        self.0[bit / 64] ^= 1 << (bit % 64);
    }
}

/// One way to run the vector operations.
pub(crate) trait SetLanes: Copy {
    /// Compiles `work`, and all that is inlined into it, for these instructions.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// Replaces `out` with the sets that miss `cells`.
    #[inline(always)]
    fn missing(self, sets: &[u64], cells: u64, out: &mut Vec<u64>) {
        keep(sets, out, |set| set & cells == 0);
    }

    /// Replaces `out` with the sets that miss `cells` and, with `base` toggled and `changed` added,
    /// have at most `max_size` cells.
    #[inline(always)]
    fn fitting(self, sets: &[u64], cells: u64, fit: Fit, out: &mut Vec<u64>) {
        let size = |set: u64| ((set ^ fit.base) | fit.changed).count_ones();
        keep(sets, out, |set| (set & cells == 0) & (size(set) <= fit.max_size));
    }

    /// The cells common to all sets that miss `cells`. With no such set, that is every bit.
    #[inline(always)]
    fn common(self, sets: &[u64], cells: u64) -> u64 {
        sets.iter().fold(!0, |common, &set| common & if set & cells == 0 { set } else { !0 })
    }

    /// Those of `cells` that, alone or with one live cell that is not an earlier one of them, hit
    /// every set. The top bit must be in no set.
    #[inline(always)]
    fn closing(self, sets: &[u64], cells: u64, live: u64) -> u64 {
        let mut closing = 0;
        for cell in bits(cells) {
            let partners = live & !(cells & ((2 << cell) - 1)) | 1 << 63;
            closing |= u64::from(self.common(sets, 1 << cell) & partners != 0) << cell;
        }
        closing
    }

    /// The live cells of a set that has fewest of them. `live` must leave the top byte clear.
    #[inline(always)]
    fn narrowest(self, sets: &[u64], live: u64) -> u64 {
        let key = |&set: &u64| u64::from((set & live).count_ones()) << 56 | set & live;
        sets.iter().map(key).fold(!0, u64::min) & live
    }

    /// Whether some set misses `cells`.
    #[inline(always)]
    fn any_missing(self, sets: &[u64], cells: u64) -> bool {
        sets.chunks(16).any(|sets| sets.iter().fold(false, |any, set| any | (set & cells == 0)))
    }

    /// The bits of `a` that `b` lacks.
    #[inline(always)]
    fn without(self, a: Block, b: Block) -> Block {
        Block(std::array::from_fn(|word| a.0[word] & !b.0[word]))
    }

    #[inline(always)]
    fn without_each<const N: usize>(self, a: &[Block; N], b: &[Block; N]) -> [Block; N] {
        let mut rest = *a;
        for (rest, &b) in rest.iter_mut().zip(b) {
            *rest = self.without(*rest, b);
        }
        rest
    }

    /// A bit for each of eight rows that shares at most `most` bits with `words`. Word `i` of each
    /// block belongs to row `i`.
    #[inline(always)]
    fn sharing_few<const N: usize>(self, rows: &[Block; N], words: [u64; N], most: usize) -> u8 {
        let shared = |row: usize| (0..N).map(move |n| (rows[n].0[row] & words[n]).count_ones());
        (0..8).fold(0, |mask, row| mask | u8::from(shared(row).sum::<u32>() <= most as u32) << row)
    }

    #[inline(always)]
    fn union(self, a: Block, b: Block) -> Block {
        Block(std::array::from_fn(|word| a.0[word] | b.0[word]))
    }

    /// A bit for each word that has this bit.
    #[inline(always)]
    fn holding(self, block: Block, bit: usize) -> u8 {
        self.nonzero_words(self.without(block, Block([!(1 << bit); 8])))
    }

    /// A bit for each word that is not zero.
    #[inline(always)]
    fn nonzero_words(self, block: Block) -> u8 {
        (0..8).fold(0, |mask, word| mask | u8::from(block.0[word] != 0) << word)
    }

    /// A bit for each 16-bit lane that is not zero.
    #[inline(always)]
    fn nonzero_lanes(self, block: Block) -> u32 {
        const LOW: u64 = 0x7fff_7fff_7fff_7fff;
        const GATHER: u64 = 1 << 45 | 1 << 30 | 1 << 15 | 1;
        block.0.iter().rev().fold(0, |mask, &word| {
            let tops = (((word & LOW) + LOW) | word) & !LOW;
            mask << 4 | (tops.wrapping_mul(GATHER) >> 60) as u32
        })
    }
}

/// The size test of [`SetLanes::fitting`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fit {
    pub(crate) base: u64,
    pub(crate) changed: u64,
    pub(crate) max_size: u32,
}

/// A filter without branches, which could not be predicted.
#[inline(always)]
fn keep(sets: &[u64], out: &mut Vec<u64>, wanted: impl Fn(u64) -> bool) {
    out.resize(sets.len(), 0);
    let mut kept = 0;
    for &set in sets {
        out[kept] = set;
        kept += usize::from(wanted(set));
    }
    out.truncate(kept);
}

/// Plain Rust.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl SetLanes for Portable {
    #[inline]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}
