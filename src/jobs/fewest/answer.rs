//! From a solver's answer about the fewest clues back to a checked puzzle.

use std::io::BufRead;

use super::{Fewest, FewestForm, qbf};
use crate::encode::{DecodeError, HeaderFields};
use crate::engine::EngineError;
use crate::jobs::Settings;
use crate::model::{Cell, CellSet, Grid, Puzzle, Rules};
use crate::search::minimum::fewest_clues;

/// What a solver's answer says about the grid.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FewestAnswer {
    /// A puzzle that was checked to have the grid as its only solution.
    Unique {
        /// The puzzle.
        puzzle: Puzzle,
        /// Whether the solver says that no fewer cells will do. Then this is the grid's minimum.
        is_optimal: bool,
    },
    /// Cells that hit every set of the file, and yet leave another solution.
    Multiple {
        /// The puzzle of those cells.
        puzzle: Puzzle,
        /// Whether the solver says that no fewer cells will do. Then this is a lower bound.
        is_optimal: bool,
    },
    /// No unique puzzle has so few clues.
    None,
    /// The solver gave up, or the budget ran out while its answer was checked.
    Unknown,
}

/// A file that [`Fewest`] wrote.
#[derive(Clone, Debug)]
pub struct FewestExport<'a> {
    /// What it asks.
    pub question: Fewest,
    text: &'a str,
}

fn comment(line: &str) -> Option<&str> {
    line.trim_start().strip_prefix(['c', '*']).map(str::trim)
}

impl<'a> FewestExport<'a> {
    /// Whether a line is the one in the header that makes a file such an export.
    pub fn is_marked_by(line: &str) -> bool {
        comment(line) == Some("cluesat question fewest")
    }

    /// Reads the header.
    ///
    /// # Errors
    /// [`DecodeError::Formula`] if it is missing, unreadable or of another version.
    pub fn read(text: &'a str) -> Result<Self, DecodeError> {
        let mut fields = HeaderFields::default();
        text.lines().filter_map(comment).for_each(|comment| fields.take(comment));
        Ok(Self { question: read_question(&fields).map_err(DecodeError::Formula)?, text })
    }

    /// Reads a solver's answer and checks it. That no puzzle exists is confirmed by a search of our
    /// own, unless we are to `trust` the solver.
    ///
    /// # Errors
    /// [`DecodeError::Answer`] if the answer is unreadable or false, or cannot be checked.
    /// [`DecodeError::Formula`] if it would have to be trusted, and the file has been edited.
    pub fn decode(
        &self,
        answer: impl BufRead,
        trust: bool,
        settings: &Settings,
    ) -> Result<FewestAnswer, DecodeError> {
        let Fewest { grid, form, .. } = &self.question;
        let said = Said::read(answer, grid.rules()).map_err(DecodeError::Answer)?;
        let is_false = |cause: &str| {
            Err(DecodeError::Answer(format!("{cause}, so it is false or answers another formula")))
        };
        let max_clues = match form {
            FewestForm::Qdimacs { max_clues, .. } => Some(*max_clues),
            _ => None,
        };
        let checked = match (said, max_clues) {
            (Said::Unknown, _) => Ok(FewestAnswer::Unknown),
            (Said::No, None) => return is_false("it says that no cells hit the sets, but all do"),
            (Said::No, Some(_)) if trust => {
                self.check_unedited(settings)?.map(|()| FewestAnswer::None)
            }
            (Said::No, Some(most)) => {
                match fewest_clues(&settings.engine, grid, &settings.budget) {
                    Ok(found) if found.upper <= most => {
                        return is_false(&format!(
                            "it says false, but {} is unique",
                            found.witness
                        ));
                    }
                    Ok(found) if found.lower <= most => Ok(FewestAnswer::Unknown),
                    found => found.map(|_| FewestAnswer::None),
                }
            }
            (Said::Cells(cells, _), Some(most)) if cells.len() > most => {
                return is_false(&format!("it has {} clues, not at most {most}", cells.len()));
            }
            (Said::Cells(cells, _), None) if !self.is_hit_by(&cells) => {
                return is_false("its cells miss one of the sets");
            }
            (Said::Cells(cells, is_optimal), _) => {
                let puzzle = grid.puzzle_of(cells.iter());
                match settings
                    .build_engine()
                    .and_then(|mut engine| engine.other_solution(&puzzle, grid))
                {
                    Ok(Some(_)) if max_clues.is_some() => {
                        return is_false("its puzzle is not unique");
                    }
                    Ok(Some(_)) => Ok(FewestAnswer::Multiple { puzzle, is_optimal }),
                    other => other.map(|_| FewestAnswer::Unique { puzzle, is_optimal }),
                }
            }
        };
        match checked {
            Err(EngineError::Stopped) => Ok(FewestAnswer::Unknown),
            checked => checked
                .map_err(|cause| DecodeError::Answer(format!("it cannot be checked: {cause}"))),
        }
    }

    fn body(&self) -> impl Iterator<Item = &str> {
        self.text.lines().map(str::trim).filter(|line| !line.is_empty() && comment(line).is_none())
    }

    fn check_unedited(&self, settings: &Settings) -> Result<Result<(), EngineError>, DecodeError> {
        let FewestForm::Qdimacs { max_clues, options } = self.question.form else {
            return Ok(Ok(()));
        };
        match qbf::problem(&self.question.grid, max_clues, &options, &settings.budget) {
            Ok(made) if !made.text.lines().eq(self.body()) => Err(DecodeError::Formula(
                "the clauses are not those that the header describes, so `false` says nothing about the grid".into(),
            )),
            made => Ok(made.map(drop).map_err(EngineError::from)),
        }
    }

