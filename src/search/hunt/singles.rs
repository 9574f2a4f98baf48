//! Removing clues only while singles still solve the puzzle.
//!
//! On a large board a minimal puzzle is too hard for the lanes to find its neighbours, and too slow
//! to prove minimal by the thousand. So the hunt moves among these easier puzzles instead.

use itertools::Itertools;

use crate::model::{Budget, Clue, Puzzle, Stopped};
use crate::search::near::lanes::PuzzleLanes;
use crate::search::near::mask::{LANES, Mask};
use crate::simd::Level;

/// Puzzles are tested in tiles of this many, a few cells at a time, so that a tile shares most clues.
const TILE: usize = 32;

pub(super) struct Singles<'a> {
    lanes: PuzzleLanes,
    budget: &'a Budget,
}

impl<'a> Singles<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Self { lanes: PuzzleLanes::new(Level::current()), budget }
    }

    /// For each puzzle, the clues that singles can each do without.
    pub(super) fn spare_in_each(&mut self, puzzles: &[&Puzzle]) -> Result<Vec<Vec<Clue>>, Stopped> {
        let mut spare = vec![Vec::new(); puzzles.len()];
        for (tile, spare) in puzzles.chunks(TILE).zip(spare.chunks_mut(TILE)) {
            let clues_of = |at: usize| tile[at].clues().map(move |clue| (clue, at));
            let questions = (0..tile.len()).flat_map(clues_of).sorted_unstable().collect_vec();
            for questions in questions.chunks(LANES) {
                let fewer = questions.iter().map(|&(clue, at)| tile[at].without(clue));
                for (clue, at) in self.solved(&fewer.collect_vec())?.iter().map(|l| questions[l]) {
                    spare[at].push(clue);
                }
            }
        }
        Ok(spare)
    }

    /// Removes each clue of `order` in turn, if singles solve what is left.
    pub(super) fn thin(&mut self, puzzle: &mut Puzzle, mut order: &[Clue]) -> Result<(), Stopped> {
        while !order.is_empty() {
            // Each lane goes one clue further than the one before.
            let further = |fewer: &mut Puzzle, &clue: &Clue| {
                fewer.remove(clue);
                Some(fewer.clone())
            };
            let tries = order.iter().take(TILE).scan(puzzle.clone(), further).collect_vec();
            let solved = self.solved(&tries)?;
            let removable = (0..tries.len()).take_while(|&lane| solved.contains(lane)).count();
            order[..removable].iter().for_each(|&clue| puzzle.remove(clue));
            order = &order[tries.len().min(removable + 1)..];
        }
        Ok(())
    }

    fn solved(&mut self, puzzles: &[Puzzle]) -> Result<Mask, Stopped> {
        self.budget.check()?;
        self.lanes.load(puzzles);
        self.lanes.propagate(self.budget)?;
        Ok(self.lanes.solved())
    }
}
