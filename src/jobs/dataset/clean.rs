//! Sorting a data set's good records from the others.

use itertools::Itertools;

use super::each_record;
use crate::format::Record;
use crate::jobs::observer::stop_if;
use crate::jobs::{JobError, Observer, Settings, Source};
use crate::model::Stopped;
use crate::search::audit::{Examiner, Fault, FaultKind, Fingerprint, Ledger};

/// Tells which records to drop: those with a fault, those of a class that an earlier good record
/// has, and those of a class that another set has. A puzzle that is merely not minimal stays.
///
/// ```
/// use std::ops::ControlFlow;
/// use cluesat::jobs::{self, Clean, Settings};
/// use cluesat::model::{Puzzle, Rules};
/// use cluesat::search::audit::FaultKind;
///
/// let rules = Rules::classic(4)?;
/// let set = ["..1.3.....32....", "..2.3.....31....", "................"];
/// let mut set = jobs::puzzles(set.map(|text| Puzzle::parse(&rules, text).unwrap()));
/// let mut reasons = Vec::new();
/// Clean::default().run(&mut set, None, &Settings::default(), &mut |(_, reason)| {
///     reasons.push(reason);
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(reasons, [None, Some(FaultKind::Isomorph), Some(FaultKind::Ambiguous)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clean {
    /// What is no reason to drop a record.
    pub keep: Vec<FaultKind>,
}

impl Clean {
    /// Shows every record in order, with the reason to drop it if there is one. Stated solutions
    /// are checked if the records were read with [them](crate::format::ReadOptions::solutions).
    ///
    /// # Errors
    /// If a record of either set cannot be read, the engine fails, or the job is stopped.
    pub fn run(
        &self,
        set: &mut dyn Source,
        against: Option<&mut dyn Source>,
        settings: &Settings,
        observer: &mut dyn Observer<(Record, Option<FaultKind>)>,
    ) -> Result<(), JobError> {
        let counts = |kind: &FaultKind| match kind {
            FaultKind::NonMinimal => false,
            FaultKind::Overlap if against.is_none() => false,
            kind => !self.keep.contains(kind),
        };
        let kinds = FaultKind::ALL.iter().copied().filter(counts).collect_vec();
        let (mut own, mut other) = (Ledger::default(), Ledger::default());
        if let Some(against) = against.filter(|_| kinds.contains(&FaultKind::Overlap)) {
            examine(against, &[FaultKind::Overlap], settings, |_, (_, fingerprint)| {
                if other.find(fingerprint).is_none() {
                    other.enter(fingerprint, ());
                }
                Ok(())
            })?;
        }
        examine(set, &kinds, settings, |record, (fault, fingerprint)| {
            let overlap = || other.find(fingerprint).map(|_| FaultKind::Overlap);
            let reason = fault.or_else(overlap).or_else(|| {
                let is_exact = own.enter(fingerprint, ())?.is_exact;
                let kind = if is_exact { FaultKind::Duplicate } else { FaultKind::Isomorph };
                kinds.contains(&kind).then_some(kind)
            });
            stop_if(observer.result((record, reason)))
        })
    }
}

/// Has `take` see each record with its first fault and its fingerprint.
fn examine(
    set: &mut dyn Source,
    kinds: &[FaultKind],
    settings: &Settings,
    take: impl FnMut(Record, (Option<FaultKind>, Fingerprint)) -> Result<(), JobError> + Send,
) -> Result<(), JobError> {
    each_record(
        set,
        settings,
        |own| Ok(Examiner::new(own.build_engine()?, kinds, &own.budget)),
        |examiner, chunk, _| {
            let findings = examiner.examine(&chunk.records)?.into_iter().map(|report| {
                let fingerprint = report.fingerprint.filter(|_| report.is_complete);
                Ok((report.faults.first().map(Fault::kind), fingerprint.ok_or(Stopped)?))
            });
            findings.collect()
        },
        take,
    )
}
