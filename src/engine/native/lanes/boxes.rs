//! Propagation in the rows, columns and boxes of a 9×9 board, by triads.
//!
//! A triad is the three cells that a box shares with a row or a column. The idea of reasoning about
//! them is Tom Dillon's (tdoku). Within a band, a digit takes one triad in each row and in each
//! box, and a triad holds exactly three digits. That covers singles, locked candidates and the
//! subsets that lie in a triad.

use fearless_simd::prelude::*;

use super::crowding::spare_digits;
use super::layout::Tiling;
use super::vector::{LaneRow, Part, Sheet, Vector};

/// The digits left in each triad of each box of a tiling. They may lag behind the cells.
pub(super) struct Triads {
    across: [[LaneRow; 3]; 9],
    down: [[LaneRow; 3]; 9],
}

type Square<S> = [[Vector<S>; 3]; 3];

#[inline(always)]
fn load<S: Simd>(part: Part<S>, cells: &Sheet, places: &[u8; 9]) -> Square<S> {
    let mut square = [[part.splat(0); 3]; 3];
    for (index, &cell) in places.iter().enumerate() {
        square[index / 3][index % 3] = part.get(cells, cell);
    }
    square
}

#[inline(always)]
fn across<S: Simd>([a, b, c]: Square<S>) -> [Vector<S>; 3] {
    [a[0] | a[1] | a[2], b[0] | b[1] | b[2], c[0] | c[1] | c[2]]
}

#[inline(always)]
fn down<S: Simd>([a, b, c]: Square<S>) -> [Vector<S>; 3] {
    [a[0] | b[0] | c[0], a[1] | b[1] | c[1], a[2] | b[2] | c[2]]
}

/// For each line of a band, the digits that the other two lines can hold in boxes `a` and `b`.
#[inline(always)]
fn supported<S: Simd>(part: Part<S>, a: &[LaneRow; 3], b: &[LaneRow; 3]) -> [Vector<S>; 3] {
    let a = [part.load(&a[0]), part.load(&a[1]), part.load(&a[2])];
    let b = [part.load(&b[0]), part.load(&b[1]), part.load(&b[2])];
    [a[1] & b[2] | a[2] & b[1], a[0] & b[2] | a[2] & b[0], a[0] & b[1] | a[1] & b[0]]
}

/// For three parallel triads of a box, the digits that each must hold and those that it may.
#[inline(always)]
fn bounds<S: Simd>(
    part: Part<S>,
    left: [Vector<S>; 3],
    singles: [Vector<S>; 3],
) -> ([Vector<S>; 3], [Vector<S>; 3]) {
    let mut must = singles;
    for line in 0..3 {
        must[line] |= left[line] & !(left[(line + 1) % 3] | left[(line + 2) % 3]);
        must[line] = part.if_at_most(3, left[line], left[line], must[line]);
    }
    let mut may = must;
    for line in 0..3 {
        may[line] = !(must[(line + 1) % 3] | must[(line + 2) % 3]);
        may[line] &= part.if_at_most(2, must[line], left[line], must[line]);
    }
    (must, may)
}

impl Triads {
    pub(super) const ZERO: Self =
        Self { across: [[LaneRow::ZERO; 3]; 9], down: [[LaneRow::ZERO; 3]; 9] };

    #[inline(always)]
    pub(super) fn read<S: Simd>(&mut self, part: Part<S>, tiling: &Tiling, cells: &Sheet) {
        for (square, places) in tiling.iter().enumerate() {
            self.update(part, square, load(part, cells, places));
        }
    }

    /// Gives the digits that a triad lost.
    #[inline(always)]
    fn update<S: Simd>(&mut self, part: Part<S>, square: usize, digits: Square<S>) -> Vector<S> {
        let (across, down) = (across::<S>(digits), down::<S>(digits));
        let mut lost = part.splat(0);
        for line in 0..3 {
            lost |= across[line] ^ part.load(&self.across[square][line]);
            lost |= down[line] ^ part.load(&self.down[square][line]);
            part.store(&mut self.across[square][line], across[line]);
            part.store(&mut self.down[square][line], down[line]);
        }
        lost
    }

