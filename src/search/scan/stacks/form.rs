//! The canonical form of a stack of four boxes, each of two rows by four columns.
//!
//! Bit `8 * box + 4 * row + column` of a set stands for that cell of the form.

use std::sync::LazyLock;

use itertools::Itertools;

use crate::model::{Cell, Grid};

pub(super) const STACK_CELLS: usize = 32;

/// The 24 orders of four things.
pub(super) static ORDERS: LazyLock<Vec<[usize; 4]>> =
    LazyLock::new(|| (0..4).permutations(4).map(|order| [0, 1, 2, 3].map(|i| order[i])).collect());

/// The digit in each cell, counted from 0.
pub(super) type Form = [u8; STACK_CELLS];

/// A stack of a grid, as an image of its form.
pub(super) struct Image {
    pub(super) form: Form,
    /// The grid's cell for each bit.
    pub(super) cells: [Cell; STACK_CELLS],
    /// For each bit, its band and digit in the grid, as `8 * band + digit`.
    pub(super) names: [usize; STACK_CELLS],
}

impl Image {
    /// The least image is taken over the orders of the columns and the choices of a first row. The
    /// first box then fixes the digits, and the other rows and boxes are sorted.
    pub(super) fn of(grid: &Grid, stack: usize) -> Self {
        let is_upright = grid.rules().box_shape().is_some_and(|shape| shape.height == 2);
        let cell = |row: usize, column: usize| {
            let column = 4 * stack + column;
            Cell::new(if is_upright { 8 * row + column } else { 8 * column + row })
        };
        let rows: [[usize; 4]; 8] = std::array::from_fn(|row| {
            std::array::from_fn(|column| grid.digit(cell(row, column)).index())
        });
        // Each row is a number of four places, followed by its index.
        let arrange = |first: usize, order: &[usize; 4]| {
            let mut label = [0; 8];
            for (place, &column) in order.iter().enumerate() {
                label[rows[first][column] % 8] = place;
                label[rows[first ^ 1][column] % 8] = place + 4;
            }
            let number = |row: usize| {
                order.iter().fold(0, |sum, &column| 8 * sum + label[rows[row][column % 4] % 8])
            };
            let boxed = |step: usize| {
                let [a, b] = [0, 1].map(|row| first ^ (2 * step + row)).map(|r| 8 * number(r) + r);
                [a.min(b), a.max(b)]
            };
            let mut boxes: [[usize; 2]; 4] = std::array::from_fn(boxed);
            boxes[1..].sort_unstable();
            boxes
        };
        let key = |&(first, order): &(usize, &[usize; 4])| {
            let boxes = arrange(first, order);
            boxes[1..].as_flattened().iter().fold(0, |key, row| key << 12 | (row / 8) as u128)
        };
        let choices = (0..8).cartesian_product(ORDERS.iter());
        let (first, order) = choices.min_by_key(key).expect("there are choices");
        let boxes = arrange(first, order);
        let row = |bit: usize| boxes[bit / 8][bit / 4 % 2];
        let cells = std::array::from_fn(|bit| cell(row(bit) % 8, order[bit % 4]));
        Self {
            form: std::array::from_fn(|bit| (row(bit) >> (12 - 3 * (bit % 4)) & 7) as u8),
            names: std::array::from_fn(|bit| row(bit) % 8 / 2 * 8 + grid.digit(cells[bit]).index()),
            cells,
        }
    }
}
