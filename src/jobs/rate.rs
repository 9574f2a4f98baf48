//! Batch ratings.

use itertools::Itertools;

use super::observer::stop_if;
use super::{
    Chunk, JobError, Observer, Settings, Source, answer_chunks, unfit_record, unless_stopped,
};
use crate::format::Record;
use crate::search::rate::{RateOptions, Rated, rate_batch};

/// [Rates](crate::search::rate) each puzzle of a stream.
///
/// ```
/// use std::ops::ControlFlow;
/// use cluesat::jobs::{self, Rate, Settings};
/// use cluesat::model::{Puzzle, Rules};
/// use cluesat::search::rate::Rated;
///
/// let rules = Rules::classic(4)?;
/// let mut puzzles = jobs::puzzles([Puzzle::parse(&rules, "..1.3.....32....")?, Puzzle::empty(&rules)]);
/// let mut depths = Vec::new();
/// Rate::default().run(&mut puzzles, &Settings::default(), &mut |(_, rated): (_, Option<Rated>)| {
///     depths.push(rated.and_then(|rated| rated.rating()).map(|rating| rating.depth));
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(depths, [Some(0), None]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rate {
    /// Which ratings are wanted.
    pub options: RateOptions,
}

impl Rate {
    /// Shows each record with its answer, in order, or with none if time did not allow one. A record
    /// whose rules have no ratings is a fault.
    ///
    /// # Errors
    /// If the engine is missing, or the observer breaks.
    pub fn run(
        &self,
        source: &mut (impl Source + ?Sized),
        settings: &Settings,
        observer: &mut dyn Observer<(Record, Option<Rated>)>,
    ) -> Result<(), JobError> {
        let own = settings.with_own_budget();
        own.build_engine()?;
        answer_chunks(
            source,
            &own,
            || Ok(own.build_engine()?),
            |engine, chunk, _| {
                let puzzles = chunk.records.iter().map(|record| &record.puzzle).collect_vec();
                let answers = rate_batch(engine.as_mut(), &puzzles, self.options, &own.budget);
                Ok((chunk, answers))
            },
            |(Chunk { source, records, error, .. }, answers)| {
                for (record, answer) in records.into_iter().zip(answers) {
                    stop_if(match unless_stopped(answer) {
                        Ok(Some(Rated::Refused(cause))) => {
                            let cause = format!("it cannot be rated: {cause}");
                            observer.fault(&unfit_record(&source, &record, cause))
                        }
                        Ok(rated) => observer.result((record, rated)),
                        Err(cause) => observer.fault(&unfit_record(&source, &record, cause)),
                    })?;
                }
                error.map_or(Ok(()), |error| stop_if(observer.fault(&error)))?;
                stop_if(observer.progress(0.0))
            },
        )
    }
}
