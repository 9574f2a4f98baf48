//! The band-pair scan of a classic 9×9 grid, after the forum programmers blue and champagne.
//!
//! Some band has a third of the clues or more, so the other two have few. Each of three passes
//! enumerates the clues of one pair of bands, in which a set is one word, and then completes them
//! in the third band, where sets are tiny.

mod effort;
mod layout;
mod pair;
mod tables;
#[cfg(test)]
mod tests;
mod third;

use itertools::Itertools;

use self::effort::{Effort, arrange};
use self::layout::{Band, BandLayout, MINI_ROWS, PAIR_CELLS, Quota};
use self::pair::Pair;
use self::tables::Tables;
use super::ScanHalt;
use super::family::Family;
use super::harvest::Harvest;
use super::judge::{CellBits, Judge, bits_of, cells_of};
use super::lanes::SetLanes;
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
            let pair = others(third).map(|band| bands[band]).concat();
            let own = harvest.zone(&pair, !0, &[], effort.pair)?;
            for mini_row in 0..MINI_ROWS {
                let cells = bands[third].iter().skip(mini_row).step_by(MINI_ROWS);
                let cells = pair.iter().chain(cells).copied().collect_vec();
                harvest.zone(&cells, !0 << PAIR_CELLS, &own, effort.socket)?;
            }
        }
        let pool = harvest.finish();
        let mut passes = Vec::new();
        for third in 0..3 {
            let quota = Quota { max_clues, wins_ties: others(third).map(|band| band < third) };
            let pair = others(third).map(|band| bands[band]);
            passes.push(Pass::new(pair, bands[third], quota, &pool, automorphisms, budget)?);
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
        Pair::new(lanes, pass, judge).run(branch.clues[0], branch.live[0])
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
            if split.third.count_ones() as usize >= pass.quota.least_third(counts) {
                return Some(first + pass.tree.leaf_of(&[split.pair])?);
            }
            first += pass.tree.leaf_count();
        }
        None
    }
}

impl Pass {
    fn new(
        pair: [Band; 2],
        third: Band,
        quota: Quota,
        pool: &[CellBits],
        automorphisms: &[Vec<Cell>],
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
        let target = 16 << (2 * most.saturating_sub(10) + quota.max_clues.saturating_sub(17));
        let cells = (0..PAIR_CELLS).map(Cell::new);
        let tree = PartTree::grow(cells, &small, &automorphisms, most, target, budget)?;
        Ok(Self { layout, quota, sets, tables, tree })
    }
}
