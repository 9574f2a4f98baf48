//! Finds what is wrong with each record by itself.

use std::fmt;

use itertools::Itertools;

use super::{Fault, FaultKind, Fingerprint, Fingerprinter};
use crate::engine::{Engine, EngineError, Removal, Verdict};
use crate::format::Record;
use crate::model::{Budget, Grid, Puzzle};

/// What was found out about one record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Its faults.
    pub faults: Vec<Fault>,
    /// Its fingerprint, unless time ran out before that.
    pub fingerprint: Option<Fingerprint>,
    /// Whether every check was finished. If not, it may have more faults.
    pub is_complete: bool,
}

/// Examines records for some kinds of fault, and spends no time on the others.
pub struct Examiner {
    engine: Box<dyn Engine>,
    kinds: Vec<FaultKind>,
    budget: Budget,
    prints: Fingerprinter,
}

impl fmt::Debug for Examiner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Examiner").field("kinds", &self.kinds).finish_non_exhaustive()
    }
}

impl Examiner {
    /// An examiner that looks for `kinds`. Give it the budget that `engine` was built with.
    ///
    /// Unless `kinds` has isomorphs or overlap, a fingerprint takes each puzzle for a class of its own.
    pub fn new(engine: Box<dyn Engine>, kinds: &[FaultKind], budget: &Budget) -> Self {
        let by_class =
            kinds.iter().any(|kind| [FaultKind::Isomorph, FaultKind::Overlap].contains(kind));
        let prints = if by_class { Fingerprinter::of_classes() } else { Fingerprinter::default() };
        Self { engine, kinds: kinds.to_vec(), budget: budget.clone(), prints }
    }

    /// A report for each record. Engines are much faster with many at once. Stated solutions are
    /// checked if the records were read with [them](crate::format::ReadOptions::solutions).
    ///
    /// Fails if the engine does. A spent budget is no error here: it leaves a report
    /// [incomplete](Report::is_complete).
    pub fn examine(&mut self, records: &[Record]) -> Result<Vec<Report>, EngineError> {
        let mut reports = records.iter().map(|record| self.start_report(record)).collect_vec();
        if self.wants(&[FaultKind::Unsolvable, FaultKind::Ambiguous, FaultKind::NonMinimal]) {
            self.solve(records, &mut reports)?;
        }
        for report in &mut reports {
            report.faults.retain(|fault| self.kinds.contains(&fault.kind()));
            report.faults.sort_by_key(Fault::kind);
        }
        Ok(reports)
    }

    fn wants(&self, kinds: &[FaultKind]) -> bool {
        kinds.iter().any(|kind| self.kinds.contains(kind))
    }

    fn start_report(&mut self, record: &Record) -> Report {
        let fingerprint = self.prints.of(&record.puzzle, &self.budget).ok();
        let wrong = record.stated_solution().and_then(|stated| objection(&record.puzzle, stated));
        let faults = Vec::from_iter(wrong.map(Fault::WrongSolution));
        Report { faults, fingerprint, is_complete: fingerprint.is_some() }
    }

    fn solve(&mut self, records: &[Record], reports: &mut [Report]) -> Result<(), EngineError> {
        let puzzles = records.iter().map(|record| &record.puzzle).collect_vec();
        let mut unique = Vec::new();
        for ((verdict, puzzle), report) in
            self.engine.check_batch(&puzzles).into_iter().zip(puzzles).zip(reports)
        {
            match verdict {
                Ok(Verdict::Unique(solution)) => unique.push((puzzle, solution, report)),
                Ok(Verdict::Multiple(first, second)) => {
                    report.faults.push(Fault::Ambiguous(first, second))
                }
                Ok(Verdict::None) => report.faults.push(Fault::Unsolvable),
                Err(EngineError::Stopped) => report.is_complete = false,
                Err(error) => return Err(error),
            }
        }
        if self.wants(&[FaultKind::NonMinimal]) {
            self.find_redundant_clues(&mut unique)?;
        }
        Ok(())
    }

    fn find_redundant_clues(
        &mut self,
        unique: &mut [(&Puzzle, Grid, &mut Report)],
    ) -> Result<(), EngineError> {
        let clues = unique.iter().map(|(puzzle, ..)| puzzle.clues().collect_vec()).collect_vec();
        let removals = unique.iter().zip(&clues).flat_map(|((puzzle, solution, _), clues)| {
            clues.chunks(1).map(move |clues| Removal { puzzle, solution, clues })
        });
        let mut needed = match self.engine.needed_batch(&removals.collect_vec()) {
            Err(EngineError::Stopped) => {
                unique.iter_mut().for_each(|(.., report)| report.is_complete = false);
                return Ok(());
            }
            needed => needed?.into_iter(),
        };
        for ((.., report), mut clues) in unique.iter_mut().zip(clues) {
            clues.retain(|_| needed.next() == Some(false));
            report.faults.extend((!clues.is_empty()).then_some(Fault::NonMinimal(clues)));
        }
        Ok(())
    }
}

/// Why a stated solution does not solve a puzzle. This needs no solver.
pub(crate) fn objection(puzzle: &Puzzle, stated: Result<&Grid, &str>) -> Option<String> {
    match stated {
        Err(cause) => Some(cause.into()),
        Ok(grid) => {
            let clue = puzzle.clues().find(|clue| !clue.holds_in(grid))?;
            Some(format!("it breaks the clue {}", clue.name(puzzle.rules())))
        }
    }
}
