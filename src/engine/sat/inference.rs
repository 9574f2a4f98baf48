//! A solver that never guesses: unit propagation, and optionally failed literals.
//!
//! It shows what an encoding gives away without search, the question of Lynce and Ouaknine, "Sudoku
//! as a SAT Problem", ISAIM 2006. A literal fails if propagating it gives a conflict, and then its
//! negation holds. A formula counts as solved once every cell variable has a value.

use super::Backend;
use crate::cnf::{ClauseSink, Formula, Lit, Model};
use crate::engine::{Effort, EngineError};
use crate::model::{Budget, Stopped};

pub(super) struct Guessless {
    formula: Formula,
    cell_variables: u32,
    probes: bool,
    budget: Budget,
    failed_literals: u64,
}

/// A partial assignment that is closed under unit propagation.
struct Trail<'a> {
    /// The clauses with each literal are `clauses[starts[slot]..starts[slot + 1]]`.
    starts: Vec<usize>,
    clauses: Vec<&'a [Lit]>,
    holds: Vec<bool>,
    lits: Vec<Lit>,
}

fn slot(lit: Lit) -> usize {
    2 * lit.variable() as usize + usize::from(lit.is_positive())
}

impl<'a> Trail<'a> {
    fn new(formula: &'a Formula) -> Self {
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
        Self { starts, clauses, holds: vec![false; slots], lits: Vec::new() }
    }

    fn is_open(&self, lit: Lit) -> bool {
        !self.holds[slot(lit)] && !self.holds[slot(!lit)]
    }

    /// Takes the clause's last hope, if it has just one. False if it has none.
    fn visit(&mut self, clause: &[Lit]) -> bool {
        let mut left = clause.iter().filter(|&&lit| !self.holds[slot(!lit)]);
        match (left.next(), left.next()) {
            (None, _) => return false,
            (Some(&lit), None) if self.is_open(lit) => {
                self.holds[slot(lit)] = true;
                self.lits.push(lit);
            }
            _ => {}
        }
        true
    }

    /// Visits a clause and propagates. False on a conflict.
    fn require(&mut self, clause: &[Lit]) -> bool {
        let mut next = self.lits.len();
        let mut consistent = self.visit(clause);
        while let Some(&lit) = self.lits.get(next).filter(|_| consistent) {
            let mut shortened = self.starts[slot(!lit)]..self.starts[slot(!lit) + 1];
            consistent = shortened.all(|index| self.visit(self.clauses[index]));
            next += 1;
        }
        consistent
    }

    fn fails(&mut self, lit: Lit) -> bool {
        let length = self.lits.len();
        let consistent = self.require(&[lit]);
        self.lits.drain(length..).for_each(|lit| self.holds[slot(lit)] = false);
        !consistent
    }

    /// Adds the negation of each failed literal, until none is left. False on a conflict.
    fn probe(
        &mut self,
        variables: u32,
        failed: &mut u64,
        budget: &Budget,
    ) -> Result<bool, Stopped> {
        loop {
            let before = self.lits.len();
            for lit in (1..=variables).map(Lit::positive).flat_map(|lit| [lit, !lit]) {
                if !self.is_open(lit) {
                    continue;
                }
                budget.check()?;
                if self.fails(lit) {
                    *failed += 1;
                    if !self.require(&[!lit]) {
                        return Ok(false);
                    }
                }
            }
            if self.lits.len() == before {
                return Ok(true);
            }
        }
    }
}

impl Guessless {
    pub(super) fn new(cell_variables: u32, probes: bool, budget: &Budget) -> Self {
        let mut formula = Formula::default();
        formula.declare_variables(cell_variables);
        Self { formula, cell_variables, probes, budget: budget.clone(), failed_literals: 0 }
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
        let (mut trail, variables) = (Trail::new(&self.formula), self.formula.variable_count());
        let short = self.formula.clauses().filter(|clause| clause.len() < 2);
        let consistent = short.chain(assumptions.chunks(1)).all(|clause| trail.require(clause))
            && (!self.probes || trail.probe(variables, &mut self.failed_literals, &self.budget)?);
        if consistent && (1..=self.cell_variables).any(|cell| trail.is_open(Lit::positive(cell))) {
            return Err(EngineError::Stopped);
        }
        Ok(consistent.then(|| trail.lits.into_iter().collect()))
    }

    fn report(&mut self, effort: &mut Effort) {
        if self.probes {
            effort.add("failed_literals", std::mem::take(&mut self.failed_literals));
        }
    }
}
