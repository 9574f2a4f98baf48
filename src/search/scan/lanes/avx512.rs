//! Eight sets to a register.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Block, Fit, SetLanes};
use crate::simd::Level;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(());

/// Runs intrinsics that touch no memory.
macro_rules! vector {
    ($body:expr) => {
        // SAFETY: each use is in a method of `Avx512`, whose value proves the features.
        unsafe { $body }
    };
}

/// Byte `i` is `i`.
const PLACES: Block = {
    let (mut words, mut word) = ([0; 8], 0);
    while word < 8 {
        words[word] = 0x0706_0504_0302_0100 + word as u64 * 0x0808_0808_0808_0808;
        word += 1;
    }
    Block(words)
};

impl Avx512 {
    pub(crate) fn new() -> Self {
        assert!(Level::Avx512.is_supported());
        Self(())
    }

    #[inline(always)]
    fn splat(self, word: u64) -> __m512i {
        vector!(_mm512_set1_epi64(word as i64))
    }

    #[inline(always)]
    fn load(self, block: Block) -> __m512i {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(block) }
    }

    #[inline(always)]
    fn store(self, vector: __m512i) -> Block {
        // SAFETY: both types are 64 plain bytes.
        unsafe { transmute(vector) }
    }

    /// Cuts `common` down to the set, in the lanes whose `cells` miss it.
    #[inline(always)]
    fn meet(self, common: __m512i, cells: __m512i, set: u64) -> __m512i {
        let missed = vector!(_mm512_testn_epi64_mask(cells, self.splat(set)));
        vector!(_mm512_mask_and_epi64(common, missed, common, self.splat(set)))
    }

    /// Shows the sets eight at a time, with a mask of the lanes that hold one.
    #[inline(always)]
    fn each(self, sets: &[u64], mut visit: impl FnMut(__m512i, __mmask8)) {
        let (whole, rest) = sets.as_chunks::<8>();
        for &chunk in whole {
            visit(self.load(Block(chunk)), !0);
        }
        let mask = (1 << rest.len()) - 1;
        // SAFETY: `self` proves the features, and the mask reads only the words of `rest`.
        visit(unsafe { _mm512_maskz_loadu_epi64(mask, rest.as_ptr().cast()) }, mask);
    }

    #[inline(always)]
    fn keep(self, sets: &[u64], out: &mut Vec<u64>, wanted: impl Fn(__m512i, u8) -> u8) {
        out.clear();
        out.reserve(sets.len() + 8);
        let (start, mut kept) = (out.as_mut_ptr(), 0);
        self.each(
            sets,
            #[inline(always)]
            |sets, mask| {
                let mask = wanted(sets, mask) & mask;
                // SAFETY: `self` proves the features. No more words are kept than were read, so
                // the store ends within the room reserved.
                unsafe {
                    let packed = _mm512_mask_compress_epi64(sets, mask, sets);
                    _mm512_storeu_si512(start.add(kept).cast(), packed);
                }
                kept += mask.count_ones() as usize;
            },
        );
        // SAFETY: the first `kept` words have been written.
        unsafe { out.set_len(kept) }
    }
}

