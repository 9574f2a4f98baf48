//! A whole network as decision diagrams.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::diagram::{Diagram, Machine};
use super::groups::{Group, Origin};
use super::machines::{AutomatonMachine, Distinct, RequiredMachine, SumMachine, ends_of_runs};
use super::parts::{LinearSum, PlacedDiagram};
use super::stated::Network;
use crate::model::{Budget, Cell, Stopped};

/// No diagram is explored for more moves than this, so the number of each node fits 16 bits.
const MOST_MOVES: usize = 60_000;
/// The largest diagram that is worth its knowing which cells differ.
const MOST_DISTINCT: usize = 5000;

/// What decides a diagram, so that equal ones are made once.
#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Group(Vec<u128>),
    Table(Vec<u128>),
    Required(Vec<usize>),
    Sum(Vec<i64>, i64),
    /// The address of an automaton that the network holds.
    Automaton(usize),
}

pub(in crate::engine::native) struct Diagrams {
    /// Together they allow just what the network does.
    pub essential: Vec<PlacedDiagram>,
    /// By shape, and by the runs of cells that differ.
    known: FxHashMap<(Shape, Vec<bool>), Option<Arc<Diagram>>>,
    /// The groups that have diagrams.
    covered: Vec<usize>,
}

impl Diagrams {
    /// `None` if an essential diagram would be too large.
    pub fn of(network: &Network, budget: &Budget) -> Result<Option<Self>, Stopped> {
        let mut all =
            Self { essential: Vec::new(), known: FxHashMap::default(), covered: Vec::new() };
        let mut placed = Vec::new();
        for (index, group) in network.groups.iter().enumerate() {
            let shape = Shape::Group(group.sets.clone());
            if let Some(diagram) = all.place(shape, group, &group.cells, network, budget)? {
                placed.push(Some(PlacedDiagram { group: Some(index), ..diagram }));
                all.covered.push(index);
            }
        }
        for table in &network.tables {
            let has_cells =
                |group: &Group| table.cells.iter().all(|cell| group.cells.contains(cell));
            if !all.covers(network, &Origin::Table(table.partners.clone()), has_cells) {
                let shape = Shape::Table(table.partners.clone());
                placed.push(all.place(shape, table, &table.cells, network, budget)?);
            }
        }
        for required in &network.required {
            if required.digits.len() > u128::BITS as usize {
                return Ok(None);
            }
            let machine = RequiredMachine { required, size: network.rules.size() };
            let shape = Shape::Required(required.digits.clone());
            placed.push(all.place(shape, &machine, &required.cells, network, budget)?);
        }
        for line in &network.lines {
            let machine = AutomatonMachine { automaton: &line.automaton, length: line.cells.len() };
            let shape = Shape::Automaton(Arc::as_ptr(&line.automaton).addr());
            placed.push(all.place(shape, &machine, &line.cells, network, budget)?);
        }
        for sum in &network.sums {
            if !all.covers(network, &Origin::Sum(sum.clone()), |_| true) {
                placed.push(all.of_sum(sum, network, budget)?);
            }
        }
        Ok(placed.into_iter().collect::<Option<_>>().map(|essential| Self { essential, ..all }))
    }

    /// The diagram of a derived sum, unless it is too large or says nothing new.
    pub fn of_derived(
        &mut self,
        sum: &LinearSum,
        network: &Network,
        budget: &Budget,
    ) -> Result<Option<PlacedDiagram>, Stopped> {
        if self.covers(network, &Origin::Sum(sum.clone()), |_| true) {
            return Ok(None);
        }
        self.of_sum(sum, network, budget)
    }

    fn covers(&self, network: &Network, origin: &Origin, test: impl Fn(&Group) -> bool) -> bool {
        let mut groups = self.covered.iter().map(|&index| &network.groups[index]);
        groups.any(|group| group.origin == *origin && test(group))
    }

    fn of_sum(
        &mut self,
        sum: &LinearSum,
        network: &Network,
        budget: &Budget,
    ) -> Result<Option<PlacedDiagram>, Stopped> {
        let shape = Shape::Sum(sum.terms.iter().map(|&(weight, _)| weight).collect(), sum.total);
        self.place(
            shape,
            &SumMachine::new(sum, network.rules.size()),
            &sum.cells(),
            network,
            budget,
        )
    }

    /// A machine's diagram on some cells, if it is small enough.
    fn place(
        &mut self,
        shape: Shape,
        machine: &impl Machine,
        cells: &[Cell],
        network: &Network,
        budget: &Budget,
    ) -> Result<Option<PlacedDiagram>, Stopped> {
        let is_blind = matches!(shape, Shape::Sum(..) | Shape::Automaton(_));
        let key = (shape, ends_of_runs(cells, |a, b| is_blind && network.differ(a, b)));
        let diagram = match self.known.get(&key) {
            Some(known) => known.clone(),
            None => {
                let made = strongest(machine, &key.1, budget)?.map(Arc::new);
                self.known.entry(key).or_insert(made).clone()
            }
        };
        Ok(diagram.map(|diagram| PlacedDiagram { cells: cells.to_vec(), group: None, diagram }))
    }
}

/// A machine's diagram, which if that costs little also knows which neighbouring cells differ.
fn strongest(
    machine: &impl Machine,
    ends_run: &[bool],
    budget: &Budget,
) -> Result<Option<Diagram>, Stopped> {
    if ends_run.contains(&false) {
        let distinct = Diagram::of(&Distinct { machine, ends_run }, 2 * MOST_DISTINCT, budget)?;
        if let Some(diagram) = distinct.filter(|diagram| diagram.size() <= MOST_DISTINCT) {
            return Ok(Some(diagram));
        }
    }
    Diagram::of(machine, MOST_MOVES, budget)
}
