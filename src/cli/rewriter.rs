//! Prints a job's records in the format in which they were read.

use std::ops::ControlFlow;
use std::path::Path;

use serde_json::Value;

use super::context::Context;
use super::output::{Output, formats};
use super::status::{Failure, Outcome, Status, note};
use cluesat::format::{Alphabet, ReadError, Record, RecordWriter};
use cluesat::jobs::{JobError, Observer};

const FLUSH_BYTES: usize = 1 << 16;

/// The name that [`formats`] has for the format of a record.
pub fn format_of(record: &Record) -> &'static str {
    formats::named_by(&Path::new("rows").with_extension(record.extension()))
        .unwrap_or(formats::TEXT)
}

/// The output, which is opened once the first record has shown its format.
pub struct Rewriter<'a> {
    context: &'a Context,
    writer: RecordWriter<Vec<u8>>,
    opened: Option<(Output, Record)>,
    pub status: Status,
}

impl<'a> Rewriter<'a> {
    pub fn new(context: &'a Context) -> Self {
        Self { context, writer: RecordWriter::new(Vec::new()), opened: None, status: Status::Done }
    }

    /// Takes note of a record's format, even if the record is not to be printed.
    pub fn open(&mut self, like: &Record) -> Result<(), Failure> {
        if self.opened.is_none() {
            self.context.set_format(format_of(like));
            self.opened = Some((self.context.output()?, like.clone()));
            if self.context.json && format_of(like) != formats::JSON {
                let cause = "the rows keep the format of the input, so --json has no effect";
                return Err(Failure::error(cause));
            }
        }
        Ok(())
    }

    pub fn write(&mut self, record: &Record, added: &[(&str, Value)]) -> Result<(), Failure> {
        self.open(record)?;
        self.writer.write(record, added).map_err(|cause| unwritable(record, &cause))?;
        match &mut self.opened {
            Some((output, _)) if self.writer.get_mut().len() >= FLUSH_BYTES => {
                output.print_with(|page| page.text = std::mem::take(self.writer.get_mut()))
            }
            _ => Ok(()),
        }
    }

    /// Prints what is left, and ends as the job has.
    pub fn finish(self, ended: Result<(), Failure>) -> Outcome {
        let Some((mut output, first)) = self.opened else {
            return ended.and(Err(Failure::error("the input has no puzzle")));
        };
        let rest = self.writer.finish_like(&first).map_err(Failure::error)?;
        let printed = output.print_with(|page| (page.text, page.status) = (rest, self.status));
        ended.and(printed)?;
        output.finish()
    }
}

pub fn unwritable(record: &Record, cause: &std::io::Error) -> Failure {
    Failure::error(format_args!("the row of line {} cannot be written: {cause}", record.line))
}

/// Runs a job whose results `take` may fail on. That failure, or any fault, ends the job.
pub fn observed<T>(
    context: &Context,
    take: impl FnMut(T) -> Result<(), Failure> + Send,
    job: impl FnOnce(&mut dyn Observer<T>) -> Result<(), JobError>,
) -> Result<(), Failure> {
    let mut taker = Taker { take, is_seed_given: context.given_seed.is_some(), ended: Ok(()) };
    let ended = job(&mut taker);
    taker.ended.and(ended.map_err(Failure::from))
}

struct Taker<F> {
    take: F,
    is_seed_given: bool,
    ended: Result<(), Failure>,
}

impl<T, F: FnMut(T) -> Result<(), Failure> + Send> Observer<T> for Taker<F> {
    fn result(&mut self, result: T) -> ControlFlow<()> {
        self.ended = (self.take)(result);
        if self.ended.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn begin(&mut self, seed: Option<u64>, _: Alphabet) {
        if let Some(seed) = seed.filter(|_| !self.is_seed_given) {
            note(format_args!("seed: {seed}"));
        }
    }

    fn fault(&mut self, fault: &ReadError) -> ControlFlow<()> {
        self.ended = Err(Failure::error(fault));
        ControlFlow::Break(())
    }
}
