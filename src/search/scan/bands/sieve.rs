//! The sockets of a pair of bands, for all third bands at once.
//!
//! Whatever the third band, each of its columns has the same three digits. So a box has 27 possible
//! mini-rows, numbered `9 * i + 3 * j + k` by the rank of each digit in its column, and 27 possible
//! sockets of two cells, numbered `9 * missing place + 3 * rank + rank`. The sets of a socket serve
//! every third band that has its digits in one mini-row.

use itertools::Itertools;

use super::layout::{MINI_ROWS, PAIR_CELLS};
use super::tables::Open;
use crate::search::scan::family::bits;
use crate::search::scan::lanes::{Block, Fit, SetLanes};

/// Each box has this many blocks for sockets of two cells, then one for those of three. A socket
/// has a 16-bit lane in each.
const TWO_LAYERS: usize = 4;
const LAYERS: usize = TWO_LAYERS + 1;

pub(super) type Unhit = [Block; 3 * LAYERS];

/// The pair's cells of the sets of each socket, by box. Those of three cells follow those of two.
pub(super) type SocketSets = [[Vec<u64>; 54]; 3];

/// The socket that a mini-row has without one of its places, or with all of them.
pub(super) const fn socket_of(mini_row: usize, missing: Option<usize>) -> usize {
    let [i, j, k] = [mini_row / 9, mini_row / 3 % 3, mini_row % 3];
    match missing {
        Some(0) => 3 * j + k,
        Some(1) => 9 + 3 * i + k,
        Some(_) => 18 + 3 * i + j,
        None => 27 + mini_row,
    }
}

/// For each missing place and each choice of its nine sockets, the mini-rows that have one of them.
static MINI_ROWS_OF: [[u32; 512]; 3] = {
    let mut table = [[0; 512]; 3];
    let mut index = 0;
    while index < 3 * 512 * 27 {
        let (missing, choice, mini_row) = (index % 3, index / 3 % 512, index / (3 * 512));
        let is_chosen = choice >> (socket_of(mini_row, Some(missing)) % 9) & 1;
        table[missing][choice] |= (is_chosen as u32) << mini_row;
        index += 1;
    }
    table
};

/// For each box, four vectors of 32 bits over its possible mini-rows: those with an open socket of
/// two cells that lacks the first, the second or the last place, and those with any open socket.
#[derive(Clone, Copy)]
pub(super) struct Openings([[u64; 2]; 3]);

impl Openings {
    /// The open sockets of the third band that has these mini-rows.
    #[inline(always)]
    pub(super) fn in_band(&self, numbers: &[usize; MINI_ROWS]) -> Open {
        let mut words = [0; 2];
        for (mini_row, number) in numbers.iter().enumerate() {
            for (word, both) in words.iter_mut().zip(self.0[mini_row % 3]) {
                *word |= (both >> (number % 32) & (1 << 32 | 1)) << mini_row;
            }
        }
        let [low, high] = words.map(|word| (word as u32, (word >> 32) as u32));
        Open::new(low.0 | low.1 << MINI_ROWS | high.0 << (2 * MINI_ROWS), high.1)
    }
}

pub(super) struct Sieve {
    pub(super) all: Unhit,
    /// For each cell of the pair, the sets that hold it.
    pub(super) of_cell: [Unhit; PAIR_CELLS],
    /// For each eight third bands and each box, their mini-rows in both halves of a word.
    thirds: Vec<[Block; 3]>,
}

impl Sieve {
    /// Each third band is given by the numbers of its mini-rows.
    pub(super) fn new(thirds: &[[usize; MINI_ROWS]]) -> Box<Self> {
        assert!(thirds.len() <= 64);
        // A word that no band fills has every mini-row, but may still pass.
        let mut padded = vec![[Block([!0; 8]); 3]; thirds.len().div_ceil(8)];
        for ((index, numbers), at) in thirds.iter().enumerate().cartesian_product(0..3) {
            let mini_rows: u64 = numbers[at..].iter().step_by(3).map(|number| 1 << number).sum();
            padded[index / 8][at].0[index % 8] = mini_rows << 32 | mini_rows;
        }
        let none = [Block::ZERO; _];
        Box::new(Self { all: none, of_cell: [none; _], thirds: padded })
    }

