//! X-sums.

use super::prelude::*;

rule! {
    /// The first X digits from the clue add up to `sum`, where X is the first of them.
    XSum outside {
        /// The total.
        sum: i64,
    }
}

impl Lower for XSum {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let size = to.size as i64;
        // After the first digit, a state is the number of digits and the sum that are to come.
        let next = |state: &Option<(i64, i64)>, digit: i64| {
            let (count, sum) = match state.unwrap_or((digit, self.sum)) {
                (0, _) => (0, 0),
                (count, sum) => (count - 1, sum.saturating_sub(digit)),
            };
            let least = count * (count + 1) / 2;
            (least..=count * (size + 1) - least).contains(&sum).then_some(Some((count, sum)))
        };
        to.automaton(line_from(to.size, self.outside)?, [None], next, |&state| {
            state == Some((0, 0))
        })
    }
}
