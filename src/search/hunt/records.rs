//! Which puzzles set a record or meet the target.

use super::{Find, Goal, Hunt, HuntError, harder};
use crate::deduce::rating::Rater;
use crate::engine::{Engine, Verdict};
use crate::model::{Budget, Puzzle};

/// In a climb, a clue and a step in rank are each worth one [`overlap`] for so many cells of the board.
const CELLS_PER_CLUE: usize = 3;
const CELLS_PER_RANK: usize = 10;

impl Hunt {
    /// Whether a find has the target's number of clues or depth, or a better one.
    pub(crate) fn is_on_target(&self, find: &Find) -> bool {
        self.meets_target(find.score())
    }

    /// [`Self::is_on_target`] for a puzzle that was found earlier.
    pub(crate) fn was_on_target(
        &self,
        puzzle: &Puzzle,
        engine: &mut dyn Engine,
        budget: &Budget,
    ) -> Result<bool, HuntError> {
        if self.options.goal != Goal::Hardest || self.options.target.is_none() {
            return Ok(self.meets_target(puzzle.clue_count()));
        }
        let Verdict::Unique(solution) = engine.check(puzzle)? else { return Ok(false) };
        let depth = Rater::new(puzzle, &solution).depth(budget)?;
        Ok(self.meets_target(harder::score(depth as usize, None)))
    }

    fn meets_target(&self, score: usize) -> bool {
        self.options.target.is_some_and(|target| match self.options.goal {
            Goal::Hardest => score >= harder::score(target, None),
            _ => self.rank_of(score) <= self.rank_of(target),
        })
    }

    pub(super) fn is_record(&self, score: usize) -> bool {
        self.state.record.is_none_or(|record| self.rank_of(score) < self.rank_of(record))
    }

    pub(super) fn is_wanted(&self, score: usize) -> bool {
        self.is_record(score) || self.meets_target(score)
    }

    /// Whether a member that may not be minimal is worth the engine's time to make it so.
    pub(super) fn is_promising(&self, puzzle: &Puzzle) -> bool {
        self.meets_target(puzzle.clue_count())
            || self.state.best_member.is_none_or(|(best, _)| self.rank(puzzle) < best)
    }

    /// Lower is better.
    pub(super) fn rank(&self, puzzle: &Puzzle) -> usize {
        if self.options.goal != Goal::Most {
            return self.rank_of(puzzle.clue_count());
        }
        let cells = self.rules.cell_count();
        let promise = overlap(puzzle) + puzzle.clue_count() * cells / CELLS_PER_CLUE;
        usize::MAX - promise * CELLS_PER_RANK / cells
    }

    fn rank_of(&self, score: usize) -> usize {
        match self.options.goal {
            Goal::Fewest => score,
            Goal::Most => self.rules.cell_count().saturating_sub(score),
            Goal::Hardest => usize::MAX - score,
        }
    }
}

/// How often two clues rule out the same candidate. Clues that waste their force so leave room for more.
fn overlap(puzzle: &Puzzle) -> usize {
    let (rules, mut pairs) = (puzzle.rules(), 0);
    let mut against = vec![0; rules.cell_count() * rules.size()];
    for clue in puzzle.clues() {
        for &peer in rules.peers(clue.cell()) {
            let earlier = &mut against[peer.index() * rules.size() + clue.digit().index()];
            pairs += *earlier + usize::from(puzzle.given(peer).is_some());
            *earlier += 1;
        }
    }
    pairs
}
