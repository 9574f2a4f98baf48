//! What to decide: the way that conflicts involve most often, or else one of the tightest need.
//!
//! A way's score is the share of conflicts that it takes part in while it is assigned: the learning
//! rate of Liang, Ganesh, Poupart and Czarnecki (SAT 2016). A conflict undoes a good part of all
//! ways, so a scan for the best one beats a heap.

use super::trail::Trail;
use crate::engine::native::cover::{ExactCover, Way};

/// The weight of the newest rate in a score. Hard puzzles reward a long memory.
const STEP: f32 = 0.015;
/// Lower scores count as none, which also keeps slow subnormal numbers away.
const LEAST_SCORE: f32 = 1e-20;
/// Scores compared at once.
const LANES: usize = 32;

#[derive(Clone, Copy, Default)]
struct History {
    score: f32,
    /// The count of conflicts when the way was assigned, and how many it has been part of since.
    since: u32,
    conflicts: u32,
}

/// Its lists stay empty until the first conflict, which most searches never meet.
#[derive(Default)]
pub(super) struct Scores {
    histories: Vec<History>,
    /// The scores of the open ways, and zero for the others.
    open: Vec<f32>,
    /// How much of the trail `open` and `since` know of.
    known: usize,
    conflicts: u32,
}

impl Scores {
    pub(super) fn reset(&mut self) {
        self.histories.clear();
        self.open.clear();
        (self.known, self.conflicts) = (0, 0);
    }

    /// Counts a conflict, and credits the ways that led to it.
    pub(super) fn reward(&mut self, cover: &ExactCover, involved: &[usize]) {
        self.histories.resize(cover.way_count(), History::default());
        self.open.resize(cover.way_count().next_multiple_of(LANES), 0.0);
        self.conflicts = self.conflicts.wrapping_add(1);
        involved.iter().for_each(|&way| self.histories[way].conflicts += 1);
    }

    /// Scores the ways that open when the trail is cut back to `level` decisions.
    pub(super) fn release(&mut self, trail: &Trail, level: usize) {
        let Some(&kept) = trail.decisions.get(level).filter(|_| !self.open.is_empty()) else {
            return;
        };
        for (place, literal) in trail.literals.iter().enumerate().skip(kept) {
            let history = &mut self.histories[literal.way()];
            let span =
                if place < self.known { self.conflicts.wrapping_sub(history.since) } else { 1 };
            if span > 0 {
                let rate = std::mem::take(&mut history.conflicts) as f32 / span as f32;
                let score = history.score + STEP * (rate - history.score);
                history.score = if score > LEAST_SCORE { score } else { 0.0 };
            }
            self.open[literal.way()] = history.score;
        }
        self.known = self.known.min(kept);
    }

    /// The way to take next, unless every need is met.
    pub(super) fn choose(
        &mut self,
        cover: &ExactCover,
        trail: &Trail,
        guide: Option<&[u8]>,
    ) -> Option<Way> {
        self.best_scored(trail).or_else(|| {
            let is_guided = |way: Way| {
                let placement = guide.zip(cover.placements.get(way as usize));
                placement.is_some_and(|(guide, &(cell, digit))| guide[cell.index()] == digit)
            };
            let ways = cover.ways_of[trail.tightest_need()?].iter().copied();
            ways.filter(|&way| trail.is_open(way)).min_by_key(|&way| !is_guided(way))
        })
    }

    fn best_scored(&mut self, trail: &Trail) -> Option<Way> {
        self.open.first()?;
        for literal in &trail.literals[self.known..] {
            self.histories[literal.way()].since = self.conflicts;
            self.open[literal.way()] = 0.0;
        }
        self.known = trail.literals.len();

        let (blocks, _) = self.open.as_chunks::<LANES>();
        let mut highest = [0.0; LANES];
        for block in blocks {
            for (high, &score) in highest.iter_mut().zip(block) {
                *high = if score > *high { score } else { *high };
            }
        }
        // Floats of one sign order as their bits do.
        let lane = (0..LANES).max_by_key(|&lane| highest[lane].to_bits())?;
        let block = blocks.iter().position(|block| block[lane] == highest[lane])?;
        (highest[lane] > 0.0).then_some((block * LANES + lane) as Way)
    }
}
