//! Which orders of the columns are worth trying on the next row of a puzzle.
//!
//! The places that have been blank so far are at the front of their stacks, and such stacks at the
//! front of the row. Only they can still move, and a row's clues among them go as late as they can.

use itertools::Itertools;

use super::lanes::{Portable, RowLanes};
use super::{Order, PLACES};
use crate::symmetry::lines::Lines;

const SETS: usize = 1 << PLACES;

pub(super) struct Moves {
    /// For each set of places that can be the blank ones, its index in `stages`.
    stage_of: [u8; SETS],
    stages: Vec<Stage>,
    /// The least pattern that any order makes of each set of clues, with the first place highest.
    least_patterns: [u16; SETS],
}

/// What can be done while some places are blank.
pub(super) struct Stage {
    /// The number of orders that move only those places.
    pub(super) idle_orders: usize,
    /// A range of `orders` for each set of clues in those places.
    ranges: [(u16, u16); SETS],
    orders: Vec<u16>,
}

impl Stage {
    /// The orders that move some clues as late as they can go, but for those that differ only in blanks.
    #[inline(always)]
    pub(super) fn orders(&self, clues: usize) -> &[u16] {
        let (start, end) = self.ranges[clues % SETS];
        &self.orders[start.into()..end.into()]
    }
}

impl Moves {
    pub(super) fn new(Lines { size, width, .. }: Lines, orders: &[Order]) -> Self {
        let counts = std::iter::repeat_n(0..=width, size / width).multi_cartesian_product();
        let counts = counts.filter(|counts| counts.is_sorted_by_key(|&count| count < width));
        let places = |counts: &[usize]| {
            counts.iter().rev().fold(0, |places, count| places << width | ((1 << count) - 1))
        };
        let blanks = counts.map(|counts| (places(&counts), counts)).collect_vec();
        let moved = |order: &Order| {
            Portable.nonzero(std::array::from_fn(|place| order.source[place] ^ place as u8))
        };
        let moved = orders.iter().map(moved).collect_vec();

        let mut moves = Self { stage_of: [0; SETS], stages: Vec::new(), least_patterns: [0; SETS] };
        for (blank, counts) in &blanks {
            let stacks = counts.iter().filter(|&&count| count == width).count();
            let allowed = moved.iter().positions(|moved| moved & !blank == 0).collect_vec();
            let mut stage =
                Stage { idle_orders: allowed.len(), ranges: [(0, 0); SETS], orders: Vec::new() };
            for (left, counts) in &blanks {
                if left & !blank != 0 || !counts[..stacks].is_sorted_by(|a, b| a >= b) {
                    continue;
                }
                let tied = tied_with_previous(width, *left).collect_vec();
                let in_turn = |&&order: &&usize| {
                    let source = orders[order].source;
                    tied.iter().all(|&place| source[place - 1] < source[place])
                };
                let found = allowed.iter().filter(in_turn);
                let found = found.map(|&at| (sources(&orders[at], blank & !left), at as u16));
                for (clues, order) in found.sorted_unstable() {
                    let (start, end) = &mut stage.ranges[clues];
                    *start = if *end == 0 { stage.orders.len() as u16 } else { *start };
                    stage.orders.push(order);
                    *end = stage.orders.len() as u16;
                    if stacks * width == size {
                        moves.least_patterns[clues] = ((blank & !left) as u16).reverse_bits();
                    }
                }
            }
            moves.stage_of[*blank] = moves.stages.len() as u8;
            moves.stages.push(stage);
        }
        moves
    }

    #[inline(always)]
    pub(super) fn stage(&self, blank: usize) -> &Stage {
        &self.stages[usize::from(self.stage_of[blank % SETS])]
    }

    #[inline(always)]
    pub(super) fn least_pattern(&self, clues: usize) -> u16 {
        self.least_patterns[clues % SETS]
    }
}

/// The blank places that follow another in the same stack, or that start a second blank stack.
fn tied_with_previous(width: usize, blank: usize) -> impl Iterator<Item = usize> {
    let is_blank = move |place: usize| blank >> place & 1 == 1;
    (1..PLACES).filter(move |&at| is_blank(at) && (at % width != 0 || is_blank(at + width - 1)))
}

/// The columns that an order brings to some places.
fn sources(order: &Order, places: usize) -> usize {
    (0..PLACES).fold(0, |columns, place| columns | (places >> place & 1) << order.source[place])
}
