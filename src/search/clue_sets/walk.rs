//! Walks a branch of the tree, and asks the engine about what the pool leaves.

use itertools::Itertools;

use super::moves::Move;
use super::sieve::Sieve;
use super::tree::{Rank, Step, Tree};
use super::{Finder, Part, Refuter};
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Puzzle};
use crate::search::minimal::redundant_clues;
use crate::search::scan::ScanStats;
use crate::simd::Level;

/// The last clue sets go to the engine this many at a time.
const BATCH: usize = 256;
/// A stretch of the walk has this many clue sets, or under constraints this few.
const STRETCH: (u64, u64) = (1 << 22, 1 << 14);

/// One thread's means of walking.
pub(crate) struct Walker<'a> {
    tree: &'a Tree,
    sieve: Sieve<'a>,
    engine: Box<dyn Engine>,
    budget: &'a Budget,
    /// That of the last part.
    start: Vec<Rank>,
    path: Vec<Rank>,
    open: Vec<Move>,
    /// Sets with the most clues that the pool has not refuted.
    waiting: Vec<Puzzle>,
    /// The work of the present stretch.
    stats: ScanStats,
}

impl<'a> Walker<'a> {
    pub(super) fn new(
        refuter: &'a Refuter,
        engine: Box<dyn Engine>,
        level: Level,
        budget: &'a Budget,
    ) -> Self {
        let (tree, (start, path, open, waiting, stats)) = (refuter.tree, Default::default());
        let sieve = Sieve::new(tree, &refuter.pool, level);
        Self { tree, sieve, engine, budget, start, path, open, waiting, stats }
    }

    /// Shows the minimal puzzles of a part, from its start or from a path that a finder has reached.
    pub(crate) fn walk(
        &mut self,
        part: &Part,
        from: Option<&[Rank]>,
        finder: &mut dyn Finder,
    ) -> Result<(), EngineError> {
        let unfit = || EngineError::Failed("the checkpoint's position does not fit".into());
        let from = from
            .map_or(Some(&[][..]), |from| from.strip_prefix(&part.start[..]))
            .ok_or_else(unfit)?;
        let walked = self.walk_from(part, from, finder).and_then(|()| self.settle(finder));
        self.waiting.clear();
        finder.count(std::mem::take(&mut self.stats));
        walked
    }

    fn walk_from(
        &mut self,
        Part { start, rivals, is_whole, .. }: &Part,
        from: &[Rank],
        finder: &mut dyn Finder,
    ) -> Result<(), EngineError> {
        // Under constraints a start may be a puzzle. The part above has shown it, if there is one.
        if self.tree.base == 0 {
            let (puzzle, mut count) = (self.tree.puzzle(start, None), 0);
            self.engine.count(&puzzle, 2, &mut count)?;
            if count == 1 && start.is_empty() {
                self.show_if_minimal(&puzzle, finder)?;
            }
            if count < 2 || start.len() == self.tree.max_clues {
                return Ok(());
            }
        }
        // The depths above the last start were not judged, so those that this one shares still stand.
        let shared = start.iter().zip(&self.start).take_while(|(own, last)| own == last).count();
        for depth in (shared + 1).min(self.start.len()).min(start.len())..=start.len() {
            let taken = depth.checked_sub(1).map_or(Some(0), |above| {
                self.sieve
                    .moves(above)
                    .iter()
                    .position(|it| self.tree.rank(it.step()) == start[above])
            });
            self.sieve.enter(&start[..depth], taken.expect("a start is a path of the tree"));
        }
        (self.start, self.path) = (start.clone(), start.clone());
        if *is_whole { self.descend(rivals, from, finder) } else { self.judge(finder) }
    }

