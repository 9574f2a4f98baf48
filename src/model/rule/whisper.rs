//! Whisper lines.

use super::prelude::*;

rule! {
    /// Each digit differs from the next by at least `difference`.
    Whisper {
        /// If absent, half the size, rounded up: a German whisper. A Dutch one has one less.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        difference: Option<i64>,
    }
}

impl Lower for Whisper {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let least =
            at_least("difference", self.difference.unwrap_or(to.size.div_ceil(2) as i64), 0)?;
        to.pairs(steps(&to.line(&self.cells, 1)?), |a, b| (a - b).abs() >= least);
        Ok(())
    }
}
