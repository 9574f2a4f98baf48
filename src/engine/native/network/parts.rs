//! Constraints in the form that the solvers want. A digit is its index, and a set of digits is bits.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::diagram::Diagram;
use crate::model::{Automaton, Cell};

/// Each cell comes once, with a weight that is not zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::engine::native) struct LinearSum {
    pub terms: Vec<(i64, Cell)>,
    pub total: i64,
}

impl LinearSum {
    /// Sorts the terms and makes the first weight positive, so that equal sums look alike.
    pub(super) fn new(terms: impl IntoIterator<Item = (i64, Cell)>, total: i64) -> Self {
        let weights: BTreeMap<_, _> =
            terms.into_iter().map(|(weight, cell)| (cell, weight)).collect();
        let sign = weights.values().next().map_or(1, |weight| weight.signum());
        let terms = weights.into_iter().map(|(cell, weight)| (sign * weight, cell)).collect();
        Self { terms, total: sign * total }
    }

    pub fn cells(&self) -> Vec<Cell> {
        self.terms.iter().map(|&(_, cell)| cell).collect()
    }
}

/// All that tables and regions say of two cells.
pub(in crate::engine::native) struct Table {
    /// In ascending order.
    pub cells: [Cell; 2],
    /// For each digit of the first cell, the digits that the second may hold.
    pub partners: Vec<u128>,
}

pub(in crate::engine::native) struct Required {
    pub cells: Vec<Cell>,
    /// In ascending order, each as often as it is required.
    pub digits: Vec<usize>,
}

/// An automaton on some cells.
pub(in crate::engine::native) struct Line {
    pub cells: Vec<Cell>,
    pub automaton: Arc<Automaton>,
    /// `None` if it would be too large.
    pub diagram: Option<Arc<Diagram>>,
}

/// A diagram and its variables: some cells, and then perhaps the sets of a group.
pub(in crate::engine::native) struct PlacedDiagram {
    pub cells: Vec<Cell>,
    pub group: Option<usize>,
    pub diagram: Arc<Diagram>,
}
