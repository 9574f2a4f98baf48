//! Turns constraints into clauses, leaving out what clue reduction has decided.

use itertools::Itertools;

use super::{EncodeOptions, VariableMap};
use crate::cnf::{Amo, AtMostOne, ClauseSink, Exclusions, Lit, Term, VariablePool};
use crate::model::{Cell, Rules};

/// What the clause families are written about.
pub(super) struct Scope<'a> {
    pub(super) rules: &'a Rules,
    pub(super) map: &'a VariableMap,
    /// The cells whose constraints are wanted.
    pub(super) cells: Vec<Cell>,
    /// The places in [`Rules::regions`] of the regions to be stated on cell variables.
    pub(super) regions: Vec<usize>,
}

/// A sink for constraints on [`Term`]s.
pub(super) struct Builder<'a> {
    pub(super) pool: VariablePool,
    pub(super) sink: &'a mut dyn ClauseSink,
    pub(super) options: EncodeOptions,
    /// Takes the place of the options' at-most-one.
    pub(super) custom_amo: Option<&'a dyn AtMostOne>,
    lits: Vec<Lit>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(
        options: &EncodeOptions,
        pool: VariablePool,
        sink: &'a mut dyn ClauseSink,
    ) -> Self {
        Self { pool, sink, options: *options, custom_amo: None, lits: Vec::new() }
    }

    /// Whether a pair of cells that was excluded before is left out. Only pairwise clauses repeat.
    pub(super) fn drops_duplicates(&self) -> bool {
        self.options.amo == Amo::Pairwise
            && self.custom_amo.is_none()
            && !self.options.keep_duplicates
    }

    pub(super) fn fresh(&mut self) -> Term {
        Term::Open(self.pool.fresh())
    }

    /// [`Self::at_least_one`] for terms in no order, which may repeat or complement each other.
    pub(super) fn clause(&mut self, terms: impl IntoIterator<Item = Term>) {
        if let Some(lits) = Term::clause(terms) {
            self.sink.add_clause(&lits);
        }
    }

    /// States that `any` holds exactly when one of the terms does.
    pub(super) fn define_any(&mut self, any: Term, terms: impl Iterator<Item = Term> + Clone) {
        terms.clone().for_each(|term| self.clause([!term, any]));
        self.clause(terms.chain([!any]));
    }

    pub(super) fn at_least_one(&mut self, terms: impl IntoIterator<Item = Term>) {
        if self.gather(terms) == 0 {
            self.sink.add_clause(&self.lits);
        }
    }

    pub(super) fn at_most_one(&mut self, terms: impl IntoIterator<Item = Term>) {
        match self.gather(terms) {
            0 => self.custom_amo.unwrap_or(&self.options.amo).encode(
                &self.lits,
                &mut self.pool,
                self.sink,
            ),
            1 => self.lits.iter().for_each(|&lit| self.sink.add_clause(&[!lit])),
            _ => self.sink.add_clause(&[]),
        }
    }

    pub(super) fn exactly_one(&mut self, terms: impl Iterator<Item = Term> + Clone) {
        self.at_least_one(terms.clone());
        self.at_most_one(terms);
    }

    /// Pairwise [`Self::at_most_one`] without the pair `i`, `j` if bit `j` of `omitted[i]` is set.
    pub(super) fn at_most_one_omitting(
        &mut self,
        terms: impl Iterator<Item = Term> + Clone,
        omitted: &[u128],
    ) {
        if self.gather(terms.clone()) > 0 {
            return self.at_most_one(terms);
        }
        if self.lits.len() == omitted.len() {
            return self.sink.add_exclusions(Exclusions::new(&self.lits, omitted));
        }
        let open = terms.positions(|term| term != Term::False).collect_vec();
        let among_open = |bits: u128| open.iter().rfold(0, |rest, &at| rest << 1 | bits >> at & 1);
        let omitted = open.iter().map(|&at| among_open(omitted[at])).collect_vec();
        self.sink.add_exclusions(Exclusions::new(&self.lits, &omitted));
    }

    /// Keeps the open terms in `lits`, and counts the true ones.
    fn gather(&mut self, terms: impl IntoIterator<Item = Term>) -> usize {
        self.lits.clear();
        let mut true_terms = 0;
        for term in terms {
            match term {
                Term::Open(lit) => self.lits.push(lit),
                Term::True => true_terms += 1,
                Term::False => {}
            }
        }
        true_terms
    }
}