    /// Narrows each box once, and counts the boxes whose triads changed.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(
        &mut self,
        part: Part<S>,
        tiling: &Tiling,
        cells: &mut Sheet,
    ) -> Vector<S> {
        let mut changed = part.splat(0);
        // Boxes that share no line come in a row, so that the processor can overlap them.
        for &square in &[0, 4, 8, 1, 5, 6, 2, 3, 7] {
            changed += self.narrow(part, square, &tiling[square], cells).min(1);
        }
        changed
    }

    #[inline(always)]
    fn narrow<S: Simd>(
        &mut self,
        part: Part<S>,
        square: usize,
        places: &[u8; 9],
        cells: &mut Sheet,
    ) -> Vector<S> {
        let (band, stack) = (square / 3 * 3, square % 3);
        let rows = supported(
            part,
            &self.across[band + (stack + 1) % 3],
            &self.across[band + (stack + 2) % 3],
        );
        let columns = supported(part, &self.down[(square + 3) % 9], &self.down[(square + 6) % 9]);
        let mut digits = load(part, cells, places);
        let mut singles = digits;
        for row in 0..3 {
            for column in 0..3 {
                digits[row][column] &= rows[row] & columns[column];
                singles[row][column] = part.if_single(digits[row][column]);
            }
        }
        let (row_must, row_may) = bounds(part, across::<S>(digits), across::<S>(singles));
        let (column_must, column_may) = bounds(part, down::<S>(digits), down::<S>(singles));
        for row in 0..3 {
            for column in 0..3 {
                let left = digits[row][column] & row_may[row] & column_may[column];
                digits[row][column] =
                    part.or_else(left & row_must[row] & column_must[column], left);
                part.set(cells, places[3 * row + column], digits[row][column]);
            }
        }
        self.update(part, square, digits)
    }
}

/// Adds a tiling's rows, columns and boxes to the crowding of their cells, and gives the digits
/// that all of them still have.
#[inline(always)]
pub(super) fn survey<S: Simd>(
    part: Part<S>,
    tiling: &Tiling,
    cells: &Sheet,
    crowding: &mut Sheet,
) -> Vector<S> {
    let zero = part.splat(0);
    let (mut rows, mut columns, mut squares) = ([zero; 9], [zero; 9], [zero; 9]);
    let (mut in_row, mut in_column, mut everywhere) = ([zero; 9], [zero; 9], !zero);
    for (square, places) in tiling.iter().enumerate() {
        let digits = load(part, cells, places);
        let (across, down) = (across::<S>(digits), down::<S>(digits));
        everywhere &= across[0] | across[1] | across[2];
        let mut spare = digits;
        for index in 0..9 {
            spare[index / 3][index % 3] = spare_digits::<S>(digits[index / 3][index % 3]);
        }
        for line in 0..3 {
            let (row, column) = (square / 3 * 3 + line, square % 3 * 3 + line);
            let in_triad = spare[line][0] + spare[line][1] + spare[line][2];
            rows[row] += in_triad;
            squares[square] += in_triad;
            columns[column] += spare[0][line] + spare[1][line] + spare[2][line];
            in_row[row] |= across[line];
            in_column[column] |= down[line];
        }
    }
    for (square, places) in tiling.iter().enumerate() {
        everywhere &= in_row[square] & in_column[square];
        for (index, &cell) in places.iter().enumerate() {
            let (row, column) = (square / 3 * 3 + index / 3, square % 3 * 3 + index % 3);
            let total = part.get(crowding, cell) + squares[square] + rows[row] + columns[column];
            part.set(crowding, cell, total);
        }
    }
    everywhere
}
