//! Cells and sets of cells.

use std::fmt;

/// A cell, numbered row by row from 0. [`Rules`](super::Rules) knows its row, column and name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u16);

impl Cell {
    /// The cell with this row-major index, which must be that of a cell of the board.
    #[inline]
    pub const fn new(index: usize) -> Self {
        debug_assert!(index <= u16::MAX as usize);
        Self(index as u16)
    }

    /// The row-major index.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// `r1c1` for the first cell of a board of this size, and so on.
pub(super) fn cell_name(size: usize, cell: Cell) -> String {
    format!("r{}c{}", cell.index() / size + 1, cell.index() % size + 1)
}

/// The inverse of [`cell_name`].
pub(super) fn cell_named(size: usize, name: &str) -> Option<Cell> {
    let (row, column) = name.trim().strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    let index =
        |text: &str| text.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < size);
    Some(Cell::new(index(row)? * size + index(column)?))
}

/// A set of cells of a board of any size.
///
/// Sets have a fixed order, so that they can be sorted, but it is neither by size nor by inclusion.
///
/// ```
/// use cluesat::model::{Cell, CellSet};
///
/// let row: CellSet = (0..4).map(Cell::new).collect();
/// let mut pair = CellSet::new();
/// pair.extend([Cell::new(0), Cell::new(5)]);
/// assert!(pair.intersects(&row) && !pair.is_subset(&row));
/// pair.remove(Cell::new(5));
/// pair.insert(Cell::new(3));
/// assert!(pair.is_subset(&row) && pair.contains(Cell::new(3)));
/// assert_eq!(format!("{pair:?}"), "{0, 3}");
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellSet {
    /// The last word is never zero, so equal sets have equal words.
    words: Vec<u64>,
}

impl CellSet {
    /// The empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a cell.
    pub fn insert(&mut self, cell: Cell) {
        let word = cell.index() / 64;
        if self.words.len() <= word {
            self.words.resize(word + 1, 0);
        }
        self.words[word] |= 1 << (cell.index() % 64);
    }

    /// Takes a cell out.
    pub fn remove(&mut self, cell: Cell) {
        if let Some(word) = self.words.get_mut(cell.index() / 64) {
            *word &= !(1 << (cell.index() % 64));
        }
        while self.words.last() == Some(&0) {
            self.words.pop();
        }
    }

    /// Whether the cell is in the set.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.words.get(cell.index() / 64).is_some_and(|word| word >> (cell.index() % 64) & 1 == 1)
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether the set has no cell.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether the two sets share a cell.
    pub fn intersects(&self, other: &Self) -> bool {
        self.words.iter().zip(&other.words).any(|(a, b)| a & b != 0)
    }

    /// Whether every cell of this set is in `other`.
    pub fn is_subset(&self, other: &Self) -> bool {
        self.words.len() <= other.words.len()
            && self.words.iter().zip(&other.words).all(|(a, b)| a & !b == 0)
    }

    /// The cells in ascending order.
    pub fn iter(&self) -> impl Iterator<Item = Cell> + '_ {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let mut rest = word;
            std::iter::from_fn(move || {
                let bit = (rest != 0).then(|| rest.trailing_zeros() as usize)?;
                rest &= rest - 1;
                Some(Cell::new(index * 64 + bit))
            })
        })
    }
}

impl fmt::Debug for CellSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter().map(Cell::index)).finish()
    }
}

impl Extend<Cell> for CellSet {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        cells.into_iter().for_each(|cell| self.insert(cell));
    }
}

impl FromIterator<Cell> for CellSet {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut set = Self::new();
        set.extend(cells);
        set
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_compare_by_their_cells_across_words() {
        let small: CellSet = [3, 63].map(Cell::new).into_iter().collect();
        let mut large: CellSet = [200, 63, 3].map(Cell::new).into_iter().collect();
        assert!(small.is_subset(&large) && !large.is_subset(&small) && small.intersects(&large));
        assert_eq!(large.iter().map(Cell::index).collect::<Vec<_>>(), [3, 63, 200]);
        large.remove(Cell::new(200));
        assert_eq!(large, small);
    }
}