impl SetLanes for Avx512 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq")]
        #[target_feature(enable = "avx512vl,avx512vbmi,avx512vbmi2,avx512bitalg,avx512vpopcntdq")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn missing(self, sets: &[u64], cells: u64, out: &mut Vec<u64>) {
        self.keep(
            sets,
            out,
            #[inline(always)]
            |sets, _| vector!(_mm512_testn_epi64_mask(sets, self.splat(cells))),
        );
    }

    #[inline(always)]
    fn fitting(self, sets: &[u64], cells: u64, fit: Fit, out: &mut Vec<u64>) {
        self.keep(
            sets,
            out,
            #[inline(always)]
            |sets, _| {
                vector!({
                    let toggled = _mm512_xor_si512(sets, self.splat(fit.base));
                    let size =
                        _mm512_popcnt_epi64(_mm512_or_si512(toggled, self.splat(fit.changed)));
                    let missed = _mm512_testn_epi64_mask(sets, self.splat(cells));
                    _mm512_mask_cmple_epu64_mask(missed, size, self.splat(fit.max_size.into()))
                })
            },
        );
    }

    #[inline(always)]
    fn common(self, sets: &[u64], cells: u64) -> u64 {
        let mut common = self.splat(!0);
        self.each(
            sets,
            #[inline(always)]
            |sets, mask| {
                let missed = vector!(_mm512_mask_testn_epi64_mask(mask, sets, self.splat(cells)));
                common = vector!(_mm512_mask_and_epi64(common, missed, common, sets));
            },
        );
        vector!(_mm512_reduce_and_epi64(common)) as u64
    }

    /// A lane for each of eight cells.
    #[inline(always)]
    fn closing(self, sets: &[u64], cells: u64, live: u64) -> u64 {
        let (mut closing, mut left) = (0, cells);
        while left != 0 {
            vector!({
                let places = _mm512_maskz_compress_epi8(left, self.load(PLACES));
                let places = _mm512_cvtepu8_epi64(_mm512_castsi512_si128(places));
                let own = _mm512_sllv_epi64(self.splat(1), places);
                let later = _mm512_sllv_epi64(self.splat(!1), places);
                let dead = _mm512_andnot_si512(later, self.splat(cells));
                let mut common = [_mm512_andnot_si512(dead, self.splat(live | 1 << 63)); 2];
                let (pairs, odd) = sets.as_chunks::<2>();
                for &[a, b] in pairs {
                    common = [self.meet(common[0], own, a), self.meet(common[1], own, b)];
                }
                common[0] = self.meet(common[0], own, *odd.first().unwrap_or(&!0));
                closing |= _pdep_u64(_mm512_test_epi64_mask(common[0], common[1]).into(), left);
                left = _pdep_u64(!0xff, left);
            })
        }
        closing
    }

    #[inline(always)]
    fn narrowest(self, sets: &[u64], live: u64) -> u64 {
        let mut least = self.splat(!0);
        self.each(
            sets,
            #[inline(always)]
            |sets, mask| {
                vector!({
                    let cells = _mm512_and_si512(sets, self.splat(live));
                    let size = _mm512_slli_epi64::<56>(_mm512_popcnt_epi64(cells));
                    least = _mm512_mask_min_epu64(least, mask, least, _mm512_or_si512(size, cells));
                })
            },
        );
        vector!(_mm512_reduce_min_epu64(least)) & live
    }

    #[inline(always)]
    fn any_missing(self, sets: &[u64], cells: u64) -> bool {
        for sets in sets.chunks(64) {
            let mut missed = 0;
            self.each(
                sets,
                #[inline(always)]
                |sets, mask| {
                    missed |= vector!(_mm512_mask_testn_epi64_mask(mask, sets, self.splat(cells)));
                },
            );
            if missed != 0 {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn without(self, a: Block, b: Block) -> Block {
        self.store(vector!(_mm512_andnot_si512(self.load(b), self.load(a))))
    }

    #[inline(always)]
    fn sharing_few<const N: usize>(self, rows: &[Block; N], words: [u64; N], most: usize) -> u8 {
        let mut sum = self.splat(0);
        for (&block, word) in rows.iter().zip(words) {
            let shared = vector!(_mm512_and_si512(self.load(block), self.splat(word)));
            sum = vector!(_mm512_add_epi64(sum, _mm512_popcnt_epi64(shared)));
        }
        vector!(_mm512_cmple_epu64_mask(sum, self.splat(most as u64)))
    }

    #[inline(always)]
    fn union(self, a: Block, b: Block) -> Block {
        self.store(vector!(_mm512_or_si512(self.load(a), self.load(b))))
    }

    #[inline(always)]
    fn nonzero_words(self, block: Block) -> u8 {
        vector!(_mm512_test_epi64_mask(self.load(block), self.load(block)))
    }

    #[inline(always)]
    fn nonzero_lanes(self, block: Block) -> u32 {
        vector!(_mm512_test_epi16_mask(self.load(block), self.load(block)))
    }
}
