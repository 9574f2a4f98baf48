//! Where clauses go.

use std::cell::Cell;

use super::Lit;

/// Takes clauses one at a time: a file, a solver, a counter or a [`Formula`](super::Formula).
///
/// Implement it to give formulas to a solver of your own.
///
/// ```
/// use cluesat::cnf::{ClauseSink, Lit};
/// use cluesat::encode::{EncodeOptions, Encoder};
/// use cluesat::model::{Puzzle, Rules};
///
/// struct Widest(usize);
///
/// impl ClauseSink for Widest {
///     fn add_clause(&mut self, clause: &[Lit]) {
///         self.0 = self.0.max(clause.len());
///     }
/// }
///
/// let mut widest = Widest(0);
/// Encoder::new(&Puzzle::empty(&Rules::classic(6)?), &EncodeOptions::default()).emit(&mut widest);
/// assert_eq!(widest.0, 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait ClauseSink {
    /// Takes a clause, which may be empty.
    fn add_clause(&mut self, clause: &[Lit]);

    /// Takes [`Exclusions::clauses`]. Most clauses come this way, so a sink may have a faster way.
    fn add_exclusions(&mut self, exclusions: Exclusions<'_>) {
        exclusions.clauses().for_each(|clause| self.add_clause(&clause));
    }

    /// Whether the sink has failed or run out of time, and so wants no more clauses.
    /// A sink that says so has only part of the formula, and must report that to its owner.
    fn is_closed(&self) -> bool {
        false
    }
}

/// The binary clauses "not both" over a group of literals, of which at most one may hold.
/// A pair is left out only where the rest of the formula excludes it already.
#[derive(Clone, Copy, Debug)]
pub struct Exclusions<'a> {
    lits: &'a [Lit],
    /// Bit `j` of entry `i` is set if the pair `i`, `j` is left out. Missing entries are 0.
    omitted: &'a [u128],
}

impl<'a> Exclusions<'a> {
    /// The most literals in a group.
    pub(crate) const MAX_LEN: usize = u128::BITS as usize;

    pub(crate) fn new(lits: &'a [Lit], omitted: &'a [u128]) -> Self {
        assert!(lits.len() <= Self::MAX_LEN, "too many literals in one group");
        Self { lits, omitted }
    }

    /// The group.
    pub fn lits(self) -> &'a [Lit] {
        self.lits
    }

    /// The clauses, by first and then by second literal.
    pub fn clauses(self) -> impl Iterator<Item = [Lit; 2]> + 'a {
        (0..self.lits.len()).flat_map(move |first| {
            let partners = self.partners(first);
            (first + 1..self.lits.len())
                .filter(move |second| partners >> second & 1 == 1)
                .map(move |second| [!self.lits[first], !self.lits[second]])
        })
    }

    /// The number of clauses.
    pub fn clause_count(self) -> u64 {
        (0..self.lits.len()).map(|first| u64::from(self.partners(first).count_ones())).sum()
    }

    /// A bit for each later literal that has a clause with the literal at `first`.
    #[inline]
    pub(super) fn partners(self, first: usize) -> u128 {
        let from = |index: usize| u128::MAX.unbounded_shl(index as u32);
        from(first + 1) & !from(self.lits.len()) & !self.omitted.get(first).unwrap_or(&0)
    }
}

/// Counts clauses and keeps none. Its owner can read the count while the sink is lent out.
pub(crate) struct ClauseCounter<'a>(pub(crate) &'a Cell<u64>);

impl ClauseSink for ClauseCounter<'_> {
    fn add_clause(&mut self, _: &[Lit]) {
        self.0.update(|count| count + 1);
    }

    fn add_exclusions(&mut self, exclusions: Exclusions<'_>) {
        self.0.update(|count| count + exclusions.clause_count());
    }
}
