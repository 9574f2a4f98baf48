//! The tuned enumerator for any rules on up to 128 cells.
//!
//! Like the plain one, it branches on a set that no clue hits and kills earlier siblings. Near the
//! root each node sorts its sets by their live cells. Where few clues are left, the narrowest go
//! into a [`Frame`], in which a clue costs one AND-NOT.

mod frame;

use itertools::Itertools;

use self::frame::{Fork, Frame, MAX_LEFT, Sets};
use super::ScanHalt;
use super::judge::{CellBits, Judge, cells_of};
use super::lanes::SetLanes;

/// The order of a node's branches is judged by this many sets.
const SAMPLE: usize = 64;

pub(crate) struct Hitting<'a, 'j, L> {
    lanes: L,
    judge: &'a mut Judge<'j>,
}

impl<'a, 'j, L: SetLanes> Hitting<'a, 'j, L> {
    pub(crate) fn new(lanes: L, judge: &'a mut Judge<'j>) -> Self {
        Self { lanes, judge }
    }

    /// Reports each minimal puzzle made of `clues` and up to `left` live cells.
    pub(crate) fn run(
        &mut self,
        clues: CellBits,
        live: CellBits,
        left: usize,
    ) -> Result<(), ScanHalt> {
        self.visit(self.judge.pool, clues, live, left)
    }

    /// `sets` must hold each set of the pool that the clues miss, or at least its live cells.
    fn visit(
        &mut self,
        sets: &[CellBits],
        clues: CellBits,
        live: CellBits,
        left: usize,
    ) -> Result<(), ScanHalt> {
        self.lanes.enter(
            #[inline(always)]
            || {
                if self.judge.allowance.is_used_by(&self.judge.stats) {
                    return Err(self.judge.leave(ScanHalt::Paused(Vec::new()), clues, live));
                }
                self.judge.stats.nodes += 1;
                self.judge.budget.check()?;
                if left > MAX_LEFT && !self.judge.every_clue_is_needed(clues)? {
                    return Ok(());
                }
                let mut unhit = narrowest_first(sets, clues, live);
                if unhit.is_empty() {
                    unhit = narrowest_first(&self.judge.learnt, clues, live);
                }
                if unhit.is_empty() {
                    unhit.extend(self.judge.ask(clues)?.map(|set| set & live));
                }
                if unhit.is_empty() || left == 0 {
                    Ok(())
                } else if left > MAX_LEFT {
                    self.branch(&unhit, clues, live, left)
                } else {
                    let frame = Frame::new(&unhit);
                    let Some(fork) = frame.fork(frame.all, live, left) else { return Ok(()) };
                    self.descend(&(&frame, &unhit), frame.all, clues, fork, left)
                }
            },
        )
    }

    #[inline(always)]
    fn branch(
        &mut self,
        sets: &[CellBits],
        clues: CellBits,
        mut live: CellBits,
        left: usize,
    ) -> Result<(), ScanHalt> {
        match packing(sets) {
            (degree, _) if degree > left => return Ok(()),
            (degree, cells) if degree == left => live = cells,
            _ => {}
        }
        // A branch kills its earlier siblings, so cells of many small sets do best at the front.
        let weight = |cell: CellBits| {
            let holders = sets.iter().take(SAMPLE).filter(|&set| set & cell != 0);
            holders.map(|set| 1u64 << 40 >> set.count_ones().min(40)).sum::<u64>()
        };
        let cells = cells_of(sets[0]).map(|cell| 1 << cell.index());
        for cell in cells.sorted_by_cached_key(|&cell| !weight(cell)) {
            live &= !cell;
            self.visit(sets, clues | cell, live, left - 1)
                .map_err(|halt| self.judge.leave(halt, clues, live))?;
        }
        Ok(())
    }

    /// Searches within a frame, which comes with all the sets that it was chosen from.
    fn descend(
        &mut self,
        source: &(&Frame, &[CellBits]),
        unhit: Sets,
        clues: CellBits,
        Fork { mut cells, mut live }: Fork,
        left: usize,
    ) -> Result<(), ScanHalt> {
        let (frame, sets) = *source;
        self.lanes.enter(
            #[inline(always)]
            || {
                while cells != 0 {
                    self.judge.stats.nodes += 1;
                    let cell = cells & cells.wrapping_neg();
                    (cells, live) = (cells & !cell, live & !cell);
                    let unhit = unhit & !frame.hit_by(cell);
                    let below = if unhit == 0 {
                        self.visit(sets, clues | cell, live, left - 1)
                    } else if let Some(fork) = frame.fork(unhit, live, left - 1) {
                        self.descend(source, unhit, clues | cell, fork, left - 1)
                    } else {
                        continue;
                    };
                    below.map_err(|halt| self.judge.leave(halt, clues, live))?;
                }
                Ok(())
            },
        )
    }
}

/// The live cells of each set that the clues miss, by a counting sort.
#[inline(always)]
fn narrowest_first(sets: &[CellBits], clues: CellBits, live: CellBits) -> Vec<CellBits> {
    let mut unhit = vec![0; sets.len()];
    let mut count = 0;
    for &set in sets {
        unhit[count] = set & live;
        count += usize::from(set & clues == 0);
    }
    unhit.truncate(count);
    if count > 1 {
        let mut starts = [0; CellBits::BITS as usize + 2];
        unhit.iter().for_each(|set| starts[set.count_ones() as usize + 1] += 1);
        (0..live.count_ones() as usize).for_each(|size| starts[size + 1] += starts[size]);
        for set in unhit.clone() {
            let start = &mut starts[set.count_ones() as usize];
            unhit[*start] = set;
            *start += 1;
        }
    }
    unhit
}

/// The number and the union of disjoint sets, chosen greedily.
#[inline(always)]
pub(super) fn packing(sets: &[CellBits]) -> (usize, CellBits) {
    let (mut degree, mut cells) = (0, 0);
    for &set in sets {
        if set & cells == 0 {
            (degree, cells) = (degree + 1, cells | set);
        }
    }
    (degree, cells)
}
