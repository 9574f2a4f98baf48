//! Arrows.

use super::prelude::*;

rule! {
    /// The digits of the shaft, which are the `cells`, add up to the bulb. They may repeat.
    Arrow {
        /// One cell, or a pill of several that is read as a decimal number in this order.
        bulb: Places,
    }
}

rule! {
    /// The inner digits have the same sum as those of the first and last cells.
    DoubleArrow {}
}

impl Arrow {
    /// The most cells in a pill.
    pub const MAX_PILL: usize = 6;
}

impl Lower for Arrow {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        if !(1..=Self::MAX_PILL).contains(&self.bulb.len()) {
            return malformed!("a bulb has 1 to {} cells, not {}", Self::MAX_PILL, self.bulb.len());
        }
        let (bulb, shaft) = (to.set(&self.bulb, 1)?, to.line(&self.cells, 1)?);
        if bulb.len() > 1 && to.size > 9 {
            return malformed!("a pill is a decimal number, so it needs a size of 9 or less");
        }
        let number = (0..).map(|power| -10_i64.pow(power));
        let number = bulb.into_iter().rev().zip(number).map(|(cell, factor)| (factor, cell));
        to.sum(times(1, &shaft).chain(number), 0);
        Ok(())
    }
}

impl Lower for DoubleArrow {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let mut cells = to.line(&self.cells, 3)?;
        cells.rotate_right(1);
        to.equal_sums(&[&cells[..2], &cells[2..]]);
        Ok(())
    }
}