    /// Walks all that is below the path, but for what comes before the further steps `from`.
    fn descend(
        &mut self,
        rivals: &[u16],
        from: &[Rank],
        finder: &mut dyn Finder,
    ) -> Result<(), EngineError> {
        self.judge(finder)?;
        let depth = self.path.len();
        if depth + 1 >= self.tree.max_clues {
            return Ok(());
        }
        let stretch = if self.tree.base > 0 { STRETCH.0 } else { STRETCH.1 };
        for taken in 0..self.sieve.moves(depth).len() {
            let rank = self.tree.rank(self.sieve.moves(depth)[taken].step());
            let from = match from {
                [first, ..] if rank < *first => continue,
                [first, rest @ ..] if rank == *first => Some(rest),
                _ => None,
            };
            self.path.push(rank);
            if let Some(rivals) = self.tree.admit(&self.path, rivals) {
                // A resumed walk starts its stretch where the earlier one did.
                if from.map_or(self.stats.nodes >= stretch, <[_]>::is_empty) {
                    self.end_stretch(finder)?;
                }
                self.sieve.enter(&self.path, taken);
                self.descend(&rivals, from.unwrap_or_default(), finder)?;
            }
            self.path.pop();
        }
        Ok(())
    }

    #[cold]
    fn end_stretch(&mut self, finder: &mut dyn Finder) -> Result<(), EngineError> {
        self.settle(finder)?;
        finder.count(std::mem::take(&mut self.stats));
        finder.reach(&self.path)
    }

    /// Judges each move after the path. A move with one solution or none is not taken, here or below.
    #[inline]
    fn judge(&mut self, finder: &mut dyn Finder) -> Result<(), EngineError> {
        let depth = self.path.len();
        self.stats.nodes += self.sieve.moves(depth).len() as u64;
        self.sieve.sift(depth, &mut self.open);
        if self.open.is_empty() { Ok(()) } else { self.judge_open(finder) }
    }

    fn judge_open(&mut self, finder: &mut dyn Finder) -> Result<(), EngineError> {
        let depth = self.path.len();
        let puzzles = self.open.iter().map(|open| self.tree.puzzle(&self.path, Some(open.step())));
        if depth + 1 == self.tree.max_clues {
            self.waiting.extend(puzzles);
            return if self.waiting.len() < BATCH { Ok(()) } else { self.settle(finder) };
        }
        let counts = self.solve(&puzzles.collect_vec(), finder)?;
        let ends = self.open.iter().zip(counts).filter(|&(_, count)| count < 2);
        let ends: Vec<Step> = ends.map(|(open, _)| open.step()).collect();
        self.sieve.retain(depth, |step| !ends.contains(&step));
        Ok(())
    }

    fn settle(&mut self, finder: &mut dyn Finder) -> Result<(), EngineError> {
        let waiting = std::mem::take(&mut self.waiting);
        self.solve(&waiting, finder).map(drop)
    }

    /// Counts solutions to two, and shows the puzzles that are minimal.
    fn solve(
        &mut self,
        puzzles: &[Puzzle],
        finder: &mut dyn Finder,
    ) -> Result<Vec<u64>, EngineError> {
        self.budget.check()?;
        self.stats.solver_calls += puzzles.len() as u64;
        let counts = self.engine.count_batch(&puzzles.iter().collect_vec(), 2);
        let judged = puzzles.iter().zip(counts).map(|(puzzle, (count, outcome))| {
            outcome?;
            if count == 1 {
                self.show_if_minimal(puzzle, finder)?;
            }
            Ok(count)
        });
        judged.collect()
    }

    fn show_if_minimal(
        &mut self,
        puzzle: &Puzzle,
        finder: &mut dyn Finder,
    ) -> Result<(), EngineError> {
        let lost = || EngineError::Failed(format!("the engine has lost the solution of {puzzle}"));
        let solution = self.engine.solve(puzzle)?.ok_or_else(lost)?;
        if !redundant_clues(self.engine.as_mut(), puzzle, &solution)?.is_empty() {
            return Ok(());
        }
        finder.find(puzzle, &solution)
    }
}
