//! A census turned round: walk the classes of clue sets, and refute nearly all with a pool of grids.
//!
//! A set that two grids of the pool fit has two solutions. Only the others go to the engine, so the
//! pool changes the time and never the answer. This pays where rules are strict: they need few
//! clues, and have too many classes of grid, with too few small unavoidable sets, to scan each.

mod moves;
mod pool;
mod sieve;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

use std::sync::Arc;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use self::pool::Pool;
pub(crate) use self::tree::Rank;
use self::tree::{Rivals, Tree, binomials};
pub(crate) use self::walk::Walker;
use super::grids::catalogue::Catalogue;
use super::scan::ScanStats;
use crate::engine::{EngineError, EngineKind, EngineOptions};
use crate::model::{Budget, Grid, Puzzle, Rules, Stopped};
use crate::simd::Level;
use crate::simd::slice::WIDTH;
use crate::symmetry::Subgroup;

/// The search is cut into parts of about this many clue sets, but into no fewer and no more than these.
const PART_SETS: f64 = 2e5;
const PARTS: (f64, f64) = (4096.0, 1e6);
/// A sample has at most about this many clue sets.
const SAMPLE_SETS: f64 = 1e6;
/// The most grids in the pool times the steps that a depth can have, which bounds a thread's memory.
const MOST_ROW_BITS: usize = 1 << 27;
const LARGEST_POOL: usize = 1 << 20;

/// Takes what a walk finds. An error ends the walk.
pub(crate) trait Finder {
    /// A minimal puzzle. A class can come several times, and in several parts.
    fn find(&mut self, puzzle: &Puzzle, solution: &Grid) -> Result<(), EngineError>;

    /// The work done since the last call.
    fn count(&mut self, stats: ScanStats);

    /// All before this path is done, so that the walk can go on from it.
    fn reach(&mut self, path: &[Rank]) -> Result<(), EngineError>;
}

/// A node of the tree, with all that is below it or with its children alone.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    start: Vec<Rank>,
    rivals: Rivals,
    is_whole: bool,
    /// Roughly the number of its clue sets.
    pub sets: f64,
}

/// The clue sets of some rules.
#[derive(Debug)]
pub(crate) struct ClueSets {
    tree: Tree,
    subgroup: Subgroup,
}

impl ClueSets {
    /// Changes whenever the parts or their paths do, so that a checkpoint of others is not resumed.
    pub(crate) const VERSION: u32 = 1;

    pub(crate) fn new(rules: &Rules, max_clues: Option<usize>, subgroup: Subgroup) -> Self {
        let max_clues = max_clues.unwrap_or(usize::MAX).min(rules.cell_count());
        Self { tree: Tree::new(rules, max_clues, &subgroup), subgroup }
    }

    /// The symmetries that save work.
    pub(crate) fn subgroup(&self) -> &Subgroup {
        &self.subgroup
    }

    /// Roughly the number of clue sets that the search looks at.
    pub(crate) fn sets(&self) -> f64 {
        if self.tree.max_clues < self.tree.base {
            return 0.0;
        }
        self.tree.sets_from(&[]) / self.subgroup.elements.len() as f64
    }

    /// Parts that can run in any order, on any thread or machine. They depend only on the request.
    pub(crate) fn parts(&self, budget: &Budget) -> Result<Vec<Part>, Stopped> {
        let Tree { max_clues, base, .. } = self.tree;
        if max_clues < base {
            return Ok(Vec::new());
        }
        let most = (self.sets() / PART_SETS).clamp(PARTS.0, PARTS.1);
        let nodes =
            binomials(self.tree.width() as f64).take(max_clues.min(self.longest_start() + 1));
        let nodes = nodes.map(|nodes| nodes / self.subgroup.elements.len() as f64);
        let length = nodes.take_while(|&nodes| nodes <= most).count().saturating_sub(1);
        let (mut parts, mut open) = (Vec::new(), vec![(Vec::new(), self.tree.all_rivals())]);
        while let Some((start, rivals)) = open.pop() {
            budget.check()?;
            let is_whole = start.len() == length;
            if !is_whole {
                open.extend(self.tree.children(&start, &rivals).into_iter().rev());
            }
            // A shorter start of a base has no puzzle among its children.
            if is_whole || base == 0 {
                let sets = if is_whole { self.tree.sets_from(&start) } else { 1.0 };
                parts.push(Part { start, rivals, is_whole, sets });
            }
        }
        Ok(parts)
    }

