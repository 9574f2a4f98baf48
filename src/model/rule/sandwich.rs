//! Sums between the least and the greatest digit.

use itertools::Itertools;

use super::prelude::*;

rule! {
    /// In the row or column, the digits between 1 and the highest digit add up to `sum`.
    Sandwich outside {
        /// The total, which may be 0.
        sum: i64,
    }
}

rule! {
    /// The digits differ, and those between the least and the greatest of them add up to `sum`.
    Lunchbox {
        /// The total, which may be 0.
        sum: i64,
    }
}

impl Lower for Sandwich {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        filling(to, line_from(to.size, self.outside)?, self.sum)
    }
}

impl Lower for Lunchbox {
    fn lower(&self, to: &mut Lowering) -> Lowered {
        let cells = to.set(&self.cells, 2)?;
        to.distinct(RegionKind::Line, &cells);
        filling(to, cells, self.sum)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Stage {
    Before,
    /// With this much of the sum to come.
    Inside(i64),
    After,
}

/// The cells must be in one region. The automaton guesses the two crusts at its start.
fn filling(to: &mut Lowering, cells: Vec<Cell>, sum: i64) -> Lowered {
    let length = cells.len() as i64;
    let crusts = (1..=to.size as i64).array_combinations().filter(|[low, high]| {
        let (most, inner) = (high - 1, length - 2);
        high - low > inner && (0..=inner * most - inner * (inner - 1) / 2).contains(&sum)
    });
    let next = |&([low, high], stage): &([i64; 2], Stage), digit| {
        let stage = match (stage, digit == low || digit == high) {
            _ if digit < low || high < digit => return None,
            (Stage::Before, true) => Stage::Inside(sum),
            (Stage::Inside(0), true) => Stage::After,
            (Stage::Inside(left), false) if digit <= left => Stage::Inside(left - digit),
            (Stage::Before | Stage::After, false) => stage,
            _ => return None,
        };
        Some(([low, high], stage))
    };
    let starts = crusts.map(|crusts| (crusts, Stage::Before));
    to.automaton(cells, starts, next, |&(_, stage)| stage == Stage::After)
}
