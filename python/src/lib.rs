//! The native half of the Python package: it converts values and calls the library.
//!
//! Whatever can take long is a [`job::Job`], which runs on a thread of its own and runs no Python
//! code. The Python half waits for it in short steps, so Ctrl-C is seen between them.
//! `cluesat/_native.pyi` has the types.

mod batch;
mod board;
mod fields;
mod formula;
mod job;
mod lent;
mod list;
mod questions;
mod reading;
mod reporter;
mod request;
mod searches;
mod source;
mod streams;

use std::fmt::Display;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        board::Board,
        formula::Encoded,
        job::Job,
        lent::Strings,
        reading::{Reading, read_rules},
        request::Request,
    };
}

fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Reads arguments that come as JSON. An error names the argument, and not its place in the text.
fn arguments<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    let value: serde_json::Value = serde_json::from_str(json).map_err(value_error)?;
    serde_path_to_error::deserialize(value).map_err(value_error)
}
