//! What a hunt carries from round to round, and into a checkpoint.

use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::Goal;
use super::moves::Member;
use super::pool::{Key, Memory, Pool};

/// A round has one turn for this many since the pool last got better, so that little is wasted on
/// stale puzzles while it descends, and many threads have work once it stalls.
const TURNS_PER_TURN: u64 = 8;
const FEWEST_TURNS: u64 = 2;

/// All that a hunt needs to go on from the start of a round. Its size is bounded, but for the finds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct HuntState {
    pub(super) version: u32,
    /// The turns of this round. `None` is a restart from a random puzzle.
    pub(super) round: Vec<Option<Member>>,
    pub(super) pool: Pool<Member>,
    /// Whether a climb's pool is ranked by promise. Release 0.1.0 ranked it by clues.
    #[serde(default)]
    pub(super) by_promise: bool,
    pub(super) memory: Memory,
    /// The turns of all earlier rounds.
    pub(super) turns: u64,
    /// The best rank that a member has had, and the value of `turns` just after it joined.
    pub(super) best_member: Option<(usize, u64)>,
    /// The value of `turns` just after a new class was last met.
    pub(super) last_novelty: u64,
    /// The score of the best puzzle reported.
    pub(super) record: Option<usize>,
    /// The classes reported that meet the target.
    pub(super) on_target: FxHashSet<Key>,
}

impl HuntState {
    pub(super) fn admit(
        &mut self,
        members: Vec<(Key, usize, Member)>,
        passed: Vec<Key>,
        goal: Goal,
        rng: &mut ChaCha8Rng,
    ) {
        for key in passed {
            self.memory.insert(key);
        }
        for (key, rank, member) in members {
            if self.memory.insert(key) {
                self.last_novelty = self.turns;
                if self.best_member.is_none_or(|(best, _)| rank < best) {
                    self.best_member = Some((rank, self.turns));
                }
                self.pool.insert(rank, member, goal.ranks_kept(), rng);
            }
        }
    }

    pub(super) fn plan_round(&mut self, goal: Goal, rng: &mut ChaCha8Rng) {
        let stalled = self.turns.saturating_sub(self.best_member.map_or(0, |(_, since)| since));
        let turns = (stalled / TURNS_PER_TURN).clamp(FEWEST_TURNS, goal.longest_round());
        self.round = (0..turns).map(|_| self.pool.take(rng)).collect();
    }
}
