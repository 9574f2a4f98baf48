//! One bit of each of many boards, and turning boards into such slices and back.
//!
//! ```text
//!            way 0  way 1  way 2             board 0  board 1  board 2
//! board 0      1      0      1        way 0     1        1        0
//! board 1      1      1      0   <->  way 1     0        1        1
//! board 2      0      1      1        way 2     1        0        1
//! ```
//!
//! All vector code is `#[inline(always)]` and has no closures, so that it is compiled with the
//! instructions of the level that dispatches it.

use fearless_simd::prelude::*;

/// The words of a slice.
const WORDS: usize = 8;
pub(crate) type Bits<S> = fearless_simd::u64x8<S>;

/// The slices that one word of each board turns into.
pub(crate) const BLOCK: usize = u64::BITS as usize;
/// The boards that a slice spans.
pub(crate) const WIDTH: usize = WORDS * BLOCK;

/// Board `i` has bit `i / WORDS` of word `i % WORDS`.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Slice([u64; WORDS]);

impl Slice {
    pub(crate) const NONE: Self = Self([0; WORDS]);
    pub(crate) const ALL: Self = Self([u64::MAX; WORDS]);

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> Bits<S> {
        Bits::from_slice(simd, &self.0)
    }

    #[inline(always)]
    pub(crate) fn of<S: Simd>(bits: Bits<S>) -> Self {
        let mut slice = Self::NONE;
        bits.store_slice(&mut slice.0);
        slice
    }

    #[inline(always)]
    pub(crate) fn add<S: Simd>(&mut self, simd: S, bits: Bits<S>) {
        *self = Self::of(self.load(simd) | bits);
    }

    #[inline(always)]
    pub(crate) fn keep<S: Simd>(&mut self, simd: S, bits: Bits<S>) {
        *self = Self::of(self.load(simd) & bits);
    }

    #[inline(always)]
    pub(crate) fn has(&self, board: usize) -> bool {
        self.0[board % WORDS] >> (board / WORDS) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, board: usize) {
        self.0[board % WORDS] |= 1 << (board / WORDS);
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// An estimate of [`Self::count`] from two words, for where that is wanted often.
    #[inline(always)]
    pub(crate) fn rough_count(&self) -> u32 {
        (self.0[0].count_ones() + self.0[1].count_ones()) * (WORDS as u32 / 2)
    }

    #[inline(always)]
    pub(crate) fn boards(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |word| {
            let mut bits = self.0[word];
            std::iter::from_fn(move || {
                let bit = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
                bits &= bits - 1;
                Some(WORDS * bit + word)
            })
        })
    }
}

/// [`WIDTH`] boards of so many words, with each [`WORDS`] of them side by side.
pub(crate) struct PackedBoards {
    words: usize,
    slots: Vec<Slice>,
}

impl PackedBoards {
    pub(crate) fn new(words: usize) -> Self {
        Self { words, slots: vec![Slice::NONE; BLOCK * words] }
    }

    #[inline(always)]
    pub(crate) fn get(&self, board: usize) -> impl Iterator<Item = u64> {
        let slots = &self.slots[board / WORDS * self.words..][..self.words];
        slots.iter().map(move |slot| slot.0[board % WORDS])
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, board: usize, words: &[u64]) {
        for (slot, &word) in self.slots[board / WORDS * self.words..].iter_mut().zip(words) {
            slot.0[board % WORDS] = word;
        }
    }

    #[inline(always)]
    pub(crate) fn slice_into<S: Simd>(&self, simd: S, rows: &mut [Slice]) {
        for (word, block) in rows.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            for (at, row) in block.iter_mut().enumerate() {
                *row = self.slots[at * self.words + word];
            }
            transpose(simd, block);
        }
    }

    /// The inverse of [`Self::slice_into`], which leaves `rows` scrambled.
    #[inline(always)]
    pub(crate) fn pack<S: Simd>(&mut self, simd: S, rows: &mut [Slice]) {
        for (word, block) in rows.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            transpose(simd, block);
            for (at, &row) in block.iter().enumerate() {
                self.slots[at * self.words + word] = row;
            }
        }
    }
}

/// Transposes the square of bits that each word of the slices makes.
#[inline(always)]
fn transpose<S: Simd>(simd: S, block: &mut [Slice; BLOCK]) {
    swap_quarters::<S, 32>(simd, block);
    swap_quarters::<S, 16>(simd, block);
    swap_quarters::<S, 8>(simd, block);
    swap_quarters::<S, 4>(simd, block);
    swap_quarters::<S, 2>(simd, block);
    swap_quarters::<S, 1>(simd, block);
}

/// In each square of bits with sides of `2 * HALF`, swaps the two quarters off the diagonal.
#[inline(always)]
fn swap_quarters<S: Simd, const HALF: usize>(simd: S, block: &mut [Slice; BLOCK]) {
    let low_halves = Bits::splat(simd, u64::MAX / ((1 << HALF) + 1));
    for pair in 0..BLOCK / 2 {
        let upper = pair / HALF * 2 * HALF + pair % HALF;
        let (a, b) = (block[upper].load(simd), block[upper + HALF].load(simd));
        let differing = ((a >> HALF as u32) ^ b) & low_halves;
        block[upper] = Slice::of(a ^ (differing << HALF as u32));
        block[upper + HALF] = Slice::of(b ^ differing);
    }
}
