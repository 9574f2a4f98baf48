//! Skyscrapers.

use super::prelude::*;

rule! {
    /// From the clue, `count` digits of the row or column are greater than all before them.
    Skyscraper outside {
        /// The number of digits that can be seen.
        count: i64,
    }
}

impl Lower for Skyscraper {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let size = to.size as i64;
        let next = |&(highest, seen): &(i64, i64), digit: i64| {
            let seen = seen + i64::from(digit > highest);
            (digit != highest && seen <= self.count).then_some((highest.max(digit), seen))
        };
        let cells = line_from(to.size, self.outside)?;
        to.automaton(cells, [(0, 0)], next, |&state| state == (size, self.count))
    }
}
