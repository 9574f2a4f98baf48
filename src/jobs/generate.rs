//! Random puzzles, made on many threads.

use std::num::NonZeroU64;

use super::observer::stop_if;
use super::{JobError, Observer, Settings, fresh_seed, in_order};
use crate::engine::EngineKind;
use crate::format::Alphabet;
use crate::model::Rules;
use crate::search::generate::{
    GenerateError, GenerateOptions, Generated, Generator, LARGEST_QUICK, Miss, batches,
};

/// Makes random puzzles. They depend on the seed, but not on the threads.
///
/// ```
/// use std::ops::ControlFlow;
/// use cluesat::jobs::{Generate, GenerateEnd, Settings};
/// use cluesat::model::Rules;
/// use cluesat::search::generate::Generated;
///
/// let mut made = Vec::new();
/// let end = Generate::new(&Rules::classic(6)?, 3).run(&Settings::default(), &mut |one: Generated| {
///     made.push(one.puzzle);
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!((end, made.len()), (GenerateEnd::Complete, 3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generate {
    /// The rules.
    pub rules: Rules,
    /// How many puzzles.
    pub count: u64,
    /// What they must be like.
    pub options: GenerateOptions,
    /// Give up when this many grids in a row yield no puzzle. The default is 10,000, or 20 past 9×9
    /// and for a rating.
    pub attempts: Option<NonZeroU64>,
}

/// Why [`Generate`] has made no more puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum GenerateEnd {
    /// There are as many as were asked for.
    Complete,
    /// The rules have no grid.
    NoGrid,
    /// This many attempts in a row gave no such puzzle, which proves nothing.
    GaveUp(u64),
}

impl Generate {
    /// A request for some minimal puzzles.
    pub fn new(rules: &Rules, count: u64) -> Self {
        Self { rules: rules.clone(), count, options: GenerateOptions::default(), attempts: None }
    }

    /// Shows each puzzle. Past 9×9, the one that the budget interrupts is shown too: it is unique,
    /// and its minimality unknown.
    ///
    /// # Errors
    /// If no puzzle can meet the options, the engine fails, or the job is stopped.
    pub fn run(
        &self,
        settings: &Settings,
        observer: &mut dyn Observer<Generated>,
    ) -> Result<GenerateEnd, JobError> {
        let (settings, options) = (&settings.with_own_budget(), &self.options);
        let seed = settings.seed.unwrap_or_else(fresh_seed);
        observer.begin(Some(seed), Alphabet::default());
        let generator = Generator::new(&self.rules, options, seed).map_err(JobError::unfit)?;
        settings.build_engine()?;
        let has_lanes = generator.is_batched()
            && matches!(settings.engine.kind, EngineKind::Auto | EngineKind::Native);
        let attempts = if options.can_miss() && self.count > 0 { u64::MAX } else { self.count };
        let is_quick = self.rules.size() <= LARGEST_QUICK && !generator.climbs();
        let patience = self.attempts.map_or(if is_quick { 10_000 } else { 20 }, u64::from);
        let until_hint = Some(if is_quick { 32 } else { 1 }.min(patience));
        let mut tally =
            Attempts { request: self, observer, made: 0, misses: 0, patience, until_hint };
        let early_end = in_order(
            batches(attempts, has_lanes),
            settings,
            4 * settings.threads,
            || settings.build_engine(),
            |engine, numbers, _| match engine {
                Ok(engine) => generator.attempts(engine.as_mut(), numbers, &settings.budget),
                Err(error) => Err(error.clone().into()),
            },
            |outcomes| tally.take(outcomes).transpose().map_or(Ok(()), Err),
        );
        early_end.err().unwrap_or(Ok(GenerateEnd::Complete))
    }
}

/// Shows the attempts' puzzles until there are enough.
struct Attempts<'a> {
    request: &'a Generate,
    observer: &'a mut dyn Observer<Generated>,
    made: u64,
    misses: u64,
    patience: u64,
    /// How many more attempts must miss for lack of padding, and none otherwise, before that is said.
    until_hint: Option<u64>,
}

impl Attempts<'_> {
    fn take(
        &mut self,
        outcomes: Result<Vec<Result<Generated, Miss>>, GenerateError>,
    ) -> Result<Option<GenerateEnd>, JobError> {
        let is_quick = self.request.rules.size() <= LARGEST_QUICK;
        let outcomes = match outcomes {
            Ok(outcomes) => outcomes,
            Err(GenerateError::NoGrid) => return Ok(Some(GenerateEnd::NoGrid)),
            Err(GenerateError::Stopped(unfinished)) => {
                let _ = unfinished.filter(|_| !is_quick).map(|made| self.observer.result(*made));
                return Err(JobError::Stopped(None));
            }
            Err(error) => return Err(JobError::failed(error)),
        };
        for outcome in outcomes {
            self.misses += 1;
            let needs_padding = outcome == Err(Miss::NeedsPadding) && !self.request.options.pad;
            self.until_hint = self.until_hint.filter(|_| needs_padding).map(|left| left - 1);
            if self.until_hint.take_if(|left| *left == 0).is_some() {
                self.observer.note(
                    "so far the minimal puzzles are too hard or have too few clues; \
                     --pad adds clues to meet the request",
                );
            }
            if let Ok(made) = outcome {
                (self.made, self.misses) = (self.made + 1, 0);
                stop_if(self.observer.result(made))?;
            }
            if self.misses >= self.patience {
                return Ok(Some(GenerateEnd::GaveUp(self.misses)));
            } else if self.made == self.request.count {
                return Ok(Some(GenerateEnd::Complete));
            }
        }
        stop_if(self.observer.progress(self.made as f64 / self.request.count as f64))?;
        Ok(None)
    }
}
