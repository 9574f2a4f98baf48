//! What SAT solvers print: the competition's `s` and `v` lines, the result files of MiniSat and
//! Glucose, and Python's printout of what PySAT returns.
//!
//! A solver that lists models ends with "unsatisfiable", meaning that no more are left. So models
//! outrank every verdict that follows them.

use std::io::BufRead;

use itertools::Itertools;

use super::limits::{push_literal, read_line, reserve_model};
use super::{Lit, Model};

/// What a solver claims of a formula.
#[derive(Clone, Debug)]
pub enum Answer {
    /// One model or more.
    Satisfiable(Vec<Model>),
    /// There is no model.
    Unsatisfiable,
    /// The solver gave up.
    Unknown,
}

/// Why some text is not an answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AnswerError {
    /// Nothing in the text is a verdict or a model.
    #[error("there is no verdict, such as `s SATISFIABLE`")]
    NoVerdict,
    /// The verdict lacks its model.
    #[error("the verdict is satisfiable, but no model follows (MiniSat's is in its result file)")]
    NoModel,
    /// The text ends inside a model.
    #[error("the model is cut short: it does not end in 0, or in `]` if it is a list")]
    Unfinished,
    /// A line, counted from 1, and what is wrong with it.
    #[error("line {0}: {1}")]
    Line(usize, String),
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Satisfiable,
    Unsatisfiable,
    Unknown,
}

#[derive(Default)]
struct Parser {
    variables: u32,
    verdict: Option<Verdict>,
    /// Whether literals come without a `v`, as they do after MiniSat's `SAT`.
    bare: bool,
    /// Whether there has been more than blank lines and comments.
    has_begun: bool,
    /// Whether a Python list is open.
    in_list: bool,
    lits: Vec<Lit>,
    models: Vec<Model>,
    models_size: usize,
}

impl Answer {
    /// Reads the answer to a formula with this many variables.
    pub fn read(mut input: impl BufRead, variables: u32) -> Result<Self, AnswerError> {
        let mut parser = Parser { variables, ..Parser::default() };
        let mut line = Vec::new();
        for number in 1.. {
            let fault = |cause| AnswerError::Line(number, cause);
            if !read_line(&mut input, &mut line).map_err(fault)? {
                break;
            }
            parser.line(&String::from_utf8_lossy(&line)).map_err(fault)?;
        }
        match parser.verdict {
            _ if !parser.lits.is_empty() || parser.in_list => Err(AnswerError::Unfinished),
            _ if !parser.models.is_empty() => Ok(Self::Satisfiable(parser.models)),
            Some(Verdict::Satisfiable) => Err(AnswerError::NoModel),
            Some(Verdict::Unsatisfiable) => Ok(Self::Unsatisfiable),
            Some(Verdict::Unknown) => Ok(Self::Unknown),
            None => Err(AnswerError::NoVerdict),
        }
    }
}

