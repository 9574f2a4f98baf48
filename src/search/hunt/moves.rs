//! The turns of a hunt. Each reads the hunt as it was when the round began, and changes nothing.

use std::hash::BuildHasher;
use std::ops::ControlFlow;

use itertools::{Itertools, izip};
use rand::RngExt;
use rand::seq::{IteratorRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};

use super::breaches::{Breaches, twins};
use super::pool::Key;
use super::singles::Singles;
use super::{Find, Goal, Haul, Hunt, HuntError, harder};
use crate::engine::{Engine, Verdict};
use crate::model::{Budget, Clue, Grid, Puzzle, Stopped};
use crate::search::generate::{GenerateOptions, Generator};
use crate::search::minimal::minimize;
use crate::search::near::Neighbourhood;
use crate::search::near::minimality::redundant_in_each;
use crate::search::near::sieve::Sieve;
use crate::search::rate::{RateOptions, rating};
use crate::search::with;
use crate::simd::Level;

/// Up to this size the engine is quick enough to keep every member of the pool minimal.
const LARGEST_MINIMAL: usize = 9;
/// How many copies of a newcomer, each with one more clue, join it in the pool.
const LOOSENED: usize = 8;
/// The share of its clues that a sibling has the sieve swap for two. Drifting on costs less.
const SHARE_OF_RISES: f64 = 0.2;

/// A puzzle that waits for its turn, as it prints, and how it came about.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Member(pub(super) String, pub(super) Origin);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Origin {
    /// The user gave it, and it need not be minimal.
    Start,
    /// It is the first of its family at its clue count, and so worth a thorough look.
    Newcomer,
    /// A climb made it from a puzzle with as many clues.
    Sibling,
    /// It got its last clue in this cell. Removing that clue again would only lead back.
    Added(usize),
}

/// A puzzle with its solution, and the key and origin that it would join the pool with.
type Swap = ((Puzzle, Grid), (Key, Origin));

/// One turn in progress.
pub(super) struct Mover<'a> {
    pub(super) hunt: &'a Hunt,
    pub(super) engine: &'a mut dyn Engine,
    pub(super) budget: &'a Budget,
    pub(super) rng: ChaCha8Rng,
    pub(super) haul: Haul,
    /// The classes that this turn has met.
    pub(super) met: FxHashSet<Key>,
}

