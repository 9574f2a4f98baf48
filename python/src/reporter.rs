//! The way from a job's threads to Python.

use std::ops::ControlFlow;
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cluesat::format::{Alphabet, ReadError};
use cluesat::jobs::{JobError, Observer};
use cluesat::model::Stopped;
use serde_json::Value;

use crate::fields::Fields;

/// A job's summary, or why it ended early.
pub type Ending = Result<Value, JobError>;

pub enum Event {
    Result(Fields),
    Fault(String),
    Note(String),
    End(Ending),
}

/// The share of the work that is done, and a few words on it. Only the latest counts.
#[derive(Clone, Default)]
pub struct Progress(Arc<Mutex<(f64, String)>>);

impl Progress {
    pub fn lock(&self) -> MutexGuard<'_, (f64, String)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Reporter {
    pub events: SyncSender<Event>,
    pub progress: Progress,
}

impl Reporter {
    /// Waits while Python lags behind, and breaks once it has stopped listening.
    pub fn send(&self, event: Event) -> ControlFlow<()> {
        self.events.send(event).map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }

    pub fn result(&self, fields: Fields) -> Result<(), Stopped> {
        Stopped::at_break(self.send(Event::Result(fields)))
    }

    pub fn fault(&self, fault: &ReadError) -> Result<(), Stopped> {
        Stopped::at_break(self.send(Event::Fault(fault.to_string())))
    }

    /// Sends a job's only result.
    pub fn answer(&self, fields: Fields) -> Ending {
        self.result(fields)?;
        Ok(Value::Null)
    }

    /// An observer that sends what `convert` makes of each result.
    pub fn observer<T>(
        &self,
        convert: impl FnMut(T, Alphabet) -> Vec<Fields> + Send,
    ) -> impl Observer<T> {
        Converting { reporter: self, alphabet: Alphabet::default(), convert }
    }
}

struct Converting<'a, F> {
    reporter: &'a Reporter,
    alphabet: Alphabet,
    convert: F,
}

impl<T, F: FnMut(T, Alphabet) -> Vec<Fields> + Send> Observer<T> for Converting<'_, F> {
    fn result(&mut self, result: T) -> ControlFlow<()> {
        let results = (self.convert)(result, self.alphabet);
        results.into_iter().try_for_each(|fields| self.reporter.send(Event::Result(fields)))
    }

    fn begin(&mut self, _: Option<u64>, alphabet: Alphabet) {
        self.alphabet = alphabet;
    }

    fn fault(&mut self, fault: &ReadError) -> ControlFlow<()> {
        self.reporter.send(Event::Fault(fault.to_string()))
    }

    fn progress(&mut self, done: f64) -> ControlFlow<()> {
        self.reporter.progress.lock().0 = done;
        ControlFlow::Continue(())
    }

    fn status(&mut self, text: &str) -> ControlFlow<()> {
        text.clone_into(&mut self.reporter.progress.lock().1);
        ControlFlow::Continue(())
    }

    fn note(&mut self, text: &str) {
        let _ = self.reporter.send(Event::Note(text.to_owned()));
    }
}
