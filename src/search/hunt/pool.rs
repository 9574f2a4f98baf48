//! What a hunt knows between rounds: the puzzles that wait for their turn, and the classes it has met.

use std::collections::BTreeMap;

use itertools::Itertools;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// The most puzzles that wait at one rank. Past that, a newcomer takes a random one's place.
const LEVEL_CAPACITY: usize = 4096;
/// A class is remembered until at least this many others have been met.
const MEMORY: usize = 1 << 17;

/// A hash of a canonical form. A collision costs the hunt one puzzle, and nothing else.
pub(super) type Key = u64;

/// The waiting members, by rank. A lower rank is better.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Pool<T> {
    levels: BTreeMap<usize, Vec<T>>,
}

impl<T> Pool<T> {
    pub(super) fn new() -> Self {
        Self { levels: BTreeMap::new() }
    }

    /// Only so many of the best `ranks` are kept: the hunt never falls back further.
    pub(super) fn insert(&mut self, rank: usize, member: T, ranks: usize, rng: &mut ChaCha8Rng) {
        let level = self.levels.entry(rank).or_default();
        if level.len() < LEVEL_CAPACITY {
            level.push(member);
        } else {
            level[rng.random_range(0..LEVEL_CAPACITY)] = member;
        }
        if self.levels.len() > ranks {
            self.levels.pop_last();
        }
    }

    /// The same members under other ranks.
    pub(super) fn reranked(self, rank: impl Fn(&T) -> usize) -> Self {
        let members = self.levels.into_values().flatten();
        Self { levels: members.into_group_map_by(rank).into_iter().collect() }
    }

    /// Takes out a random one of the best members.
    pub(super) fn take(&mut self, rng: &mut ChaCha8Rng) -> Option<T> {
        while let Some(mut level) = self.levels.first_entry() {
            match level.get().len() {
                0 => drop(level.remove()),
                count => return Some(level.get_mut().swap_remove(rng.random_range(0..count))),
            }
        }
        None
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &T> {
        self.levels.values().flatten()
    }
}

/// The classes met lately. It forgets, so that a hunt of any length has the same size.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Memory {
    recent: FxHashSet<Key>,
    older: FxHashSet<Key>,
}

impl Memory {
    pub(super) fn contains(&self, key: Key) -> bool {
        self.recent.contains(&key) || self.older.contains(&key)
    }

    /// Remembers a class, and tells whether it is new.
    pub(super) fn insert(&mut self, key: Key) -> bool {
        if self.recent.len() == MEMORY {
            self.older = std::mem::take(&mut self.recent);
        }
        !self.older.contains(&key) && self.recent.insert(key)
    }
}
