//! Which ways are worth deciding: those with the highest learning rate, as in the learning solver.

use super::literal::{Literal, Table};
use super::trail::Trail;

/// The weight of the newest rate in a score.
const STEP: f32 = 0.01;
/// Scores do not sink below this, which keeps slow subnormal numbers away.
const LEAST_SCORE: f32 = 1e-12;
/// Scores compared at once.
const LANES: usize = 32;

pub(super) struct Scores {
    ways: usize,
    scores: Table<f32>,
    /// The scores of the open ways, and zero for the others.
    open: Table<f32>,
    /// How many conflicts each way has been part of since it was assigned.
    rewards: Table<u32>,
    /// For each place of the trail that `open` knows of, the count of conflicts when it was filled.
    since: Vec<u64>,
    conflicts: u64,
}

impl Scores {
    pub(super) fn new(ways: u16) -> Self {
        let (mut scores, mut open) = (Table::default(), Table::default());
        (1..=ways).for_each(|way| (scores[way], open[way]) = (LEAST_SCORE, LEAST_SCORE));
        let ways = (usize::from(ways) + 1).next_multiple_of(LANES);
        Self { ways, scores, open, rewards: Table::default(), since: Vec::new(), conflicts: 0 }
    }

    pub(super) fn conflicts(&self) -> u64 {
        self.conflicts
    }

    pub(super) fn count_conflict(&mut self) {
        self.conflicts += 1;
    }

    #[inline]
    pub(super) fn reward(&mut self, way: u16) {
        self.rewards[way] = self.rewards[way].wrapping_add(1);
    }

    /// The scores of some literals' ways together.
    pub(super) fn weight(&self, literals: &[Literal]) -> f32 {
        literals.iter().map(|literal| self.scores[literal.way()]).sum()
    }

    /// Scores the ways that open when the trail is cut back to `kept` literals.
    pub(super) fn release(&mut self, trail: &Trail, kept: usize) {
        self.since.resize(trail.literals().len(), self.conflicts.saturating_sub(1));
        for (literal, since) in trail.literals()[kept..].iter().zip(self.since.drain(kept..)) {
            let (way, span) = (literal.way(), (self.conflicts - since) as i64);
            if span > 0 {
                let rate = std::mem::take(&mut self.rewards[way]) as f32 / span as f32;
                let score = self.scores[way] + STEP * (rate - self.scores[way]);
                self.scores[way] = if score > LEAST_SCORE { score } else { LEAST_SCORE };
            }
            self.open[way] = self.scores[way];
        }
    }

    /// Lists up to `count` open ways, the best first.
    pub(super) fn best(&mut self, trail: &Trail, count: usize, best: &mut Vec<u16>) {
        for literal in &trail.literals()[self.since.len()..] {
            self.open[literal.way()] = 0.0;
        }
        self.since.resize(trail.literals().len(), self.conflicts);

        let (blocks, _) = self.open.0[..self.ways].as_chunks_mut::<LANES>();
        let mut highest = [0.0; LANES];
        for block in &*blocks {
            for (high, &score) in highest.iter_mut().zip(block) {
                *high = if score > *high { score } else { *high };
            }
        }
        best.clear();
        while best.len() < count {
            // Floats of one sign order as their bits do.
            let lane = (0..LANES).max_by_key(|&lane| highest[lane].to_bits()).unwrap_or(0);
            let Some(block) =
                blocks.iter().position(|block| block[lane] == highest[lane] && block[lane] > 0.0)
            else {
                break;
            };
            best.push((block * LANES + lane) as u16);
            blocks[block][lane] = 0.0;
            let next = blocks.iter().map(|block| block[lane].to_bits()).max();
            highest[lane] = f32::from_bits(next.unwrap_or(0));
        }
        best.iter().for_each(|&way| self.open[way] = self.scores[way]);
    }
}
