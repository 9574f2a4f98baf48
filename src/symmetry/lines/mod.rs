//! The group of classic Sudoku and of Latin squares: lines move within blocks, and blocks as wholes.
//!
//! A Latin square counts as one band and one stack. The group acts on these points:
//!
//! ```text
//! 0..N  rows    N..2N  columns    2N + line  the band or stack that starts with that line
//! ```

mod columns;
mod rows;
mod walk;

use itertools::iproduct;

use super::descent::Least;
use super::{Permutation, identity};
use crate::model::{Budget, RegionRules, Rules, Stopped, Variant};

#[derive(Clone, Copy)]
pub(super) struct Lines {
    pub(super) size: usize,
    /// The rows in a band.
    pub(super) height: usize,
    /// The columns in a stack.
    pub(super) width: usize,
}

impl Lines {
    /// The group of rules that have no regions but lines and boxes.
    pub(super) fn of(rules: &RegionRules) -> Option<Self> {
        let (size, spec) = (rules.size(), rules.spec());
        if spec.variants == [Variant::Latin] && spec.regions.is_empty() && spec.rules.is_empty() {
            return Some(Self { size, height: size, width: size });
        }
        let shape = rules.box_shape().filter(|_| rules.is_classic())?;
        Some(Self { size, height: shape.height, width: shape.width })
    }

    pub(super) fn transposes(self) -> bool {
        self.height == self.width
    }

    /// Numbers whose product is the group's order.
    pub(super) fn factors(self) -> Vec<usize> {
        let mut factors = vec![1 + usize::from(self.transposes())];
        for block in [self.height, self.width] {
            factors.extend(1..=self.size / block);
            factors.extend((0..self.size).map(|line| line % block + 1));
        }
        factors
    }

    /// Swaps of neighbouring lines and blocks, and the transposition if there is one.
    pub(super) fn generators(self) -> Vec<Permutation> {
        let size = self.size;
        let mut swaps = Vec::from_iter(self.transposes().then_some((0, size)));
        for (first, block) in [(0, self.height), (size, self.width)] {
            swaps.extend((first..first + block - 1).map(|line| (line, 1)));
            swaps.extend((first..first + size - block).step_by(block).map(|line| (line, block)));
        }
        let swapping = |(from, length): (usize, usize)| {
            let mut lines = identity(2 * size);
            lines[from..from + 2 * length].rotate_left(length);
            self.on_cells(&lines)
        };
        swaps.into_iter().map(swapping).collect()
    }

    /// For each row, the first cells of it and of the later rows that can take its place.
    pub(super) fn row_orbits(self) -> impl Iterator<Item = Vec<u16>> {
        (0..self.size).map(move |row| {
            let end = if row % self.height == 0 { self.size } else { self.band_of(row).end };
            (row..end).map(|row| (row * self.size) as u16).collect()
        })
    }

    /// The least image of some givens, unless it starts with less than `claim`.
    ///
    /// A claim is the board's own first rows. If it is not all of them, the others are ignored.
    pub(super) fn least(
        self,
        values: &[u8],
        claim: Option<&[u8]>,
        budget: &Budget,
    ) -> Result<Option<Least>, Stopped> {
        match self.size {
            ..=16 => walk::least::<16>(self, values, claim, budget),
            _ => walk::least::<{ Rules::MAX_SIZE }>(self, values, claim, budget),
        }
    }

    /// What a permutation of the lines does to the cells.
    pub(super) fn on_cells(self, lines: &[u16]) -> Permutation {
        let size = self.size as u16;
        let (rows, columns) = lines[..2 * self.size].split_at(self.size);
        iproduct!(rows, columns).map(|(&a, &b)| a.min(b) * size + a.max(b) - size).collect()
    }

    fn band_of(self, row: usize) -> std::ops::Range<usize> {
        let first = row - row % self.height;
        first..first + self.height
    }
}
