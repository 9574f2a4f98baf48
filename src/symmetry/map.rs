//! One symmetry, and what it does to boards.

use itertools::Itertools;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::reading::{Class, Givens, Pencilmarks, Reading};
use crate::model::{Cell, Digit, DigitSet, Grid, Puzzle, Rules};

/// A cell permutation and a relabelling of digits that together keep some rules.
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
    /// The symmetry that brings the cell `arrangement[i]` to place `i`, with the least labels that
    /// leave each digit in its class.
    pub(super) fn arranging(puzzle: &Puzzle, arrangement: &[u16], classes: &[DigitSet]) -> Self {
        let rules = puzzle.rules();
        let mut cells = vec![Cell::new(0); arrangement.len()];
        for (place, &cell) in rules.cells().zip(arrangement) {
            cells[usize::from(cell)] = place;
        }
        let digits = match puzzle.givens() {
            Some(givens) => Givens::new(givens, false, classes).labels_after(arrangement, rules),
            None => {
                let mut labels = rules.digits().collect_vec();
                for class in digit_classes(puzzle, arrangement.iter().copied(), classes) {
                    let pairs = class.digits.iter().zip(class.labels.iter());
                    pairs.for_each(|(digit, label)| labels[digit.index()] = label);
                }
                labels
            }
        };
        Self { rules: rules.clone(), cells, digits }
    }

    /// The symmetry that permutes the cells and then the digits as one list of points.
    pub(super) fn of_points(rules: &Rules, images: &[u16]) -> Self {
        let (cells, digits) = images.split_at(rules.cell_count());
        Self {
            rules: rules.clone(),
            cells: cells.iter().map(|&cell| Cell::new(cell.into())).collect(),
            digits: digits
                .iter()
                .map(|&d| Digit::from_index(usize::from(d) - cells.len()))
                .collect(),
        }
    }

    /// The symmetry that swaps two digits of one class.
    pub(super) fn swapping(rules: &Rules, a: Digit, b: Digit) -> Self {
        let mut digits = rules.digits().collect_vec();
        digits.swap(a.index(), b.index());
        Self { rules: rules.clone(), cells: rules.cells().collect(), digits }
    }

    /// The symmetry that applies `first`, and then this one.
    pub(super) fn after(&self, first: &Self) -> Self {
        Self {
            rules: self.rules.clone(),
            cells: first.cells.iter().map(|cell| self.cells[cell.index()]).collect(),
            digits: first.digits.iter().map(|digit| self.digits[digit.index()]).collect(),
        }
    }

    pub(super) fn moves_cells(&self) -> bool {
        !self.cells.is_sorted()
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

    pub(super) fn moved_values(&self, values: &[u8]) -> Vec<u8> {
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

/// The parts of the classes of digits that no cell tells apart, as reading `cells` labels them.
pub(super) fn digit_classes(
    puzzle: &Puzzle,
    cells: impl Iterator<Item = u16>,
    classes: &[DigitSet],
) -> Vec<Class> {
    let allowed = allowed(puzzle);
    let mut reading = Pencilmarks::new(&allowed, classes);
    for cell in cells {
        reading.read(cell);
    }
    reading.into_classes()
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
