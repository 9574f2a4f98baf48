//! Jobs that make one data set of another. They keep the order of the records and all their fields,
//! so a [`RecordWriter`](crate::format::RecordWriter) can write them as they were read.
//!
//! A record that cannot be read ends the job, since the result would lack it.

mod augment;
mod clean;
mod parts;
mod split;

pub use augment::Augment;
pub use clean::Clean;
pub use parts::{Parts, PartsError};
pub use split::{Split, Strata};

use super::{Chunk, JobError, Settings, Source, answer_chunks};
use crate::format::Record;

/// Has `work` answer the records of each chunk on some thread, and `take` each in order.
fn each_record<S, T: Send>(
    source: &mut dyn Source,
    settings: &Settings,
    start: impl Fn(&Settings) -> Result<S, JobError> + Sync,
    work: impl Fn(&mut S, &Chunk, &Settings) -> Result<Vec<T>, JobError> + Sync,
    mut take: impl FnMut(Record, T) -> Result<(), JobError> + Send,
) -> Result<(), JobError> {
    let own = settings.with_own_budget();
    answer_chunks(
        source,
        &own,
        || start(&own),
        |state, chunk, _| {
            own.budget.check()?;
            Ok((work(state, &chunk, &own)?, chunk))
        },
        |(answers, Chunk { records, error, .. })| {
            records.into_iter().zip(answers).try_for_each(|(record, it)| take(record, it))?;
            error.map_or(Ok(()), |error| Err(error.into()))
        },
    )
}
