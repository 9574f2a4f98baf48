//! Completes the clues of the pair in the third band.
//!
//! Open sockets confine most of the band's clues to a *field*. Sets outside the field have to be
//! hit by the few clues that are spare, which ends nearly every branch at once.

use super::layout::{BAND_CELLS, BandLayout, Split};
use super::tables::{Open, Sockets, TWO_BLOCKS, Tables, WIDE_BLOCKS, Wide};
use crate::search::scan::ScanHalt;
use crate::search::scan::base::Rest;
use crate::search::scan::family::bits;
use crate::search::scan::judge::Judge;
use crate::search::scan::lanes::{Block, SetLanes};

pub(super) struct Third<'a, 'j, L> {
    lanes: L,
    layout: &'a BandLayout,
    tables: &'a Tables,
    max_clues: usize,
    judge: &'a mut Judge<'j>,
    pair: u64,
    /// The third-band cells of the sets that the judge has shown for these clues of the pair.
    shown: Vec<u32>,
}

pub(super) struct Unhit {
    sockets: Sockets,
    wide: Wide,
}

#[derive(Clone, Copy)]
struct Node {
    open: Open,
    clues: u32,
    live: u32,
    room: usize,
}

impl<'a, 'j, L: SetLanes> Third<'a, 'j, L> {
    pub(super) fn new(
        lanes: L,
        layout: &'a BandLayout,
        tables: &'a Tables,
        max_clues: usize,
        judge: &'a mut Judge<'j>,
    ) -> Self {
        Self { lanes, layout, tables, max_clues, judge, pair: 0, shown: Vec::new() }
    }

    /// Reports each minimal puzzle made of `pair` and clues of the third band. The open sockets must
    /// need no more clues than there is room for.
    #[inline(always)]
    pub(super) fn run(&mut self, pair: u64, unhit: &Wide, open: Open) -> Result<(), ScanHalt> {
        let room = self.max_clues - pair.count_ones() as usize;
        self.pair = pair;
        self.shown.clear();
        self.visit(unhit, Node { open, clues: 0, live: (1 << BAND_CELLS) - 1, room })
    }

    /// The open sockets must need no more clues than there is room for.
    #[inline(always)]
    fn visit(&mut self, unhit: &Wide, mut node: Node) -> Result<(), ScanHalt> {
        let spare = node.room - node.open.need();
        let field =
            node.live & if spare == 0 { node.open.tight_field() } else { node.open.field() };
        let mut outside = *unhit;
        for (group, choices) in self.tables.wide_hit.iter().enumerate() {
            outside =
                self.lanes.without_each(&outside, &choices[field as usize >> (3 * group) & 7]);
        }
        let mut words = 0;
        for (index, &block) in outside.iter().enumerate() {
            words |= u64::from(self.lanes.nonzero_words(block)) << (8 * index);
        }
        let cells = if words == 0 {
            if spare == 0 {
                node.live = field;
            }
            node.open.first()
        } else if spare == 0 {
            return Ok(());
        } else {
            let mut common = node.live;
            'sets: for word in bits(words) {
                for bit in bits(outside[word / 8 % WIDE_BLOCKS].0[word % 8]) {
                    common &= self.tables.thirds[(64 * word + bit) % (WIDE_BLOCKS * Block::BITS)];
                    if common == 0 {
                        return Ok(());
                    } else if spare > 1 {
                        break 'sets;
                    }
                }
            }
            Some(common)
        };
        self.lanes.enter(
            #[inline(always)]
            || self.branch(unhit, node, cells),
        )
    }

    /// Tries each live cell of a set that the clues miss, if one is known.
    #[inline(always)]
    fn branch(&mut self, unhit: &Wide, mut node: Node, set: Option<u32>) -> Result<(), ScanHalt> {
        self.judge.stats.nodes += 1;
        let set = match set {
            Some(set) => set,
            None => match self.missed_set(node.clues)? {
                Some(set) if node.room > 0 => set,
                _ => return Ok(()),
            },
        };
        for cell in bits((set & node.live).into()) {
            node.live &= !(1 << cell);
            let (open, clues) = (node.open.after(cell), node.clues | 1 << cell);
            if open.need() < node.room {
                let unhit = self
                    .lanes
                    .without_each(unhit, &self.tables.wide_hit[cell / 3][1 << (cell % 3)]);
                self.visit(&unhit, Node { open, clues, live: node.live, room: node.room - 1 })?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn missed_set(&mut self, third: u32) -> Result<Option<u32>, ScanHalt> {
        if let Some(&set) = self.shown.iter().find(|&set| set & third == 0) {
            return Ok(Some(set));
        }
        let clues = self.layout.join(Split { pair: self.pair, third });
        let set = self.judge.missed_set(clues)?.map(|set| self.layout.split(set).third);
        self.shown.extend(set);
        Ok(set)
    }
}

impl<L: SetLanes> Rest for Third<'_, '_, L> {
    type Unhit = Unhit;

    #[inline(always)]
    fn all(&self) -> Unhit {
        Unhit { sockets: self.tables.all_sockets, wide: self.tables.all_wide }
    }

    #[inline(always)]
    fn after(&self, unhit: &Unhit, cell: usize) -> Unhit {
        Unhit {
            sockets: self.lanes.without_each(&unhit.sockets, &self.tables.sockets_of[cell]),
            wide: self.lanes.without_each(&unhit.wide, &self.tables.wide_of[cell]),
        }
    }

    /// Goes on to the third band if its sockets leave hope.
    #[inline(always)]
    fn complete(&mut self, unhit: &Unhit, clues: u64, last: Option<usize>) -> Result<(), ScanHalt> {
        let (lanes, tables) = (self.lanes, self.tables);
        let sockets = match last {
            Some(cell) => lanes.without_each(&unhit.sockets, &tables.sockets_of[cell]),
            None => unhit.sockets,
        };
        let mut merged = [Block::ZERO; 2];
        for (index, &block) in sockets.iter().enumerate() {
            let kind = usize::from(index >= TWO_BLOCKS);
            merged[kind] = lanes.union(merged[kind], block);
        }
        let open = Open::new(lanes.nonzero_lanes(merged[0]), lanes.nonzero_lanes(merged[1]));
        let room = self.max_clues - clues.count_ones() as usize;
        if open.need() > room {
            return Ok(());
        }
        let wide = match last {
            Some(cell) => lanes.without_each(&unhit.wide, &tables.wide_of[cell]),
            None => unhit.wide,
        };
        self.run(clues, &wide, open)
    }
}
