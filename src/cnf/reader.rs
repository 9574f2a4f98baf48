//! Streaming DIMACS input.

use std::io::BufRead;

use itertools::Itertools;

use super::limits::{push_literal, read_line};
use super::{ClauseSink, Lit};

/// Why some text is not a DIMACS formula.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
#[non_exhaustive]
pub struct DimacsError {
    /// The line, counted from 1.
    pub line: u64,
    /// What is wrong there.
    pub cause: String,
}

/// A DIMACS file that has been read up to its first clause.
pub struct DimacsReader<R> {
    input: R,
    text: Vec<u8>,
    line: u64,
    variables: u32,
    clauses: u64,
}

impl<R: BufRead> DimacsReader<R> {
    /// Reads up to the `p cnf` line, and shows `comment` the text of each comment before it.
    pub fn new(input: R, mut comment: impl FnMut(&str)) -> Result<Self, DimacsError> {
        let mut reader = Self { input, text: Vec::new(), line: 0, variables: 0, clauses: 0 };
        while reader.next_line()? {
            let text = String::from_utf8_lossy(reader.text.trim_ascii());
            if let Some(text) = text.strip_prefix('c') {
                comment(text.trim_start());
            } else if !text.is_empty() {
                (reader.variables, reader.clauses) = problem_line(&text)
                    .ok_or_else(|| reader.error("expected `p cnf VARIABLES CLAUSES`".into()))?;
                return Ok(reader);
            }
        }
        Err(reader.error("the file ends before its `p cnf` line".into()))
    }

    /// The number of variables that the file declares.
    pub fn variable_count(&self) -> u32 {
        self.variables
    }

    /// Gives each clause to `sink`, and checks the declared counts.
    pub fn read_clauses(mut self, sink: &mut dyn ClauseSink) -> Result<(), DimacsError> {
        let (mut clause, mut found) = (Vec::new(), 0);
        while self.next_line()? {
            if self.text.trim_ascii_start().starts_with(b"c") {
                continue;
            }
            // SATLIB's files end with `%` and a stray 0.
            if self.text.trim_ascii() == b"%" {
                break;
            }
            for word in self.text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
                let number = str::from_utf8(word).ok().and_then(|word| word.parse::<i32>().ok());
                let Some(number) = number.filter(|number| number.unsigned_abs() <= self.variables)
                else {
                    let word = String::from_utf8_lossy(&word[..word.len().min(20)]);
                    let cause =
                        format!("{word:?} is not a literal of {} variables", self.variables);
                    return Err(self.error(cause));
                };
                if let Some(lit) = Lit::from_dimacs(number) {
                    push_literal(&mut clause, lit).map_err(|cause| self.error(cause))?;
                } else {
                    sink.add_clause(&clause);
                    clause.clear();
                    found += 1;
                }
            }
        }
        if !clause.is_empty() {
            return Err(self.error("the last clause does not end in 0".into()));
        }
        if found != self.clauses {
            let cause = format!("the file has {found} clauses, but declares {}", self.clauses);
            return Err(self.error(cause));
        }
        Ok(())
    }

    fn next_line(&mut self) -> Result<bool, DimacsError> {
        let read = read_line(&mut self.input, &mut self.text);
        self.line += u64::from(read != Ok(false));
        read.map_err(|cause| self.error(cause))
    }

    fn error(&self, cause: String) -> DimacsError {
        DimacsError { line: self.line.max(1), cause }
    }
}

fn problem_line(text: &str) -> Option<(u32, u64)> {
    let ["p", "cnf", variables, clauses] = text.split_ascii_whitespace().collect_array()? else {
        return None;
    };
    Some((variables.parse::<i32>().ok()?.try_into().ok()?, clauses.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use crate::cnf::Formula;

    #[test]
    fn clauses_may_span_and_share_lines() {
        let text = "c hello\r\n\np cnf 5 3\n1\n-2 0 3 0\nc between\n0";
        let mut plain = Vec::new();
        Formula::read_dimacs(text.as_bytes()).unwrap().write_dimacs(&mut plain).unwrap();
        assert_eq!(plain, b"p cnf 5 3\n1 -2 0\n3 0\n0\n");
    }

    #[test]
    fn a_formula_may_end_as_satlibs_do_but_not_early() {
        let read = |text: &str| Formula::read_dimacs(text.as_bytes());
        assert_eq!(
            read("p cnf 2  1 \n 1 -2 0\n%\n0\n\n").unwrap(),
            read("p cnf 2 1\n1 -2 0").unwrap()
        );
        assert!(read("p cnf 2 2\n1 0\n%\n2 0\n").is_err());
    }

    #[test]
    fn faults_are_named_with_their_line() {
        for (text, fault) in [
            ("", "line 1: the file ends before"),
            ("c\n1 2 0\n", "line 2: expected `p cnf"),
            ("p cnf -1 0\n", "line 1: expected `p cnf"),
            ("p cnf 2 1\n1 3 0\n", "line 2: \"3\" is not a literal of 2 variables"),
            ("p cnf 2147483647 1\n-2147483648 0\n", "line 2: \"-2147483648\" is not"),
            ("p cnf 2 1\n1 2\n", "line 2: the last clause does not end"),
            ("p cnf 2 2\n1 2 0\n", "line 2: the file has 1 clauses, but declares 2"),
        ] {
            let error = Formula::read_dimacs(text.as_bytes()).unwrap_err().to_string();
            assert!(error.starts_with(fault), "{error}");
        }
    }
}
