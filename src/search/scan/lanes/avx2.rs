//! Four sets to a register. What is not replaced here, the compiler vectorises.

use std::arch::x86_64::*;
use std::mem::transmute;

use super::{Block, SetLanes};
use crate::simd::Level;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(crate) fn new() -> Self {
        assert!(Level::Avx2.is_supported());
        Self(())
    }
}

/// For each choice of four words, the shuffle that moves them to the front.
const PACK: [[u32; 8]; 16] = {
    let mut table = [[0; 8]; 16];
    let mut index = 0;
    while index < 64 {
        let (choice, word) = (index / 4, index as u32 % 4);
        let place = (choice & ((1 << word) - 1usize)).count_ones() as usize;
        table[choice][2 * place] = 2 * word;
        table[choice][2 * place + 1] = 2 * word + 1;
        index += 1;
    }
    table
};

impl SetLanes for Avx2 {
    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn missing(self, sets: &[u64], cells: u64, out: &mut Vec<u64>) {
        out.clear();
        out.reserve(sets.len());
        let (whole, rest) = sets.as_chunks::<4>();
        // SAFETY: `self` proves the features. No more words are kept than were read, so each store
        // ends within the room reserved, and the first `kept` words have all been written.
        unsafe {
            let mut kept = 0;
            for &chunk in whole {
                let chunk = transmute::<[u64; 4], __m256i>(chunk);
                let shared = _mm256_and_si256(chunk, _mm256_set1_epi64x(cells as i64));
                let missed = _mm256_cmpeq_epi64(shared, _mm256_setzero_si256());
                let choice = _mm256_movemask_pd(_mm256_castsi256_pd(missed)) as usize;
                let shuffle = transmute::<[u32; 8], __m256i>(PACK[choice % 16]);
                let packed = _mm256_permutevar8x32_epi32(chunk, shuffle);
                _mm256_storeu_si256(out.as_mut_ptr().add(kept).cast(), packed);
                kept += choice.count_ones() as usize;
            }
            for &set in rest {
                out.as_mut_ptr().add(kept).write(set);
                kept += usize::from(set & cells == 0);
            }
            out.set_len(kept);
        }
    }

    #[inline(always)]
    fn nonzero_words(self, block: Block) -> u8 {
        // SAFETY: `self` proves the features, and both types are 64 plain bytes.
        unsafe {
            let [low, high] = transmute::<Block, [__m256i; 2]>(block);
            let low = _mm256_castsi256_pd(_mm256_cmpeq_epi64(low, _mm256_setzero_si256()));
            let high = _mm256_castsi256_pd(_mm256_cmpeq_epi64(high, _mm256_setzero_si256()));
            !(_mm256_movemask_pd(low) | _mm256_movemask_pd(high) << 4) as u8
        }
    }

    #[inline(always)]
    fn nonzero_lanes(self, block: Block) -> u32 {
        // SAFETY: `self` proves the features, and both types are 64 plain bytes.
        unsafe {
            let [low, high] = transmute::<Block, [__m256i; 2]>(block);
            let low = _mm256_cmpeq_epi16(low, _mm256_setzero_si256());
            let high = _mm256_cmpeq_epi16(high, _mm256_setzero_si256());
            let bytes = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi16(low, high));
            !_mm256_movemask_epi8(bytes) as u32
        }
    }
}
