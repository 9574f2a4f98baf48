//! The one place where named rules become regions and primitives.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Rule;
use crate::model::regions::RegionList;
use crate::model::{
    Automaton, Cell, Constraint, Digit, DigitSet, PairTable, Place, RegionKind, RulesError,
};

/// What a rule's lowering returns: nothing, or why the rule is malformed.
pub(in crate::model) type Lowered = Result<(), RulesError>;

/// The rules' primitives under construction. Its methods keep the promises of [`Constraint`], so
/// that a named rule need not think of repeated cells or of totals out of reach.
pub(in crate::model) struct Lowering<'a> {
    pub(in crate::model) size: usize,
    /// Every rule, for those whose meaning depends on the others.
    pub(in crate::model) rules: &'a [Rule],
    pub(in crate::model) regions: RegionList,
    pub(in crate::model) constraints: Vec<Constraint>,
    tables: FxHashSet<Arc<PairTable>>,
    automata: FxHashSet<Arc<Automaton>>,
}

impl<'a> Lowering<'a> {
    pub(in crate::model) fn new(size: usize, rules: &'a [Rule]) -> Self {
        let (constraints, tables, automata) = Default::default();
        Self { size, rules, regions: RegionList::new(size), constraints, tables, automata }
    }

    /// Lowers each named rule, and gives the place at which its constraints start.
    pub(in crate::model) fn named_rules(&mut self) -> Result<Vec<usize>, RulesError> {
        let rules = self.rules;
        let lower = |(rule, number): (&Rule, usize)| {
            let start = self.constraints.len();
            let lowered = rule.lower(self).and_then(|()| self.room_for(0));
            lowered.map_err(|cause| RulesError(format!("rule {number} ({rule}): {cause}")))?;
            Ok(start)
        };
        rules.iter().zip(1..).map(lower).collect()
    }

    /// Checks that this many more constraints are within the limit.
    pub(super) fn room_for(&self, more: usize) -> Lowered {
        let limit = Constraint::MAX_COUNT;
        if self.constraints.len() + more > limit {
            return Err(RulesError(format!(
                "the rules are over the limit on constraints, {limit}"
            )));
        }
        Ok(())
    }

    fn cell(&self, place: Place) -> Result<Cell, RulesError> {
        let size = self.size;
        let fault = || RulesError(format!("{place} is not a cell from r1c1 to r{size}c{size}"));
        place.cell(size).ok_or_else(fault)
    }

    /// At least `least` cells, of which some may be the same.
    pub(super) fn line(&self, places: &[Place], least: usize) -> Result<Vec<Cell>, RulesError> {
        if places.len() < least {
            let cells = if least == 1 { "cell" } else { "cells" };
            return Err(RulesError(format!("it needs {least} {cells}, and has {}", places.len())));
        }
        places.iter().map(|&place| self.cell(place)).collect()
    }

    /// At least `least` cells, each named once.
    pub(super) fn set(&self, places: &[Place], least: usize) -> Result<Vec<Cell>, RulesError> {
        match places.iter().duplicates().next() {
            Some(place) => Err(RulesError(format!("it names {place} twice"))),
            None => self.line(places, least),
        }
    }

    pub(super) fn digit(&self, value: u8) -> Result<Digit, RulesError> {
        let fault = || RulesError(format!("{value} is not a digit from 1 to {}", self.size));
        Digit::new(value).filter(|digit| digit.index() < self.size).ok_or_else(fault)
    }

    /// The cells of the box or jigsaw piece that holds a cell.
    pub(super) fn box_of(&self, cell: Cell) -> Result<&[Cell], RulesError> {
        let RegionList { regions, regions_of, .. } = &self.regions;
        let mut holding = regions_of[cell.index()].iter().map(|&at| &regions[at]);
        let found = holding.find(|it| matches!(it.kind(), RegionKind::Box | RegionKind::Piece));
        Ok(found.ok_or_else(|| RulesError("it needs boxes or jigsaw pieces".into()))?.cells())
    }

    /// No grid keeps the rule that has this cell.
    pub(super) fn impossible(&mut self, cell: Cell) {
        self.allow(cell, |_| false);
    }

    pub(super) fn allow(&mut self, cell: Cell, test: impl Fn(i64) -> bool) {
        let digits = DigitSet::full(self.size).iter().filter(|&digit| test(value(digit))).collect();
        if digits != DigitSet::full(self.size) {
            self.constraints.push(Constraint::Allowed { cell, digits });
        }
    }

