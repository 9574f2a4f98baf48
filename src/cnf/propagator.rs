//! Unit propagation, plainly, for asking what a formula gives away without search.

use super::{Formula, Lit};

/// A partial assignment that is closed under unit propagation.
pub(crate) struct UnitPropagator<'a> {
    /// The clauses with each literal are `clauses[starts[slot]..starts[slot + 1]]`.
    starts: Vec<usize>,
    clauses: Vec<&'a [Lit]>,
    holds: Vec<bool>,
    trail: Vec<Lit>,
}

fn slot(lit: Lit) -> usize {
    2 * lit.variable() as usize + usize::from(lit.is_positive())
}

impl<'a> UnitPropagator<'a> {
    /// What follows from the formula's units, unless a conflict does.
    pub(crate) fn new(formula: &'a Formula) -> Option<Self> {
        let slots = 2 * formula.variable_count() as usize + 2;
        let mut starts = vec![0; slots + 1];
        formula.clauses().flatten().for_each(|&lit| starts[slot(lit)] += 1);
        (0..slots).for_each(|slot| starts[slot + 1] += starts[slot]);
        let mut clauses = vec![&[][..]; starts[slots]];
        for clause in formula.clauses() {
            for &lit in clause {
                starts[slot(lit)] -= 1;
                clauses[starts[slot(lit)]] = clause;
            }
        }
        let mut units = Self { starts, clauses, holds: vec![false; slots], trail: Vec::new() };
        let mut short = formula.clauses().filter(|clause| clause.len() < 2);
        short.all(|clause| units.require(clause)).then_some(units)
    }

    /// The literals that hold, in the order in which they were found.
    pub(crate) fn trail(&self) -> &[Lit] {
        &self.trail
    }

    pub(crate) fn holds(&self, lit: Lit) -> bool {
        self.holds[slot(lit)]
    }

    pub(crate) fn is_open(&self, lit: Lit) -> bool {
        !self.holds(lit) && !self.holds(!lit)
    }

    /// Makes a literal hold for good. False on a conflict, after which the assignment means nothing.
    pub(crate) fn assume(&mut self, lit: Lit) -> bool {
        self.require(&[lit])
    }

    /// Shows `look` what follows from some literals, unless a conflict does, and takes them back.
    pub(crate) fn supposing<T>(
        &mut self,
        lits: impl IntoIterator<Item = Lit>,
        look: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        let length = self.trail.len();
        let seen = lits.into_iter().all(|lit| self.assume(lit)).then(|| look(self));
        self.trail.drain(length..).for_each(|lit| self.holds[slot(lit)] = false);
        seen
    }

    /// Whether some literals lead to a conflict.
    pub(crate) fn refutes(&mut self, lits: impl IntoIterator<Item = Lit>) -> bool {
        self.supposing(lits, |_| ()).is_none()
    }

    /// Takes the clause's last hope, if it has just one. False if it has none.
    fn visit(&mut self, clause: &[Lit]) -> bool {
        let mut left = clause.iter().filter(|&&lit| !self.holds(!lit));
        match (left.next(), left.next()) {
            (None, _) => return false,
            (Some(&lit), None) if !self.holds(lit) => {
                self.holds[slot(lit)] = true;
                self.trail.push(lit);
            }
            _ => {}
        }
        true
    }

    /// Visits a clause and propagates. False on a conflict.
    fn require(&mut self, clause: &[Lit]) -> bool {
        let mut next = self.trail.len();
        let mut consistent = self.visit(clause);
        while let Some(&lit) = self.trail.get(next).filter(|_| consistent) {
            let mut shortened = self.starts[slot(!lit)]..self.starts[slot(!lit) + 1];
            consistent = shortened.all(|index| self.visit(self.clauses[index]));
            next += 1;
        }
        consistent
    }
}
