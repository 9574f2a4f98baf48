//! All that a scan needs to know of one class of stack, whichever stack stands beside it.
//!
//! A *socket* is two digits in different rows of a box, and has the number
//! `16 * box + 4 * upper column + lower column`. Its sets are the differences from the stacks in
//! which these two have changed rows, and no other digit has.

use std::sync::LazyLock;

use itertools::Itertools;

use super::form::{Form, ORDERS, STACK_CELLS};
use crate::model::Budget;
use crate::search::scan::ScanHalt;
use crate::search::scan::base::{Base, Rest};
use crate::search::scan::family::bits;
use crate::search::scan::lanes::{Block, SetLanes};
use crate::search::scan::quota::Quota;
use crate::search::scan::zone::Zone;

pub(super) const SOCKETS: usize = 64;
const ALL_CELLS: u64 = (1 << STACK_CELLS) - 1;

/// A socket has a 16-bit lane in every second block.
const BLOCKS: usize = 6;

/// The socket of two cells in different rows of a box.
pub(super) fn socket_of(a: usize, b: usize) -> usize {
    a / 8 * 16 + a.min(b) % 4 * 4 + a.max(b) % 4
}

/// The cells of a socket.
pub(super) fn cells_of(socket: usize) -> [usize; 2] {
    [socket / 4 % 4, 4 + socket % 4].map(|cell| socket / 16 * 8 + cell)
}

/// Choices of equally many clues that hit the stack's own sets.
#[derive(Clone, Default)]
pub(super) struct Choices {
    pub(super) clues: Vec<u32>,
    /// For each, the *open* sockets: those with a set that it misses.
    pub(super) open: Vec<Block>,
}

pub(super) struct Stack {
    /// The smallest sets, each with its socket, or with [`SOCKETS`] if it is the stack's own.
    pub(super) sets: Vec<(u32, u8)>,
    /// By the number of clues, up to half of the puzzle's.
    pub(super) choices: Vec<Choices>,
}

impl Stack {
    pub(super) fn new(
        lanes: impl SetLanes,
        form: &Form,
        max_clues: usize,
        budget: &Budget,
    ) -> Result<Self, ScanHalt> {
        // The largest sets worth finding. A census would repay larger ones, but a few grids not.
        let [own_size, socket_size] = if max_clues <= 13 { [16, 12] } else { [20, 14] };
        let own = harvest(lanes, form, None, &[], own_size);
        let of_sockets =
            (0..SOCKETS).map(|s| harvest(lanes, form, Some(s), &own, socket_size)).collect_vec();
        let choices = vec![Choices::default(); max_clues / 2 + 1];
        let holding = [[Block::ZERO; BLOCKS]; STACK_CELLS];
        let mut lister = Lister { lanes, max_clues, all: holding[0], holding, choices };
        for (socket, sets) in of_sockets.iter().enumerate() {
            for (index, &set) in sets.iter().enumerate().take(8 * BLOCKS) {
                let (block, bit) = (index / 16 * 2 + socket / 32, socket % 32 * 16 + index % 16);
                lister.all[block].toggle(bit);
                bits(set).for_each(|cell| lister.holding[cell][block].toggle(bit));
            }
        }
        let quota = Quota { most: [max_clues, 0], ..Quota::of_fullest(max_clues, [false; 2]) };
        let mut base = Base::new(lanes, [ALL_CELLS, 0], quota, budget, lister);
        base.run(&own, 0, ALL_CELLS)?;
        let mut choices = base.rest.choices;
        for Choices { clues, open } in &mut choices {
            clues.shrink_to_fit();
            open.shrink_to_fit();
        }

        let lists = of_sockets.iter().chain([&own]).zip(0..);
        let sets =
            lists.flat_map(|(sets, socket)| sets.iter().map(move |&set| (set as u32, socket)));
        let key = |&(set, socket): &(u32, u8)| (set.count_ones(), !socket);
        let sets = sets.k_smallest_relaxed_by_key(Block::BITS, key);
        // A fresh list, which lacks the room that the choice took.
        let sets = sets.as_slice().to_vec();
        Ok(Self { sets, choices })
    }