    /// Whether some cells hit each set of a hitting-set problem.
    fn is_hit_by(&self, cells: &CellSet) -> bool {
        // The first line is the `p` line or the objective, and only soft clauses have a minus.
        let mut sets = self.body().skip(1).filter(|line| !line.contains('-'));
        sets.all(|set| {
            let mut members =
                set.split_ascii_whitespace().skip(1).filter_map(|word| match self.question.form {
                    FewestForm::Opb => word.strip_prefix('x')?.parse::<usize>().ok(),
                    _ => word.parse().ok(),
                });
            members.any(|variable| cells.iter().any(|cell| cell.index() + 1 == variable))
        })
    }
}

fn read_question(fields: &HeaderFields) -> Result<Fewest, String> {
    fields.check_versions()?;
    let rules = fields.read("rules", serde_json::from_str::<Rules>)?;
    let grid = fields.read("grid", |text| Grid::parse(&rules, text))?;
    let form = match fields.get("to") {
        Some("wcnf") => FewestForm::Wcnf,
        Some("opb") => FewestForm::Opb,
        Some("qdimacs") => FewestForm::Qdimacs {
            max_clues: fields.read("max_clues", str::parse::<usize>)?,
            options: fields.read("options", serde_json::from_str)?,
        },
        _ => return Err("the header's `to` is none of qdimacs, wcnf and opb".into()),
    };
    Ok(Fewest { grid, form, alphabet: fields.alphabet(&rules)? })
}

/// What a solver printed.
#[derive(Debug, PartialEq)]
enum Said {
    /// These are the clues, and whether they are said to be the fewest.
    Cells(CellSet, bool),
    No,
    Unknown,
}

impl Said {
    /// Reads QDIMACS output, and that of the MaxSAT evaluations, old and new, and of the
    /// pseudo-Boolean competitions. Of several models the last is the best.
    fn read(answer: impl BufRead, rules: &Rules) -> Result<Self, String> {
        let (mut cells, mut holds, mut is_optimal) = (None::<CellSet>, None, false);
        let mut is_in_model = false;
        for (index, line) in answer.lines().enumerate() {
            let line = line.map_err(|cause| cause.to_string())?;
            let words: Vec<&str> = line.split_ascii_whitespace().collect();
            let was_in_model =
                std::mem::replace(&mut is_in_model, matches!(words[..], ["v" | "V", ..]));
            match words[..] {
                ["v" | "V", ref values @ ..] => {
                    let known = cells.take().filter(|_| was_in_model).unwrap_or_default();
                    let all = with_values(known, values, rules);
                    cells = Some(all.map_err(|word| {
                        format!("line {}: {word:.20?} is not a literal", index + 1)
                    })?);
                }
                ["s", "OPTIMUM", "FOUND"] => (holds, is_optimal) = (Some(Some(true)), true),
                ["s", "cnf", "1", ..] | ["s", "SATISFIABLE"] | ["SAT"] => holds = Some(Some(true)),
                ["s", "cnf", "0", ..] | ["s", "UNSATISFIABLE"] | ["UNSAT"] => {
                    holds = Some(Some(false))
                }
                ["s", "cnf", "-1", ..] | ["s", "UNKNOWN"] | ["UNKNOWN"] => holds = Some(None),
                _ => {}
            }
        }
        match (holds, cells) {
            (Some(Some(false)), _) => Ok(Self::No),
            (_, Some(cells)) => Ok(Self::Cells(cells, is_optimal)),
            (Some(None), None) => Ok(Self::Unknown),
            (Some(Some(true)), None) => {
                Err("there is a verdict, but no values follow (DepQBF prints them with --qdo)"
                    .into())
            }
            (None, None) => {
                Err("there is no verdict, such as `s OPTIMUM FOUND` or `s cnf 1`".into())
            }
        }
    }
}

/// Adds the cells that a line of values makes clues, or gives the word that is no value.
fn with_values<'w>(
    mut cells: CellSet,
    values: &[&'w str],
    rules: &Rules,
) -> Result<CellSet, &'w str> {
    for &word in values {
        if word.len() == rules.cell_count() && word.bytes().all(|bit| b"01".contains(&bit)) {
            rules.cells().zip(word.bytes()).filter(|&(_, bit)| bit == b'1').for_each(
                |(cell, _)| {
                    cells.insert(cell);
                },
            );
        } else {
            let literal: i64 = word.replacen('x', "", 1).parse().map_err(|_| word)?;
            if (1..=rules.cell_count() as i64).contains(&literal) {
                cells.insert(Cell::new(literal as usize - 1));
            }
        }
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::rules;

    #[test]
    fn each_kind_of_solver_is_understood() {
        let cells =
            |is_optimal| Ok(Said::Cells([1, 15].map(Cell::new).into_iter().collect(), is_optimal));
        for (text, meaning) in [
            ("s cnf 1 90 400\nV -1 0\nV 2 0\nV 16 0\nV 40 0\n", cells(false)),
            ("v 1 3\no 5\nv -1 2\nv 16 0\no 2\ns OPTIMUM FOUND\n", cells(true)),
            ("o 2\r\ns OPTIMUM FOUND\r\nv 0100000000000001\r\n", cells(true)),
            ("s SATISFIABLE\nv -x1 x2 -x3 x16\n", cells(false)),
            ("s cnf 0 90 400\nV 20 0\n", Ok(Said::No)),
            ("UNSAT\n", Ok(Said::No)),
            ("s UNKNOWN\n", Ok(Said::Unknown)),
            ("v 1 two", Err("line 1: \"two\" is not a literal".into())),
        ] {
            assert_eq!(Said::read(text.as_bytes(), &rules(4, &[])), meaning, "{text}");
        }
        assert!(Said::read("SAT".as_bytes(), &rules(4, &[])).unwrap_err().contains("--qdo"));
    }
}
