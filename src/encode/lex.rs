//! Symmetry breaking: a solution must come no later than its image, read row by row.
//!
//! The least solution of each class passes for every symmetry, so any symmetries may be used, and
//! any number of cells compared. Crawford, Ginsberg, Luks and Roy, "Symmetry-Breaking Predicates
//! for Search Problems", KR 1996.

use itertools::Itertools;

use super::VariableMap;
use super::builder::Builder;
use crate::cnf::Term;
use crate::model::{Cell, Digit, Puzzle, Rules};

/// The comparison of a solution with its image under one symmetry.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct LexLeader {
    /// Cells in ascending order, each with the one whose digit the image has there.
    pairs: Vec<(Cell, Cell)>,
    /// What each digit becomes.
    digits: Vec<Digit>,
}

impl LexLeader {
    /// For the symmetry with these images. It compares a row's worth of the cells that can differ,
    /// which tells two rows or two digits apart.
    pub fn new(puzzle: &Puzzle, cells: &[Cell], digits: &[Digit]) -> Self {
        let rules = puzzle.rules();
        let keeps_digits = rules.digits().eq(digits.iter().copied());
        let pairs = cells.iter().copied().zip(rules.cells()).sorted_unstable();
        let open =
            pairs.filter(|&(to, from)| puzzle.given(to).is_none() && !(to == from && keeps_digits));
        Self { pairs: open.take(rules.size()).collect(), digits: digits.to_vec() }
    }

    /// Such as `r1c1:r1c2 r1c2:r1c1 / 2 1 3 4`.
    pub fn spell(&self, rules: &Rules) -> String {
        let pair =
            |&(to, from): &(Cell, Cell)| [to, from].map(|cell| rules.cell_name(cell)).join(":");
        format!("{} / {}", self.pairs.iter().map(pair).join(" "), self.digits.iter().join(" "))
    }

    pub fn read(rules: &Rules, text: &str) -> Option<Self> {
        let (pairs, digits) = text.split_once('/')?;
        let pair = |word: &str| {
            let (to, from) = word.split_once(':')?;
            rules.cell_named(to).zip(rules.cell_named(from))
        };
        let pairs = pairs.split_ascii_whitespace().map(pair).collect::<Option<_>>()?;
        let digits = digits.split_ascii_whitespace().map(|word| Digit::new(word.parse().ok()?));
        let digits: Vec<Digit> = digits.collect::<Option<_>>()?;
        digits.iter().copied().sorted().eq(rules.digits()).then_some(Self { pairs, digits })
    }

    pub fn emit(&self, map: &VariableMap, builder: &mut Builder<'_>) {
        let mut is_tied = Term::True;
        for (at, &(cell, source)) in self.pairs.iter().enumerate() {
            let stays_tied = if at + 1 == self.pairs.len() { Term::True } else { builder.fresh() };
            for digit in map.domain(cell).iter() {
                let unless = [!is_tied, !map.term(cell, digit)];
                let sources = map.domain(source).iter().filter(|&d| source != cell || d == digit);
                let images = sources.map(|d| (self.digits[d.index()], map.term(source, d)));
                let no_less = images.clone().filter(|&(image, _)| image >= digit);
                builder.clause(no_less.map(|(_, term)| term).chain(unless));
                for (_, same) in images.filter(|&(image, _)| image == digit) {
                    builder.clause([!same, stays_tied].into_iter().chain(unless));
                }
            }
            is_tied = stays_tied;
        }
    }
}
