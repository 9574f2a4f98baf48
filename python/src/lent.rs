//! Python's arrays and strings, which a job's threads read where they are. A copy of a million
//! puzzles would cost about as much as checking them.

use std::ptr::NonNull;

use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

/// The cells of one board after another, and the size of each board.
#[derive(FromPyObject)]
pub struct Cells<T: Element>(PyBuffer<T>, pub usize);

impl<T: Element + Into<i64>> Cells<T> {
    pub fn board_count(&self) -> usize {
        self.0.item_count() / self.1.pow(2)
    }

    /// A byte for each cell of a board. The library refuses those that are too high for it.
    pub fn board(&self, index: usize) -> Result<Box<[u8]>, String> {
        let all = self.0.as_slice_ptr().ok_or("the array is not contiguous")?;
        // SAFETY: The buffer keeps its memory in place until it is dropped. As for NumPy's own
        // functions that run without the GIL, no other thread may write to it meanwhile.
        let cells = &unsafe { all.as_ref() }[index * self.1.pow(2)..][..self.1.pow(2)];
        let cells = cells.iter().map(|&cell| cell.into());
        if u8::try_from(cells.clone().fold(0, |bits, cell| bits | cell)).is_ok() {
            return Ok(cells.map(|cell| cell as u8).collect());
        }
        let (at, cell) = cells.enumerate().find(|it| u8::try_from(it.1).is_err()).unwrap_or((0, 0));
        let (row, column) = (at / self.1 + 1, at % self.1 + 1);
        Err(format!("{cell} in r{row}c{column} is neither a digit nor 0 for a blank"))
    }
}

/// A tuple of strings.
pub struct Strings {
    texts: Vec<NonNull<str>>,
    _owner: Py<PyTuple>,
}

// SAFETY: The texts are never written to, and a `Py` may be dropped on any thread.
unsafe impl Send for Strings {}

impl Strings {
    pub fn count(&self) -> usize {
        self.texts.len()
    }

    pub fn get(&self, index: usize) -> &str {
        // SAFETY: A tuple keeps its strings, and a string its UTF-8, for as long as it lives.
        unsafe { self.texts[index].as_ref() }
    }
}

impl FromPyObject<'_, '_> for Strings {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let tuple = object.cast::<PyTuple>()?;
        let mut texts = Vec::with_capacity(tuple.len());
        for item in tuple.iter_borrowed() {
            texts.push(NonNull::from(item.cast::<PyString>()?.to_str()?));
        }
        Ok(Self { texts, _owner: tuple.to_owned().unbind() })
    }
}
