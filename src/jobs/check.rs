//! Batch checks: each puzzle's verdict, and on request its minimality, the reason and a certificate.

use itertools::Itertools;

use super::certify::in_time;
use super::observer::stop_if;
use super::{
    Certify, Certifying, Chunk, JobError, Observer, Settings, Source, answer_chunks, unfit_record,
    unless_stopped,
};
use crate::certificate::Certifier;
use crate::engine::{Effort, Engine, EngineError, Verdict};
use crate::format::Record;
use crate::model::{Budget, Cell, Clue, Puzzle, Rule, Stopped};
use crate::search::minimal::redundant_clues;
use crate::search::setting::redundant_rules;
use crate::search::why::{conflict, distinguishing_clue};

/// Tells whether each puzzle has exactly one solution.
///
/// ```
/// use std::ops::ControlFlow;
/// use cluesat::jobs::{self, Check, Checked, Settings};
/// use cluesat::model::{Puzzle, Rules};
///
/// let rules = Rules::classic(4)?;
/// let mut puzzles = jobs::puzzles([Puzzle::parse(&rules, "..1.3.....32....")?, Puzzle::empty(&rules)]);
/// let mut verdicts = Vec::new();
/// Check::default().run(&mut puzzles, &Settings::default(), &mut |(_, checked): (_, Checked)| {
///     verdicts.push(checked.verdict_name());
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(verdicts, ["unique", "multiple"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// Also find the redundant clues and named rules of each unique puzzle.
    pub minimal: bool,
    /// Also find why each other puzzle is not unique.
    pub why: bool,
    /// Also give the engine's effort, for which it takes one puzzle at a time.
    pub effort: bool,
    /// Also certify the strongest claim about each puzzle.
    pub certify: Option<Certify>,
}

/// What is known of one puzzle. `None` is what was not asked, or what time did not allow.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checked {
    /// Its solutions, counted to two.
    pub verdict: Option<Verdict>,
    /// The clues of a unique puzzle that could each go.
    pub redundant: Option<Vec<Clue>>,
    /// The named rules of a unique puzzle that could each go.
    pub redundant_rules: Option<Vec<Rule>>,
    /// Why it is not unique.
    pub why: Option<NotUnique>,
    /// Whether there was time for its certificate.
    pub certified: Option<bool>,
    /// The engine's effort.
    pub effort: Option<Effort>,
}

impl Checked {
    /// `none`, `unique`, `multiple`, or `unknown` if time ran out.
    pub fn verdict_name(&self) -> &'static str {
        self.verdict.as_ref().map_or("unknown", Verdict::name)
    }
}

/// Why a puzzle is not unique.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NotUnique {
    /// These clues have no solution, and each is needed for that.
    Conflict(Vec<Clue>),
    /// Time ran out before the conflict was minimal.
    UnknownConflict,
    /// Where two solutions differ, and a clue that only the first fits.
    Difference(Vec<Cell>, Clue),
}

impl Check {
    /// Shows each record with its answer, in order. A record that time did not allow has no verdict.
    ///
    /// # Errors
    /// If the engine is missing, a certificate fails, or the observer breaks.
    pub fn run(
        &self,
        source: &mut (impl Source + ?Sized),
        settings: &Settings,
        observer: &mut dyn Observer<(Record, Checked)>,
    ) -> Result<(), JobError> {
        let own = settings.with_own_budget();
        let certifying = self.certify.as_ref().map(|certify| certify.begin(&own)).transpose()?;
        let certifier = certifying.as_ref().map(Certifying::certifier);
        let mut is_whole = true;
        let outcome = answer_chunks(
            source,
            &own,
            || Ok(own.build_engine()?),
            |engine, chunk, _| {
                let (engine, mut answers) = (engine.as_mut(), Vec::new());
                let keep = &mut |_: &Record, answer| answers.push(answer);
                self.answer(engine, &chunk.records, chunk.first, certifier, &own.budget, keep)?;
                Ok((chunk, answers))
            },
            |(Chunk { source, records, error, .. }, answers)| {
                is_whole &= error.is_none();
                for (record, answer) in records.into_iter().zip(answers) {
                    is_whole &= matches!(&answer, Ok(Checked { certified: Some(true), .. }));
                    stop_if(match answer {
                        Ok(checked) => observer.result((record, checked)),
                        Err(cause) => observer.fault(&unfit_record(&source, &record, cause)),
                    })?;
                }
                error.map_or(Ok(()), |error| stop_if(observer.fault(&error)))
            },
        );
        if let Some(certifying) = certifying {
            observer.note(&certifying.finish(is_whole && outcome.is_ok())?);
        }
        outcome
    }

