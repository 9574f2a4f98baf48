//! Completes the clues of one stack in the other.

use super::form::{Image, STACK_CELLS};
use super::stack::{SOCKETS, Stack};
use crate::search::scan::ScanHalt;
use crate::search::scan::family::bits;
use crate::search::scan::judge::{CellBits, Judge, bits_of};
use crate::search::scan::lanes::{Block, SetLanes};

pub(super) struct Other<'a, 'j, L> {
    lanes: L,
    image: &'a Image,
    sets: &'a [(u32, u8)],
    judge: &'a mut Judge<'j>,
    /// The sets of each socket, by its number in the first stack, and then this stack's own.
    of_socket: [Block; SOCKETS + 1],
    of_cell: [Block; STACK_CELLS],
    all: Block,
    /// The first stack, and its clues.
    first: (&'a Image, u32),
}

impl<'a, 'j, L: SetLanes> Other<'a, 'j, L> {
    /// `in_first` has the first stack's number for each socket of this one.
    #[inline(always)]
    pub(super) fn new(
        lanes: L,
        [first, image]: [&'a Image; 2],
        stack: &'a Stack,
        in_first: &[usize; SOCKETS],
        judge: &'a mut Judge<'j>,
    ) -> Self {
        let (mut of_socket, mut of_cell) = ([Block::ZERO; _], [Block::ZERO; _]);
        let mut all = Block::ZERO;
        for (index, &(set, socket)) in stack.sets.iter().enumerate() {
            all.toggle(index);
            of_socket[*in_first.get(usize::from(socket)).unwrap_or(&SOCKETS)].toggle(index);
            bits(set.into()).for_each(|cell| of_cell[cell].toggle(index));
        }
        Self { lanes, image, sets: &stack.sets, judge, of_socket, of_cell, all, first: (first, 0) }
    }

    /// Reports each minimal puzzle made of the first stack's clues and up to `room` of this one.
    #[inline(always)]
    pub(super) fn run(&mut self, first: u32, open: u64, room: usize) -> Result<(), ScanHalt> {
        self.first.1 = first;
        let mut unhit = self.all;
        for closed in bits(!open) {
            unhit = self.lanes.without(unhit, self.of_socket[closed]);
        }
        self.visit(unhit, 0, !0, room)
    }

    #[inline(always)]
    fn visit(&mut self, unhit: Block, clues: u32, live: u32, room: usize) -> Result<(), ScanHalt> {
        self.judge.stats.nodes += 1;
        // Sets that share no live cell need a clue each.
        let (mut apart, mut degree, mut packed, mut narrowest) = (unhit, 0, 0, live);
        while let Some(word) = bits(self.lanes.nonzero_words(apart).into()).next() {
            let cells = self.sets[64 * word + apart.0[word].trailing_zeros() as usize].0 & live;
            if degree == room || cells == 0 {
                return Ok(());
            }
            for cell in bits(cells.into()) {
                apart = self.lanes.without(apart, self.of_cell[cell]);
            }
            (degree, packed) = (degree + 1, packed | cells);
            if cells.count_ones() < narrowest.count_ones() {
                narrowest = cells;
            }
        }
        let live = if degree == room { packed } else { live };
        let set = (degree > 0).then_some(narrowest);
        self.lanes.enter(
            #[inline(always)]
            || self.branch(unhit, set, [clues, live], room),
        )
    }

    /// Tries each live cell of a set that the clues miss. If none is known, the judge is asked.
    #[inline(always)]
    fn branch(
        &mut self,
        unhit: Block,
        set: Option<u32>,
        [clues, mut live]: [u32; 2],
        room: usize,
    ) -> Result<(), ScanHalt> {
        let set = match set {
            Some(set) => set,
            None => self.missed_set(clues)?,
        };
        for cell in bits((set & live).into()) {
            live &= !(1 << cell);
            let unhit = self.lanes.without(unhit, self.of_cell[cell]);
            self.visit(unhit, clues | 1 << cell, live, room - 1)?;
        }
        Ok(())
    }

    /// This stack's cells of a set that the clues miss, and no cells if they are unique.
    fn missed_set(&mut self, clues: u32) -> Result<u32, ScanHalt> {
        let on_board = |(image, clues): (&Image, u32)| -> CellBits {
            bits_of(bits(clues.into()).map(|bit| image.cells[bit]))
        };
        let set = self.judge.missed_set(on_board(self.first) | on_board((self.image, clues)))?;
        let holds =
            |bit: &usize| set.is_some_and(|set| set >> self.image.cells[*bit].index() & 1 == 1);
        Ok((0..STACK_CELLS).filter(holds).map(|bit| 1 << bit).sum())
    }
}
