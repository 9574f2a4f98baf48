//! One symmetry, and what it does to boards.

use itertools::Itertools;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::reading::{Pencilmarks, Reading};
use crate::model::{Cell, Digit, DigitSet, Grid, Puzzle, Rules};

/// A cell permutation that keeps the regions, with a relabelling of digits.
///
/// It serialises as `cells` and `digits`: the image of each cell, row by row, and of each digit.
///
/// ```
/// use cluesat::model::{Budget, Grid, Puzzle, Rules};
/// use cluesat::symmetry::Group;
///
/// let rules = Rules::classic(4)?;
/// let puzzle = Puzzle::parse(&rules, "1.....1.2......1")?;
/// let solution = Grid::parse(&rules, "1234341221434321")?;
/// let canonical = Group::of(&rules).canonical(&puzzle, &Budget::unlimited())?;
/// assert_eq!(canonical.map.apply(&puzzle), canonical.form);
/// assert_eq!(canonical.map.inverse().apply(&canonical.form), puzzle);
/// assert!(canonical.form.is_solved_by(&canonical.map.apply_to_grid(&solution)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symmetry {
    rules: Rules,
    cells: Vec<Cell>,
    digits: Vec<Digit>,
}

impl Symmetry {
    /// The symmetry that brings the cell `arrangement[i]` to place `i`, with the least labels.
    pub(super) fn arranging(puzzle: &Puzzle, arrangement: &[u16]) -> Self {
        let rules = puzzle.rules();
        let mut cells = vec![Cell::new(0); arrangement.len()];
        for (place, &cell) in rules.cells().zip(arrangement) {
            cells[usize::from(cell)] = place;
        }
        let in_order = match puzzle.givens() {
            Some(givens) => {
                let read = arrangement.iter().filter_map(|&at| Digit::new(givens[usize::from(at)]));
                let mut seen = DigitSet::EMPTY;
                let is_first = |&digit: &Digit| {
                    let before = seen;
                    seen.insert(digit);
                    seen != before
                };
                read.chain(rules.digits()).filter(is_first).collect_vec()
            }
            None => {
                let classes = digit_classes(puzzle, arrangement.iter().copied());
                classes.into_iter().flat_map(DigitSet::iter).collect()
            }
        };
        Self { rules: rules.clone(), cells, digits: invert_digits(&in_order) }
    }

    /// The image of each cell.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The image of each digit.
    pub fn digits(&self) -> &[Digit] {
        &self.digits
    }

    /// The symmetry that undoes this one.
    pub fn inverse(&self) -> Self {
        let cells = self.moved(self.rules.cells().collect_vec().as_slice(), |cell| cell);
        Self { rules: self.rules.clone(), cells, digits: invert_digits(&self.digits) }
    }

    /// The image of a puzzle.
    ///
    /// # Panics
    /// If the puzzle has other rules.
    pub fn apply(&self, puzzle: &Puzzle) -> Puzzle {
        let rules = &self.rules;
        assert!(puzzle.rules() == rules, "the puzzle has other rules than the symmetry");
        if let Some(givens) = puzzle.givens() {
            return Puzzle::from_valid_givens(rules, self.moved_values(givens));
        }
        let relabel = |digits: DigitSet| digits.iter().map(|d| self.digits[d.index()]).collect();
        Puzzle::from_pencilmarks(rules, self.moved(&allowed(puzzle), relabel))
            .expect("a symmetry keeps to the board")
    }

    /// The image of a grid.
    ///
    /// # Panics
    /// If the grid has other rules.
    pub fn apply_to_grid(&self, grid: &Grid) -> Grid {
        assert!(*grid.rules() == self.rules, "the grid has other rules than the symmetry");
        Grid::from_valid(&self.rules, self.moved_values(grid.digits()))
    }

    fn moved_values(&self, values: &[u8]) -> Vec<u8> {
        self.moved(values, |value| Digit::new(value).map_or(0, |d| self.digits[d.index()].get()))
    }

    fn moved<T: Copy>(&self, contents: &[T], relabel: impl Fn(T) -> T) -> Vec<T> {
        let mut moved = contents.to_vec();
        for (image, &content) in self.cells.iter().zip(contents) {
            moved[image.index()] = relabel(content);
        }
        moved
    }
}

fn invert_digits(digits: &[Digit]) -> Vec<Digit> {
    let mut inverse = digits.to_vec();
    for (index, digit) in digits.iter().enumerate() {
        inverse[digit.index()] = Digit::from_index(index);
    }
    inverse
}

/// The digits that each cell's own clues allow.
pub(super) fn allowed(puzzle: &Puzzle) -> Vec<DigitSet> {
    puzzle.rules().cells().map(|cell| puzzle.allowed(cell)).collect()
}

/// The classes of digits that no cell tells apart, in the order that reading `cells` labels them.
pub(super) fn digit_classes(puzzle: &Puzzle, cells: impl Iterator<Item = u16>) -> Vec<DigitSet> {
    let allowed = allowed(puzzle);
    let mut reading = Pencilmarks::new(&allowed, puzzle.rules().all_digits());
    for cell in cells {
        reading.read(cell);
    }
    reading.classes().to_vec()
}

impl Serialize for Symmetry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cells = self.cells.iter().map(|&cell| self.rules.cell_name(cell));
        let mut fields = serializer.serialize_struct("Symmetry", 2)?;
        fields.serialize_field("cells", &cells.collect_vec())?;
        fields.serialize_field("digits", &self.digits.iter().map(|d| d.get()).collect_vec())?;
        fields.end()
    }
}
