//! Work on a thread of its own.

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use cluesat::jobs::JobError;
use cluesat::model::Budget;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::fields::Json;
use crate::formula::Encoded;
use crate::reporter::{Event, Progress, Reporter};
use crate::request::{Call, Request};
use crate::source::Boards;
use crate::value_error;

/// How far a job may run ahead of Python.
const BACKLOG: usize = 64;
/// The longest that Python goes without looking for a signal.
const STEP: Duration = Duration::from_millis(50);
/// As deep as the stacks of the library's own threads.
const STACK_BYTES: usize = 8 << 20;

/// A request that is running.
#[pyclass(frozen, module = "cluesat._native")]
pub struct Job {
    budget: Budget,
    events: Mutex<Option<Receiver<Event>>>,
    progress: Progress,
    thread: JoinHandle<()>,
}

impl Job {
    fn events(&self) -> MutexGuard<'_, Option<Receiver<Event>>> {
        self.events.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Job {
    #[new]
    fn new(request: &Request, inputs: Vec<Boards>, formula: Option<Encoded>) -> PyResult<Self> {
        let (task, settings) = (request.task.clone(), request.settings());
        let (events, receiver) = sync_channel(BACKLOG);
        let (budget, progress) = (settings.budget.clone(), Progress::default());
        let reporter = Reporter { events, progress: progress.clone() };
        let thread = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            let (inputs, reporter) = (inputs.into_iter(), &reporter);
            let ending = task.run(Call { settings: &settings, inputs, formula, reporter });
            let _ = reporter.send(Event::End(ending));
        })?;
        Ok(Self { budget, events: Mutex::new(Some(receiver)), progress, thread })
    }

    /// What has happened, after a short wait without the GIL. A failure is an event too, so that the
    /// results before it are not lost.
    fn take(&self, py: Python<'_>) -> PyResult<Vec<(&'static str, Py<PyAny>)>> {
        let events = py.detach(|| {
            let events = self.events();
            let Some(events) = events.as_ref() else {
                return Some(vec![Event::End(Err(JobError::Stopped(None)))]);
            };
            match events.recv_timeout(STEP) {
                Ok(first) => {
                    Some([first].into_iter().chain(events.try_iter().take(BACKLOG)).collect())
                }
                Err(RecvTimeoutError::Timeout) => Some(Vec::new()),
                Err(RecvTimeoutError::Disconnected) => None,
            }
        });
        let events = events.ok_or_else(|| PyRuntimeError::new_err("the job has crashed"))?;
        events.into_iter().map(|event| to_python(event, py)).collect()
    }

    #[getter]
    fn progress(&self) -> (f64, String) {
        self.progress.lock().clone()
    }

    /// Asks it to stop, and takes no more of its events.
    fn cancel(&self) {
        self.budget.cancel();
        *self.events() = None;
    }

    #[getter]
    fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.budget.cancel();
    }
}

fn to_python(event: Event, py: Python<'_>) -> PyResult<(&'static str, Py<PyAny>)> {
    let failed = |error: PyErr| ("failed", error.into_value(py).into_any());
    Ok(match event {
        Event::Result(fields) => ("result", fields.into_dict(py)?.into_any().unbind()),
        Event::Fault(text) => ("fault", text.into_py_any(py)?),
        Event::Note(text) => ("note", text.into_py_any(py)?),
        Event::End(Ok(summary)) => ("end", Json(summary).into_py_any(py)?),
        Event::End(Err(JobError::Stopped(summary))) => {
            ("stopped", summary.map(|summary| Json(summary.as_json().clone())).into_py_any(py)?)
        }
        Event::End(Err(JobError::Unfit(cause))) => failed(value_error(cause)),
        Event::End(Err(JobError::File(error))) => {
            failed(io::Error::new(error.cause.kind(), error.to_string()).into())
        }
        Event::End(Err(error)) => failed(PyRuntimeError::new_err(error.to_string())),
    })
}
