//! Constraints as polynomials, so that two can be compared however they are stated.
//!
//! With a variable for each cell and digit, a constraint is the sum, over the ways to keep it, of
//! the product of their variables. Equal polynomials mean equal constraints, in whatever order
//! they read their cells. They are compared by their values at one pseudo-random point modulo
//! 2⁶¹ − 1, where two different ones of k cells agree with a chance of about k in 2⁶¹
//! (Schwartz, 1980). A layered diagram gives the value and all derivatives in two passes.

use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::model::{Automaton, Constraint, Digit, DigitSet};

const PRIME: u64 = (1 << 61) - 1;
/// The most edges in a diagram.
const MAX_EDGES: usize = 1 << 18;

/// `a + b·c` in the field.
pub(super) fn mul_add(a: u64, b: u64, c: u64) -> u64 {
    ((u128::from(a) + u128::from(b) * u128::from(c)) % u128::from(PRIME)) as u64
}

/// The ways to keep a constraint, as the paths from node 0 to an end.
pub(super) struct Diagram {
    /// In the order of their places.
    edges: Vec<Edge>,
    ends: Vec<usize>,
    nodes: usize,
}

struct Edge {
    /// The place of its cell among the constraint's.
    place: usize,
    from: usize,
    digits: DigitSet,
    to: usize,
}

impl Diagram {
    /// The diagram of a constraint, unless it is too large.
    pub(super) fn of(constraint: &Constraint, size: usize) -> Option<Self> {
        let (all, length) = (DigitSet::full(size), constraint.cells().len());
        let each = || all.iter().map(|digit| (DigitSet::only(digit), digit));
        match constraint {
            Constraint::Allowed { digits, .. } => {
                Self::unroll(length, (), |_, ()| vec![(*digits, ())], |()| true)
            }
            Constraint::Table { table, .. } => {
                let next = |_, first: &Option<Digit>| match *first {
                    None => each().map(|(only, digit)| (only, Some(digit))).collect(),
                    Some(first) => vec![(table.seconds(first), None)],
                };
                Self::unroll(length, None, next, |_| true)
            }
            Constraint::Sum { terms, total } => {
                let next = |place: usize, &left: &i64| {
                    let rest = terms[place + 1..].iter().map(|&(k, _)| (k, k * size as i64));
                    let (low, high) =
                        rest.fold((0, 0), |(low, high), (a, b)| (low + a.min(b), high + a.max(b)));
                    let after = |digit: Digit| left - terms[place].0 * i64::from(digit.get());
                    let steps = each().map(|(only, digit)| (only, after(digit)));
                    steps.filter(|(_, left)| (low..=high).contains(left)).collect()
                };
                Self::unroll(length, *total, next, |_| true)
            }
            Constraint::Required { digits, .. } => {
                let next = |place: usize, owed: &Vec<Digit>| {
                    let paid = |at| [&owed[..at], &owed[at + 1..]].concat();
                    let after = |digit| owed.binary_search(&digit).map_or(owed.clone(), paid);
                    let steps = each().map(|(only, digit)| (only, after(digit)));
                    steps.filter(|(_, owed)| owed.len() < length - place).collect()
                };
                Self::unroll(length, digits.clone(), next, |_| true)
            }
            Constraint::Automaton { automaton, .. } => Self::unroll(
                length,
                Automaton::START,
                |_, &state| automaton.edges(state).to_vec(),
                |&state| automaton.is_accepting(state),
            ),
        }
    }

    fn unroll<S: Clone + Eq + Hash>(
        length: usize,
        start: S,
        next: impl Fn(usize, &S) -> Vec<(DigitSet, S)>,
        accepts: impl Fn(&S) -> bool,
    ) -> Option<Self> {
        let (mut edges, mut nodes) = (Vec::new(), 1);
        let mut layer = FxHashMap::from_iter([(start, 0)]);
        for place in 0..length {
            for (state, from) in std::mem::take(&mut layer) {
                for (digits, state) in next(place, &state) {
                    let fresh = nodes + layer.len();
                    edges.push(Edge {
                        place,
                        from,
                        digits,
                        to: *layer.entry(state).or_insert(fresh),
                    });
                }
                if edges.len() > MAX_EDGES {
                    return None;
                }
            }
            nodes += layer.len();
        }
        let ends = layer.iter().filter(|(state, _)| accepts(state)).map(|(_, &end)| end);
        Some(Self { edges, ends: ends.collect_vec(), nodes })
    }

    /// The polynomial's value, where `weight` gives that of the variable of each place and digit.
    pub(super) fn value(&self, weight: impl Fn(usize, Digit) -> u64) -> u64 {
        self.tails(&self.edge_weights(weight))[0]
    }

    /// Shows the value to `derivative` with parts that add up to the derivative by each variable.
    pub(super) fn derivatives(
        &self,
        weight: impl Fn(usize, Digit) -> u64,
        mut derivative: impl FnMut(u64, usize, Digit, u64),
    ) {
        let weights = self.edge_weights(weight);
        let tails = self.tails(&weights);
        let mut heads = vec![0; self.nodes];
        heads[0] = 1;
        for (edge, &weight) in self.edges.iter().zip(&weights) {
            heads[edge.to] = mul_add(heads[edge.to], heads[edge.from], weight);
            let part = mul_add(0, heads[edge.from], tails[edge.to]);
            edge.digits.iter().for_each(|digit| derivative(tails[0], edge.place, digit, part));
        }
    }

    fn edge_weights(&self, weight: impl Fn(usize, Digit) -> u64) -> Vec<u64> {
        let of_edge = |edge: &Edge| {
            edge.digits.iter().fold(0, |sum, digit| mul_add(sum, 1, weight(edge.place, digit)))
        };
        self.edges.iter().map(of_edge).collect()
    }

    /// For each node, the sum over the paths from it to an end.
    fn tails(&self, weights: &[u64]) -> Vec<u64> {
        let mut tails = vec![0; self.nodes];
        self.ends.iter().for_each(|&end| tails[end] = 1);
        for (edge, &weight) in self.edges.iter().zip(weights).rev() {
            tails[edge.from] = mul_add(tails[edge.from], weight, tails[edge.to]);
        }
        tails
    }
}