    /// Roughly the memory that it takes.
    pub(super) fn bytes(&self) -> usize {
        8 * self.sets.len() + self.choices.iter().map(|some| 12 * some.clues.len()).sum::<usize>()
    }
}

/// The sets of a socket that hold none of `own`, or without a socket the stack's own sets.
fn harvest(
    lanes: impl SetLanes,
    form: &Form,
    socket: Option<usize>,
    own: &[u64],
    max_size: usize,
) -> Vec<u64> {
    let mut rows: [u64; 8] = std::array::from_fn(|row| 0xf << (4 * row));
    let mut digits = [(0, ALL_CELLS); 8];
    (0..STACK_CELLS).for_each(|cell| digits[usize::from(form[cell])].0 |= 1 << cell);
    let peers = |cell: usize| 0xff << (cell / 8 * 8) | 0x1111_1111 << (cell % 4);
    let mut peers = (0..STACK_CELLS).map(peers).collect_vec();
    // Two more cells stand for the other stack, which has each digit of the socket in the other row.
    let beyond = 3 << STACK_CELLS;
    for (cell, extra) in socket.into_iter().flat_map(cells_of).zip(bits(beyond)) {
        let (home, allowed) = &mut digits[usize::from(form[cell])];
        (*home, *allowed) = (*home | 1 << extra, !0);
        rows[(cell / 4) ^ 1] |= 1 << extra;
        peers.push(beyond);
    }
    let (seeds, max_size) = if socket.is_some() { (beyond, max_size + 2) } else { (!0, max_size) };
    let mut sets = own.to_vec();
    Zone::of_bits(lanes, digits.into_iter(), &rows, &peers, max_size).extend(seeds, &mut sets);
    sets[own.len()..].iter().map(|set| set & ALL_CELLS).collect()
}

/// Keeps the choices of clues that some other stack might complete.
struct Lister<L> {
    lanes: L,
    max_clues: usize,
    all: [Block; BLOCKS],
    holding: [[Block; BLOCKS]; STACK_CELLS],
    choices: Vec<Choices>,
}

impl<L: SetLanes> Rest for Lister<L> {
    type Unhit = [Block; BLOCKS];

    fn all(&self) -> Self::Unhit {
        self.all
    }

    #[inline(always)]
    fn after(&self, unhit: &Self::Unhit, cell: usize) -> Self::Unhit {
        self.lanes.without_each(unhit, &self.holding[cell])
    }

    #[inline(always)]
    fn complete(
        &mut self,
        unhit: &Self::Unhit,
        clues: u64,
        last: Option<usize>,
    ) -> Result<(), ScanHalt> {
        let unhit = last.map_or(*unhit, |cell| self.after(unhit, cell));
        let mut open = 0;
        for (index, &block) in unhit.iter().enumerate() {
            open |= u64::from(self.lanes.nonzero_lanes(block)) << (index % 2 * 32);
        }
        // The columns of a box of any other stack pair the upper digits with the lower ones, and
        // each such pair whose socket is open needs a clue of its own there.
        let need =
            |of_box: usize| usize::from(FEWEST_OPEN[usize::from((open >> (16 * of_box)) as u16)]);
        let count = clues.count_ones() as usize;
        if count + (0..4).map(need).sum::<usize>() <= self.max_clues {
            let choices = &mut self.choices[count];
            let index = choices.clues.len();
            choices.clues.push(clues as u32);
            choices.open.resize(index / 8 + 1, Block([!0; 8]));
            choices.open[index / 8].0[index % 8] = open;
        }
        Ok(())
    }
}

/// For the open sockets of a box, the fewest that a pairing of its rows' digits can have.
static FEWEST_OPEN: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let pairing = |order: &[usize; 4]| (0..4).map(|upper| 1 << (4 * upper + order[upper])).sum();
    let pairings: Vec<u16> = ORDERS.iter().map(pairing).collect();
    let fewest =
        |open: u16| pairings.iter().fold(4, |n, pairing| (pairing & open).count_ones().min(n));
    (0..=u16::MAX).map(|open| fewest(open) as u8).collect()
});
