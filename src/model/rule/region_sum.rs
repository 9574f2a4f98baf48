//! Region-sum lines.

use itertools::Itertools;

use super::prelude::*;

rule! {
    /// The line has the same sum in each box or jigsaw piece. Each visit to one counts by itself.
    RegionSum {}
}

impl Lower for RegionSum {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let cells = to.line(&self.cells, 1)?;
        to.box_of(cells[0])?;
        let visits = cells.chunk_by(|&a, &b| to.box_of(a) == to.box_of(b)).collect_vec();
        to.equal_sums(&visits);
        Ok(())
    }
}
