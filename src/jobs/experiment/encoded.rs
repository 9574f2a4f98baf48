//! A formula between its encoder and its solver.

use crate::cnf::{ClauseSink, Formula, Lit};
use crate::encode::{Encode, EncodeError, VariableMap};
use crate::engine::EngineError;
use crate::model::{Budget, Puzzle};

/// Asking a sink whether it is closed reads the clock.
const CLAUSES_PER_LOOK: usize = 1 << 12;

/// A formula that has been made, for the one puzzle that it was made of.
pub struct Encoded(pub Formula, pub VariableMap);

impl Encoded {
    /// The formula that an encoder makes in our own process.
    pub fn by(encoder: &dyn Encode, puzzle: &Puzzle, budget: &Budget) -> Result<Self, EngineError> {
        if !encoder.supports(puzzle.rules()) {
            let cause = format!("the encoder does not know the rules {}", puzzle.rules());
            return Err(EngineError::Failed(cause));
        }
        let mut sink = Collector { formula: Formula::default(), budget };
        let map = encoder.encode(puzzle, &mut sink, budget)?;
        budget.check()?;
        sink.formula.declare_variables(map.count());
        Ok(Self(sink.formula, map))
    }
}

impl Encode for Encoded {
    fn encode(
        &self,
        _: &Puzzle,
        sink: &mut dyn ClauseSink,
        _: &Budget,
    ) -> Result<VariableMap, EncodeError> {
        for (number, clause) in self.0.clauses().enumerate() {
            if number % CLAUSES_PER_LOOK == 0 && sink.is_closed() {
                return Err(EncodeError::Stopped);
            }
            sink.add_clause(clause);
        }
        Ok(self.1.clone())
    }
}

/// Closes with the budget, so that the limits also stop an encoder.
struct Collector<'a> {
    formula: Formula,
    budget: &'a Budget,
}

impl ClauseSink for Collector<'_> {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.formula.add_clause(clause);
    }

    fn is_closed(&self) -> bool {
        self.budget.is_spent()
    }
}
