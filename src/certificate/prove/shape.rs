//! Chooses the totalizer's tree, on which the length of a refutation depends most.
//!
//! Resolution is poor at counting. Where disjoint unavoidable sets are subtrees, each is seen at once
//! to need a clue, and only the clues to spare remain to be searched. Above them, subtrees that
//! share small sets are joined first, so that what they need together can be learnt as one output.
//! At 9×9 that is some forty times faster than a balanced tree over the rows. Cube-and-conquer over
//! the disjoint sets loses what the cubes would have learnt from each other, and is slower.

use std::cmp::Reverse;
use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::super::totalizer::{TotalizerTree, TreeNode};
use crate::model::{Budget, CellSet, Rules, Stopped};

/// The pairs of sets that the search for a packing may compare.
const PACKING_EFFORT: usize = 1 << 22;
/// A set with one more cell counts for this much less.
const WEIGHT_PER_CELL: f64 = 0.7;

/// Many disjoint sets, and of as many the fewest cells. `sets` is in ascending order of size.
pub(super) fn packing<'a>(rules: &Rules, sets: &'a [CellSet]) -> Vec<&'a CellSet> {
    let mut packer = Packer { chosen: Vec::new(), best: (0, Vec::new()), effort: 0 };
    packer.extend(&sets.iter().collect_vec(), rules.cell_count());
    packer.best.1
}

struct Packer<'a> {
    chosen: Vec<&'a CellSet>,
    /// The best packing, after the number of cells that it leaves.
    best: (usize, Vec<&'a CellSet>),
    effort: usize,
}

impl<'a> Packer<'a> {
    fn extend(&mut self, open: &[&'a CellSet], free_cells: usize) {
        if (self.chosen.len(), free_cells) > (self.best.1.len(), self.best.0) {
            self.best = (free_cells, self.chosen.clone());
        }
        for (index, &set) in open.iter().enumerate() {
            let most = (free_cells / set.len()).min(open.len() - index);
            // The first choice is always followed to its end, which gives the greedy packing.
            let is_tired = index > 0 && self.effort > PACKING_EFFORT;
            if is_tired || self.chosen.len() + most < self.best.1.len() {
                return;
            }
            self.effort += open.len() - index;
            let rest = open[index + 1..].iter().copied().filter(|other| !other.intersects(set));
            self.chosen.push(set);
            self.extend(&rest.collect_vec(), free_cells - set.len());
            self.chosen.pop();
        }
    }
}

/// A tree for refuting hitting sets of `sets`, in which each set of `packing` is a subtree.
pub(super) fn tree(
    rules: &Rules,
    sets: &[CellSet],
    packing: &[&CellSet],
    budget: &Budget,
) -> Result<TotalizerTree, Stopped> {
    // Each subtree is kept at the place of one of its cells, and the other places are empty.
    let mut subtrees = rules.cells().map(|cell| vec![TreeNode::Leaf(cell)]).collect_vec();
    let mut owner = (0..rules.cell_count()).collect_vec();
    let mut join = |owner: &mut [usize], kept: usize, moved: usize| {
        let moved = std::mem::take(&mut subtrees[moved]);
        for node in &moved {
            if let TreeNode::Leaf(cell) = node {
                owner[cell.index()] = kept;
            }
        }
        subtrees[kept].extend(moved.into_iter().chain([TreeNode::Sum]));
    };
    for set in packing {
        in_pairs(set.iter().map(|cell| cell.index()).collect(), |a, b| join(&mut owner, a, b));
    }
    while let Some((a, b)) = closest(sets, &owner) {
        budget.check()?;
        join(&mut owner, a, b);
    }
    in_pairs(owner.iter().copied().unique().collect(), |a, b| join(&mut owner, a, b));
    let postfix = subtrees.swap_remove(owner[0]);
    Ok(TotalizerTree::new(rules, postfix).expect("every cell was joined once"))
}

/// Joins subtrees into a balanced one.
fn in_pairs(mut queue: VecDeque<usize>, mut join: impl FnMut(usize, usize)) {
    while let (Some(first), Some(second)) = (queue.pop_front(), queue.pop_front()) {
        join(first, second);
        queue.push_back(first);
    }
}

/// The two subtrees whose cells, on average, share the most weight of sets.
fn closest(sets: &[CellSet], owner: &[usize]) -> Option<(usize, usize)> {
    let mut sizes = vec![0.0; owner.len()];
    owner.iter().for_each(|&subtree| sizes[subtree] += 1.0);
    let mut shared = FxHashMap::<_, f64>::default();
    for set in sets {
        let weight = WEIGHT_PER_CELL.powi(set.len() as i32) / set.len() as f64;
        let parts = set.iter().map(|cell| owner[cell.index()]).sorted_unstable().dedup_with_count();
        let parts = parts.collect_vec();
        for (index, &(in_a, a)) in parts.iter().enumerate() {
            for &(in_b, b) in &parts[index + 1..] {
                *shared.entry((a, b)).or_default() +=
                    weight * (in_a * in_b) as f64 / (sizes[a] * sizes[b]);
            }
        }
    }
    // Floats that are not negative sort as their bits do.
    shared.into_iter().max_by_key(|&(pair, score)| (score.to_bits(), Reverse(pair))).map(|e| e.0)
}