    /// Takes the sets that serve best below a branch: of those that its clues miss, the ones with
    /// fewest live cells. Dropping the others only lets more through.
    #[inline(always)]
    pub(super) fn fill(&mut self, lanes: impl SetLanes, sets: &SocketSets, clues: u64, live: u64) {
        self.all.fill(Block::ZERO);
        self.of_cell.as_flattened_mut().fill(Block::ZERO);
        let (mut unhit, mut chosen) = (Vec::new(), Vec::new());
        for (at, socket) in (0..3).cartesian_product(0..54) {
            let layers = if socket < 27 { 0..TWO_LAYERS } else { TWO_LAYERS..LAYERS };
            lanes.missing(&sets[at][socket], clues, &mut unhit);
            let mut counts = [0; PAIR_CELLS + 1];
            unhit.iter().for_each(|set| counts[(set & live).count_ones() as usize] += 1);
            let totals = counts.iter().scan(0, |total, count| {
                *total += count;
                Some(*total)
            });
            let max_size = totals.take_while(|&total| total < 16 * layers.len()).count() as u32;
            unhit.iter_mut().for_each(|set| *set &= live);
            lanes.fitting(&unhit, 0, Fit { base: 0, changed: 0, max_size }, &mut chosen);
            for (layer, sets) in layers.zip(chosen.chunks(16)) {
                let (block, first) = (at * LAYERS + layer, socket % 27 * 16);
                self.all[block].0[first / 64] |= ((1 << sets.len()) - 1) << (first % 64);
                let mut padded = [Block::ZERO; 2];
                sets.iter()
                    .enumerate()
                    .for_each(|(index, &set)| padded[index / 8].0[index % 8] = set);
                for cell in bits(live) {
                    let [low, high] =
                        [lanes.holding(padded[0], cell), lanes.holding(padded[1], cell)];
                    let lane = u64::from(u16::from_le_bytes([low, high]));
                    self.of_cell[cell][block].0[first / 64] |= lane << (first % 64);
                }
            }
        }
    }

    /// Shows each third band in which `room` clues can close the open sockets, and perhaps numbers
    /// past the last. A mini-row with an open socket needs a clue, and a second if all three of
    /// its sockets of two cells are open. `unhit` has yet to see the `last` clue.
    #[inline(always)]
    pub(super) fn each_hopeful(
        &self,
        lanes: impl SetLanes,
        unhit: &Unhit,
        last: Option<usize>,
        room: usize,
        mut visit: impl FnMut(usize, &Openings),
    ) {
        let hit = last.map_or(&[Block::ZERO; _], |cell| &self.of_cell[cell]);
        let (mut needs, mut openings) = ([0; 3], Openings([[0; 2]; 3]));
        for (at, needs) in needs.iter_mut().enumerate() {
            let mut merged = [Block::ZERO; 2];
            for layer in 0..LAYERS {
                let (kind, index) = (usize::from(layer >= TWO_LAYERS), at * LAYERS + layer);
                merged[kind] = lanes.union(merged[kind], lanes.without(unhit[index], hit[index]));
            }
            let twos = lanes.nonzero_lanes(merged[0]) as usize;
            let of = |missing: usize| u64::from(MINI_ROWS_OF[missing][twos >> (9 * missing) & 511]);
            let (a, b, c) = (of(0), of(1), of(2));
            let any = a | b | c | u64::from(lanes.nonzero_lanes(merged[1]));
            (*needs, openings.0[at]) = ((a & b & c) << 32 | any, [b << 32 | a, any << 32 | c]);
        }
        let mut hopeful = 0;
        for (index, thirds) in self.thirds.iter().enumerate() {
            hopeful |= u64::from(lanes.sharing_few(thirds, needs, room)) << (8 * index);
        }
        bits(hopeful).for_each(|third| visit(third, &openings));
    }
}
