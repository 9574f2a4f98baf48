//! The top of the search tree, whose leaves are the parts of a scan.
//!
//! The leaves are disjoint, and hold an image under the grid's automorphisms of every minimal
//! puzzle. Where automorphisms fix a node's clues, a branch kills the whole orbit of each earlier
//! sibling: a puzzle with a clue there has an image below that sibling.

use std::collections::BinaryHeap;
use std::ops::Range;

use itertools::Itertools;

use super::family::{self, Family};
use super::stretch::Branch;
use crate::model::{Budget, Cell, Stopped};

#[derive(Debug)]
struct Node {
    branch: Branch,
    /// `None` for a leaf.
    children: Option<Range<usize>>,
}

impl Branch {
    fn holds(&self, puzzle: &[u64]) -> bool {
        let mut words = puzzle.iter().zip(&self.clues).zip(&self.live);
        words.all(|((&puzzle, &clues), &live)| puzzle & !live == clues)
    }

    /// A guess at the work below: the ways to place the clues that are left.
    fn weight(&self, max_clues: usize) -> u64 {
        let live = family::overlap(&self.live, &self.live);
        let left = (max_clues - family::overlap(&self.clues, &self.clues)).min(live / 3);
        let ways: f64 = (0..left).map(|index| (live - index) as f64 / (index + 1) as f64).product();
        ways.to_bits()
    }
}

#[derive(Debug)]
pub(super) struct PartTree {
    nodes: Vec<Node>,
    leaves: Vec<usize>,
}

impl PartTree {
    /// The smallest sets are enough to branch on.
    pub(super) const SETS: usize = 256;
    pub(super) const MAX_LEAVES: usize = 1 << 14;

    /// Splits the heaviest leaf until there are about `target` of them.
    pub(super) fn grow(
        cells: impl Iterator<Item = Cell>,
        sets: &Family,
        automorphisms: &[Vec<Cell>],
        max_clues: usize,
        target: usize,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let (clues, live) = (vec![0; sets.width()], family::row_of(sets.width(), cells));
        let mut nodes = vec![Node { branch: Branch { clues, live }, children: None }];
        let mut open = BinaryHeap::from([(0, 0)]);
        let mut unhit = sets.clone();
        let mut leaf_count = 1;
        while leaf_count < target
            && let Some((_, index)) = open.pop()
        {
            budget.check()?;
            let Branch { clues, mut live } = nodes[index].branch.clone();
            let chosen = family::cells(&clues).collect_vec();
            unhit.select(sets, |set| !family::intersects(set, &clues));
            let Some(set) = unhit.narrowest(&live).filter(|_| chosen.len() < max_clues) else {
                continue;
            };
            let fixes_clues = |map: &&Vec<Cell>| chosen.iter().all(|&c| map[c.index()] == c);
            let stabiliser = automorphisms.iter().filter(fixes_clues).collect_vec();
            let first = nodes.len();
            for cell in family::cells(&set) {
                if !family::contains(&live, cell) {
                    continue;
                }
                family::remove(&mut live, cell);
                let mut child = Branch { clues: clues.clone(), live: live.clone() };
                family::insert(&mut child.clues, cell);
                open.push((child.weight(max_clues), nodes.len()));
                nodes.push(Node { branch: child, children: None });
                stabiliser.iter().for_each(|map| family::remove(&mut live, map[cell.index()]));
            }
            leaf_count = leaf_count + nodes.len() - first - 1;
            nodes[index].children = Some(first..nodes.len());
        }
        let leaves = nodes.iter().positions(|node| node.children.is_none()).collect();
        Ok(Self { nodes, leaves })
    }

    pub(super) fn leaf_count(&self) -> usize {
        self.leaves.len()
    }

    pub(super) fn leaf(&self, index: usize) -> &Branch {
        &self.nodes[self.leaves[index]].branch
    }

    /// The leaf that holds these clues, if any.
    pub(super) fn leaf_of(&self, puzzle: &[u64]) -> Option<usize> {
        let mut index = 0;
        while let Some(mut children) = self.nodes[index].children.clone() {
            index = children.find(|&child| self.nodes[child].branch.holds(puzzle))?;
        }
        self.leaves.binary_search(&index).ok()
    }
}
