//! Auxiliary variables that one cell, or one digit of one region, decides.
//!
//! If each member of a full group gives a variable a value by unit propagation, then in a solution
//! the variable can only have the value that the true member gives it. That settles the variables
//! of most at-most-ones, and of order and binary encodings of a cell, which would otherwise tie
//! the whole board into one component.

use itertools::{Itertools, iproduct};

use super::subject::Examined;
use crate::cnf::{ClauseSink, Formula, Lit, UnitPropagator, VariablePool};
use crate::model::{Budget, Stopped};

/// A right formula, extended by the variables of the subject that every solution decides.
pub(super) struct Reference {
    pub formula: Formula,
    /// What each of the subject's variables is in `formula`, if it is there.
    images: Vec<Option<Lit>>,
}

impl Reference {
    pub fn new(subject: &Examined, budget: &Budget) -> Result<Self, Stopped> {
        let mut images = vec![None; subject.formula.variable_count() as usize + 1];
        (1..=subject.map.count()).for_each(|at| images[at as usize] = Some(Lit::positive(at)));
        let mut reference = Self { formula: subject.reference(), images };
        if subject.formula.variable_count() > subject.map.count() {
            reference.define(subject, budget)?;
        }
        Ok(reference)
    }

    pub fn image(&self, lit: Lit) -> Option<Lit> {
        self.images[lit.variable() as usize].map(|image| image.signed(lit.is_positive()))
    }

    fn define(&mut self, subject: &Examined, budget: &Budget) -> Result<(), Stopped> {
        let Some(mut units) = UnitPropagator::new(&subject.formula) else { return Ok(()) };
        let mut pool = VariablePool::after(self.formula.variable_count());
        let auxiliary = |trail: &[Lit]| {
            trail.iter().copied().filter(|&lit| subject.is_auxiliary(lit)).collect_vec()
        };
        for fixed in auxiliary(units.trail()) {
            let image = pool.fresh();
            self.images[fixed.variable() as usize] = Some(image);
            self.formula.add_clause(&[image.signed(fixed.is_positive())]);
        }
        // For each cell variable, what follows from it, unless a conflict does.
        let (start, mut implied) = (units.trail().len(), Vec::new());
        for (cell, digit) in iproduct!(subject.rules.cells(), subject.rules.digits()) {
            budget.check()?;
            let placement = subject.placement(cell, digit);
            implied.push(units.supposing(placement, |units| auxiliary(&units.trail()[start..])));
        }

        for group in subject.groups.iter().filter(|group| group.is_full) {
            budget.check()?;
            // A solution with a member that conflicts is lost whatever the variables are made.
            let possible = (group.lits.iter())
                .filter_map(|&member| {
                    Some((member, implied[member.variable() as usize - 1].as_ref()?))
                })
                .collect_vec();
            let values = (possible.iter())
                .flat_map(|&(member, lits)| lits.iter().map(move |&lit| (lit, member)))
                .filter(|&(lit, _)| self.image(lit).is_none())
                .sorted_by_key(|(lit, _)| lit.variable())
                .collect_vec();
            for values in values.chunk_by(|a, b| a.0.variable() == b.0.variable()) {
                if values.len() == possible.len() {
                    let image = pool.fresh();
                    self.images[values[0].0.variable() as usize] = Some(image);
                    let is_true =
                        |member| values.iter().any(|&(l, m)| m == member && l.is_positive());
                    self.state(image, &group.lits, is_true);
                }
            }
        }
        Ok(())
    }

    /// States that a variable holds just when the group's true member is one that `makes_true`.
    fn state(&mut self, variable: Lit, group: &[Lit], makes_true: impl Fn(Lit) -> bool) {
        for value in [true, false] {
            let lit = variable.signed(value);
            let mut members =
                group.iter().copied().filter(|&m| makes_true(m) == value).collect_vec();
            members.iter().for_each(|&member| self.formula.add_clause(&[!member, lit]));
            members.push(!lit);
            self.formula.add_clause(&members);
        }
    }
}
