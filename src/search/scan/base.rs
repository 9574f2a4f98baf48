//! Enumerates the clues of a *base*: every choice within a quota that hits the base's own sets.
//!
//! A base is what a band or stack leaves of a grid, such as a pair of bands, and its sets are one
//! word each. The choices need not be minimal, for a clue of the base may serve only a set that
//! reaches into the rest. So once the base's own sets are hit, the walk goes through every live cell.

use super::ScanHalt;
use super::family::bits;
use super::lanes::SetLanes;
use super::quota::Quota;
use crate::model::Budget;

/// The narrowest set is sought among this many.
const WINDOW: usize = 63;
/// So many sets rule out most choices of the last two clues.
const GLANCE: usize = 24;
/// More clues than a base ever has.
const STRIDE: usize = 16;
/// More cells than a base ever has.
const MAX_CELLS: usize = 56;

/// What becomes of the clues of a base.
pub(super) trait Rest {
    /// The sets that reach out of the base and that its clues miss.
    type Unhit;

    fn all(&self) -> Self::Unhit;

    fn after(&self, unhit: &Self::Unhit, cell: usize) -> Self::Unhit;

    /// Takes clues that hit the base's own sets. `unhit` has yet to see the `last` of them.
    fn complete(
        &mut self,
        unhit: &Self::Unhit,
        clues: u64,
        last: Option<usize>,
    ) -> Result<(), ScanHalt>;
}

/// What the quota leaves to a base with some numbers of clues.
#[derive(Clone, Copy, Default)]
struct Allowance {
    spare: usize,
    cells: u64,
}

pub(super) struct Base<'a, L, R> {
    lanes: L,
    /// The cells that the quota counts apart.
    halves: [u64; 2],
    quota: Quota,
    allowances: [Allowance; STRIDE * STRIDE],
    budget: &'a Budget,
    pub(super) rest: R,
    pub(super) nodes: u64,
}

impl<'a, L: SetLanes, R: Rest> Base<'a, L, R> {
    pub(super) fn new(
        lanes: L,
        halves: [u64; 2],
        quota: Quota,
        budget: &'a Budget,
        rest: R,
    ) -> Self {
        assert!(quota.spare([0, 0]) < STRIDE);
        let allowances = std::array::from_fn(|index| {
            let [a, b] = [index / STRIDE, index % STRIDE];
            let half = |counts, cells| if quota.allows(counts) { cells } else { 0 };
            let cells = half([a + 1, b], halves[0]) | half([a, b + 1], halves[1]);
            Allowance { spare: quota.spare([a, b]), cells }
        });
        Self { lanes, halves, quota, allowances, budget, rest, nodes: 0 }
    }

    /// Completes each choice that has `clues` and otherwise only `live` cells, and hits `sets`.
    pub(super) fn run(&mut self, sets: &[u64], clues: u64, live: u64) -> Result<(), ScanHalt> {
        if !self.quota.allows(counts(self.halves, clues)) {
            return Ok(());
        }
        let unhit = bits(clues).fold(self.rest.all(), |unhit, cell| self.rest.after(&unhit, cell));
        let (mut missed, mut lists) = (Vec::new(), vec![Vec::new(); STRIDE]);
        self.lanes.missing(sets, clues, &mut missed);
        self.visit(&missed, &unhit, clues, live, &mut lists)
    }

    #[inline(always)]
    fn allowance(&self, clues: u64) -> Allowance {
        let [a, b] = counts(self.halves, clues);
        self.allowances[(a * STRIDE + b) % (STRIDE * STRIDE)]
    }

    /// [`Self::branch`] with the vector instructions enabled. The recursion goes through here, since
    /// a call that is not inlined would lose them.
    #[inline(always)]
    fn visit(
        &mut self,
        sets: &[u64],
        unhit: &R::Unhit,
        clues: u64,
        live: u64,
        lists: &mut [Vec<u64>],
    ) -> Result<(), ScanHalt> {
        self.lanes.enter(
            #[inline(always)]
            || self.branch(sets, unhit, clues, live, lists),
        )
    }

    /// `sets` are the base's own sets that the clues miss.
    #[inline(always)]
    fn branch(
        &mut self,
        sets: &[u64],
        unhit: &R::Unhit,
        clues: u64,
        live: u64,
        lists: &mut [Vec<u64>],
    ) -> Result<(), ScanHalt> {
        self.nodes += 1;
        let allowance = self.allowance(clues);
        let live = live & allowance.cells;
        if allowance.spare >= 5 {
            self.budget.check()?;
        }
        if sets.is_empty() {
            self.rest.complete(unhit, clues, None)?;
        }
        let (list, lists) = lists.split_first_mut().expect("a list for each clue");
        let cells = self.lanes.narrowest(head(sets, WINDOW), live);
        let tried = match allowance.spare {
            2 => self.lanes.closing(head(sets, GLANCE), cells, live),
            _ => cells,
        };
        for cell in bits(tried) {
            let live = live & !(cells & ((2 << cell) - 1));
            let clues = clues | 1 << cell;
            let next = self.allowance(clues);
            if next.spare == 2 {
                // Mostly the first few sets show that two more clues are too few.
                self.nodes += 1;
                self.lanes.missing(head(sets, WINDOW), 1 << cell, list);
                let live = live & next.cells;
                let cells = self.lanes.narrowest(list, live);
                if !list.is_empty() && self.lanes.closing(head(list, GLANCE), cells, live) == 0 {
                    continue;
                }
            }
            if next.spare > 1 {
                self.lanes.missing(sets, 1 << cell, list);
                self.visit(list, &self.rest.after(unhit, cell), clues, live, lists)?;
                continue;
            }
            // The last clue lies in every set that is left.
            let common = self.lanes.common(sets, 1 << cell);
            let last = common & live & next.cells;
            if last | common >> MAX_CELLS != 0 {
                let unhit = self.rest.after(unhit, cell);
                if common == !0 {
                    self.rest.complete(&unhit, clues, None)?;
                }
                for cell in bits(last) {
                    self.rest.complete(&unhit, clues | 1 << cell, Some(cell))?;
                }
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn head(sets: &[u64], count: usize) -> &[u64] {
    &sets[..sets.len().min(count)]
}

/// The clues in each half.
#[inline(always)]
pub(super) fn counts([a, b]: [u64; 2], clues: u64) -> [usize; 2] {
    [(clues & a).count_ones() as usize, (clues & b).count_ones() as usize]
}
