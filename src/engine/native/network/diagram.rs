//! Multi-valued decision diagrams.
//!
//! A diagram has a layer of edges for each variable. The paths from the root to the sink spell the
//! allowed tuples, and every edge lies on such a path.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::model::{Budget, Stopped};

#[derive(Clone, Copy)]
pub(in crate::engine::native) struct Edge {
    pub from: u32,
    pub to: u32,
    /// A bit for each symbol that takes this edge.
    pub symbols: u128,
}

pub(in crate::engine::native) struct Diagram {
    pub layers: Vec<Vec<Edge>>,
    pub nodes: usize,
    pub root: u32,
}

/// A machine that reads one symbol for each variable. It may be non-deterministic.
pub(super) trait Machine {
    type State: Copy + Eq + Hash;

    fn variables(&self) -> usize;
    fn start(&self) -> Self::State;
    /// Shows each set of symbols that leads on from a state, and where to.
    fn moves(&self, layer: usize, state: Self::State, show: impl FnMut(u128, Self::State));
    fn accepts(&self, state: Self::State) -> bool;
}

impl Diagram {
    /// The node in which every path ends.
    pub const SINK: u32 = 0;

    /// The diagram of what a machine accepts, unless that takes more than `most_moves` to explore.
    pub(super) fn of<M: Machine>(
        machine: &M,
        mut most_moves: usize,
        budget: &Budget,
    ) -> Result<Option<Self>, Stopped> {
        let (mut states, mut numbers) = (vec![machine.start()], FxHashMap::default());
        let mut layers = Vec::new();
        for layer in 0..machine.variables() {
            budget.check()?;
            let (mut edges, mut next) = (Vec::new(), Vec::new());
            for (from, &state) in (0..).zip(&states) {
                machine.moves(layer, state, |symbols, target| {
                    let to = *numbers.entry(target).or_insert_with(|| {
                        next.push(target);
                        next.len() as u32 - 1
                    });
                    edges.push(Edge { from, to, symbols });
                });
                if edges.len() > most_moves {
                    return Ok(None);
                }
            }
            most_moves -= edges.len();
            numbers.clear();
            layers.push((states.len(), edges));
            states = next;
        }
        let ends = states.into_iter().map(|state| machine.accepts(state).then_some(Self::SINK));
        Ok(Some(Self::reduced(layers, ends.collect())))
    }

    /// Drops the states with no future and merges those with the same, from the last layer to the
    /// first. `nodes` holds the node of each state that the layer leads to.
    fn reduced(explored: Vec<(usize, Vec<Edge>)>, mut nodes: Vec<Option<u32>>) -> Self {
        let (mut layers, mut count) = (Vec::new(), 1);
        for (states, mut moves) in explored.into_iter().rev() {
            moves.retain_mut(|edge| nodes[edge.to as usize].map(|node| edge.to = node).is_some());
            let (mut edges, mut known) = (Vec::new(), FxHashMap::default());
            nodes = vec![None; states];
            let mut futures = Vec::with_capacity(moves.len());
            let mut sources = Vec::with_capacity(states);
            for moves in moves.chunk_by_mut(|a, b| a.from == b.from) {
                moves.sort_unstable_by_key(|edge| edge.to);
                let first = futures.len();
                futures.extend(
                    moves.chunk_by(|a, b| a.to == b.to).map(|same| {
                        (same[0].to, same.iter().fold(0, |all, edge| all | edge.symbols))
                    }),
                );
                sources.push((moves[0].from, first..futures.len()));
            }
            for (state, future) in sources {
                let future = &futures[future];
                nodes[state as usize] = Some(*known.entry(future).or_insert_with(|| {
                    edges.extend(future.iter().map(|&(to, symbols)| Edge {
                        from: count,
                        to,
                        symbols,
                    }));
                    count += 1;
                    count - 1
                }));
            }
            layers.push(edges);
        }
        layers.reverse();
        // If nothing is allowed, the root is a node of its own with no edges.
        Self { layers, nodes: count as usize + 1, root: nodes[0].unwrap_or(count) }
    }

    /// The number of edges, counting each once for each of its symbols.
    pub fn size(&self) -> usize {
        self.layers.iter().flatten().map(|edge| edge.symbols.count_ones() as usize).sum()
    }
}
