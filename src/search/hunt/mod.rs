//! A heuristic search for minimal puzzles with few clues, with many, or with a high rating.
//!
//! The hunt keeps a pool of unique puzzles, one of a class, and gives a turn to random ones of those
//! with the best clue count. A turn swaps each clue for every other that keeps the puzzle unique.
//! Most of these neighbours have as many clues, so the pool drifts; now and then a new clue makes
//! an old one redundant, and the pool descends. When a clue count is used up, the next takes over.
//! A climb to many clues also swaps a clue for two, and prefers puzzles whose clues overlap.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use cluesat::engine::EngineOptions;
//! use cluesat::model::{Budget, Rules};
//! use cluesat::search::hunt::{Goal, Hunt, HuntOptions};
//!
//! let budget = Budget::unlimited();
//! let mut engine = EngineOptions::default().build(&budget)?;
//! let mut options = HuntOptions::default();
//! options.goal = Goal::Most;
//! let mut best = 0;
//! Hunt::new(&Rules::classic(4)?, options, 1)?.run(engine.as_mut(), &budget, &mut |find| {
//!     best = find.puzzle.clue_count();
//!     if best < 6 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
//! })?;
//! assert_eq!(best, 6);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod breaches;
mod harder;
mod moves;
mod pool;
mod records;
mod request;
mod singles;
mod state;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::ControlFlow;

use moves::{Member, Mover, Origin, key_of};
use pool::{Key, Memory, Pool};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
pub use request::{Goal, HuntError, HuntOptions};
use rustc_hash::FxHashSet;
pub(crate) use state::HuntState;

use crate::engine::Engine;
use crate::model::{Budget, Grid, Puzzle, Rules, Stopped};
use crate::search::rate::Rating;
use crate::symmetry::Group;

/// After this many turns in a row that meet no new class, there is nothing left to find.
const PATIENCE: u64 = 2048;

/// A minimal puzzle that sets a record or meets the target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Find {
    /// The puzzle.
    pub puzzle: Puzzle,
    /// Its only solution.
    pub solution: Grid,
    /// Its canonical form.
    pub form: Puzzle,
    /// Its ratings, in a hunt for the hardest.
    pub rating: Option<Rating>,
}

impl Find {
    /// What records and targets go by: its clues, or its ratings as one number.
    fn score(&self) -> usize {
        self.rating.as_ref().map_or(self.puzzle.clue_count(), harder::score_of)
    }
}

/// The outcome of one turn, for [`Hunt::advance`].
#[derive(Debug, Default)]
pub(crate) struct Haul {
    /// New members, each with its key and rank.
    members: Vec<(Key, usize, Member)>,
    /// Classes that were met and are not worth a turn.
    passed: Vec<Key>,
    finds: Vec<Find>,
}

/// A hunt. What it reports depends only on its rules, options and seed, and on the engine.
#[derive(Clone)]
pub struct Hunt {
    rules: Rules,
    options: HuntOptions,
    group: Group,
    rng: ChaCha8Rng,
    /// The classes that are not news.
    known: FxHashSet<Key>,
    state: HuntState,
}

impl fmt::Debug for Hunt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hunt")
            .field("rules", &self.rules)
            .field("options", &self.options)
            .field("turns", &self.state.turns)
            .field("record", &self.state.record)
            .finish_non_exhaustive()
    }
}

impl Hunt {
    /// Changes whenever the turns do, so that a stored hunt is never continued with other turns.
    pub(crate) const VERSION: u32 = 1;

    /// A hunt before its first turn.
    ///
    /// # Errors
    /// If a start has pencilmarks or other rules, or counting alone rules out the target.
    pub fn new(rules: &Rules, options: HuntOptions, seed: u64) -> Result<Self, HuntError> {
        options.check(rules)?;
        let start = |puzzle: &Puzzle| Some(Member(puzzle.to_string(), Origin::Start));
        let mut round: Vec<_> = options.starts.iter().map(start).collect();
        round.resize(round.len().max(1), None);
        let state = HuntState {
            version: Self::VERSION,
            round,
            pool: Pool::new(),
            by_promise: true,
            memory: Memory::default(),
            turns: 0,
            best_member: None,
            last_novelty: 0,
            record: None,
            on_target: FxHashSet::default(),
        };
        let (group, rng) = (Group::of(rules), ChaCha8Rng::seed_from_u64(seed));
        Ok(Self { rules: rules.clone(), options, group, rng, known: FxHashSet::default(), state })
    }

    /// Takes note of the classes of the starts and the known puzzles, before the first turn.
    pub(crate) fn learn_known(&mut self, budget: &Budget) -> Result<(), Stopped> {
        for puzzles in [&mut self.options.starts, &mut self.options.known] {
            while let Some(puzzle) = puzzles.last() {
                if *puzzle.rules() == self.rules && !puzzle.is_pencilmark() {
                    budget.check()?;
                    self.known.insert(key_of(&self.group.form(puzzle, budget)?));
                }
                puzzles.pop();
            }
        }
        Ok(())
    }

