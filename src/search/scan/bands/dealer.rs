//! Deals the clues of a shared pair to the siblings whose sockets leave hope.

use super::Pass;
use super::layout::MINI_ROWS;
use super::sieve::{Sieve, Unhit};
use super::tables::{Open, Tables};
use super::third::Third;
use crate::engine::Engine;
use crate::model::{Budget, Grid};
use crate::search::scan::ScanHalt;
use crate::search::scan::base::Rest;
use crate::search::scan::family::bits;
use crate::search::scan::judge::CellBits;
use crate::search::scan::lanes::SetLanes;
use crate::search::scan::settled::Settled;

/// A sibling takes this many choices at a time, while its tables are in the cache.
const QUEUE: usize = 1 << 12;

/// What the shared pass needs to know of one grid.
pub(in crate::search::scan) struct Sibling<'a> {
    pub(super) grid: &'a Grid,
    /// The mini-rows of its first band, as the sieve numbers them.
    pub(super) numbers: [usize; MINI_ROWS],
    pub(super) pool: Vec<CellBits>,
    pub(super) tables: Box<Tables>,
}

pub(super) struct Dealer<'a, L> {
    lanes: L,
    pass: &'a Pass,
    each: &'a [Sibling<'a>],
    engine: &'a mut dyn Engine,
    budget: &'a Budget,
    pub(super) sieve: Box<Sieve>,
    /// For each sibling, clues of the pair and the sockets that they leave open.
    queues: Vec<Vec<(u64, Open)>>,
    settled: Vec<Settled>,
}

impl<'a, L: SetLanes> Dealer<'a, L> {
    pub(super) fn new(
        lanes: L,
        pass: &'a Pass,
        each: &'a [Sibling],
        engine: &'a mut dyn Engine,
        budget: &'a Budget,
    ) -> Self {
        let sieve = Sieve::new(&each.iter().map(|sibling| sibling.numbers).collect::<Vec<_>>());
        let (queues, settled) =
            (vec![Vec::new(); each.len()], vec![Settled::default(); each.len()]);
        Self { lanes, pass, each, engine, budget, sieve, queues, settled }
    }

    /// Empties the queues, and gives what has been found of each sibling.
    pub(super) fn finish(mut self) -> Result<Vec<Settled>, ScanHalt> {
        self.serve(1).map(|()| self.settled)
    }

    /// Completes in the third band each queue that has this length.
    #[inline(never)]
    fn serve(&mut self, length: usize) -> Result<(), ScanHalt> {
        let Self { lanes, pass, budget, .. } = *self;
        let all = itertools::izip!(self.each, &mut self.queues, &mut self.settled);
        for (sibling, queue, settled) in all.filter(|(_, queue, _)| queue.len() >= length) {
            let Sibling { grid, pool, tables, .. } = sibling;
            settled.add(grid, pool, self.engine, budget, |judge| {
                let mut third =
                    Third::new(lanes, &pass.layout, tables, pass.quota.max_clues, judge);
                lanes.enter(
                    #[inline(always)]
                    || {
                        for (clues, open) in queue.drain(..) {
                            let mut unhit = tables.all_wide;
                            for cell in bits(clues) {
                                unhit = lanes.without_each(&unhit, &tables.wide_of[cell]);
                            }
                            third.run(clues, &unhit, open)?;
                        }
                        Ok(())
                    },
                )
            })?;
        }
        Ok(())
    }
}

impl<L: SetLanes> Rest for Dealer<'_, L> {
    type Unhit = Unhit;

    fn all(&self) -> Unhit {
        self.sieve.all
    }

    #[inline(always)]
    fn after(&self, unhit: &Unhit, cell: usize) -> Unhit {
        self.lanes.without_each(unhit, &self.sieve.of_cell[cell])
    }

    #[inline(always)]
    fn complete(&mut self, unhit: &Unhit, clues: u64, last: Option<usize>) -> Result<(), ScanHalt> {
        let room = self.pass.quota.max_clues - clues.count_ones() as usize;
        let mut is_full = false;
        self.sieve.each_hopeful(self.lanes, unhit, last, room, |index, openings| {
            if let Some(queue) = self.queues.get_mut(index) {
                queue.push((clues, openings.in_band(&self.each[index].numbers)));
                is_full |= queue.len() == QUEUE;
            }
        });
        if is_full { self.serve(QUEUE) } else { Ok(()) }
    }
}
