//! Lines that go through classes of digits in turn.

use super::prelude::*;

rule! {
    /// Any three cells in a row hold a low, a middle and a high digit. The classes are thirds of
    /// the digits; where those are not equal, there are as many low as high ones.
    Entropic {}
}

rule! {
    /// Any `modulus` cells in a row leave different remainders.
    Modular {
        /// It is 3 if a rules file leaves it out.
        #[serde(default = "number::<3>")]
        modulus: i64,
    }
}

impl Lower for Entropic {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let size = to.size as i64;
        cycle(to, &self.cells, 3, |digit| 3 * (2 * digit - 1) / (2 * size))
    }
}

impl Lower for Modular {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        // Any modulus past the size leaves each digit alone, so size + 1 cells are impossible.
        let modulus = at_least("modulus", self.modulus, 1)?.min(to.size as i64 + 1);
        cycle(to, &self.cells, modulus as usize, |digit| digit % modulus)
    }
}

fn cycle(
    to: &mut Lowering,
    places: &[Place],
    period: usize,
    class: impl Fn(i64) -> i64,
) -> Lowered {
    let cells = to.line(places, 1)?;
    let apart = |distance| cells.iter().copied().zip(cells.iter().copied().skip(distance));
    to.pairs((1..period).flat_map(apart), |a, b| class(a) != class(b));
    // Implied, but not by any one pair.
    to.pairs(apart(period), |a, b| class(a) == class(b));
    Ok(())
}
