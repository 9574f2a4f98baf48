//! A propagator for each kind of constraint, each able to explain what it infers.

mod automaton;
mod diagram;
mod propagator;
mod required;
mod sum;
mod table;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use automaton::AutomatonChecker;
use diagram::DiagramPropagator;
use propagator::Propagator;
use required::RequiredPropagator;
use sum::SumPropagator;
use table::TablePropagator;

use super::network::Network;
use super::word::Word;
use crate::model::Cell;

/// A propagator and the cells whose domains it takes.
pub(super) struct Attached<W> {
    pub cells: Vec<Cell>,
    pub propagator: Box<dyn Propagator<W>>,
    /// If so, what it takes from a cell in one place is news to it in another.
    pub repeats_a_cell: bool,
}

impl<W> Attached<W> {
    fn new(cells: &[Cell], propagator: impl Propagator<W> + 'static) -> Self {
        let repeats_a_cell = !cells.iter().all_unique();
        Self { cells: cells.to_vec(), propagator: Box::new(propagator), repeats_a_cell }
    }
}

/// The propagators that enforce a network, the cheap ones first.
pub(super) fn propagators<W: Word>(network: &Network) -> Vec<Attached<W>> {
    let tables = network.tables.iter();
    let tables =
        tables.map(|table| Attached::new(&table.cells, TablePropagator::new(&table.partners)));
    let required = network.required.iter().map(|required| {
        let counts =
            required.digits.iter().dedup_with_count().map(|(count, &digit)| (digit, count));
        Attached::new(&required.cells, RequiredPropagator { counts: counts.collect() })
    });
    let sums = network.sums.iter().chain(network.short_derived()).map(|sum| {
        let weights = sum.terms.iter().map(|&(weight, _)| weight).collect();
        Attached::new(&sum.cells(), SumPropagator::new(weights, sum.total))
    });
    let lines = network.lines.iter();
    let lines = lines.map(|line| match &line.diagram {
        Some(diagram) => Attached::new(&line.cells, DiagramPropagator::new(diagram)),
        None => Attached::new(&line.cells, AutomatonChecker(line.automaton.clone())),
    });
    tables.chain(required).chain(sums).chain(lines).collect()
}
