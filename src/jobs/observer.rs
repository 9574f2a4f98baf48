//! Who is shown what a job finds.

use std::ops::ControlFlow;

use super::JobError;
use crate::format::{Alphabet, ReadError};
use crate::model::Stopped;

/// Takes a job's results in order, and news of its progress. A closure takes the results alone.
///
/// It is called by one thread at a time, though not always the same one. A break stops the job.
pub trait Observer<T>: Send {
    /// Takes a result. Those that a folder holds come first.
    fn result(&mut self, result: T) -> ControlFlow<()>;

    /// Takes, before any result, the seed of a job that has one and the alphabet of its inputs.
    fn begin(&mut self, _seed: Option<u64>, _alphabet: Alphabet) {}

    /// Takes a part of the input that cannot be read, or does not suit the job.
    fn fault(&mut self, _fault: &ReadError) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Takes the share of the work that is done, from 0 to 1. A stream has no known length, so its
    /// job gives 0 after each chunk: a good moment to flush.
    fn progress(&mut self, _done: f64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Takes a few words on how the job stands, which replace the last ones.
    fn status(&mut self, _text: &str) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Takes a remark that a person should get to read.
    fn note(&mut self, _text: &str) {}
}

impl<T, F: FnMut(T) -> ControlFlow<()> + Send> Observer<T> for F {
    fn result(&mut self, result: T) -> ControlFlow<()> {
        self(result)
    }
}

/// Passes everything on to an observer of another kind of result.
pub(super) struct Converted<'a, T, F>(pub &'a mut dyn Observer<T>, pub F);

impl<S, T, F: FnMut(S) -> Option<T> + Send> Observer<S> for Converted<'_, T, F> {
    fn result(&mut self, result: S) -> ControlFlow<()> {
        (self.1)(result).map_or(ControlFlow::Break(()), |result| self.0.result(result))
    }

    fn begin(&mut self, seed: Option<u64>, alphabet: Alphabet) {
        self.0.begin(seed, alphabet);
    }

    fn fault(&mut self, fault: &ReadError) -> ControlFlow<()> {
        self.0.fault(fault)
    }

    fn progress(&mut self, done: f64) -> ControlFlow<()> {
        self.0.progress(done)
    }

    fn status(&mut self, text: &str) -> ControlFlow<()> {
        self.0.status(text)
    }

    fn note(&mut self, text: &str) {
        self.0.note(text);
    }
}

/// An observer's break, for use with `?`.
pub(super) fn stop_if(flow: ControlFlow<()>) -> Result<(), JobError> {
    Ok(Stopped::at_break(flow)?)
}