impl Parser {
    fn line(&mut self, line: &str) -> Result<(), String> {
        let words = line.split_ascii_whitespace();
        let is_made_of = |symbols: &str| {
            line.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || symbols.contains(c))
        };
        let is_first = !self.has_begun;
        self.has_begun |= words.clone().next().is_some_and(|word| word != "c");
        // One more word than the longest verdict has, so that only whole lines match.
        match words.clone().take(4).collect_vec()[..] {
            _ if self.in_list => self.list(line),
            [first, ..] if first.starts_with('[') && is_made_of("[-,]") => {
                self.list(&line.trim_start()[1..])
            }
            ["v", ..] => self.literals(words.skip(1)),
            ["SAT"] => {
                self.bare = true;
                self.state(Verdict::Satisfiable)
            }
            ["s", "SATISFIABLE"] | ["SATISFIABLE" | "True"] => self.state(Verdict::Satisfiable),
            ["s", "UNSATISFIABLE"]
            | ["UNSATISFIABLE" | "UNSAT" | "False"]
            | ["s", "SOLUTIONS", "0"] => self.state(Verdict::Unsatisfiable),
            ["s" | "c", "UNKNOWN"] | ["s", "INDETERMINATE"] | ["INDETERMINATE" | "INDET"] => {
                self.state(Verdict::Unknown)
            }
            // What PySAT gives for the model of a formula that has none.
            ["None"] if self.verdict.is_none() => self.state(Verdict::Unsatisfiable),
            [] | ["c", ..] => Ok(()),
            // Glucose's result file has the literals and no verdict.
            _ if self.bare || (is_first && is_made_of("-")) => {
                self.bare = true;
                self.literals(words)
            }
            _ => Ok(()),
        }
    }

    /// Takes one line's part of a Python list, after its `[`.
    fn list(&mut self, text: &str) -> Result<(), String> {
        let closed = text.trim_end().strip_suffix(']');
        self.in_list = closed.is_none();
        let words = closed.unwrap_or(text).split(',').flat_map(str::split_ascii_whitespace);
        let models = self.models.len();
        self.literals(words)?;
        // The list may have brought its own 0.
        if self.in_list || self.models.len() > models { Ok(()) } else { self.end_model() }
    }

    fn state(&mut self, verdict: Verdict) -> Result<(), String> {
        let ends_a_list = !self.models.is_empty() && self.verdict == Some(Verdict::Satisfiable);
        match self.verdict.replace(verdict) {
            Some(before) if before != verdict && !ends_a_list => {
                Err("this verdict contradicts the one before it".into())
            }
            _ => Ok(()),
        }
    }

    fn literals<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<(), String> {
        if self.verdict.is_some_and(|verdict| verdict != Verdict::Satisfiable) {
            return Err("a model contradicts the verdict before it".into());
        }
        for word in words {
            let number: i32 = word.parse().map_err(|_| {
                format!("{:?} is not a literal", word.chars().take(20).collect::<String>())
            })?;
            if number.unsigned_abs() > self.variables {
                return Err(format!(
                    "the formula has {} variables, so {number} answers another formula",
                    self.variables
                ));
            }
            match Lit::from_dimacs(number) {
                Some(lit) => push_literal(&mut self.lits, lit)?,
                None => self.end_model()?,
            }
        }
        Ok(())
    }

    fn end_model(&mut self) -> Result<(), String> {
        reserve_model(&mut self.models_size, &self.lits)?;
        let model: Model = self.lits.iter().copied().collect();
        if let Some(lit) = self.lits.drain(..).find(|&lit| !model.holds(lit)) {
            return Err(format!("the model has both {} and {lit}", !lit));
        }
        self.models.push(model);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let spell = |model: &Model| (1..=3).filter(|&v| model.holds(Lit::positive(v))).join("");
        match Answer::read(text.as_bytes(), 3) {
            Ok(Answer::Satisfiable(models)) => models.iter().map(spell).join(" "),
            Ok(answer) => format!("{answer:?}"),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn each_solvers_dialect_is_read() {
        for (text, meaning) in [
            ("c hello\ns SATISFIABLE\r\nv 1 -2\nv 3 0\nc bye", "13"),
            ("SAT\n-1 2 0\n", "2"),
            ("s SATISFIABLE\nv 1 0\ns SATISFIABLE\nv 2 0\ns SOLUTIONS 2\n", "1 2"),
            ("s SATISFIABLE\nv 1 0\ns UNSATISFIABLE\n", "1"),
            ("c restarts: 1\nSAT\nc time\nv -1 2 0\n", "2"),
            ("-1 2 3 0\n", "23"),
            ("c Answer: 1\nv 1 -2 0\ns SATISFIABLE\n", "1"),
            ("[1, -2, 3]\n", "13"),
            ("[INFO] solving\nTrue\n[-1,\n 2,\n 3]\n[1, 2, -3, 0]", "23 12"),
            ("False\nNone\n", "Unsatisfiable"),
            ("None\n", "Unsatisfiable"),
            ("s UNSATISFIABLE\n", "Unsatisfiable"),
            ("s SOLUTIONS 0\n", "Unsatisfiable"),
            ("UNSAT\n", "Unsatisfiable"),
            ("c UNKNOWN\n", "Unknown"),
            ("s INDETERMINATE\n", "Unknown"),
            ("INDET\n", "Unknown"),
        ] {
            assert_eq!(read(text), meaning, "{text}");
        }
    }

    #[test]
    fn what_is_no_answer_is_refused() {
        for (text, fault) in [
            ("", "there is no verdict"),
            ("t.cnf:1: parse error\n", "there is no verdict"),
            ("| restarts |\nSATISFIABLE\n", "no model follows"),
            ("s SATISFIABLE\nv 1 2", "cut short"),
            ("[1, -2,", "cut short"),
            ("1 -2", "cut short"),
            ("p cnf 3 1\n1 2 0\n", "there is no verdict"),
            ("False\n[1, 2]", "line 2: a model contradicts"),
            ("s SATISFIABLE\nv 1 x 0", "line 2: \"x\" is not a literal"),
            ("s SATISFIABLE\nv -4 0", "answers another formula"),
            ("s SATISFIABLE\nv 1 -1 0", "both 1 and -1"),
            ("s SATISFIABLE\ns UNSATISFIABLE\n", "line 2: this verdict contradicts"),
            ("s UNSATISFIABLE\nv 1 0\n", "line 2: a model contradicts"),
        ] {
            assert!(read(text).contains(fault), "{text}: {}", read(text));
        }
    }
}
