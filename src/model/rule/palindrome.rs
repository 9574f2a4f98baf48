//! Palindromes.

use super::prelude::*;

rule! {
    /// The line reads the same from both ends.
    Palindrome {}
}

impl Lower for Palindrome {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        to.pairs(folded(&to.line(&self.cells, 1)?), |a, b| a == b);
        Ok(())
    }
}
