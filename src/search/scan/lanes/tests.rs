use itertools::Itertools;
use rand::RngExt;

use super::*;
use crate::simd::Level;
use crate::testing;

fn agrees_with_the_definitions(lanes: impl SetLanes) {
    let rng = &mut testing::rng(0);
    let mut sparse = |ands: usize| (0..=ands).fold(!0, |word: u64, _| word & rng.random::<u64>());
    let mut out = Vec::new();
    for length in 0..200 {
        let sets = (0..length).map(|_| sparse(length % 3)).collect_vec();
        let (cells, live) = (sparse(3 + length % 3), sparse(0) >> 8);
        let missing = sets.iter().copied().filter(|set| set & cells == 0).collect_vec();
        lanes.missing(&sets, cells, &mut out);
        assert_eq!(out, missing);
        assert_eq!(lanes.any_missing(&sets, cells), !missing.is_empty());
        assert_eq!(lanes.common(&sets, cells), missing.iter().fold(!0, |all, set| all & set));

        let fit = Fit { base: sparse(3), changed: sparse(3), max_size: 20 };
        let fits = |set: &u64| ((set ^ fit.base) | fit.changed).count_ones() <= fit.max_size;
        lanes.fitting(&sets, cells, fit, &mut out);
        assert_eq!(out, missing.into_iter().filter(fits).collect_vec());

        let narrowest = sets.iter().map(|set| set & live).min_by_key(|&s| (s.count_ones(), s));
        assert_eq!(lanes.narrowest(&sets, live), narrowest.unwrap_or(live));

        let [a, b] = [5, 1].map(|ands| Block(std::array::from_fn(|_| sparse(ands))));
        assert_eq!(lanes.without(b, a), Portable.without(b, a));
        assert_eq!(lanes.union(a, b), Portable.union(a, b));
        let words = (0..8).filter(|&word| a.0[word] != 0);
        assert_eq!(lanes.nonzero_words(a), words.map(|word| 1 << word).sum::<u8>());
        let set_lanes = (0..32).filter(|lane| (a.0[lane / 4] >> (lane % 4 * 16)) as u16 != 0);
        assert_eq!(lanes.nonzero_lanes(a), set_lanes.map(|lane| 1 << lane).sum::<u32>());
    }
}

#[test]
fn every_level_agrees_with_the_definitions() {
    for level in Level::available() {
        with_lanes!(level, |lanes| agrees_with_the_definitions(lanes));
    }
}
