//! A checker for text LRAT (Cruz-Filipe, Heule, Hunt, Kaufmann and Schneider-Kamp, CADE 2017).
//!
//! It takes only steps by unit propagation, so every clause that it holds follows from the formula.

use std::io::BufRead;

use rustc_hash::FxHashMap;

use crate::cnf::{Formula, Lit};
use crate::model::Budget;

/// Why a proof was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LratError {
    /// The proof is wrong, or cannot be read.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// The line, counted from 1.
        line: u64,
        /// What is wrong there.
        cause: String,
    },
    /// The budget ran out.
    #[error("stopped before the proof was checked")]
    Stopped,
}

/// Checks that an LRAT proof derives the empty clause from a formula, and counts its lemmas.
///
/// Memory grows with the formula's highest variable, but with no number that the proof names.
///
/// # Errors
/// If the proof is wrong, has a RAT step or cannot be read, or if the budget runs out.
///
/// ```
/// use cluesat::certificate::check_lrat;
/// use cluesat::cnf::Formula;
/// use cluesat::model::Budget;
///
/// let formula = Formula::read_dimacs("p cnf 2 3\n1 2 0\n-1 0\n-2 0\n".as_bytes())?;
/// let check = |proof: &str| check_lrat(&formula, proof.as_bytes(), &Budget::unlimited());
/// assert_eq!(check("4 0 2 1 3 0\n"), Ok(1));
/// assert!(check("4 0 1 0\n").is_err());
/// # Ok::<(), cluesat::cnf::DimacsError>(())
/// ```
pub fn check_lrat(
    formula: &Formula,
    proof: impl BufRead,
    budget: &Budget,
) -> Result<u64, LratError> {
    let mut checker = Checker {
        clauses: (1..).zip(formula.clauses().map(Box::from)).collect(),
        last_id: formula.clause_count() as u64,
        is_false: vec![false; 2 * (formula.variable_count() as usize + 1)],
        trail: Vec::new(),
    };
    let (mut reader, mut lemmas, mut is_refuted) = (LratReader::new(proof), 0, false);
    while let Some(step) = reader.next_line()? {
        let outcome = match step {
            LratLine::Add { id, clause, hints } => {
                if lemmas % 1024 == 0 && budget.is_spent() {
                    return Err(LratError::Stopped);
                }
                lemmas += 1;
                checker.add(id, clause, hints).map(|()| is_refuted |= clause.is_empty())
            }
            LratLine::Delete(ids) => ids.iter().try_for_each(|&id| checker.delete(id)),
        };
        outcome.map_err(|cause| reader.error(cause))?;
    }
    if !is_refuted {
        return Err(reader.error("the proof ends without the empty clause".into()));
    }
    Ok(lemmas)
}

struct Checker {
    clauses: FxHashMap<u64, Box<[Lit]>>,
    last_id: u64,
    /// By [`code`]. All entries are unset between steps.
    is_false: Vec<bool>,
    trail: Vec<Lit>,
}

fn code(lit: Lit) -> usize {
    2 * lit.variable() as usize + usize::from(lit.is_positive())
}

impl Checker {
    fn add(&mut self, id: u64, clause: &[Lit], hints: &[u64]) -> Result<(), String> {
        if id <= self.last_id {
            return Err(format!("clause {id} does not come after clause {}", self.last_id));
        }
        if let Some(lit) = clause.iter().find(|&&lit| code(lit) >= self.is_false.len()) {
            return Err(format!("the formula has no variable {}", lit.variable()));
        }
        self.propagate_to_conflict(clause, hints)?;
        self.trail.drain(..).for_each(|lit| self.is_false[code(lit)] = false);
        self.clauses.insert(id, clause.into());
        self.last_id = id;
        Ok(())
    }

    /// With the clause false, each hint must force a literal, until one has none left.
    fn propagate_to_conflict(&mut self, clause: &[Lit], hints: &[u64]) -> Result<(), String> {
        self.trail.extend(clause);
        clause.iter().for_each(|&lit| self.is_false[code(lit)] = true);
        for hint in hints {
            let lits = self.clauses.get(hint).ok_or_else(|| no_clause(*hint))?;
            let mut open = lits.iter().filter(|&&lit| !self.is_false[code(lit)]);
            let Some(&forced) = open.next() else { return Ok(()) };
            if open.any(|&lit| lit != forced) {
                return Err(format!("clause {hint} is not unit"));
            }
            self.is_false[code(!forced)] = true;
            self.trail.push(!forced);
        }
        Err("the hints reach no conflict".into())
    }

    fn delete(&mut self, id: u64) -> Result<(), String> {
        self.clauses.remove(&id).map(drop).ok_or_else(|| no_clause(id))
    }
}

fn no_clause(id: u64) -> String {
    format!("there is no clause {id}")
}

/// One line of a proof.
pub(super) enum LratLine<'a> {
    Add { id: u64, clause: &'a [Lit], hints: &'a [u64] },
    Delete(&'a [u64]),
}

pub(super) struct LratReader<R> {
    input: R,
    line: u64,
    text: Vec<u8>,
    lits: Vec<Lit>,
    ids: Vec<u64>,
}

impl<R: BufRead> LratReader<R> {
    pub fn new(input: R) -> Self {
        Self { input, line: 0, text: Vec::new(), lits: Vec::new(), ids: Vec::new() }
    }

    pub fn next_line(&mut self) -> Result<Option<LratLine<'_>>, LratError> {
        loop {
            self.text.clear();
            match self.input.read_until(b'\n', &mut self.text) {
                Ok(0) => return Ok(None),
                Ok(_) => self.line += 1,
                Err(cause) => return Err(self.error(cause.to_string())),
            }
            if !matches!(self.text.trim_ascii_start(), [] | [b'c', ..]) {
                break;
            }
        }
        Ok(Some(match self.parse().map_err(|cause| self.error(cause))? {
            Some(id) => LratLine::Add { id, clause: &self.lits, hints: &self.ids },
            None => LratLine::Delete(&self.ids),
        }))
    }

    /// Fills the lists from the line, and returns the new clause's id unless the line deletes.
    fn parse(&mut self) -> Result<Option<u64>, String> {
        let mut words = self.text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        let mut next = || words.next().ok_or("the line is cut short");
        self.lits.clear();
        self.ids.clear();
        let id = number(next()?, "a clause id")?;
        let mut word = next()?;
        let adds = word != b"d";
        while adds && word != b"0" {
            self.lits.push(literal(word)?);
            word = next()?;
        }
        loop {
            match number(next()?, "a clause id (RAT steps are not accepted)")? {
                0 => break,
                id => self.ids.push(id),
            }
        }
        match next() {
            Ok(word) => Err(is_not(word, "the end of the line")),
            Err(_) => Ok(adds.then_some(id)),
        }
    }

    fn error(&self, cause: String) -> LratError {
        LratError::Invalid { line: self.line.max(1), cause }
    }
}

fn number(word: &[u8], expected: &str) -> Result<u64, String> {
    let shift_in = |value: u64, &byte: &u8| {
        value.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into())
    };
    word.iter().try_fold(0, shift_in).ok_or_else(|| is_not(word, expected))
}

fn literal(word: &[u8]) -> Result<Lit, String> {
    let lit = str::from_utf8(word).ok().and_then(|word| Lit::from_dimacs(word.parse().ok()?));
    lit.ok_or_else(|| is_not(word, "a literal"))
}

fn is_not(word: &[u8], expected: &str) -> String {
    format!("{:?} is not {expected}", String::from_utf8_lossy(&word[..word.len().min(20)]))
}