    /// The work of one thread of [`Self::run`], for a caller of [`answer_chunks`] that has more to
    /// do on that thread. `first` is the place of the first record, which names its claim.
    ///
    /// # Errors
    /// If a certificate fails. An engine's failure goes to `take`, as it concerns one record.
    pub fn answer(
        &self,
        engine: &mut dyn Engine,
        records: &[Record],
        first: u64,
        certifier: Option<&Certifier>,
        budget: &Budget,
        take: &mut dyn FnMut(&Record, Result<Checked, EngineError>),
    ) -> Result<(), JobError> {
        let mut number = first;
        for records in records.chunks(if self.effort { 1 } else { usize::MAX }) {
            let puzzles = records.iter().map(|record| &record.puzzle).collect_vec();
            for (record, verdict) in records.iter().zip(engine.check_batch(&puzzles)) {
                number += 1;
                let mut answer = self.examine(engine, &record.puzzle, verdict, budget);
                if let Ok(checked) = &mut answer {
                    let certify = |to| certify(to, number, &record.puzzle, checked, engine, budget);
                    checked.certified = certifier.map(certify).transpose()?;
                    checked.effort = self.effort.then(|| engine.take_effort());
                }
                take(record, answer);
            }
        }
        Ok(())
    }

    fn examine(
        &self,
        engine: &mut dyn Engine,
        puzzle: &Puzzle,
        verdict: Result<Verdict, EngineError>,
        budget: &Budget,
    ) -> Result<Checked, EngineError> {
        let mut checked = Checked { verdict: unless_stopped(verdict)?, ..Checked::default() };
        match &checked.verdict {
            Some(Verdict::Unique(solution)) if self.minimal => {
                checked.redundant = unless_stopped(redundant_clues(engine, puzzle, solution))?;
                let spare = unless_stopped(redundant_rules(engine, puzzle, solution))?;
                let rule = |index: usize| puzzle.rules().spec().rules[index].clone();
                checked.redundant_rules = spare.map(|all| all.into_iter().map(rule).collect());
            }
            Some(Verdict::Multiple(first, second)) if self.why => {
                let cells = first.difference(second).iter().collect();
                checked.why = distinguishing_clue(puzzle, first, second)
                    .map(|clue| NotUnique::Difference(cells, clue));
            }
            Some(Verdict::None) if self.why => {
                checked.why = Some(match conflict(puzzle, budget) {
                    Ok(Some(clues)) => NotUnique::Conflict(clues),
                    Err(Stopped) => NotUnique::UnknownConflict,
                    Ok(None) => {
                        let cause = "the engine found no solution, but the SAT solver finds one";
                        return Err(EngineError::Failed(cause.into()));
                    }
                });
            }
            _ => {}
        }
        Ok(checked)
    }
}

/// Certifies the strongest claim that was found, and tells whether there was time.
fn certify(
    certifier: &Certifier,
    number: u64,
    puzzle: &Puzzle,
    checked: &Checked,
    engine: &mut dyn Engine,
    budget: &Budget,
) -> Result<bool, JobError> {
    let made = match (&checked.verdict, checked.redundant.as_deref()) {
        (None, _) => return Ok(false),
        (Some(Verdict::Unique(solution)), Some([])) => {
            certifier.minimal(number, puzzle, solution, engine, budget)
        }
        (Some(verdict), _) => certifier.verdict(number, puzzle, verdict, budget),
    };
    Ok(in_time(made, format_args!("puzzle {number}"))?.is_some())
}
