//! The band-pair scan of a classic 9×9 grid, after the forum programmers blue and champagne.
//!
//! Some band has a third of the clues or more, so the other two have few. Each of three passes
//! enumerates the clues of one pair of bands, in which a set is one word, and then completes them
//! in the third band, where sets are tiny.

mod dealer;
mod effort;
mod layout;
pub(super) mod siblings;
mod sieve;
mod tables;
#[cfg(test)]
mod tests;
mod third;

use itertools::Itertools;

use self::effort::{Effort, arrange};
use self::layout::{Band, BandLayout, MINI_ROWS, PAIR_CELLS};
use self::tables::Tables;
use self::third::Third;
use super::ScanHalt;
use super::base::Base;
use super::family::Family;
use super::harvest::Harvest;
use super::judge::{CellBits, Judge, bits_of, cells_of};
use super::lanes::SetLanes;
use super::quota::Quota;
use super::split::PartTree;
use crate::model::{Budget, Cell, RegionGrid, Stopped};

/// With more clues, the passes would mostly list clues that are not minimal.
pub(super) const MAX_CLUES: usize = 20;

#[derive(Debug)]
struct Pass {
    layout: BandLayout,
    quota: Quota,
    /// The sets inside the pair, smallest first.
    sets: Vec<u64>,
    tables: Box<Tables>,
    /// The parts, in the pair's bits.
    tree: PartTree,
}

#[derive(Debug)]
pub(super) struct Bands {
    pub(super) pool: Vec<CellBits>,
    passes: Vec<Pass>,
}

impl Bands {
    pub(super) fn new(
        lanes: impl SetLanes,
        grid: RegionGrid,
        max_clues: usize,
        automorphisms: &[Vec<Cell>],
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let effort = Effort::for_clues(max_clues);
        let mut harvest = Harvest::new(lanes, grid, budget);
        let bands = arrange(lanes, &mut harvest, max_clues, effort.sketch)?;
        let others = |third: usize| [[1, 2], [0, 2], [0, 1]][third];
        harvest.digits(effort.digits, effort.digits_size)?;
        for third in 0..3 {
            harvest_pass(
                &mut harvest,
                others(third).map(|band| bands[band]),
                bands[third],
                &effort,
            )?;
        }
        let pool = harvest.finish();
        let mut passes = Vec::new();
        for third in 0..3 {
            let quota = Quota::of_fullest(max_clues, others(third).map(|band| band < third));
            let pair = others(third).map(|band| bands[band]);
            let doublings =
                2 * quota.spare([0, 0]).saturating_sub(10) + max_clues.saturating_sub(17);
            let parts = 16 << doublings;
            passes.push(Pass::new(pair, bands[third], quota, &pool, automorphisms, parts, budget)?);
        }
        Ok(Self { pool, passes })
    }

    pub(super) fn parts(&self) -> usize {
        self.passes.iter().map(|pass| pass.tree.leaf_count()).sum()
    }

    pub(super) fn run_part(
        &self,
        lanes: impl SetLanes,
        part: usize,
        judge: &mut Judge,
    ) -> Result<(), ScanHalt> {
        let (pass, leaf) = self.locate(part);
        let branch = pass.tree.leaf(leaf);
        pass.run(lanes, judge, branch.clues[0], branch.live[0])
    }

    fn locate(&self, mut part: usize) -> (&Pass, usize) {
        for pass in &self.passes {
            match part.checked_sub(pass.tree.leaf_count()) {
                Some(later) => part = later,
                None => return (pass, part),
            }
        }
        panic!("the scan has no such part")
    }

    /// The part that has to report these clues, if any.
    pub(super) fn part_of(&self, clues: CellBits) -> Option<usize> {
        let mut first = 0;
        for pass in &self.passes {
            let split = pass.layout.split(clues);
            let counts = pass.layout.counts(split.pair);
            if split.third.count_ones() as usize >= pass.quota.least_rest(counts) {
                return Some(first + pass.tree.leaf_of(&[split.pair])?);
            }
            first += pass.tree.leaf_count();
        }
        None
    }
}

/// Collects the sets inside a pair, and those of its sockets.
fn harvest_pass<L: SetLanes>(
    harvest: &mut Harvest<L>,
    pair: [Band; 2],
    third: Band,
    effort: &Effort,
) -> Result<(), Stopped> {
    let pair = pair.concat();
    let own = harvest.zone(&pair, !0, &[], effort.pair)?;
    for mini_row in 0..MINI_ROWS {
        let cells = third.iter().skip(mini_row).step_by(MINI_ROWS);
        let cells = pair.iter().chain(cells).copied().collect_vec();
        harvest.zone(&cells, !0 << PAIR_CELLS, &own, effort.socket)?;
    }
    Ok(())
}

impl Pass {
    /// A pass that is cut into about so many `parts`.
    fn new(
        pair: [Band; 2],
        third: Band,
        quota: Quota,
        pool: &[CellBits],
        automorphisms: &[Vec<Cell>],
        parts: usize,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let third_cells = bits_of(third);
        let own = pool.iter().filter(|&set| set & third_cells == 0).collect_vec();
        // A branch kills its earlier siblings, so cells of many small sets do best at the front.
        let mut weight = [0u64; 81];
        for &&set in &own {
            cells_of(set).for_each(|cell| weight[cell.index()] += (1 << 40) >> set.count_ones());
        }
        let cells = pair.concat().into_iter().sorted_by_key(|cell| !weight[cell.index()]);
        let layout = BandLayout::new(cells.collect(), &pair[0], third);
        let sets = own.into_iter().map(|&set| layout.split(set).pair).collect_vec();
        let tables = Tables::new(pool.iter().map(|&set| layout.split(set)));

        let keeps_bands = |map: &&Vec<Cell>| {
            pair.iter().all(|band| band.iter().all(|cell| band.contains(&map[cell.index()])))
        };
        let bit_of = |cell| layout.split(bits_of([cell])).pair.trailing_zeros() as usize;
        let renumber = |map: &Vec<Cell>| {
            layout.pair.iter().map(|cell| Cell::new(bit_of(map[cell.index()]))).collect()
        };
        let automorphisms = automorphisms.iter().filter(keeps_bands).map(renumber).collect_vec();
        let mut small = Family::new(PAIR_CELLS);
        sets.iter().take(PartTree::SETS).for_each(|&set| small.push(&[set]));
        let most = quota.spare([0, 0]);
        let cells = (0..PAIR_CELLS).map(Cell::new);
        let tree = PartTree::grow(cells, &small, &automorphisms, most, parts, budget)?;
        Ok(Self { layout, quota, sets, tables, tree })
    }

    /// Reports each minimal puzzle whose pair has `clues` and otherwise only `live` cells.
    fn run(
        &self,
        lanes: impl SetLanes,
        judge: &mut Judge,
        clues: u64,
        live: u64,
    ) -> Result<(), ScanHalt> {
        let budget = judge.budget;
        let third = Third::new(lanes, &self.layout, &self.tables, self.quota.max_clues, judge);
        let mut pair = Base::new(lanes, self.layout.halves, self.quota, budget, third);
        let outcome = pair.run(&self.sets, clues, live);
        judge.stats.nodes += pair.nodes;
        outcome
    }
}
