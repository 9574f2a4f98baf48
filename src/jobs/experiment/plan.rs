//! The runs that an experiment consists of.

use itertools::{Itertools, iproduct};

use super::configuration::Configuration;
use super::sets::Set;
use super::{Key, Spec};
use crate::jobs::Shard;

/// An experiment that is ready to run.
pub struct Plan<'a> {
    pub spec: &'a Spec,
    pub seed: u64,
    pub shard: Shard,
    pub sets: Vec<Set>,
    pub configurations: Vec<Configuration>,
}

impl Plan<'_> {
    /// All configurations take a puzzle in turn, and in one shard, so that a drift in a machine's speed
    /// or a slower machine hits them alike.
    pub fn attempts(&self, shard: Shard) -> impl Iterator<Item = Attempt<'_>> + Send {
        let puzzles = iproduct!(1..=self.spec.repeats, &self.sets).flat_map(|(repeat, set)| {
            (0..set.puzzles.len()).map(move |index| (repeat, set, index))
        });
        let own = (0..).zip(puzzles).filter(move |(number, _)| shard.owns(*number));
        own.cartesian_product(&self.configurations).map(
            |((_, (repeat, set, index)), configuration)| Attempt {
                plan: self,
                set,
                index,
                repeat,
                configuration,
            },
        )
    }

    pub fn run_count(&self) -> usize {
        self.attempts(self.shard).count()
    }
}

/// A run that is yet to be made.
pub struct Attempt<'a> {
    pub plan: &'a Plan<'a>,
    pub set: &'a Set,
    pub index: usize,
    pub repeat: u32,
    pub configuration: &'a Configuration,
}

impl Attempt<'_> {
    pub fn key(&self) -> Key {
        let (set, configuration) = (self.set.name.clone(), self.configuration.label());
        Key { set, puzzle: self.index + 1, repeat: self.repeat, configuration }
    }
}
