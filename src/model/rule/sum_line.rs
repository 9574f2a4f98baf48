//! Sum lines.

use super::prelude::*;

rule! {
    /// The line splits into runs that each add up to `sum`.
    SumLine {
        /// The total of each run.
        sum: i64,
        /// Whether the last cell is followed by the first, so that a run may pass between them.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        closed: bool,
    }
}

impl Lower for SumLine {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let (cells, sum) = (to.line(&self.cells, 1)?, self.sum);
        if !(1..=(cells.len() * to.size) as i64).contains(&sum) {
            to.impossible(cells[0]);
            return Ok(());
        }
        // A state is what the first run took over from the end of the line, and the current run.
        let starts = (0..if self.closed { sum } else { 1 }).map(|carried| (carried, carried));
        let next = |&(carried, run): &(i64, i64), digit| {
            (run + digit <= sum).then_some((carried, (run + digit) % sum))
        };
        to.automaton(cells, starts, next, |(carried, run)| carried == run)
    }
}
