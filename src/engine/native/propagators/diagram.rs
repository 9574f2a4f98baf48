//! Any constraint that is given as a decision diagram, with the minimal reasons of Gange, Stuckey
//! and Szymanek (2011).

use std::sync::Arc;

use super::propagator::Propagator;
use crate::engine::native::network::Diagram;
use crate::engine::native::word::Word;

pub(super) struct DiagramPropagator {
    diagram: Arc<Diagram>,
    /// Whether each node has a path to the sink, and one from the root.
    leads_on: Vec<bool>,
    is_reached: Vec<bool>,
}

impl DiagramPropagator {
    pub(super) fn new(diagram: &Arc<Diagram>) -> Self {
        let marks = vec![false; diagram.nodes];
        Self { diagram: diagram.clone(), leads_on: marks.clone(), is_reached: marks }
    }

    /// Marks the nodes that lead to the sink, and the root as reached. False if the root does not lead there.
    fn mark<W: Word>(&mut self, domains: &[W]) -> bool {
        self.leads_on.fill(false);
        self.is_reached.fill(false);
        self.leads_on[Diagram::SINK as usize] = true;
        for (edges, &domain) in self.diagram.layers.iter().zip(domains).rev() {
            for edge in edges {
                let is_open = W::from_u128(edge.symbols) & domain != W::ZERO;
                self.leads_on[edge.from as usize] |= is_open & self.leads_on[edge.to as usize];
            }
        }
        self.is_reached[self.diagram.root as usize] = true;
        self.leads_on[self.diagram.root as usize]
    }
}

/// `digits` or none, without a branch.
#[inline]
fn only_if<W: Word>(condition: bool, digits: u128) -> W {
    W::from_u128(digits & u128::from(condition).wrapping_neg())
}

impl<W: Word> Propagator<W> for DiagramPropagator {
    fn narrow(&mut self, domains: &mut [W]) -> bool {
        if !self.mark(domains) {
            return false;
        }
        for (edges, domain) in self.diagram.layers.iter().zip(domains) {
            let mut kept = W::ZERO;
            for edge in edges {
                let is_on_path =
                    self.is_reached[edge.from as usize] & self.leads_on[edge.to as usize];
                let digits = only_if::<W>(is_on_path, edge.symbols) & *domain;
                self.is_reached[edge.to as usize] |= digits != W::ZERO;
                kept |= digits;
            }
            *domain = kept;
        }
        true
    }

    fn widen(&mut self, domains: &mut [W], widest: &[W]) {
        self.mark(domains);
        for ((edges, domain), &widest) in self.diagram.layers.iter().zip(domains).zip(widest) {
            *domain = edges.iter().fold(widest, |harmless, edge| {
                let is_on_path =
                    self.is_reached[edge.from as usize] & self.leads_on[edge.to as usize];
                harmless & !only_if::<W>(is_on_path, edge.symbols)
            });
            for edge in edges {
                let is_open = W::from_u128(edge.symbols) & *domain != W::ZERO;
                self.is_reached[edge.to as usize] |= is_open & self.is_reached[edge.from as usize];
            }
        }
    }
}
