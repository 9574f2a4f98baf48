//! Zipper lines.

use itertools::Itertools;

use super::prelude::*;

rule! {
    /// Cells equally far from the middle have the same sum, which a middle cell holds.
    Zipper {}
}

impl Lower for Zipper {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let cells = to.line(&self.cells, 1)?;
        let mut groups = folded(&cells).map(|(a, b)| vec![a, b]).collect_vec();
        groups.extend((cells.len() % 2 == 1).then(|| vec![cells[cells.len() / 2]]));
        to.equal_sums(&groups);
        Ok(())
    }
}