    /// Whether the class with this canonical form is worth reporting.
    pub(crate) fn is_news(&self, form: &Puzzle) -> bool {
        !self.known.contains(&key_of(form))
    }

    /// Shows each new record, and each new class that meets the target, to `visit` until it breaks.
    ///
    /// Meeting the target does not end the hunt. It ends by itself only when it has long met nothing
    /// new, as happens on the smallest boards, and that proves nothing. Another call goes on from the
    /// next round, so finds that a break has passed over are not shown.
    ///
    /// # Errors
    /// If a start is not unique, the rules have no grid, the engine fails or the budget runs out.
    pub fn run(
        &mut self,
        engine: &mut dyn Engine,
        budget: &Budget,
        visit: &mut dyn FnMut(Find) -> ControlFlow<()>,
    ) -> Result<(), HuntError> {
        self.learn_known(budget)?;
        while !self.is_exhausted() {
            let mut hauls = Vec::new();
            let played: Result<(), HuntError> = (0..self.round()).try_for_each(|turn| {
                budget.check()?;
                hauls.push(self.take_turn(turn, engine, budget)?);
                Ok(())
            });
            // A round that was cut short still shows what it found.
            if self.advance(hauls).into_iter().try_for_each(&mut *visit).is_break() {
                break;
            }
            played?;
        }
        Ok(())
    }

    /// What to store in order to [`Self::resume`].
    pub(crate) fn state(&self) -> &HuntState {
        &self.state
    }

    /// Goes on from the state of a hunt with the same rules, options and seed.
    pub(crate) fn resume(&mut self, mut state: HuntState) -> Result<(), HuntError> {
        let fits = |member: &Member| {
            Puzzle::parse(&self.rules, &member.0).is_ok_and(|puzzle| !puzzle.is_pencilmark())
        };
        let members_fit = state.pool.iter().chain(state.round.iter().flatten()).all(fits);
        if state.version != Self::VERSION || state.round.is_empty() || !members_fit {
            return Err(HuntError::bad_state());
        }
        if !std::mem::replace(&mut state.by_promise, true) && self.options.goal == Goal::Most {
            let puzzle = |member: &Member| Puzzle::parse(&self.rules, &member.0);
            state.pool = state
                .pool
                .reranked(|member| puzzle(member).map_or(usize::MAX, |it| self.rank(&it)));
            state.best_member = None;
        }
        self.state = state;
        Ok(())
    }

    /// The number of turns in the present round.
    pub(crate) fn round(&self) -> usize {
        self.state.round.len()
    }

    /// Takes one turn of the present round. The turns of a round do not see each other's results, so
    /// they can run in any order, on any number of threads, with the same outcome.
    ///
    /// # Panics
    /// If the round has no such turn.
    pub(crate) fn take_turn(
        &self,
        turn: usize,
        engine: &mut dyn Engine,
        budget: &Budget,
    ) -> Result<Haul, HuntError> {
        let (haul, met) = Default::default();
        let rng = self.stream(2 * (self.state.turns + turn as u64));
        let mut mover = Mover { hunt: self, engine, budget, rng, haul, met };
        match &self.state.round[turn] {
            Some(member) => mover.expand(member)?,
            None => mover.restart()?,
        }
        Ok(mover.haul)
    }

    /// Ends the round with the hauls of its turns, in order, and gives what is worth reporting:
    /// each new record, and each new class that meets the target. A known class sets a record in silence.
    pub(crate) fn advance(&mut self, hauls: Vec<Haul>) -> Vec<Find> {
        let mut rng = self.stream(2 * self.state.turns + 1);
        self.state.turns += self.round() as u64;
        let mut news = Vec::new();
        for Haul { members, passed, finds } in hauls {
            self.state.admit(members, passed, self.options.goal, &mut rng);
            for find in finds {
                let is_record = self.is_record(find.score());
                let is_new_on_target =
                    self.is_on_target(&find) && self.state.on_target.insert(key_of(&find.form));
                if is_record {
                    self.state.record = Some(find.score());
                }
                let is_wanted = (is_record || is_new_on_target) && self.is_news(&find.form);
                news.extend(is_wanted.then_some(find));
            }
        }
        self.state.plan_round(self.options.goal, &mut rng);
        news
    }

    /// The best puzzle reported, in words.
    pub(crate) fn record(&self) -> Option<String> {
        self.state.record.map(|score| match self.options.goal {
            Goal::Hardest => harder::in_words(score),
            _ => format!("{score} clues"),
        })
    }

    /// The turns of all finished rounds.
    pub(crate) fn turns(&self) -> u64 {
        self.state.turns
    }

    /// Whether the hunt has long met nothing new, as happens on the smallest boards. That proves nothing.
    pub(crate) fn is_exhausted(&self) -> bool {
        self.state.turns.saturating_sub(self.state.last_novelty) >= PATIENCE
    }

    fn stream(&self, number: u64) -> ChaCha8Rng {
        let mut rng = self.rng.clone();
        rng.set_stream(number);
        rng
    }
}