    pub(super) fn distinct(&mut self, kind: RegionKind, cells: &[Cell]) {
        if cells.len() > self.size || !cells.iter().all_unique() {
            self.impossible(cells[0]);
        } else if cells.len() > 1 {
            self.regions.push(kind, cells.iter().copied().sorted().collect());
        }
    }

    pub(super) fn sum(&mut self, terms: impl IntoIterator<Item = (i64, Cell)>, total: i64) {
        let mut factors = BTreeMap::new();
        for (factor, cell) in terms {
            *factors.entry(cell).or_insert(0) += factor;
        }
        let first = factors.keys().next().copied().unwrap_or(Cell::new(0));
        let terms = factors.into_iter().filter(|&(_, factor)| factor != 0);
        let terms = terms.map(|(cell, factor)| (factor, cell)).collect_vec();
        let size = self.size as i64;
        let bound = |pick: fn(i64, i64) -> i64| {
            terms.iter().map(|&(factor, _)| pick(factor, factor * size)).sum::<i64>()
        };
        match terms[..] {
            _ if !(bound(i64::min)..=bound(i64::max)).contains(&total) => self.impossible(first),
            [] => {}
            [(factor, cell)] => self.allow(cell, |digit| factor * digit == total),
            _ => self.constraints.push(Constraint::Sum { terms, total }),
        }
    }

    /// The groups have one sum. Each is compared with the shortest, which bounds it best.
    pub(super) fn equal_sums(&mut self, groups: &[impl AsRef<[Cell]>]) {
        let groups = || groups.iter().map(AsRef::as_ref);
        let shortest = groups().min_by_key(|group| group.len()).unwrap_or_default();
        groups().for_each(|group| self.sum(times(1, group).chain(times(-1, shortest)), 0));
    }

    /// Each pair of cells holds digits that pass the test.
    pub(in crate::model) fn pairs(
        &mut self,
        pairs: impl IntoIterator<Item = (Cell, Cell)>,
        test: impl Fn(i64, i64) -> bool,
    ) {
        let table = PairTable::new(self.size, |first, second| test(value(first), value(second)));
        let table = shared(&mut self.tables, table);
        for (first, second) in pairs {
            if first == second {
                self.allow(first, |digit| test(digit, digit));
            } else {
                let table = Arc::clone(&table);
                self.constraints.push(Constraint::Table { cells: [first, second], table });
            }
        }
    }

    /// The cells must be different ones, and at least one.
    pub(super) fn require(&mut self, cells: &[Cell], digits: impl IntoIterator<Item = Digit>) {
        let digits = digits.into_iter().sorted().collect_vec();
        if digits.len() > cells.len() {
            self.impossible(cells[0]);
        } else if !digits.is_empty() {
            let cells = cells.iter().copied().sorted().collect();
            self.constraints.push(Constraint::Required { cells, digits });
        }
    }

    /// The cells spell a word of the automaton that [`Automaton::explore`] finds.
    pub(super) fn automaton<S: Clone + Eq + std::hash::Hash, I: IntoIterator<Item = S>>(
        &mut self,
        cells: Vec<Cell>,
        starts: impl IntoIterator<Item = S>,
        next: impl Fn(&S, i64) -> I,
        accepts: impl Fn(&S) -> bool,
    ) -> Lowered {
        let next = |state: &S, digit| next(state, value(digit));
        let automaton = Automaton::explore(self.size, starts, next, accepts)?;
        let automaton = shared(&mut self.automata, automaton);
        self.constraints.push(Constraint::Automaton { cells, automaton });
        Ok(())
    }
}

/// The terms of a sum in which the cells have one coefficient.
pub(in crate::model) fn times(factor: i64, cells: &[Cell]) -> impl Iterator<Item = (i64, Cell)> {
    cells.iter().map(move |&cell| (factor, cell))
}

fn value(digit: Digit) -> i64 {
    digit.get().into()
}

fn shared<T: Eq + std::hash::Hash>(known: &mut FxHashSet<Arc<T>>, item: T) -> Arc<T> {
    let item = known.get(&item).cloned().unwrap_or_else(|| Arc::new(item));
    known.insert(Arc::clone(&item));
    item
}
