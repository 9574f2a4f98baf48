//! How one pass numbers the cells.

use itertools::Itertools;

use crate::model::Cell;
use crate::search::scan::base::counts;
use crate::search::scan::family::bits;
use crate::search::scan::judge::{CellBits, bits_of};

pub(super) const PAIR_CELLS: usize = 54;
pub(super) const BAND_CELLS: usize = 27;
pub(super) const MINI_ROWS: usize = 9;

/// The cells of a band or stack. Cell `9 * place + mini_row` is in that mini-row.
pub(super) type Band = [Cell; BAND_CELLS];

/// The three bands or the three stacks.
pub(super) fn bands(transposed: bool) -> [Band; 3] {
    let cell = |band: usize, index: usize| {
        let (place, mini_row) = (index / 9, index % 9);
        let (line, along) = (3 * band + mini_row / 3, 3 * (mini_row % 3) + place);
        Cell::new(if transposed { 9 * along + line } else { 9 * line + along })
    };
    std::array::from_fn(|band| std::array::from_fn(|index| cell(band, index)))
}

/// A set of cells, cut into its part in the pair of bands and its part in the third.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Split {
    pub(super) pair: u64,
    pub(super) third: u32,
}

#[derive(Debug)]
pub(super) struct BandLayout {
    pub(super) pair: Vec<Cell>,
    pub(super) third: Band,
    /// The bits of each band of the pair.
    pub(super) halves: [u64; 2],
    /// For each byte of a board and each of its values, the pair's bits and above them the third's.
    bytes: Vec<[u128; 256]>,
}

impl BandLayout {
    /// `pair` lists the cells of `first` and of one more band, in any order.
    pub(super) fn new(pair: Vec<Cell>, first: &[Cell], third: Band) -> Self {
        let mut bytes = vec![[0; 256]; 11];
        for (bit, cell) in pair.iter().enumerate().chain((64..).zip(&third)) {
            bytes[cell.index() / 8][1 << (cell.index() % 8)] = 1 << bit;
        }
        for (table, value) in (0..bytes.len()).cartesian_product(1..256usize) {
            let rest = value & (value - 1);
            bytes[table][value] = bytes[table][rest] | bytes[table][value ^ rest];
        }
        let in_first = pair.iter().positions(|cell| first.contains(cell));
        let half: u64 = in_first.map(|bit| 1 << bit).sum();
        Self { pair, third, halves: [half, (1 << PAIR_CELLS) - 1 - half], bytes }
    }

    /// The clues in each band of the pair.
    #[inline(always)]
    pub(super) fn counts(&self, pair: u64) -> [usize; 2] {
        counts(self.halves, pair)
    }

    #[inline]
    pub(super) fn split(&self, board: CellBits) -> Split {
        let values = self.bytes.iter().zip(board.to_le_bytes());
        let both = values.fold(0, |both, (table, value)| both | table[usize::from(value)]);
        Split { pair: both as u64, third: (both >> 64) as u32 }
    }

    #[inline]
    pub(super) fn join(&self, Split { pair, third }: Split) -> CellBits {
        let third = bits(third.into()).map(|bit| self.third[bit]);
        bits_of(bits(pair).map(|bit| self.pair[bit]).chain(third))
    }
}
