//! Groups: cells that all differ, and whose digits form one of a few sets.
//!
//! A cage is one, and so is a renban line. The sets tell which digits a group must hold, and a
//! group then has hidden singles and locked candidates as a full region does.

use std::ops::RangeInclusive;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::parts::LinearSum;
use crate::engine::native::word::Word;
use crate::model::Cell;

/// A group's sets are the symbols of a diagram's layer.
const MOST_SETS: usize = 128;
/// The search for a group's sets gives up after this many steps.
const MOST_STEPS: usize = 20_000;

#[derive(Clone)]
pub(in crate::engine::native) struct Group {
    pub cells: Vec<Cell>,
    pub sets: Vec<u128>,
    pub(super) origin: Origin,
}

/// What a group's sets say in full.
#[derive(Clone, PartialEq)]
pub(super) enum Origin {
    Sum(LinearSum),
    /// This table holds between any two of its cells.
    Table(Vec<u128>),
    /// Nothing: they only follow from a longer sum.
    Part,
}

impl Group {
    /// The group of a sum whose weights are all 1, if it has few sets.
    pub(super) fn of_sum(sum: &LinearSum, size: usize) -> Option<Self> {
        Self::within(sum.cells(), size, sum.total..=sum.total, Origin::Sum(sum.clone()))
    }

    /// The group whose digits add up to one of `totals`, if it has few sets.
    pub(super) fn within(
        cells: Vec<Cell>,
        size: usize,
        totals: RangeInclusive<i64>,
        origin: Origin,
    ) -> Option<Self> {
        Self::new(cells, size, origin, |set, digit, left| {
            let (left, digit, size) = (left as i64, digit as i64 + 1, size as i64);
            let so_far = digit + set.ones().map(|index| index as i64 + 1).sum::<i64>();
            let steps = left * (left + 1) / 2;
            so_far + left * digit + steps <= *totals.end()
                && so_far + left * (size + 1) - steps >= *totals.start()
        })
    }

    /// The group in which any two digits are partners, if it has few sets.
    pub(super) fn of_partners(cells: Vec<Cell>, partners: &[u128]) -> Option<Self> {
        Self::new(cells, partners.len(), Origin::Table(partners.to_vec()), |set, digit, _| {
            set & !partners[digit] == 0
        })
    }

    /// `fits` tells whether a set can take a greater digit, with so many more to come.
    fn new(
        cells: Vec<Cell>,
        size: usize,
        origin: Origin,
        fits: impl Fn(u128, usize, usize) -> bool,
    ) -> Option<Self> {
        if !(2..size).contains(&cells.len()) {
            return None;
        }
        let (mut sets, mut open) = (Vec::new(), vec![(0_u128, 0, cells.len())]);
        for _ in 0..MOST_STEPS {
            match open.pop() {
                None => return (sets.len() <= MOST_SETS).then_some(Self { cells, sets, origin }),
                Some((set, _, 0)) => sets.push(set),
                Some((set, least, wanted)) => {
                    let digits =
                        (least..=size - wanted).filter(|&digit| fits(set, digit, wanted - 1));
                    open.extend(digits.map(|digit| (set | 1 << digit, digit + 1, wanted - 1)));
                }
            }
        }
        None
    }
}

/// Sets of three or more cells of which any two are one of `pairs`. Each pair is in one set at most.
pub(super) fn cliques(pairs: &[[Cell; 2]]) -> Vec<Vec<Cell>> {
    let both_ways = pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]);
    let mut joined = FxHashMap::<Cell, Vec<Cell>>::default();
    both_ways.for_each(|(a, b)| joined.entry(a).or_default().push(b));
    let mut cliques = Vec::new();
    for &[a, b] in pairs {
        if !joined[&a].contains(&b) {
            continue;
        }
        let mut clique = vec![a, b];
        for &other in &joined[&a] {
            if clique.iter().all(|member| joined[&other].contains(member)) {
                clique.push(other);
            }
        }
        if clique.len() > 2 {
            for member in &clique {
                joined.entry(*member).or_default().retain(|other| !clique.contains(other));
            }
            cliques.push(clique.into_iter().sorted().collect_vec());
        }
    }
    cliques
}
