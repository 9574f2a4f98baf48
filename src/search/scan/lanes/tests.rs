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

        let few = sets.iter().take(length % 7).map(|set| set >> 8).collect_vec();
        let tried = sparse(length % 3) >> 8;
        let hits_all = |clues: u64| few.iter().all(|set| set & clues != 0);
        let closes = |&cell: &usize| {
            let partners = bits(live).filter(|&other| other > cell || tried >> other & 1 == 0);
            partners.chain([cell]).any(|other| hits_all(1 << cell | 1 << other))
        };
        let closing = bits(tried).filter(closes).map(|cell| 1 << cell).sum::<u64>();
        assert_eq!(lanes.closing(&few, tried, live), closing);

        let [a, b] = [5, 1].map(|ands| Block(std::array::from_fn(|_| sparse(ands))));
        assert_eq!(lanes.without(b, a), Portable.without(b, a));
        assert_eq!(lanes.union(a, b), Portable.union(a, b));
        let (masks, most) = ([sparse(0), sparse(1)], length % 12);
        assert_eq!(
            lanes.sharing_few(&[a, b], masks, most),
            Portable.sharing_few(&[a, b], masks, most)
        );
        let holding = (0..8).filter(|&word| b.0[word] >> (length % 64) & 1 == 1);
        assert_eq!(lanes.holding(b, length % 64), holding.map(|word| 1 << word).sum::<u8>());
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
