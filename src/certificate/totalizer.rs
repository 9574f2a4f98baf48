//! "At most so many cells are clues", by the totalizer of Bailleux and Boufkhad (CP 2003).
//!
//! Each node of a binary tree over the cells has outputs, of which the i-th is forced when at least
//! i cells below it are clues. Any choice within the limit satisfies the clauses if exactly those
//! outputs are set, whatever the tree, provided that no cell is in it twice. The tree decides only
//! how hard a refutation is, so the prover chooses it and the manifest records it.

use itertools::{Itertools, iproduct};

use super::manifest::read_cell;
use crate::cnf::{ClauseSink, Lit, VariablePool};
use crate::model::{Cell, CellSet, Rules};

/// One word of a tree in postfix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TreeNode {
    Leaf(Cell),
    /// The parent of the two trees before it.
    Sum,
}

/// A binary tree whose leaves are the cells of a board, each once.
#[derive(Clone, Debug)]
pub(super) struct TotalizerTree(Vec<TreeNode>);

impl TotalizerTree {
    pub fn new(rules: &Rules, postfix: Vec<TreeNode>) -> Result<Self, String> {
        let (mut seen, mut trees) = (CellSet::new(), 0);
        for &node in &postfix {
            match node {
                TreeNode::Leaf(cell) if seen.contains(cell) => {
                    return Err(format!("{} is counted twice", rules.cell_name(cell)));
                }
                TreeNode::Leaf(cell) => {
                    seen.insert(cell);
                    trees += 1;
                }
                TreeNode::Sum if trees < 2 => return Err("a `+` has too little to add".into()),
                TreeNode::Sum => trees -= 1,
            }
        }
        if trees != 1 || seen != rules.cells().collect() {
            return Err("it is not one sum of every cell".into());
        }
        Ok(Self(postfix))
    }

    pub fn read(rules: &Rules, text: &str) -> Result<Self, String> {
        let node = |word| match word {
            "+" => Ok(TreeNode::Sum),
            name => read_cell(rules, name).map(TreeNode::Leaf),
        };
        Self::new(rules, text.split_ascii_whitespace().map(node).try_collect()?)
    }

    pub fn spell(&self, rules: &Rules) -> String {
        let word = |node: &TreeNode| match *node {
            TreeNode::Leaf(cell) => rules.cell_name(cell),
            TreeNode::Sum => "+".into(),
        };
        self.0.iter().map(word).join(" ")
    }

    /// Writes "at most `limit` cells are clues", and returns the number of variables.
    pub fn emit_at_most(&self, limit: usize, sink: &mut dyn ClauseSink) -> u32 {
        let mut pool = VariablePool::after(self.0.len().div_ceil(2) as u32);
        let (mut stack, mut clause) = (Vec::<Vec<Lit>>::new(), Vec::new());
        for (index, &node) in self.0.iter().enumerate() {
            if let TreeNode::Leaf(cell) = node {
                stack.push(vec![clue_lit(cell)]);
                continue;
            }
            let [right, left] = [(); 2].map(|()| stack.pop().expect("the tree was checked"));
            // Nothing reads the root's outputs, and a count over the limit is a conflict at once.
            let is_root = index + 1 == self.0.len();
            let width = if is_root { 0 } else { limit.min(left.len() + right.len()) };
            let outputs = (0..width).map(|_| pool.fresh()).collect_vec();
            for (i, j) in iproduct!(0..=left.len(), 0..=right.len()) {
                if (1..=width).contains(&(i + j)) || i + j == limit + 1 {
                    clause.clear();
                    clause.extend(i.checked_sub(1).map(|i| !left[i]));
                    clause.extend(j.checked_sub(1).map(|j| !right[j]));
                    clause.extend(outputs.get(i + j - 1));
                    sink.add_clause(&clause);
                }
            }
            stack.push(outputs);
        }
        pool.used()
    }
}

/// The literal that says a cell is a clue.
pub(super) fn clue_lit(cell: Cell) -> Lit {
    Lit::positive(cell.index() as u32 + 1)
}
