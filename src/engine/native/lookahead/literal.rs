//! Literals of 16 bits, and tables that they index with no check of bounds.

use std::ops::{Index, IndexMut, Not};

/// That a way is taken, or that it is ruled out. Ways are numbered from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Literal(pub u16);

impl Literal {
    /// Always false: it pads lists to whole chunks.
    pub(super) const NEVER: Self = Self(0);

    pub(super) fn taken(way: u16) -> Self {
        Self(2 * way)
    }

    pub(super) fn is_taken(self) -> bool {
        self.0.is_multiple_of(2)
    }

    pub(super) fn way(self) -> u16 {
        self.0 / 2
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// An entry for each `u16`.
pub(super) struct Table<T>(pub Box<[T; 1 << u16::BITS]>);

impl<T: Clone + Default> Default for Table<T> {
    fn default() -> Self {
        let entries = vec![T::default(); 1 << u16::BITS].into_boxed_slice();
        Self(entries.try_into().ok().expect("the length is right"))
    }
}

impl<T> Index<u16> for Table<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u16) -> &T {
        &self.0[usize::from(index)]
    }
}

impl<T> IndexMut<u16> for Table<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u16) -> &mut T {
        &mut self.0[usize::from(index)]
    }
}
