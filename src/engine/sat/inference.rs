//! A solver that never guesses: unit propagation, and optionally failed literals.
//!
//! It shows what an encoding gives away without search, the question of Lynce and Ouaknine, "Sudoku
//! as a SAT Problem", ISAIM 2006. A literal fails if propagating it gives a conflict, and then its
//! negation holds. A formula counts as solved once every cell variable has a value.

use super::Backend;
use crate::cnf::{ClauseSink, Formula, Lit, Model, UnitPropagator};
use crate::encode::VariableMap;
use crate::engine::{Effort, EngineError};
use crate::model::{Budget, Stopped};

pub(super) struct Guessless {
    formula: Formula,
    cell_variables: Vec<Lit>,
    probes: bool,
    budget: Budget,
    failed_literals: u64,
}

impl Guessless {
    pub(super) fn new(probes: bool, budget: &Budget) -> Self {
        let (formula, budget) = (Formula::default(), budget.clone());
        Self { formula, cell_variables: Vec::new(), probes, budget, failed_literals: 0 }
    }
}

/// Adds the negation of each failed literal, until none is left. False on a conflict.
fn probe(
    units: &mut UnitPropagator,
    variables: u32,
    failed: &mut u64,
    budget: &Budget,
) -> Result<bool, Stopped> {
    loop {
        let before = units.trail().len();
        for lit in (1..=variables).map(Lit::positive).flat_map(|lit| [lit, !lit]) {
            if !units.is_open(lit) {
                continue;
            }
            budget.check()?;
            if units.refutes([lit]) {
                *failed += 1;
                if !units.assume(!lit) {
                    return Ok(false);
                }
            }
        }
        if units.trail().len() == before {
            return Ok(true);
        }
    }
}

impl ClauseSink for Guessless {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.formula.add_clause(clause);
    }

    fn is_closed(&self) -> bool {
        self.budget.is_spent()
    }
}

impl Backend for Guessless {
    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Model>, EngineError> {
        self.budget.check()?;
        let Some(mut units) = UnitPropagator::new(&self.formula) else { return Ok(None) };
        let variables = self.formula.variable_count();
        let consistent = assumptions.iter().all(|&lit| units.assume(lit))
            && (!self.probes
                || probe(&mut units, variables, &mut self.failed_literals, &self.budget)?);
        if consistent && self.cell_variables.iter().any(|&lit| units.is_open(lit)) {
            return Err(EngineError::Stopped);
        }
        Ok(consistent.then(|| units.trail().iter().copied().collect()))
    }

    fn learn_map(&mut self, map: &VariableMap) {
        self.cell_variables = map.lits().collect();
        self.formula.declare_variables(map.lits().map(Lit::variable).max().unwrap_or(0));
    }

    fn report(&mut self, effort: &mut Effort) {
        if self.probes {
            effort.add("failed_literals", std::mem::take(&mut self.failed_literals));
        }
    }
}
