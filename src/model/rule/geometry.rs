//! The cells and pairs of cells that rules speak of.

use itertools::Itertools;

use crate::model::{Cell, Place, RulesError};

/// The row or column that a clue in the margin of a board of this size looks along, from the clue on.
///
/// # Errors
/// If the place is not at the end of a row or column.
pub fn line_from(size: usize, outside: Place) -> Result<Vec<Cell>, RulesError> {
    let mut lines = SIDES.iter().map(|&step| ray(size, outside, step).collect_vec());
    lines.find(|cells| cells.len() == size).ok_or_else(|| {
        let far = size + 1;
        RulesError(format!(
            "{outside} is not at the end of a row or column, as r1c0, r1c{far}, r0c1 and r{far}c1 are"
        ))
    })
}

const SIDES: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];

/// The cells that steps from a place reach, until one leaves the board.
pub(super) fn ray(size: usize, from: Place, step: (isize, isize)) -> impl Iterator<Item = Cell> {
    let next = move |at: &Place| {
        Some(Place::new(at.row.checked_add_signed(step.0)?, at.column.checked_add_signed(step.1)?))
    };
    std::iter::successors(next(&from), next).map_while(move |place| place.cell(size))
}

/// The cells that share an edge with one.
pub(super) fn neighbours(size: usize, cell: Cell) -> impl Iterator<Item = Cell> {
    SIDES.into_iter().filter_map(move |step| ray(size, Place::of(size, cell), step).next())
}

/// Each two cells that share an edge, the earlier one first.
pub(in crate::model) fn edges(size: usize) -> impl Iterator<Item = (Cell, Cell)> {
    let from = move |cell| neighbours(size, cell).map(move |other| (cell, other));
    (0..size * size).map(Cell::new).flat_map(from).filter(|(cell, other)| cell < other)
}

/// Each cell with the next.
pub(super) fn steps(cells: &[Cell]) -> Vec<(Cell, Cell)> {
    cells.iter().copied().tuple_windows().collect()
}

/// Each cell with every later one.
pub(super) fn all_pairs(cells: &[Cell]) -> Vec<(Cell, Cell)> {
    cells.iter().copied().array_combinations().map(|[a, b]| (a, b)).collect()
}

/// Each cell of the first half with the one as far from the other end.
pub(super) fn folded(cells: &[Cell]) -> impl Iterator<Item = (Cell, Cell)> {
    cells.iter().copied().zip(cells.iter().copied().rev()).take(cells.len() / 2)
}
