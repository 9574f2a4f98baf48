//! The primitives themselves, for rules that have no name here.

use itertools::Itertools;

use super::prelude::*;
use crate::model::{Automaton as Machine, Constraint, DigitSet};

rule! {
    /// Each cell holds one of the digits.
    Allowed {
        /// The digits.
        digits: Vec<u8>,
    }
}

impl Lower for Allowed {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        self.digits.iter().try_for_each(|&value| to.digit(value).map(drop))?;
        for cell in to.line(&self.cells, 1)? {
            to.allow(cell, |digit| self.digits.contains(&(digit as u8)));
        }
        Ok(())
    }
}

rule! {
    /// The digits, each times its coefficient, add up to `sum`. They may repeat.
    Sum {
        /// The total.
        sum: i64,
        /// One for each cell, or none if all are 1.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        coefficients: Vec<i64>,
    }
}

impl Sum {
    /// No coefficient is further from 0.
    pub const MAX_COEFFICIENT: i64 = 1_000_000;
}

impl Lower for Sum {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let (cells, stated, most) =
            (to.line(&self.cells, 1)?, &self.coefficients, Self::MAX_COEFFICIENT);
        if !stated.is_empty() && stated.len() != cells.len() {
            return malformed!("it has {} cells and {} coefficients", cells.len(), stated.len());
        }
        if let Some(large) = stated.iter().find(|factor| !(-most..=most).contains(factor)) {
            return malformed!("{large} is outside the limits on coefficients, -{most} to {most}");
        }
        to.sum(stated.iter().copied().chain(std::iter::repeat(1)).zip(cells), self.sum);
        Ok(())
    }
}

rule! {
    /// Each cell and the next hold one of the listed pairs of digits.
    Table {
        /// The digit of the earlier cell, then that of the later.
        pairs: Vec<[u8; 2]>,
        /// Whether it holds of each cell and every later one.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        all_pairs: bool,
    }
}

impl Lower for Table {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let cells = to.line(&self.cells, 2)?;
        let mut seconds = vec![DigitSet::EMPTY; to.size];
        for &[first, second] in &self.pairs {
            seconds[to.digit(first)?.index()].insert(to.digit(second)?);
        }
        to.room_for(if self.all_pairs { cells.len() * (cells.len() - 1) / 2 } else { 0 })?;
        let pairs = if self.all_pairs { all_pairs(&cells) } else { steps(&cells) };
        to.pairs(pairs, |a, b| seconds[a as usize - 1].contains(Digit::from_index(b as usize - 1)));
        Ok(())
    }
}

rule! {
    /// Each digit is in at least as many of the cells as it is listed times.
    Required {
        /// The digits.
        digits: Vec<u8>,
    }
}

impl Lower for Required {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let digits: Vec<Digit> = self.digits.iter().map(|&value| to.digit(value)).try_collect()?;
        to.require(&to.set(&self.cells, 1)?, digits);
        Ok(())
    }
}

rule! {
    /// A finite automaton, deterministic or not, accepts the digits in order. States are numbers.
    Automaton {
        /// The states in which it may start.
        start: Vec<usize>,
        /// The states in which it may end.
        accept: Vec<usize>,
        /// Each is a state, some digits, and the state to which they lead from it.
        transitions: Vec<(usize, Vec<u8>, usize)>,
    }
}

impl Lower for Automaton {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let mut targets = rustc_hash::FxHashMap::<_, Vec<usize>>::default();
        for (source, digits, target) in &self.transitions {
            for &digit in digits {
                to.digit(digit)?;
                targets.entry((*source, i64::from(digit))).or_default().push(*target);
            }
        }
        let accept: rustc_hash::FxHashSet<_> = self.accept.iter().collect();
        to.automaton(
            to.line(&self.cells, 1)?,
            self.start.iter().copied().unique(),
            |&state, digit| targets.get(&(state, digit)).into_iter().flatten().copied(),
            |state| accept.contains(state),
        )
    }
}

impl Rule {
    /// The rule that states a primitive on a board of this size.
    pub fn stating(size: usize, constraint: &Constraint) -> Self {
        let cells = constraint.cells().into_iter().map(|cell| Place::of(size, cell)).collect();
        let values = |digits: DigitSet| digits.iter().map(Digit::get).collect_vec();
        match constraint {
            Constraint::Allowed { digits, .. } => Allowed { cells, digits: values(*digits) }.into(),
            Constraint::Sum { terms, total } => {
                let coefficients = terms.iter().map(|&(factor, _)| factor).collect();
                Sum { cells, sum: *total, coefficients }.into()
            }
            Constraint::Table { table, .. } => {
                let row = |a: Digit| table.seconds(a).iter().map(move |b| [a.get(), b.get()]);
                let pairs = DigitSet::full(table.size()).iter().flat_map(row).collect();
                Table { cells, pairs, all_pairs: false }.into()
            }
            Constraint::Required { digits, .. } => {
                Required { cells, digits: digits.iter().map(|digit| digit.get()).collect() }.into()
            }
            Constraint::Automaton { automaton, .. } => {
                let states = 0..automaton.state_count();
                let from = |source| {
                    let edges = automaton.edges(source).iter();
                    edges.map(move |&(digits, target)| (source, values(digits), target))
                };
                let transitions = states.clone().flat_map(from).collect();
                let accept = states.filter(|&state| automaton.is_accepting(state)).collect();
                Automaton { cells, start: vec![Machine::START], accept, transitions }.into()
            }
        }
    }
}
