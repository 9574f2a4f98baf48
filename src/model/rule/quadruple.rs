//! Quadruples.

use super::prelude::*;

rule! {
    /// A circle on a corner: each digit is in at least as many of the cells around it as it is listed times.
    Quadruple {
        /// The digits.
        digits: Vec<u8>,
    }
}

impl Lower for Quadruple {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        super::Required { cells: self.cells.clone(), digits: self.digits.clone() }.lower(to)
    }
}
