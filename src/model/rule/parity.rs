//! Odd and even cells.

use super::prelude::*;

rule! {
    /// Each cell holds an odd digit.
    Odd {}
}

rule! {
    /// Each cell holds an even digit.
    Even {}
}

impl Lower for Odd {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        remainder(to, &self.cells, 1)
    }
}

impl Lower for Even {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        remainder(to, &self.cells, 0)
    }
}

fn remainder(to: &mut Lowering, places: &[Place], remainder: i64) -> Lowered {
    for cell in to.line(places, 1)? {
        to.allow(cell, |digit| digit % 2 == remainder);
    }
    Ok(())
}
