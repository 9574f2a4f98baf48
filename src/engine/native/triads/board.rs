//! A whole board in registers, and its propagation.
//!
//! Each box is cut into three broken diagonals, and the board is a [`Triads`] for each:
//!
//! ```text
//! line 0   0 1 2      Or-ing the three gives the triads across. Turning diagonals 1 and 2
//! line 1   2 0 1      by a line or two lines the cells up by column, for the triads down.
//! line 2   1 2 0
//! ```

use fearless_simd::prelude::*;

use super::vector::{Lanes, Triads, lane_of, triad_of};

pub(super) const CELLS: usize = 81;
pub(super) const ALL_DIGITS: u16 = 0x1ff;

/// A guess's rank holds its count of digits, then its crowding, then its cell.
const CELL_BITS: u32 = 7;
const CROWDING_BITS: u32 = 6;
const MAX_CROWDING: u16 = (1 << CROWDING_BITS) - 1;

/// A [`Board`] in memory.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Stored([Lanes<u16>; 3]);

impl Stored {
    pub(super) const ZERO: Self = Self([[0; _]; 3]);
}

/// The digits left in each cell.
#[derive(Clone, Copy)]
pub(super) struct Board<S, V, const N: usize> {
    simd: S,
    diagonals: [Triads<S, V, N>; 3],
}

/// What the triads of one direction say of their cells.
struct Bounds<T> {
    /// The digits that they may hold.
    may: T,
    /// The digits that a triad must hold and has one cell for.
    hidden: T,
    /// The digits that both its box and its line have a place for.
    placeable: T,
}

impl<S: Simd, V: SimdInt<S, Element = u16>, const N: usize> Board<S, V, N> {
    /// The cell in each lane of each diagonal.
    const CELL_OF: [Lanes<u16>; 3] = {
        let (mut cells, mut index) = ([[0; _]; 3], 0);
        while index < 3 * Triads::<S, V, N>::LANES {
            let (diagonal, lane) = (index % 3, index / 3);
            let [band, stack, line] = triad_of(N, lane);
            cells[diagonal][lane] =
                (27 * band + 9 * line + 3 * stack + (line + diagonal) % 3) as u16;
            index += 1;
        }
        cells
    };

    /// The diagonal and the lane of each cell.
    const PLACE_OF: [(u8, u8); CELLS] = {
        let (mut places, mut cell) = ([(0, 0); CELLS], 0);
        while cell < CELLS {
            let (row, column) = (cell / 9, cell % 9);
            let lane = lane_of(N, [row / 3, column / 3, row]);
            places[cell] = (((column + 2 * row) % 3) as u8, lane as u8);
            cell += 1;
        }
        places
    };

    #[inline(always)]
    pub(super) fn new(simd: S, allowed: &[u16; CELLS]) -> Self {
        let mut stored = Stored::ZERO;
        for diagonal in 0..3 {
            for lane in 0..Triads::<S, V, N>::LANES {
                stored.0[diagonal][lane] = allowed[usize::from(Self::CELL_OF[diagonal][lane])];
            }
        }
        Self::load(simd, &stored)
    }

    #[inline(always)]
    pub(super) fn load(simd: S, Stored([a, b, c]): &Stored) -> Self {
        Self {
            simd,
            diagonals: [Triads::load(simd, a), Triads::load(simd, b), Triads::load(simd, c)],
        }
    }

    #[inline(always)]
    pub(super) fn store(self, stored: &mut Stored) {
        for diagonal in 0..3 {
            self.diagonals[diagonal].store(&mut stored.0[diagonal]);
        }
    }

    /// The digits of a filled board.
    #[inline(always)]
    pub(super) fn digits(self) -> [u8; CELLS] {
        let (mut stored, mut digits) = (Stored::ZERO, [0; CELLS]);
        for diagonal in 0..3 {
            let below = self.diagonals[diagonal] + self.splat(!0);
            (below | self.diagonals[diagonal]).counts().store(&mut stored.0[diagonal]);
        }
        for (digit, &(diagonal, lane)) in digits.iter_mut().zip(&Self::PLACE_OF) {
            *digit = stored.0[usize::from(diagonal)][usize::from(lane)] as u8;
        }
        digits
    }

    /// Narrows the board until it stays as it is. False if it has no solution.
    #[inline(always)]
    pub(super) fn propagate(&mut self) -> bool {
        loop {
            let (simd, [a, b, c]) = (self.simd, self.diagonals);
            let across = self.bounds::<true>([a, b, c]);
            let down =
                self.bounds::<false>([a, b.turned::<0, 0, 2>(simd), c.turned::<0, 0, 1>(simd)]);
            let [may, hidden] = [self.spread(down.may), self.spread(down.hidden)];
            for diagonal in 0..3 {
                let left = self.diagonals[diagonal] & across.may & may[diagonal];
                let forced = left & (across.hidden | hidden[diagonal]);
                self.diagonals[diagonal] = forced.if_at_most(0, left, forced);
            }
            let [x, y, z] = self.diagonals;
            let homeless = across.placeable & down.placeable ^ self.splat(ALL_DIGITS);
            if x.min(y).min(z).has_zero() || !homeless.is_zero() {
                return false;
            }
            if (a ^ x | b ^ y | c ^ z).is_zero() {
                return true;
            }
        }
    }

