//! Where to branch: in the need with the fewest ways for its weight.
//!
//! A constraint's weight is its share of the recent failures, spread over its rows: the weighted
//! degree of Boussemart, Hemery, Lecoutre and Sais (2004). Crediting the last branch instead does
//! far worse here, since the boards of one round come from many parts of the tree.

use fearless_simd::prelude::*;
use itertools::Itertools;

use super::circuit::Circuit;
use super::wiring::Wiring;
use crate::simd::slice::{Slice, WIDTH};

/// Needs with this many ways or more count alike.
const MANY: usize = 7;
/// How many needs besides the cells are ranked.
const MOST_PLACES: usize = 64;
/// Beside the failures of diagrams, which weigh 1: those of needs, the tightness of diagrams, which
/// is all that is known at first, and a little for every row.
const NEED_WEIGHT: f32 = 0.5;
const TIGHTNESS_WEIGHT: f32 = 0.2;
const EVEN_WEIGHT: f32 = 0.05;
/// Failures get half their weight when there have been this many.
const DOUBT: f32 = 200.0;

pub(super) struct Branching {
    /// Each need with each count of ways, the most promising first.
    ranking: Vec<(u32, usize)>,
    /// For each need and each count from 2 up, the boards in which it has at least so many ways.
    at_least: Vec<[Slice; MANY]>,
    is_counted: Vec<bool>,
    /// The need that each board branches in, if it has a choice.
    pub chosen: [Option<u32>; WIDTH],
}

impl Branching {
    pub(super) fn new(circuit: &Circuit) -> Self {
        Self {
            ranking: Vec::new(),
            at_least: vec![[Slice::NONE; MANY]; circuit.needs.len()],
            is_counted: vec![false; circuit.needs.len()],
            chosen: [None; WIDTH],
        }
    }

    /// Ranks the cells, and if `with_places` the other needs too. `failures` are those of the needs.
    pub(super) fn rank(
        &mut self,
        circuit: &Circuit,
        wirings: &[Wiring],
        failures: &[f32],
        with_places: bool,
    ) {
        let weights = row_weights(circuit, wirings, failures);
        let lightness = |need: u32| {
            let rows = &circuit.needs[need];
            (rows.len() as f32 / rows.iter().map(|&row| weights[row as usize]).sum::<f32>(), need)
        };
        // Floats of one sign order as their bits do.
        let places = (circuit.cells as u32..circuit.needs.len() as u32).filter(|_| with_places);
        let places = places
            .map(lightness)
            .k_smallest_by_key(MOST_PLACES, |&(key, need)| (key.to_bits(), need));
        let counts = |(key, need): (f32, u32)| {
            let counts = 2..=circuit.needs[need].len().min(MANY);
            counts.map(move |count| ((key * count as f32).to_bits(), need, count))
        };
        let ranked = (0..circuit.cells as u32).map(lightness).chain(places).flat_map(counts);
        self.ranking = ranked.sorted_unstable().map(|(_, need, count)| (need, count)).collect();
    }

    /// Chooses a need for each of `boards`.
    #[inline(always)]
    pub(super) fn choose<S: Simd>(
        &mut self,
        simd: S,
        circuit: &Circuit,
        open: &[Slice],
        boards: Slice,
    ) {
        self.chosen.fill(None);
        self.is_counted.fill(false);
        let mut waiting = boards.load(simd);
        for &(need, count) in &self.ranking {
            let at_least = &mut self.at_least[need as usize];
            if !std::mem::replace(&mut self.is_counted[need as usize], true) {
                count_ways(simd, &circuit.needs[need], open, at_least);
            }
            let found = waiting & at_least[count - 2].load(simd) & !at_least[count - 1].load(simd);
            if found.simd_eq(0).all_true() {
                continue;
            }
            for board in Slice::of(found).boards() {
                self.chosen[board] = Some(need);
            }
            waiting &= !found;
            if waiting.simd_eq(0).all_true() {
                return;
            }
        }
    }
}

/// Fills all of `at_least` but the last, which stays empty.
#[inline(always)]
fn count_ways<S: Simd>(simd: S, rows: &[u32], open: &[Slice], at_least: &mut [Slice; MANY]) {
    let mut more_than = [Slice::NONE.load(simd); MANY];
    for &row in rows {
        let is_open = open[row as usize].load(simd);
        for count in (1..MANY).rev() {
            let fewer = more_than[count - 1];
            more_than[count] |= fewer & is_open;
        }
        more_than[0] |= is_open;
    }
    for count in 1..MANY {
        at_least[count - 1] = Slice::of(more_than[count]);
    }
}

/// The weights of all rows add up to about 1.
fn row_weights(circuit: &Circuit, wirings: &[Wiring], failures: &[f32]) -> Vec<f32> {
    let all_failures = failures.iter().chain(wirings.iter().map(|wiring| &wiring.failures));
    let all_failures = all_failures.sum::<f32>() + DOUBT;
    let all_tightness: f32 = wirings.iter().map(|wiring| wiring.tightness).sum();
    let mut weights = vec![EVEN_WEIGHT / circuit.rows as f32; circuit.rows];
    for (rows, failures) in circuit.needs.iter().zip(failures) {
        let each = NEED_WEIGHT * failures / all_failures / rows.len() as f32;
        rows.iter().for_each(|&row| weights[row as usize] += each);
    }
    for wiring in wirings {
        let weight =
            wiring.failures / all_failures + TIGHTNESS_WEIGHT * wiring.tightness / all_tightness;
        let each = weight / wiring.rows().len() as f32;
        wiring.rows().for_each(|row| weights[row as usize] += each);
    }
    weights
}
