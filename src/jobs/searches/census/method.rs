//! The two ways to take a census, and the choice between them.

use super::{ByClues, Census};
use crate::engine::EngineOptions;
use crate::jobs::run::Checkpoint;
use crate::jobs::{JobError, Settings, Storage};
use crate::model::{Budget, Puzzle, names};
use crate::symmetry::Group;

/// Up to this size, rules made of regions have few classes of grid.
const LARGEST_QUICK: usize = 6;
/// Scanning about this many classes is no burden, and so few grids would make a poor pool.
const FEW_CLASSES: u64 = 1000;
/// No more grids are counted than this.
const MOST_COUNTED: u64 = 1 << 17;
/// The most clue sets that are worth walking: decades of CPU time.
const MOST_SETS: f64 = 1e17;
/// The same where the group is too large to list. Scans use all of it, and such rules are loose.
const MOST_SETS_OF_LOOSE_RULES: f64 = 1e11;

/// A way to take a census. Both give the same classes, each in an order of its own.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::VariantArray,
    strum::IntoStaticStr,
    strum::EnumMessage
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum CensusMethod {
    /// Scan one grid of each class
    Grids,
    /// Walk the classes of clue sets, and refute nearly all with a pool of grids
    Clues,
}

names!(CensusMethod parsed as "method");

impl Census {
    /// The method that a run will use: the one asked for, or that of the census in its folder, or else
    /// clue sets if they are few and the grids are many. The pick is the same on every machine.
    ///
    /// # Errors
    /// If a pool is asked for a census by grids, the folder is damaged, or the budget runs out.
    pub fn method_for(
        &self,
        settings: &Settings,
        storage: &Storage,
    ) -> Result<CensusMethod, JobError> {
        if let Some(method) = self.method.or(self.pool.map(|_| CensusMethod::Clues)) {
            let is_fit = method == CensusMethod::Clues || self.pool.is_none();
            return is_fit
                .then_some(method)
                .ok_or(JobError::unfit("a census by grids has no pool"));
        }
        let folder = storage.folder.as_deref().filter(|folder| folder.is_dir());
        let is_by_clues = match folder.map(Checkpoint::load).transpose()?.flatten() {
            Some(stored) => stored.search["method"] == CensusMethod::Clues.name(),
            None => self.suits_clue_sets(&settings.budget)?,
        };
        Ok(if is_by_clues { CensusMethod::Clues } else { CensusMethod::Grids })
    }

    fn suits_clue_sets(&self, budget: &Budget) -> Result<bool, JobError> {
        let rules = &self.rules;
        let is_quick = rules.regions_only().is_ok() && rules.size() <= LARGEST_QUICK;
        if is_quick || !self.symmetry || self.max_clues.is_none() {
            return Ok(false);
        }
        let group = Group::of(rules);
        let sets = ByClues::new(self, &group, budget)?.sets;
        let most = if sets.subgroup().is_whole { MOST_SETS } else { MOST_SETS_OF_LOOSE_RULES };
        if sets.sets() > most || sets.sets() == 0.0 {
            return Ok(sets.sets() == 0.0);
        }
        let many = MOST_COUNTED.min(FEW_CLASSES * sets.subgroup().elements.len() as u64);
        let mut grids = 0;
        EngineOptions::default().build(budget)?.count(
            &Puzzle::of_any_grid(rules),
            many,
            &mut grids,
        )?;
        Ok(grids == many)
    }
}