impl Mover<'_> {
    /// Begins anew with a random minimal puzzle.
    pub(super) fn restart(&mut self) -> Result<(), HuntError> {
        let generator =
            Generator::new(&self.hunt.rules, &GenerateOptions::default(), self.rng.random())?;
        let made = generator.attempts(self.engine, 0..1, self.budget)?;
        made.into_iter().flatten().try_for_each(|made| self.enter(made.puzzle, &made.solution))
    }

    /// Gives a member its turn.
    pub(super) fn expand(&mut self, Member(text, origin): &Member) -> Result<(), HuntError> {
        let puzzle = Puzzle::parse(&self.hunt.rules, text).map_err(|_| HuntError::bad_state())?;
        match (origin, self.hunt.options.goal) {
            (Origin::Start, _) => match self.engine.check(&puzzle)? {
                Verdict::Unique(solution) => {
                    let minimal = minimize(self.engine, &puzzle, &solution, self.rng.random())?;
                    self.enter(minimal, &solution)
                }
                verdict => Err(HuntError::NotUnique { puzzle, verdict: verdict.name() }),
            },
            (_, Goal::Fewest | Goal::Hardest) => self.descend(&puzzle, *origin),
            (_, Goal::Most) => self.climb(&puzzle, *origin),
        }
    }

    /// Whether the members are minimal, or only as thin as singles allow.
    fn is_exact(&self) -> bool {
        self.hunt.rules.size() <= LARGEST_MINIMAL || self.hunt.options.goal != Goal::Fewest
    }

    /// Takes in a minimal puzzle from outside the pool.
    fn enter(&mut self, minimal: Puzzle, solution: &Grid) -> Result<(), HuntError> {
        self.offer(&minimal, solution)?;
        let mut member = minimal;
        if !self.is_exact() {
            let mut order = solution.to_puzzle().clues().collect_vec();
            order.shuffle(&mut self.rng);
            order.sort_by_key(|clue| member.given(clue.cell()).is_some());
            member = solution.to_puzzle();
            Singles::new(self.budget).thin(&mut member, &order)?;
        }
        if let Some(key) = self.if_new(&member)? {
            self.join(key, &member, solution, Origin::Newcomer)?;
        }
        Ok(())
    }

    /// Swaps each clue for others, and then drops what has become redundant.
    fn descend(&mut self, puzzle: &Puzzle, origin: Origin) -> Result<(), HuntError> {
        let (swapped, labels): (Vec<_>, Vec<_>) = self.swaps(puzzle, origin)?.into_iter().unzip();
        let spare = if self.is_exact() {
            redundant_in_each(self.engine, &swapped)?
        } else {
            let puzzles = swapped.iter().map(|(puzzle, _)| puzzle).collect_vec();
            Singles::new(self.budget).spare_in_each(&puzzles)?
        };
        let (mut joined, mut ranks) = (Vec::new(), Vec::new());
        for ((mut puzzle, solution), (mut key, mut origin), spare) in izip!(swapped, labels, spare)
        {
            if !spare.is_empty() {
                self.haul.passed.push(key);
                self.thin(&mut puzzle, &solution, spare)?;
                let Some(thinner) = self.if_new(&puzzle)? else { continue };
                (key, origin) = (thinner, Origin::Newcomer);
            }
            ranks.push(self.join(key, &puzzle, &solution, origin)?);
            joined.push((puzzle, solution));
        }
        if self.hunt.options.goal == Goal::Hardest {
            let hardest = ranks.iter().position_min().map(|at| &joined[at]);
            return hardest.map_or(Ok(()), |(puzzle, solution)| Ok(self.offer(puzzle, solution)?));
        }
        if self.is_exact() {
            joined.iter().try_for_each(|(puzzle, solution)| self.offer(puzzle, solution))?;
        } else if let Some((puzzle, solution)) = joined.iter().min_by_key(|(p, _)| p.clue_count())
            && self.hunt.is_promising(puzzle)
        {
            let minimal = minimize(self.engine, puzzle, solution, self.rng.random())?;
            self.offer(&minimal, solution)?;
        }
        if origin == Origin::Newcomer { self.loosen(puzzle) } else { Ok(()) }
    }

    /// The unique puzzles of new classes that have one clue swapped for another.
    fn swaps(&mut self, puzzle: &Puzzle, origin: Origin) -> Result<Vec<Swap>, HuntError> {
        // Skimming misses the swaps that are hard to solve.
        let is_thorough = self.hunt.options.goal == Goal::Hardest
            || (origin == Origin::Newcomer && self.is_exact());
        let (mut sieve, mut swaps) = (Sieve::new(Level::current(), self.budget), Vec::new());
        for removed in puzzle.clues().filter(|clue| origin != Origin::Added(clue.cell().index())) {
            let (base, wanted) = (puzzle.without(removed), |clue| clue != removed);
            let sorted = if is_thorough {
                sieve.sort(self.engine, &base, wanted)?
            } else {
                sieve.skim(&base, wanted)?
            };
            for (added, solution) in sorted.unique {
                let swapped = with(&base, added);
                if let Some(key) = self.if_new(&swapped)? {
                    swaps.push(((swapped, solution), (key, Origin::Added(added.cell().index()))));
                }
            }
        }
        Ok(swaps)
    }

    /// Removes as many as it can of some clues that could each go alone.
    fn thin(
        &mut self,
        puzzle: &mut Puzzle,
        solution: &Grid,
        mut spare: Vec<Clue>,
    ) -> Result<(), HuntError> {
        spare.shuffle(&mut self.rng);
        puzzle.remove(spare[0]);
        if !self.is_exact() {
            return Ok(Singles::new(self.budget).thin(puzzle, &spare[1..])?);
        }
        for &clue in &spare[1..] {
            if self.engine.solution_breaking(puzzle, solution, clue)?.is_none() {
                puzzle.remove(clue);
            }
        }
        Ok(())
    }

    /// Adds copies with a redundant clue, through which the hunt can get on if the puzzle is a dead end.
    fn loosen(&mut self, puzzle: &Puzzle) -> Result<(), HuntError> {
        let Some(solution) = self.engine.solve(puzzle)? else { return Ok(()) };
        let blanks = self.hunt.rules.cells().filter(|&cell| puzzle.given(cell).is_none());
        for cell in blanks.sample(&mut self.rng, LOOSENED) {
            let looser = with(puzzle, Clue::Given(cell, solution.digit(cell)));
            if let Some(key) = self.if_new(&looser)? {
                self.join(key, &looser, &solution, Origin::Added(cell.index()))?;
            }
        }
        Ok(())
    }

    /// Finds the minimal puzzles with one clue swapped for one or two others, and the twins.
    fn climb(&mut self, puzzle: &Puzzle, origin: Origin) -> Result<(), HuntError> {
        let solution = self.engine.solve(puzzle)?.ok_or_else(HuntError::bad_state)?;
        let breaches = Breaches::of(self.engine, puzzle, &solution)?;
        let mut found = breaches.neighbours(self.engine)?;
        found.extend(twins(self.engine, puzzle, &solution)?);
        // The sieve takes the clues without which there are too many solutions to list.
        let rising = if origin == Origin::Newcomer { 1.0 } else { SHARE_OF_RISES };
        for (add, share) in [(1, 1.0), (2, rising)] {
            let near = Neighbourhood::new(puzzle, 1, add)?;
            for part in (0..near.parts())
                .filter(|&out| !breaches.is_listed(out) && self.rng.random_bool(share))
            {
                near.run_part(part, self.engine, self.budget, &mut |puzzle, solution| {
                    found.push((puzzle, solution));
                    ControlFlow::Continue(())
                })?;
            }
        }
        for (neighbour, solution) in found {
            if let Some(key) = self.if_new(&neighbour)? {
                let has_risen = neighbour.clue_count() > puzzle.clue_count();
                let origin = if has_risen { Origin::Newcomer } else { Origin::Sibling };
                self.join(key, &neighbour, &solution, origin)?;
                self.offer(&neighbour, &solution)?;
            }
        }
        Ok(())
    }

    /// The key of a puzzle's class, unless the hunt or this turn has met it.
    fn if_new(&mut self, puzzle: &Puzzle) -> Result<Option<Key>, Stopped> {
        let key = key_of(&self.hunt.group.form(puzzle, self.budget)?);
        Ok((!self.hunt.state.memory.contains(key) && self.met.insert(key)).then_some(key))
    }

    /// Puts a puzzle forward for the pool, and gives its rank there.
    fn join(
        &mut self,
        key: Key,
        puzzle: &Puzzle,
        solution: &Grid,
        origin: Origin,
    ) -> Result<usize, Stopped> {
        let rank = match self.hunt.options.goal {
            Goal::Hardest => harder::rank(puzzle, solution, self.budget)?,
            _ => self.hunt.rank(puzzle),
        };
        self.haul.members.push((key, rank, Member(puzzle.to_string(), origin)));
        Ok(rank)
    }

    /// Passes a minimal puzzle on, if the hunt may want to report it.
    fn offer(&mut self, minimal: &Puzzle, solution: &Grid) -> Result<(), Stopped> {
        let rated = || rating(minimal, solution, RateOptions::default(), self.budget);
        let rating = (self.hunt.options.goal == Goal::Hardest).then(rated).transpose()?;
        if rating.is_some_and(|rating| !rating.is_complete) {
            return Err(Stopped);
        }
        if self.hunt.is_wanted(rating.as_ref().map_or(minimal.clue_count(), harder::score_of)) {
            let form = self.hunt.group.form(minimal, self.budget)?;
            let (puzzle, solution) = (minimal.clone(), solution.clone());
            self.haul.finds.push(Find { puzzle, solution, form, rating });
        }
        Ok(())
    }
}

pub(super) fn key_of(form: &Puzzle) -> Key {
    FxBuildHasher.hash_one(form.givens())
}
