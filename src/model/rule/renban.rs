//! Renban lines, and their opposite.

use itertools::Itertools;

use super::prelude::*;

rule! {
    /// The digits differ and are consecutive, in any order. A cell that the line meets twice counts once.
    Renban {}
}

rule! {
    /// No two digits are equal or consecutive. A cell that the line meets twice counts once.
    Nabner {}
}

impl Lower for Renban {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let cells = differing(to, &self.cells)?;
        if cells.len() <= to.size {
            to.pairs(all_pairs(&cells), |a, b| (1..cells.len() as i64).contains(&(a - b).abs()));
            // Implied, but not by any one pair: every run of this length has the middle digits.
            to.require(&cells, (to.size - cells.len()..cells.len()).map(Digit::from_index));
        }
        Ok(())
    }
}

impl Lower for Nabner {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let cells = differing(to, &self.cells)?;
        if cells.len() <= to.size {
            to.pairs(all_pairs(&cells), |a, b| (a - b).abs() > 1);
        }
        Ok(())
    }
}

fn differing(to: &mut Lowering, places: &[Place]) -> Result<Vec<Cell>, RulesError> {
    let cells = to.line(places, 1)?.into_iter().unique().collect_vec();
    to.distinct(RegionKind::Line, &cells);
    Ok(cells)
}
