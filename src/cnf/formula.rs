//! A formula in memory.

use std::io::{self, BufRead, Write};

use super::{ClauseSink, DimacsError, DimacsReader, DimacsWriter, Lit};

/// A list of clauses, in the order in which they were added.
///
/// ```
/// use cluesat::cnf::Formula;
///
/// let formula = Formula::read_dimacs("p cnf 3 2\n1 -2 0\n2 0\n".as_bytes())?;
/// assert_eq!((formula.variable_count(), formula.clause_count()), (3, 2));
/// assert!(formula.clauses().map(|clause| clause.len()).eq([2, 1]));
///
/// let mut copy = Formula::default();
/// formula.emit(&mut copy);
/// copy.declare_variables(3);
/// assert_eq!(copy, formula);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Formula {
    lits: Vec<Lit>,
    /// Where each clause ends in `lits`.
    ends: Vec<usize>,
    variables: u32,
}

/// A number in a list of clauses that is no literal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("clause {clause}: {number} is not a literal; in a list, no 0 ends a clause")]
#[non_exhaustive]
pub struct NotALiteral {
    /// The clause, counted from 1.
    pub clause: usize,
    /// The number.
    pub number: i32,
}

impl Formula {
    /// The formula of some clauses, each a list of literals as DIMACS numbers them.
    ///
    /// # Errors
    /// If a number is 0 or `i32::MIN`.
    pub fn from_numbers(
        clauses: impl IntoIterator<Item = impl AsRef<[i32]>>,
    ) -> Result<Self, NotALiteral> {
        let mut formula = Self::default();
        for (clause, numbers) in (1..).zip(clauses) {
            let lit =
                |&number: &i32| Lit::from_dimacs(number).ok_or(NotALiteral { clause, number });
            formula.add_clause(&numbers.as_ref().iter().map(lit).collect::<Result<Vec<_>, _>>()?);
        }
        Ok(formula)
    }

    /// The highest variable that is used or declared.
    pub fn variable_count(&self) -> u32 {
        self.variables
    }

    /// Declares the variables from 1 to `count`, whether or not a clause uses them.
    pub fn declare_variables(&mut self, count: u32) {
        self.variables = self.variables.max(count);
    }

    /// The number of clauses.
    pub fn clause_count(&self) -> usize {
        self.ends.len()
    }

    /// The clauses.
    pub fn clauses(&self) -> impl ExactSizeIterator<Item = &[Lit]> + Clone {
        (0..self.ends.len()).map(|place| self.clause(place))
    }

    /// The clause at a place, counted from 0.
    ///
    /// # Panics
    /// If there are not so many.
    pub fn clause(&self, place: usize) -> &[Lit] {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.lits[start..self.ends[place]]
    }

    /// Gives every clause to a sink.
    pub fn emit(&self, sink: &mut dyn ClauseSink) {
        self.clauses().for_each(|clause| sink.add_clause(clause));
    }

    /// Writes the `p cnf` line and the clauses. `out` needs no buffer, and is not flushed.
    ///
    /// # Errors
    /// If a write fails.
    pub fn write_dimacs(&self, out: impl Write) -> io::Result<()> {
        let mut writer = DimacsWriter::new(out, self.variables, self.ends.len() as u64);
        self.emit(&mut writer);
        writer.finish()
    }

    /// Reads DIMACS, skipping comments.
    ///
    /// # Errors
    /// If a read fails, the text is not DIMACS, a line is over 256 MiB, or the clauses do not fit
    /// the counts in the `p cnf` line.
    pub fn read_dimacs(input: impl BufRead) -> Result<Self, DimacsError> {
        let reader = DimacsReader::new(input, |_| {})?;
        let mut formula = Self { variables: reader.variable_count(), ..Self::default() };
        reader.read_clauses(&mut formula)?;
        Ok(formula)
    }
}

impl ClauseSink for Formula {
    fn add_clause(&mut self, clause: &[Lit]) {
        self.variables = clause.iter().map(|lit| lit.variable()).fold(self.variables, u32::max);
        self.lits.extend_from_slice(clause);
        self.ends.push(self.lits.len());
    }
}
