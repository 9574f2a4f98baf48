//! Enumerates the clues of a pair of bands: every choice within the quota that hits the pair's sets.
//!
//! The choices need not be minimal, for a clue of the pair may serve only a set that reaches into
//! the third band. So once the pair's own sets are hit, the walk goes on through every live cell.

use super::Pass;
use super::layout::PAIR_CELLS;
use super::tables::{Open, Sockets, TWO_BLOCKS, Wide};
use super::third::Third;
use crate::search::scan::ScanHalt;
use crate::search::scan::family::bits;
use crate::search::scan::judge::Judge;
use crate::search::scan::lanes::{Block, SetLanes};

/// The narrowest set is sought among this many.
const WINDOW: usize = 63;
/// More clues than the pair ever has.
const STRIDE: usize = 16;

/// What the quota leaves to a pair with some numbers of clues.
#[derive(Clone, Copy, Default)]
struct Allowance {
    spare: usize,
    cells: u64,
}

struct Unhit {
    sockets: Sockets,
    wide: Wide,
}

pub(super) struct Pair<'a, 'j, L> {
    lanes: L,
    pass: &'a Pass,
    third: Third<'a, 'j, L>,
    allowances: [Allowance; STRIDE * STRIDE],
}

impl<'a, 'j, L: SetLanes> Pair<'a, 'j, L> {
    pub(super) fn new(lanes: L, pass: &'a Pass, judge: &'a mut Judge<'j>) -> Self {
        let allowances = std::array::from_fn(|index| {
            let ([a, b], halves) = ([index / STRIDE, index % STRIDE], pass.layout.halves);
            let half = |counts, cells| if pass.quota.allows(counts) { cells } else { 0 };
            let cells = half([a + 1, b], halves[0]) | half([a, b + 1], halves[1]);
            Allowance { spare: pass.quota.spare([a, b]), cells }
        });
        let third = Third::new(lanes, &pass.layout, &pass.tables, judge);
        Self { lanes, pass, third, allowances }
    }

    /// Reports each minimal puzzle whose pair has `clues` and otherwise only `live` cells.
    pub(super) fn run(&mut self, clues: u64, live: u64) -> Result<(), ScanHalt> {
        if !self.pass.quota.allows(self.pass.layout.counts(clues)) {
            return Ok(());
        }
        let tables = &self.pass.tables;
        let mut unhit = Unhit { sockets: tables.all_sockets, wide: tables.all_wide };
        bits(clues).for_each(|cell| unhit = self.after(&unhit, cell));
        let (mut sets, mut lists) = (Vec::new(), vec![Vec::new(); STRIDE]);
        self.lanes.missing(&self.pass.sets, clues, &mut sets);
        self.visit(&sets, &unhit, clues, live, &mut lists)
    }

    #[inline(always)]
    fn allowance(&self, clues: u64) -> Allowance {
        let [a, b] = self.pass.layout.counts(clues);
        self.allowances[(a * STRIDE + b) % (STRIDE * STRIDE)]
    }

    #[inline(always)]
    fn after(&self, unhit: &Unhit, cell: usize) -> Unhit {
        Unhit {
            sockets: self.third.without(&unhit.sockets, &self.pass.tables.sockets_of[cell]),
            wide: self.third.without(&unhit.wide, &self.pass.tables.wide_of[cell]),
        }
    }

    /// [`Self::branch`] with the vector instructions enabled. The recursion goes through here, since
    /// a call that is not inlined would lose them.
    #[inline(always)]
    fn visit(
        &mut self,
        sets: &[u64],
        unhit: &Unhit,
        clues: u64,
        live: u64,
        lists: &mut [Vec<u64>],
    ) -> Result<(), ScanHalt> {
        self.lanes.enter(
            #[inline(always)]
            || self.branch(sets, unhit, clues, live, lists),
        )
    }

    /// `sets` are the pair's own sets that the clues miss.
    #[inline(always)]
    fn branch(
        &mut self,
        sets: &[u64],
        unhit: &Unhit,
        clues: u64,
        live: u64,
        lists: &mut [Vec<u64>],
    ) -> Result<(), ScanHalt> {
        self.third.judge.stats.nodes += 1;
        let allowance = self.allowance(clues);
        let mut live = live & allowance.cells;
        if allowance.spare >= 4 {
            self.third.judge.budget.check()?;
        }
        if sets.is_empty() {
            self.complete(unhit, clues, None)?;
        }
        let cells = self.lanes.narrowest(&sets[..sets.len().min(WINDOW)], live);
        let (list, lists) = lists.split_first_mut().expect("a list for each clue");
        for cell in bits(cells) {
            live &= !(1 << cell);
            let clues = clues | 1 << cell;
            let next = self.allowance(clues);
            if next.spare > 1 {
                self.lanes.missing(sets, 1 << cell, list);
                self.visit(list, &self.after(unhit, cell), clues, live, lists)?;
                continue;
            }
            // The last clue lies in every set that is left.
            let common = self.lanes.common(sets, 1 << cell);
            let last = common & live & next.cells;
            if last | common >> PAIR_CELLS != 0 {
                let unhit = self.after(unhit, cell);
                if common == !0 {
                    self.complete(&unhit, clues, None)?;
                }
                for cell in bits(last) {
                    self.complete(&unhit, clues | 1 << cell, Some(cell))?;
                }
            }
        }
        Ok(())
    }

    /// Goes on to the third band if its sockets leave hope. `unhit` has yet to see the `last` clue.
    #[inline(always)]
    fn complete(&mut self, unhit: &Unhit, clues: u64, last: Option<usize>) -> Result<(), ScanHalt> {
        let (lanes, tables) = (self.lanes, &self.pass.tables);
        let sockets = match last {
            Some(cell) => self.third.without(&unhit.sockets, &tables.sockets_of[cell]),
            None => unhit.sockets,
        };
        let mut merged = [Block::ZERO; 2];
        for (index, &block) in sockets.iter().enumerate() {
            let kind = usize::from(index >= TWO_BLOCKS);
            merged[kind] = lanes.union(merged[kind], block);
        }
        let open = Open::new(lanes.nonzero_lanes(merged[0]), lanes.nonzero_lanes(merged[1]));
        let room = self.pass.quota.max_clues - clues.count_ones() as usize;
        if open.need() > room {
            return Ok(());
        }
        let wide = match last {
            Some(cell) => self.third.without(&unhit.wide, &tables.wide_of[cell]),
            None => unhit.wide,
        };
        self.third.run(clues, &wide, open, room)
    }
}
