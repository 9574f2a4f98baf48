//! Lines whose digits lie inside or outside the range of their ends.

use super::prelude::*;

rule! {
    /// The inner digits are strictly between those of the first and last cells.
    Between {}
}

rule! {
    /// The first and last cells differ by at least `difference`, and no inner digit is between
    /// theirs or equal to one.
    Lockout {
        /// If absent, half the size, rounded down.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        difference: Option<i64>,
    }
}

impl Lower for Between {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        ranged(to, &self.cells, 0, |low, digit, high| low < digit && digit < high)
    }
}

impl Lower for Lockout {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let least = at_least("difference", self.difference.unwrap_or(to.size as i64 / 2), 1)?;
        ranged(to, &self.cells, least, |low, digit, high| digit < low || high < digit)
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Ends {
    None,
    One(i64),
    Both(i64, i64),
}

fn ranged(
    to: &mut Lowering,
    places: &[Place],
    gap: i64,
    fits: fn(i64, i64, i64) -> bool,
) -> Lowered {
    let mut cells = to.line(places, 2)?;
    // With both ends read first, a state is just their range.
    cells.rotate_right(1);
    let next = |ends: &Ends, digit: i64| match *ends {
        Ends::None => Some(Ends::One(digit)),
        Ends::One(end) => {
            ((end - digit).abs() >= gap).then_some(Ends::Both(end.min(digit), end.max(digit)))
        }
        Ends::Both(low, high) => fits(low, digit, high).then_some(Ends::Both(low, high)),
    };
    to.automaton(cells, [Ends::None], next, |ends| matches!(ends, Ends::Both(..)))
}
