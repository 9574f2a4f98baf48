//! Python's arrays and strings, which a job's threads read where they are. A copy of a million
//! puzzles would cost about as much as checking them.

use pyo3::buffer::{Element, PyBuffer};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::PyType;

/// The cells of one board after another, and the size of each board.
#[derive(FromPyObject)]
pub struct Cells<T: Element>(PyBuffer<T>, pub usize);

impl<T: Element> Cells<T> {
    pub fn board_count(&self) -> usize {
        self.0.item_count() / self.1.pow(2)
    }

    pub fn board(&self, index: usize) -> Result<&[T], String> {
        let all = self.0.as_slice_ptr().ok_or("the array is not contiguous")?;
        // SAFETY: The buffer keeps its memory in place until it is dropped. As for NumPy's own
        // functions that run without the GIL, no other thread may write to it meanwhile.
        Ok(&unsafe { all.as_ref() }[index * self.1.pow(2)..][..self.1.pow(2)])
    }
}

impl Cells<i64> {
    /// A byte for each cell of a board. The library refuses those that are too high for it.
    pub fn narrowed<'a>(&self, index: usize, bytes: &'a mut Vec<u8>) -> Result<&'a [u8], String> {
        let cells = self.board(index)?;
        if u8::try_from(cells.iter().fold(0, |bits, cell| bits | cell)).is_ok() {
            bytes.clear();
            bytes.extend(cells.iter().map(|&cell| cell as u8));
            return Ok(bytes);
        }
        let at = cells.iter().take_while(|&&cell| u8::try_from(cell).is_ok()).count();
        let (cell, row, column) = (cells[at], at / self.1 + 1, at % self.1 + 1);
        Err(format!("{cell} in r{row}c{column} is neither a digit nor 0 for a blank"))
    }
}

/// Some strings. Python owns them, since letting go of each without the GIL would be slow.
#[pyclass(frozen, module = "cluesat._native")]
pub struct Strings(pub Vec<PyBackedStr>);

#[pymethods]
impl Strings {
    #[new]
    fn new(texts: Vec<PyBackedStr>) -> Self {
        Self(texts)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> (Bound<'py, PyType>, (Vec<&str>,)) {
        (py.get_type::<Self>(), (self.0.iter().map(|text| &**text).collect(),))
    }
}
