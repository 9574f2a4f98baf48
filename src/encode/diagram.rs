//! Decision diagrams over a line of cells: what automata, counts and sums unroll to.
//!
//! A variable for each node and each edge says that the digits' path goes there. Each implies what
//! it needs on both sides, so unit propagation removes every digit that lies on no path (Bacchus,
//! "GAC via Unit Propagation", CP 2007; Abío, Gange, Mayer-Eichberger and Stuckey, "On CNF
//! Encodings of Decision Diagrams", CPAIOR 2016).

use std::collections::BTreeMap;
use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::VariableMap;
use super::builder::Builder;
use crate::cnf::{Lit, Term};
use crate::model::{Cell, Digit, DigitSet};

/// The digits that lead from a node to each of its successors in the next layer.
type Edges = BTreeMap<usize, DigitSet>;

/// A layer of nodes for each cell. The first has the root, unless nothing is accepted, and the
/// edges of the last all lead to one end. Every node is on a path, and no two in a layer are alike.
pub(super) struct DecisionDiagram(Vec<(Cell, Vec<Edges>)>);

impl DecisionDiagram {
    /// The diagram of the runs that start in `start`, go by `next` at each place in `cells`, and end
    /// in a state that is accepted. There must be a cell.
    pub fn unroll<S: Clone + Eq + Hash, I: IntoIterator<Item = S>>(
        cells: &[Cell],
        map: &VariableMap,
        start: S,
        next: impl Fn(usize, &S, Digit) -> I,
        accepts: impl Fn(&S) -> bool,
    ) -> Self {
        let (mut states, mut layers) = (vec![start], Vec::new());
        for (at, &cell) in cells.iter().enumerate() {
            let mut targets = Numbered::default();
            let edges_of = |state| {
                let mut edges = Edges::new();
                for digit in map.domain(cell).iter() {
                    for target in next(at, state, digit) {
                        edges.entry(targets.number(target)).or_default().insert(digit);
                    }
                }
                edges
            };
            layers.push((cell, states.iter().map(edges_of).collect_vec()));
            states = targets.items;
        }
        let mut merged = states.iter().map(|state| accepts(state).then_some(0)).collect_vec();
        for (_, nodes) in layers.iter_mut().rev() {
            let mut distinct = Numbered::default();
            let merge = |edges: &Edges| {
                let mut live = Edges::new();
                for (target, digits) in
                    edges.iter().filter_map(|(&to, &on)| Some((merged[to]?, on)))
                {
                    *live.entry(target).or_default() |= digits;
                }
                (!live.is_empty()).then(|| distinct.number(live))
            };
            merged = nodes.iter().map(merge).collect();
            *nodes = distinct.items;
        }
        Self(layers)
    }

    /// States that the digits are those of a path.
    pub fn emit(&self, map: &VariableMap, builder: &mut Builder<'_>) {
        if self.0[0].1.is_empty() {
            return builder.clause([]);
        }
        let mut visited = vec![Term::True];
        for (at, (cell, nodes)) in self.0.iter().enumerate() {
            let mut entries = vec![Vec::new(); self.width(at + 1)];
            let mut layer = Vec::new();
            for (edges, &node) in nodes.iter().zip(&visited) {
                let first = layer.len();
                for (&target, &digits) in edges {
                    let edge = if edges.len() == 1 { node } else { builder.fresh() };
                    builder.clause([!edge, node]);
                    if digits != map.domain(*cell) {
                        builder.clause(map.terms(*cell, digits).chain([!edge]));
                    }
                    entries[target].push(edge);
                    layer.push((edge, digits));
                }
                let exits = &layer[first..];
                builder.clause(exits.iter().map(|&(edge, _)| edge).chain([!node]));
                take_an_edge(node, exits, *cell, map, builder);
            }
            if nodes.len() > 1 {
                take_an_edge(Term::True, &layer, *cell, map, builder);
            }
            let enter = |edges: &Vec<Term>| {
                let node = match edges[..] {
                    _ if entries.len() == 1 => Term::True,
                    [only] => only,
                    _ => builder.fresh(),
                };
                edges.iter().for_each(|&edge| builder.clause([!edge, node]));
                builder.clause(edges.iter().copied().chain([!node]));
                node
            };
            visited = entries.iter().map(enter).collect();
        }
    }

    /// Gives a literal that can hold exactly when the digits are those of no path: it marks the
    /// root, marks spread along the digits' edges, and none may reach the end.
    pub fn emit_breach(&self, map: &VariableMap, builder: &mut Builder<'_>) -> Lit {
        let breach = builder.pool.fresh();
        let mut marks = vec![Term::Open(breach)];
        for (at, (cell, nodes)) in self.0.iter().enumerate() {
            let mark = |_| if at + 1 == self.0.len() { Term::False } else { builder.fresh() };
            let next = (0..self.width(at + 1)).map(mark).collect_vec();
            for (edges, &node) in nodes.iter().zip(&marks) {
                for (&target, &digits) in edges {
                    map.terms(*cell, digits)
                        .for_each(|on| builder.clause([!node, !on, next[target]]));
                }
            }
            marks = next;
        }
        breach
    }

    fn width(&self, layer: usize) -> usize {
        self.0.get(layer).map_or(1, |(_, nodes)| nodes.len())
    }
}

/// States that if `node` holds, the cell's digit takes one of the edges that have it.
fn take_an_edge(
    node: Term,
    edges: &[(Term, DigitSet)],
    cell: Cell,
    map: &VariableMap,
    builder: &mut Builder<'_>,
) {
    for digit in map.domain(cell).iter() {
        let open = edges.iter().filter(|(_, digits)| digits.contains(digit)).map(|&(edge, _)| edge);
        builder.clause(open.chain([!node, !map.term(cell, digit)]));
    }
}

/// Distinct items, numbered as they first come.
struct Numbered<T> {
    items: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { items: Vec::new(), numbers: FxHashMap::default() }
    }
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    fn number(&mut self, item: T) -> usize {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}
