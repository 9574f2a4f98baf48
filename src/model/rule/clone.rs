//! Groups of cells that hold the same digits.

use itertools::Itertools;

use super::prelude::*;

rule! {
    /// Each cell has the digit of the cell at its place in `copy`.
    Clone {
        /// As many cells again.
        copy: Places,
    }
}

rule! {
    /// The cells are `groups` groups of one size, one after another. Each has the same digits as
    /// the others, as many times, in any order.
    SameValues {
        /// The number of groups.
        groups: usize,
    }
}

impl Lower for Clone {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        if self.cells.len() != self.copy.len() {
            return malformed!(
                "it has {} cells, and its copy {}",
                self.cells.len(),
                self.copy.len()
            );
        }
        to.pairs(to.line(&self.cells, 1)?.into_iter().zip(to.line(&self.copy, 1)?), |a, b| a == b);
        Ok(())
    }
}

impl Lower for SameValues {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let cells = to.line(&self.cells, 2)?;
        if self.groups < 2 || cells.len() % self.groups != 0 {
            return malformed!(
                "{} cells do not make {} groups of one size",
                cells.len(),
                self.groups
            );
        }
        let length = cells.len() / self.groups;
        if length == 1 {
            to.pairs(steps(&cells), |a, b| a == b);
            return Ok(());
        }
        for (both, wanted) in
            cells.windows(2 * length).step_by(length).cartesian_product(1..=to.size as i64)
        {
            // A state is the cells read, and how often the second group has yet to hold the digit.
            let next = |&(read, owed): &(usize, usize), digit| {
                let found = usize::from(digit == wanted);
                let owed = if read < length { owed + found } else { owed.checked_sub(found)? };
                (read < 2 * length).then_some((read + 1, owed))
            };
            to.automaton(both.to_vec(), [(0, 0)], next, |&state| state == (2 * length, 0))?;
        }
        Ok(())
    }
}
