//! Gathering the constraints of some rules.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::diagram::Diagram;
use super::extremes::{by_the_rest, confined_parts, joined_sums};
use super::groups::{Group, Origin, cliques};
use super::machines::AutomatonMachine;
use super::parts::{Line, LinearSum, Required, Table};
use super::sums::derived_sums;
use crate::model::{Budget, Cell, Constraint, DigitSet, PairTable, Rules, Stopped};

/// The most moves for which an automaton is unrolled, which bounds the memory of its diagram.
const MOST_MOVES: usize = 1 << 21;
const SHORT_SUM: usize = 4;

pub(in crate::engine::native) struct Network {
    pub rules: Rules,
    /// The digits that each cell may hold.
    pub allowed: Vec<DigitSet>,
    pub sums: Vec<LinearSum>,
    /// In the order of their cells.
    pub tables: Vec<Table>,
    pub required: Vec<Required>,
    pub lines: Vec<Line>,
    /// These two follow from the rest. They speed a search up, and decide nothing.
    pub derived: Vec<LinearSum>,
    pub groups: Vec<Group>,
}

impl Network {
    /// The network that has none of the constraints.
    pub fn blank(rules: &Rules) -> Self {
        let (sums, tables, required, lines, derived, groups) = Default::default();
        let allowed = vec![rules.all_digits(); rules.cell_count()];
        Self { rules: rules.clone(), allowed, sums, tables, required, lines, derived, groups }
    }

    pub fn of(rules: &Rules, budget: &Budget) -> Result<Self, Stopped> {
        let mut network = Self::blank(rules);
        let (mut tables, mut diagrams) = (BTreeMap::new(), FxHashMap::default());
        for constraint in rules.constraints() {
            match constraint {
                Constraint::Allowed { cell, digits } => network.allowed[cell.index()] &= *digits,
                Constraint::Sum { terms, total } => {
                    network.sums.push(LinearSum::new(terms.iter().copied(), *total));
                }
                Constraint::Table { cells, table } => join(rules, &mut tables, *cells, table),
                Constraint::Required { cells, digits } => {
                    let digits = digits.iter().map(|digit| digit.index()).collect();
                    network.required.push(Required { cells: cells.clone(), digits });
                }
                Constraint::Automaton { cells, automaton } => {
                    let machine = AutomatonMachine { automaton, length: cells.len() };
                    let diagram = match diagrams.entry((Arc::as_ptr(automaton), cells.len())) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(place) => {
                            place.insert(Diagram::of(&machine, MOST_MOVES, budget)?.map(Arc::new))
                        }
                    };
                    let (cells, automaton) = (cells.clone(), Arc::clone(automaton));
                    network.lines.push(Line { cells, automaton, diagram: diagram.clone() });
                }
            }
        }
        network.tables =
            tables.into_iter().map(|(cells, partners)| Table { cells, partners }).collect();
        network.derived = derived_sums(rules, &network.sums);
        network.groups = network.cages().chain(network.table_groups()).collect();
        network.confine_parts();
        Ok(network)
    }

    /// Adds what the sums that are near an extreme say of their parts.
    fn confine_parts(&mut self) {
        let joined = joined_sums(&self.sums, |a, b| self.differ(a, b));
        self.derived.extend(joined.iter().filter_map(|sum| by_the_rest(&self.rules, sum)));
        let parts =
            self.sums.iter().chain(&joined).flat_map(|sum| confined_parts(&self.rules, sum));
        for (cells, totals) in parts.unique() {
            if let [cell] = cells[..] {
                let digits =
                    self.rules.digits().filter(|digit| totals.contains(&digit.get().into()));
                self.allowed[cell.index()] &= digits.collect();
            } else {
                self.groups.extend(Group::within(cells, self.rules.size(), totals, Origin::Part));
            }
        }
    }

    /// The derived sums that are worth a propagator, and a group if they can have one.
    pub fn short_derived(&self) -> impl Iterator<Item = &LinearSum> {
        self.derived.iter().take_while(|sum| sum.terms.len() <= SHORT_SUM)
    }

    /// Whether two cells are known to hold different digits.
    pub(super) fn differ(&self, a: Cell, b: Cell) -> bool {
        let table = self.tables.binary_search_by_key(&[a.min(b), a.max(b)], |table| table.cells);
        are_peers(&self.rules, a, b)
            || table.is_ok_and(|at| excludes_equals(&self.tables[at].partners))
    }

    /// The groups of the plain sums whose cells all differ.
    fn cages(&self) -> impl Iterator<Item = Group> {
        let sums = self.sums.iter().chain(self.short_derived());
        let plain = sums.filter(|sum| sum.terms.iter().all(|&(weight, _)| weight == 1));
        plain.filter_map(|sum| {
            let cells = sum.cells();
            let all_differ = cells.iter().array_combinations().all(|[&a, &b]| self.differ(a, b));
            all_differ.then(|| Group::of_sum(sum, self.rules.size()))?
        })
    }

    /// The groups in which one symmetric table holds between any two cells.
    fn table_groups(&self) -> impl Iterator<Item = Group> {
        let mut pairs = BTreeMap::<&[u128], Vec<_>>::new();
        for table in &self.tables {
            pairs.entry(&table.partners).or_default().push(table.cells);
        }
        let fitting =
            pairs.into_iter().filter(|(table, _)| excludes_equals(table) && is_symmetric(table));
        fitting.flat_map(|(partners, pairs)| {
            cliques(&pairs).into_iter().filter_map(|cells| Group::of_partners(cells, partners))
        })
    }
}

/// Adds a table to what is known of its cells.
fn join(
    rules: &Rules,
    known: &mut BTreeMap<[Cell; 2], Vec<u128>>,
    [a, b]: [Cell; 2],
    table: &PairTable,
) {
    let unequal = u128::from(are_peers(rules, a, b));
    let partners =
        known.entry([a.min(b), a.max(b)]).or_insert_with(|| vec![u128::MAX; rules.size()]);
    for (digit, partners) in rules.digits().zip(partners) {
        let allowed = if a < b { table.seconds(digit) } else { table.firsts(digit) };
        *partners &= allowed.bits() & !(unequal << digit.index());
    }
}

fn are_peers(rules: &Rules, a: Cell, b: Cell) -> bool {
    a != b && rules.regions_of(a).iter().any(|region| rules.regions_of(b).contains(region))
}

fn excludes_equals(partners: &[u128]) -> bool {
    partners.iter().enumerate().all(|(digit, partners)| partners >> digit & 1 == 0)
}

fn is_symmetric(partners: &[u128]) -> bool {
    (0..partners.len())
        .array_combinations()
        .all(|[a, b]| partners[a] >> b & 1 == partners[b] >> a & 1)
}
