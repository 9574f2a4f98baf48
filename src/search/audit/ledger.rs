//! Remembers millions of puzzles in a few words each.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::model::{Budget, Puzzle, Rules, Stopped};
use crate::symmetry::Groups;

/// The table is split so that growing never needs room for two copies of all of it.
const SHARDS: usize = 256;

/// Stands for a puzzle and for its class, by the leading bits of their SHA-256 digests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint {
    class: [u64; 2],
    /// Only ever compared within a class.
    member: u64,
}

impl Fingerprint {
    /// `rules` is a hasher that has been fed the rules, and `form` the same for the whole class.
    fn new(rules: &Sha256, puzzle: &Puzzle, form: &Puzzle) -> Self {
        let digest = |puzzle: &Puzzle| {
            let mut hasher = rules.clone();
            match puzzle.givens() {
                Some(givens) => hasher.update(givens),
                None => hasher.update(puzzle.to_string()),
            }
            let bytes = hasher.finalize();
            let (words, _) = bytes.as_chunks();
            [words[0], words[1]].map(u64::from_le_bytes)
        };
        Self { class: digest(form), member: digest(puzzle)[0] }
    }

    fn shard(self) -> usize {
        self.class[0] as usize % SHARDS
    }
}

/// Takes fingerprints. By default it takes each puzzle for a class of its own, which is quicker.
#[derive(Default)]
pub(crate) struct Fingerprinter {
    groups: Option<Groups>,
    /// The last rules, and a hasher that has been fed them.
    rules: Option<(Rules, Sha256)>,
}

impl Fingerprinter {
    pub(crate) fn of_classes() -> Self {
        Self { groups: Some(Groups::default()), rules: None }
    }

    pub(crate) fn of(&mut self, puzzle: &Puzzle, budget: &Budget) -> Result<Fingerprint, Stopped> {
        let rules = puzzle.rules();
        let form = self.groups.as_mut().map(|groups| groups.of(rules).form(puzzle, budget));
        let form = form.transpose()?;
        self.rules.take_if(|(last, _)| last != rules);
        let (_, hasher) = self.rules.get_or_insert_with(|| {
            (rules.clone(), Sha256::new_with_prefix(serde_json::json!(rules).to_string()))
        });
        Ok(Fingerprint::new(hasher, puzzle, form.as_ref().unwrap_or(puzzle)))
    }
}

/// An earlier puzzle of the same class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repeat<P> {
    /// Where the same puzzle first stood, or else the first of its class.
    pub of: P,
    /// Whether that is the very same puzzle.
    pub is_exact: bool,
}

/// The puzzles seen so far, each with the place `P` where it first stood.
#[derive(Clone, Debug)]
pub struct Ledger<P> {
    /// The first member of each class.
    classes: Vec<FxHashMap<[u64; 2], (u64, P)>>,
    /// The members after the first.
    others: FxHashMap<Fingerprint, P>,
}

impl<P> Default for Ledger<P> {
    fn default() -> Self {
        Self {
            classes: (0..SHARDS).map(|_| FxHashMap::default()).collect(),
            others: FxHashMap::default(),
        }
    }
}

impl<P: Copy> Ledger<P> {
    /// Takes note of a puzzle, and tells what it repeats.
    pub fn enter(&mut self, puzzle: Fingerprint, place: P) -> Option<Repeat<P>> {
        if let Entry::Vacant(class) = self.classes[puzzle.shard()].entry(puzzle.class) {
            class.insert((puzzle.member, place));
            return None;
        }
        let repeat = self.find(puzzle)?;
        if !repeat.is_exact {
            self.others.insert(puzzle, place);
        }
        Some(repeat)
    }

    /// What a puzzle would repeat.
    pub fn find(&self, puzzle: Fingerprint) -> Option<Repeat<P>> {
        let &(member, first) = self.classes[puzzle.shard()].get(&puzzle.class)?;
        let same = if member == puzzle.member { Some(&first) } else { self.others.get(&puzzle) };
        Some(Repeat { of: *same.unwrap_or(&first), is_exact: same.is_some() })
    }
}
