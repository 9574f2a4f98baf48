//! Killer cages.

use super::prelude::*;

rule! {
    /// The digits differ, and add up to `sum` if there is one.
    Cage {
        /// The total.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        sum: Option<i64>,
    }
}

impl Lower for Cage {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let cells = to.set(&self.cells, 1)?;
        to.distinct(RegionKind::Cage, &cells);
        if let Some(sum) = self.sum {
            to.sum(times(1, &cells), sum);
        }
        Ok(())
    }
}
