//! A formula in the standard numbering, so that nothing after this knows of maps.

use itertools::{Itertools, iproduct};

use crate::cnf::{Amo, ClauseSink, Formula, Lit, Model, Term};
use crate::encode::{EncodeOptions, Encoder, Question, VariableMap};
use crate::model::{Cell, Clue, Digit, DigitSet, Grid, Puzzle, Rules};
use rustc_hash::FxHashMap;

/// Past this size, pairwise clauses for the whole board take too much memory.
const MAX_PAIRWISE_SIZE: usize = 25;

/// What is being validated.
pub(super) struct Examined<'a> {
    pub puzzle: &'a Puzzle,
    pub rules: &'a Rules,
    pub forbidden: Option<&'a Grid>,
    /// The user's clauses in their order, and then a unit for each digit that the map has decided.
    /// Auxiliary variables follow the cell variables, in their own order and with no gaps.
    pub formula: Formula,
    /// How many of the clauses are the user's.
    pub stated: usize,
    pub map: VariableMap,
    /// The digits of each cell, and then the places of each digit in each region.
    pub groups: Vec<VariableGroup>,
}

/// Cell variables of which a solution has at most one true.
pub(super) struct VariableGroup {
    pub lits: Vec<Lit>,
    /// Whether it always has one.
    pub is_full: bool,
}

impl<'a> Examined<'a> {
    pub fn new(
        original: &Formula,
        original_map: &VariableMap,
        puzzle: &'a Puzzle,
        forbidden: Option<&'a Grid>,
    ) -> Self {
        let (rules, map) = (puzzle.rules(), VariableMap::standard(puzzle.rules()));
        let lit = |cell, digit| map.lit(cell, digit).expect("the standard map decides nothing");
        let (mut images, mut decided) = (FxHashMap::default(), Vec::new());
        for (cell, digit) in iproduct!(rules.cells(), rules.digits()) {
            match original_map.term(cell, digit) {
                Term::Open(own) => {
                    images.insert(own.variable(), lit(cell, digit).signed(own.is_positive()));
                }
                constant => decided.push(lit(cell, digit).signed(constant == Term::True)),
            }
        }
        let used = original.clauses().flatten().map(|lit| lit.variable());
        let auxiliary = used.filter(|variable| !images.contains_key(variable)).unique().sorted();
        images.extend(auxiliary.zip((map.count() + 1..).map(Lit::positive)));

        let (mut formula, mut clause) = (Formula::default(), Vec::new());
        formula.declare_variables(map.count());
        for own in original.clauses() {
            clause.clear();
            clause.extend(own.iter().map(|lit| images[&lit.variable()].signed(lit.is_positive())));
            // A repeated literal would hide a unit from propagation.
            clause.sort_unstable();
            clause.dedup();
            formula.add_clause(&clause);
        }
        decided.iter().for_each(|&lit| formula.add_clause(&[lit]));

        let in_cell = |cell| VariableGroup {
            lits: rules.digits().map(|digit| lit(cell, digit)).collect(),
            is_full: true,
        };
        let in_regions =
            iproduct!(rules.regions(), rules.digits()).map(|(region, digit)| VariableGroup {
                lits: region.cells().iter().map(|&cell| lit(cell, digit)).collect(),
                is_full: rules.is_full(region),
            });
        let groups = rules.cells().map(in_cell).chain(in_regions).collect();
        Self { puzzle, rules, forbidden, formula, stated: original.clause_count(), map, groups }
    }

    pub fn lit(&self, cell: Cell, digit: Digit) -> Lit {
        self.clue_lit(Clue::Given(cell, digit))
    }

    pub fn clue_lit(&self, clue: Clue) -> Lit {
        self.map.clue_lit(clue).expect("the standard map decides nothing")
    }

    pub fn is_auxiliary(&self, lit: Lit) -> bool {
        lit.variable() > self.map.count()
    }

    /// The place in [`Self::groups`] of a digit's places in a region.
    pub fn group_of(&self, region: usize, digit: Digit) -> usize {
        self.rules.cell_count() + region * self.rules.size() + digit.index()
    }

    /// All that a digit in a cell says by itself: it holds, and the rest of its groups do not.
    pub fn placement(&self, cell: Cell, digit: Digit) -> impl Iterator<Item = Lit> + Clone {
        let regions = self.rules.regions_of(cell).iter();
        let groups = regions.map(move |&region| self.group_of(region, digit)).chain([cell.index()]);
        let placed = self.lit(cell, digit);
        let members = groups.flat_map(|group| &self.groups[group].lits);
        members.map(move |&lit| lit.signed(lit == placed))
    }

    /// The digits that a model gives each cell.
    pub fn digits_in(&self, model: &Model) -> Vec<DigitSet> {
        let digits = |cell| {
            self.rules.digits().filter(|&digit| model.holds(self.lit(cell, digit))).collect()
        };
        self.rules.cells().map(digits).collect()
    }

    /// A formula that is known to be right, on the same cell variables.
    pub fn reference(&self) -> Formula {
        let is_small = self.rules.size() <= MAX_PAIRWISE_SIZE;
        let amo = if is_small { Amo::Pairwise } else { Amo::Product };
        let question = self.forbidden.cloned().map_or(Question::Solve, Question::Unique);
        let options = EncodeOptions { amo, ..EncodeOptions::default() };
        Encoder::new(self.puzzle, &options).asking(question).to_formula()
    }
}
