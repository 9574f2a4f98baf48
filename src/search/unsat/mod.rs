//! The smallest clue sets that break no rule yet have no solution.
//!
//! The search goes up one clue at a time. While every set of k clues has a solution, each set of
//! k + 1 is one of them with a clue added, so one set of each class is enough to go on from.
//!
//! ```
//! use cluesat::engine::EngineOptions;
//! use cluesat::model::{Budget, Rules};
//! use cluesat::search::unsat::smallest_unsolvable;
//!
//! let budget = Budget::unlimited();
//! let mut engine = EngineOptions::default().build(&budget)?;
//! let found = smallest_unsolvable(engine.as_mut(), &Rules::classic(4)?, &budget)?;
//! assert_eq!(found[0].to_string(), "...........123..");
//! assert!(found.iter().all(|puzzle| puzzle.clue_count() == 3));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(test)]
mod tests;

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Clue, DigitSet, Puzzle, RegionRules, Rules, Stopped};
use crate::search::with;
use crate::symmetry::Group;

/// The canonical form of each class of smallest unsolvable clue set, in ascending order. For rules
/// with no grid, that is the empty board.
///
/// All classes of one clue fewer are listed on the current rayon pool, and held in memory.
///
/// # Errors
/// If the rules have constraints, the engine fails or the budget runs out.
pub fn smallest_unsolvable(
    engine: &mut dyn Engine,
    rules: &Rules,
    budget: &Budget,
) -> Result<Vec<Puzzle>, EngineError> {
    let rules = &rules.regions_only().map_err(|cause| EngineError::Failed(cause.to_string()))?;
    let empty = Puzzle::empty(rules);
    if engine.solve(&empty)?.is_none() {
        return Ok(vec![empty]);
    }
    let (group, mut level) = (Group::of(rules), ClueLevel::first(rules));
    loop {
        let mut forms = Vec::new();
        for class in level.classes() {
            budget.check()?;
            for puzzle in unsolvable_extensions(class, engine)? {
                forms.push(group.form(&puzzle, budget)?);
            }
        }
        if !forms.is_empty() {
            return Ok(forms.into_iter().sorted().dedup().collect());
        }
        level = level.next(&group, budget)?;
    }
}

/// The canonical form of each class of clue set that has some number of clues and breaks no rule.
#[derive(Clone, Debug)]
pub(crate) struct ClueLevel(Vec<Puzzle>);

impl ClueLevel {
    /// Changes whenever the classes' order does, so that a checkpoint of another is not resumed.
    pub(crate) const VERSION: u32 = 1;

    /// The level of no clue.
    pub(crate) fn first(rules: &RegionRules) -> Self {
        Self(vec![Puzzle::empty(rules)])
    }

    /// The classes, in ascending order.
    pub(crate) fn classes(&self) -> &[Puzzle] {
        &self.0
    }

    /// The level of one more clue, made on the current rayon pool.
    pub(crate) fn next(&self, group: &Group, budget: &Budget) -> Result<Self, Stopped> {
        let add_forms = |mut forms: FxHashSet<Puzzle>, puzzle| {
            for clue in additions(puzzle) {
                budget.check()?;
                forms.insert(group.form(&with(puzzle, clue), budget)?);
            }
            Ok(forms)
        };
        let join = |mut forms: FxHashSet<Puzzle>, more| {
            forms.extend(more);
            Ok(forms)
        };
        let forms = self.0.par_iter().try_fold(FxHashSet::default, add_forms);
        Ok(Self(forms.try_reduce(FxHashSet::default, join)?.into_iter().sorted().collect()))
    }
}

/// Clue sets with no solution that add one clue to a class of a [`ClueLevel`] and break no rule.
/// Over a whole level they meet every such class, some more than once.
pub(crate) fn unsolvable_extensions(
    puzzle: &Puzzle,
    engine: &mut dyn Engine,
) -> Result<Vec<Puzzle>, EngineError> {
    let (used, mut open, mut found) = (used_digits(puzzle), additions(puzzle), Vec::new());
    while let Some(clue) = open.pop() {
        let extended = with(puzzle, clue);
        let Some(grid) = engine.solve(&extended)? else {
            found.push(extended);
            continue;
        };
        // One solution answers for many additions, since the unused digits can be relabelled.
        let kind = |digit| Some(digit).filter(|&digit| used.contains(digit));
        open.retain(|other| kind(other.digit()) != kind(grid.digit(other.cell())));
    }
    Ok(found)
}

/// The clues worth adding. One unused digit stands for all, and since any clue of a set could have
/// come last, only those that would rank highest in it are added.
fn additions(puzzle: &Puzzle) -> Vec<Clue> {
    let (rules, used) = (puzzle.rules(), used_digits(puzzle));
    let digits = used.iter().chain((rules.all_digits() - used).first()).collect_vec();
    let are_peers = |a: Clue, b: Clue| rules.peers(a.cell()).binary_search(&b.cell()).is_ok();
    let mut clues = puzzle.clues().collect_vec();
    let is_wanted = |&new: &Clue| {
        if clues.iter().any(|&old| old.digit() == new.digit() && are_peers(old, new)) {
            return false;
        }
        clues.push(new);
        // No symmetry changes a clue's rank.
        let rank = |&clue: &Clue| {
            let peers = clues.iter().filter(|&&other| are_peers(clue, other)).count();
            (peers, clues.iter().filter(|other| other.digit() == clue.digit()).count())
        };
        let is_highest = clues.iter().map(rank).max() == Some(rank(&new));
        clues.pop();
        is_highest
    };
    let blanks = rules.cells().filter(|&cell| puzzle.given(cell).is_none());
    let all = blanks.cartesian_product(digits).map(|(cell, digit)| Clue::Given(cell, digit));
    all.filter(is_wanted).collect()
}

fn used_digits(puzzle: &Puzzle) -> DigitSet {
    puzzle.clues().map(Clue::digit).collect()
}