    /// A start leaves the last cell of a base to its part. Under constraints each costs a solver call.
    fn longest_start(&self) -> usize {
        self.tree.base.checked_sub(1).unwrap_or(2)
    }

    /// The part that is sure to find the class of a minimal puzzle, if its clues are few enough.
    pub(crate) fn part_of(&self, parts: &[Part], puzzle: &Puzzle) -> Option<usize> {
        let path = self.tree.least_start(puzzle);
        let above = &path[..puzzle.clue_count().saturating_sub(1).min(path.len())];
        let holds =
            |part: &Part| above == part.start || part.is_whole && above.starts_with(&part.start);
        parts.iter().position(holds).filter(|_| puzzle.clue_count() <= self.tree.max_clues)
    }

    /// A small branch of a part, and one over the chance of drawing it. The draw is Knuth's (1975),
    /// with the larger branches more likely. It may meet a dead end.
    pub(crate) fn sample(&self, part: &Part, rng: &mut ChaCha8Rng) -> Option<(Part, f64)> {
        let (mut part, mut weight) = (part.clone(), 1.0);
        while part.sets > SAMPLE_SETS && part.start.len() + 1 < self.tree.max_clues {
            let children = self.tree.children(&part.start, &part.rivals).into_iter();
            let children = children.map(|(start, rivals)| Part {
                sets: self.tree.sets_from(&start),
                start,
                rivals,
                is_whole: true,
            });
            let children = children.collect_vec();
            part = children.choose_weighted(rng, |child| child.sets).ok()?.clone();
            weight *= children.iter().map(|child| child.sets).sum::<f64>() / part.sets;
        }
        Some((part, weight))
    }

    /// Fills a pool of this size, or of one that suits the search. Under constraints the default
    /// engine first tries to list all grids, on the current rayon pool.
    pub(crate) fn refuter(
        &self,
        pool: Option<usize>,
        engine: &EngineOptions,
        budget: &Budget,
    ) -> Result<Refuter<'_>, EngineError> {
        let (rules, subgroup) = (&self.tree.rules, &self.subgroup);
        let catalogue = if self.tree.base == 0 && engine.kind == EngineKind::Auto {
            // Listing a grid costs no more than judging a few clue sets without the list.
            Catalogue::of(rules, subgroup, (self.sets() / 4.0) as usize, budget)?
        } else {
            None
        };
        let known = catalogue.as_ref().map(|catalogue| catalogue.leaders());
        let suited = if known.is_some() { usize::MAX } else { (4.0 * self.sets().sqrt()) as usize };
        let largest = LARGEST_POOL.min(MOST_ROW_BITS / self.tree.width());
        let size = pool.unwrap_or_else(|| suited.min(largest).next_multiple_of(WIDTH));
        let mut drawer = EngineOptions::default().build(budget)?;
        let pool = Pool::fill(rules, size, (subgroup, known), drawer.as_mut(), budget)?;
        Ok(Refuter { tree: &self.tree, pool, catalogue, engine: engine.clone() })
    }
}

/// What all threads share to judge clue sets.
pub(crate) struct Refuter<'a> {
    tree: &'a Tree,
    pool: Pool,
    catalogue: Option<Arc<Catalogue>>,
    engine: EngineOptions,
}

impl Refuter<'_> {
    /// A walker for one thread.
    pub(crate) fn walker<'a>(&'a self, budget: &'a Budget) -> Result<Walker<'a>, EngineError> {
        self.walker_at(Level::current(), budget)
    }

    fn walker_at<'a>(
        &'a self,
        level: Level,
        budget: &'a Budget,
    ) -> Result<Walker<'a>, EngineError> {
        let engine = match &self.catalogue {
            Some(catalogue) => Box::new(catalogue.clone()),
            None => self.engine.build(budget)?,
        };
        Ok(Walker::new(self, engine, level, budget))
    }
}
