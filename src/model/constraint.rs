//! The primitives to which every named rule lowers. Solvers and encoders know only these and regions.

use std::sync::Arc;

use super::{Automaton, Cell, Digit, DigitSet};

/// A condition on some cells, beyond "these all differ".
///
/// In [`Rules::constraints`](super::Rules::constraints), every cell and digit is on the board, and
/// only an automaton names a cell twice. Rules that are plainly impossible allow some cell no digit.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Constraint {
    /// The cell holds one of the digits.
    Allowed {
        /// The cell.
        cell: Cell,
        /// What it may hold.
        digits: DigitSet,
    },
    /// The digits, each times its coefficient, add up to the total.
    Sum {
        /// Two or more, in the order of their cells. No coefficient is 0.
        terms: Vec<(i64, Cell)>,
        /// Between the least and the greatest value that the terms can have.
        total: i64,
    },
    /// Two cells hold a pair of digits that the table allows.
    Table {
        /// The table's first cell, then its second.
        cells: [Cell; 2],
        /// Equal tables of the same rules are one allocation.
        table: Arc<PairTable>,
    },
    /// Each digit is in at least as many of the cells as it is listed times.
    Required {
        /// In ascending order.
        cells: Vec<Cell>,
        /// In ascending order; at least one, and no more than there are cells.
        digits: Vec<Digit>,
    },
    /// The automaton accepts the digits of the cells.
    Automaton {
        /// At least one, in the order in which they are read.
        cells: Vec<Cell>,
        /// Equal automata of the same rules are one allocation.
        automaton: Arc<Automaton>,
    },
}

impl Constraint {
    /// The most to which some rules may lower.
    pub const MAX_COUNT: usize = 1_000_000;

    /// The cells that it speaks of, in its own order.
    pub fn cells(&self) -> Vec<Cell> {
        match self {
            Self::Allowed { cell, .. } => vec![*cell],
            Self::Sum { terms, .. } => terms.iter().map(|&(_, cell)| cell).collect(),
            Self::Table { cells, .. } => cells.to_vec(),
            Self::Required { cells, .. } | Self::Automaton { cells, .. } => cells.clone(),
        }
    }

    /// Whether it holds when each of its cells has the digit that `digit_of` gives.
    pub fn holds(&self, digit_of: impl Fn(Cell) -> Digit) -> bool {
        match self {
            Self::Allowed { cell, digits } => digits.contains(digit_of(*cell)),
            Self::Sum { terms, total } => {
                let term = |&(factor, cell): &(i64, Cell)| factor * i64::from(digit_of(cell).get());
                terms.iter().map(term).sum::<i64>() == *total
            }
            Self::Table { cells: [first, second], table } => {
                table.allows(digit_of(*first), digit_of(*second))
            }
            Self::Required { cells, digits } => digits.iter().all(|digit| {
                let held = cells.iter().filter(|&&cell| digit_of(cell) == *digit).count();
                held >= digits.iter().filter(|&wanted| wanted == digit).count()
            }),
            Self::Automaton { cells, automaton } => {
                automaton.accepts(cells.iter().map(|&cell| digit_of(cell)))
            }
        }
    }
}

/// The pairs of digits that two cells may hold.
///
/// ```
/// use cluesat::model::{Digit, DigitSet, PairTable};
///
/// let rising = PairTable::new(4, |first, second| first < second);
/// let three = Digit::new(3).unwrap();
/// assert_eq!(rising.firsts(three), DigitSet::full(2));
/// assert_eq!(rising.seconds(three).single(), Digit::new(4));
/// assert_eq!(rising.transposed(), PairTable::new(4, |first, second| first > second));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PairTable {
    seconds: Box<[DigitSet]>,
    firsts: Box<[DigitSet]>,
}

impl PairTable {
    /// The table of the digits from 1 to `size` that pass a test.
    pub fn new(size: usize, allows: impl Fn(Digit, Digit) -> bool) -> Self {
        let digits = || (0..size).map(Digit::from_index);
        Self {
            seconds: digits().map(|a| digits().filter(|&b| allows(a, b)).collect()).collect(),
            firsts: digits().map(|b| digits().filter(|&a| allows(a, b)).collect()).collect(),
        }
    }

    /// The number of digits.
    pub fn size(&self) -> usize {
        self.seconds.len()
    }

    /// Whether the first cell may hold `first` while the second holds `second`.
    #[inline]
    pub fn allows(&self, first: Digit, second: Digit) -> bool {
        self.seconds(first).contains(second)
    }

    /// What the second cell may hold while the first holds `first`.
    #[inline]
    pub fn seconds(&self, first: Digit) -> DigitSet {
        self.seconds.get(first.index()).copied().unwrap_or_default()
    }

    /// What the first cell may hold while the second holds `second`.
    #[inline]
    pub fn firsts(&self, second: Digit) -> DigitSet {
        self.firsts.get(second.index()).copied().unwrap_or_default()
    }

    /// The same relation, for the cells in the other order.
    pub fn transposed(&self) -> Self {
        Self { seconds: self.firsts.clone(), firsts: self.seconds.clone() }
    }
}
