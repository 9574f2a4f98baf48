//! Thermometers.

use super::prelude::*;

rule! {
    /// The digits rise from the bulb, which is the first cell.
    Thermometer {}
}

rule! {
    /// The digits rise or stay the same from the bulb, which is the first cell.
    SlowThermometer {}
}

impl Lower for Thermometer {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        to.pairs(steps(&to.line(&self.cells, 1)?), |earlier, later| earlier < later);
        Ok(())
    }
}

impl Lower for SlowThermometer {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        to.pairs(steps(&to.line(&self.cells, 1)?), |earlier, later| earlier <= later);
        Ok(())
    }
}