    /// Reasons about the triads of one direction, given the three cells of each.
    #[inline(always)]
    fn bounds<const ACROSS: bool>(self, cells: [Triads<S, V, N>; 3]) -> Bounds<Triads<S, V, N>> {
        let ([a, b, c], none) = (cells, self.splat(0));
        let (left, twice) = (a | b | c, a & b | c & (a | b));
        let singles =
            a.if_at_most(1, a, none) | b.if_at_most(1, b, none) | c.if_at_most(1, c, none);
        let ([box_1, box_2], [line_1, line_2]) = (self.in_box(left), self.in_line::<ACROSS>(left));
        let (in_box, in_line) = (box_1 | box_2, line_1 | line_2);
        // A triad holds exactly three digits.
        let must = left.if_at_most(3, left, singles) | left & !(in_box & in_line);
        let ([box_1, box_2], [line_1, line_2]) = (self.in_box(must), self.in_line::<ACROSS>(must));
        Bounds {
            may: must.if_at_most(2, left, must) & !(box_1 | box_2 | line_1 | line_2),
            hidden: must & !twice,
            placeable: left | in_box & in_line,
        }
    }

    /// The cell with the fewest digits, unless the board is filled. Among those it is the most
    /// crowded, as in the lanes.
    #[inline(always)]
    pub(super) fn choose(self) -> Option<u16> {
        let (simd, [a, b, c]) = (self.simd, self.diagonals);
        let counts = [a.counts(), b.counts(), c.counts()];
        let open = self.splat(!0);
        let spare = [counts[0] + open, counts[1] + open, counts[2] + open];
        let across = spare[0] + spare[1] + spare[2];
        if across.is_zero() {
            return None;
        }
        let down = spare[0] + spare[1].turned::<0, 0, 2>(simd) + spare[2].turned::<0, 0, 1>(simd);
        let ([box_1, box_2], [row_1, row_2]) = (self.in_box(across), self.in_line::<true>(across));
        let [column_1, column_2] = self.in_line::<false>(down);
        let in_column = self.spread(column_1 + column_2);
        let mut best = self.splat(!0);
        for diagonal in 0..3 {
            let crowding = across + box_1 + box_2 + row_1 + row_2 + in_column[diagonal];
            let calm = crowding.min(self.splat(MAX_CROWDING)) ^ self.splat(MAX_CROWDING);
            let rank = (spare[diagonal] + open).shifted(CROWDING_BITS) | calm;
            let rank = rank.shifted(CELL_BITS) | Triads::load(simd, &Self::CELL_OF[diagonal]);
            best = best.min(spare[diagonal].if_at_most(0, self.splat(!0), rank));
        }
        Some(best.least() % (1 << CELL_BITS))
    }

    /// Leaves a cell its least digit, and gives the board on which it has the others.
    #[inline(always)]
    pub(super) fn guess(&mut self, cell: u16) -> Self {
        let mut alternative = *self;
        for diagonal in 0..3 {
            let distance = Triads::load(self.simd, &Self::CELL_OF[diagonal]) ^ self.splat(cell);
            let digits = self.diagonals[diagonal];
            let others = digits & (digits + self.splat(!0));
            self.diagonals[diagonal] = distance.if_at_most(0, digits ^ others, digits);
            alternative.diagonals[diagonal] = distance.if_at_most(0, others, digits);
        }
        alternative
    }

    #[inline(always)]
    fn splat(self, value: u16) -> Triads<S, V, N> {
        Triads::splat(self.simd, value)
    }

    /// For each diagonal, the number of each cell's triad down.
    #[inline(always)]
    fn spread(self, down: Triads<S, V, N>) -> [Triads<S, V, N>; 3] {
        let [next, last] = self.in_box(down);
        [down, next, last]
    }

    /// The numbers of the other two triads of each triad's box.
    #[inline(always)]
    fn in_box(self, triads: Triads<S, V, N>) -> [Triads<S, V, N>; 2] {
        [triads.turned::<0, 0, 1>(self.simd), triads.turned::<0, 0, 2>(self.simd)]
    }

    /// The numbers of the other two triads of each triad's row or column.
    #[inline(always)]
    fn in_line<const ACROSS: bool>(self, triads: Triads<S, V, N>) -> [Triads<S, V, N>; 2] {
        if ACROSS {
            [triads.turned::<0, 1, 0>(self.simd), triads.turned::<0, 2, 0>(self.simd)]
        } else {
            [triads.turned::<1, 0, 0>(self.simd), triads.turned::<2, 0, 0>(self.simd)]
        }
    }
}
