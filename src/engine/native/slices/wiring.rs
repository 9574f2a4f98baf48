//! A diagram in terms of the rows of a board.

use fearless_simd::prelude::*;

use super::circuit::Circuit;
use crate::engine::native::network::{Diagram, PlacedDiagram};
use crate::engine::native::word::Word;
use crate::simd::slice::{Bits, Slice};

/// The boards in which a node is reached from the root, and those in which it leads to the sink.
pub(super) type NodeSlices = [Slice; 2];

pub(super) struct Wiring {
    pub nodes: usize,
    root: usize,
    /// The two ends of an edge for each of its symbols, layer by layer and row by row.
    wires: Vec<[u16; 2]>,
    /// Each row of each variable, and how many of the wires are its own.
    bundles: Vec<(u32, u32)>,
    /// How many bits of freedom it takes from its cells.
    pub tightness: f32,
    /// The boards that it has lately refuted.
    pub failures: f32,
    /// The rounds that it has lately run, if it follows from the others and so may be dropped.
    pub trial: Option<f32>,
}

impl Wiring {
    pub(super) fn new(circuit: &Circuit, placed: &PlacedDiagram, is_derived: bool) -> Self {
        let Diagram { layers, nodes, root } = &*placed.diagram;
        let node = |node: u32| u16::try_from(node).expect("a placed diagram has few nodes");
        let (mut wires, mut bundles, mut freedom) = (Vec::new(), Vec::new(), 0.0);
        // The paths to each node, of which those with none need no wires.
        let mut paths = vec![0.0_f64; *nodes];
        paths[*root as usize] = 1.0;
        let mut by_symbol = vec![Vec::new(); u128::BITS as usize];
        for (layer, variable) in circuit.variables_of(&placed.cells, placed.group).enumerate() {
            let left = variable.iter().fold(0, |left, &(symbol, _)| left | 1_u128 << symbol);
            for edge in &layers[layer] {
                let incoming = paths[edge.from as usize];
                for symbol in (edge.symbols & left).ones().filter(|_| incoming > 0.0) {
                    by_symbol[symbol].push([node(edge.from), node(edge.to)]);
                    paths[edge.to as usize] += incoming;
                }
            }
            for &(symbol, row) in variable {
                bundles.push((row, by_symbol[symbol].len() as u32));
                wires.append(&mut by_symbol[symbol]);
            }
            if layer < placed.cells.len() {
                freedom += bits(variable.len() as f64);
            }
        }
        let tightness = (freedom - bits(paths[Diagram::SINK as usize])).max(0.1) as f32;
        let (nodes, root, trial) = (*nodes, *root as usize, is_derived.then_some(0.0));
        Self { nodes, root, wires, bundles, tightness, failures: 0.0, trial }
    }

    pub(super) fn rows(&self) -> impl ExactSizeIterator<Item = u32> {
        self.bundles.iter().map(|&(row, _)| row)
    }

    /// About how many rows a sweep reads.
    pub(super) fn cost(&self) -> usize {
        self.wires.len() + self.nodes + 2 * self.bundles.len()
    }

    /// Rules out the ways that lie on no path, and gives the boards that have a path. `nodes` is
    /// working space, whose length is a power of two so that no index into it is checked.
    #[inline(always)]
    pub(super) fn follow<S: Simd>(
        &self,
        simd: S,
        open: &mut [Slice],
        nodes: &mut [NodeSlices],
    ) -> Bits<S> {
        let mask = nodes.len() - 1;
        let nodes = &mut nodes[..=mask];
        nodes[..self.nodes].fill([Slice::NONE; 2]);
        (nodes[self.root][0], nodes[Diagram::SINK as usize][1]) = (Slice::ALL, Slice::ALL);
        let mut end = 0;
        for &(row, count) in &self.bundles {
            let is_open = open[row as usize].load(simd);
            for &[from, to] in &self.wires[end..][..count as usize] {
                let passes = nodes[usize::from(from) & mask][0].load(simd) & is_open;
                nodes[usize::from(to) & mask][0].add(simd, passes);
            }
            end += count as usize;
        }
        for &(row, count) in self.bundles.iter().rev() {
            let (is_open, mut supported) = (open[row as usize].load(simd), Slice::NONE.load(simd));
            end -= count as usize;
            for &[from, to] in &self.wires[end..][..count as usize] {
                let passes = nodes[usize::from(to) & mask][1].load(simd) & is_open;
                let [reached, leads_on] = &mut nodes[usize::from(from) & mask];
                leads_on.add(simd, passes);
                supported |= passes & reached.load(simd);
            }
            open[row as usize] = Slice::of(supported);
        }
        nodes[self.root][1].load(simd)
    }
}

/// The logarithm to base 2, to within 0.09. Unlike the library's, it is the same on every platform.
fn bits(count: f64) -> f64 {
    (count.max(1.0).to_bits() - 1.0_f64.to_bits()) as f64
        / (1_u64 << (f64::MANTISSA_DIGITS - 1)) as f64
}
