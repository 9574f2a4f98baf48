//! Which orders of the columns make the first two rows of a grid read least.
//!
//! The first row always reads as the digits in order. The second is a permutation: the column of
//! the first row that holds each of its digits. An order of the columns conjugates it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::lanes::{Portable, RowLanes};
use super::{Order, each_line};
use crate::symmetry::lines::Lines;

pub(super) struct SecondRows {
    /// Every second row that keeps the rules, by [`RowLanes::key`].
    by_key: FxHashMap<u64, SecondRow>,
    orders: Vec<u16>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct SecondRow {
    /// The rank of its least reading.
    pub(super) class: u16,
    count: u16,
    start: u32,
}

impl SecondRows {
    pub(super) fn new(Lines { size, width, .. }: Lines, orders: &[Order]) -> Self {
        let mut table = Self { by_key: FxHashMap::default(), orders: Vec::new() };
        let region = if width == size { 1 } else { width };
        let fits = |before: &[u8], column: usize| before.len() / region != column / region;
        // Rows come in ascending order, so the first of each class is its least.
        let mut visit = |row: &[u8; 16]| {
            if table.by_key.contains_key(&Portable.key(*row)) {
                return;
            }
            let class = (table.orders.len() / orders.len()) as u16;
            let images = orders.iter().enumerate().map(|(index, order)| {
                let mut image = [0; 16];
                for (&column, &above) in order.source.iter().zip(&row[..size]) {
                    image[usize::from(column)] = order.source[usize::from(above)];
                }
                Portable.key(image) << 16 | index as u64
            });
            for image in images.sorted_unstable() {
                let first = SecondRow { class, count: 0, start: table.orders.len() as u32 };
                table.by_key.entry(image >> 16).or_insert(first).count += 1;
                table.orders.push(image as u16);
            }
        };
        each_line(size, &mut [0; 16], 0, &mut visit, &fits);
        table
    }

    /// Gives nothing if the rows break a rule.
    #[inline(always)]
    pub(super) fn find(&self, key: u64) -> Option<SecondRow> {
        self.by_key.get(&key).copied()
    }

    #[inline(always)]
    pub(super) fn orders(&self, row: SecondRow) -> &[u16] {
        &self.orders[row.start as usize..][..row.count.into()]
    }
}
