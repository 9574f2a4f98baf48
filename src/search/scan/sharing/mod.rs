//! Scans that share work between grids.
//!
//! They find the same puzzles as a [`Scan`](super::Scan) of each grid, but in an order of their own. So a
//! search takes from them only which parts of a grid's scan have a puzzle, which nearly always is none.

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::time::Duration;

use itertools::Itertools;
use rayon::prelude::*;

use super::ScanHalt;
use super::bands::siblings::Siblings;
use super::judge::Judge;
use super::lanes::with_lanes;
use super::settled::Settled;
use super::stacks::Stacks;
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Grid, Rules, Stopped};
use crate::simd::Level;
use crate::symmetry::{Group, Symmetry};

/// Fewer siblings do better alone.
const FEWEST_SIBLINGS: usize = 3;
/// The most grids of a team. More would gain little, and a run that is killed loses its teams.
const TEAM: usize = 64;
/// Siblings keep nothing until all are done, so a run with less time than this might never advance.
const TEAM_TIME: Duration = Duration::from_secs(20);

/// Makes an engine for one thread.
pub(crate) type NewEngine<'a> = &'a (dyn Fn() -> Result<Box<dyn Engine>, EngineError> + Sync);

/// Grids that are scanned together, by their places in a list.
#[derive(Debug)]
pub(crate) enum Team {
    Stacks(Vec<usize>),
    /// Each with the map that makes them differ only in their first band.
    Siblings(Vec<(usize, Symmetry)>),
}

impl Team {
    /// In ascending order.
    pub(crate) fn places(&self) -> Vec<usize> {
        match self {
            Self::Stacks(places) => places.clone(),
            Self::Siblings(members) => members.iter().map(|&(place, _)| place).collect(),
        }
    }
}

/// What the scans of one search share.
pub(crate) struct Sharing {
    max_clues: usize,
    level: Level,
    stacks: Stacks,
}

impl Sharing {
    pub(crate) fn new(max_clues: Option<usize>) -> Self {
        Self::at(Level::current(), max_clues.unwrap_or(usize::MAX))
    }

    pub(super) fn at(level: Level, max_clues: usize) -> Self {
        Self { max_clues, level, stacks: Stacks::new(max_clues) }
    }

    /// Whether grids of these rules can gain. With more clues, what cannot be shared takes over.
    pub(crate) fn serves(&self, rules: &Rules) -> bool {
        rules.is_classic() && matches!((rules.size(), self.max_clues), (8, ..=14) | (9, 16 | 17))
    }

    /// How many times as much it will keep after `all` grids as it does after `seen` random ones of them.
    pub(crate) fn growth(&self, seen: f64, all: f64) -> f64 {
        self.stacks.growth(seen, all)
    }

    /// Puts the grids that gain by it in teams, in the order of their first grids.
    pub(crate) fn teams(&self, grids: &[Grid], budget: &Budget) -> Result<Vec<Team>, Stopped> {
        let of_size = |size: usize| {
            let fits = |grid: &Grid| grid.rules().size() == size && self.serves(grid.rules());
            grids.iter().positions(fits).collect_vec()
        };
        let has_time = budget.remaining().is_none_or(|left| left >= TEAM_TIME);
        let mut teams = if has_time { siblings(grids, &of_size(9), budget)? } else { Vec::new() };
        teams.extend(of_size(8).chunks(TEAM).map(|places| Team::Stacks(places.to_vec())));
        teams.sort_by_cached_key(|team| team.places()[0]);
        Ok(teams)
    }

    /// Scans the grids of a team, in the order of its places, on the current rayon pool.
    pub(crate) fn settle(
        &self,
        team: &Team,
        grids: &[Grid],
        new_engine: NewEngine,
        budget: &Budget,
    ) -> Result<Vec<Settled>, EngineError> {
        match team {
            Team::Stacks(places) => {
                let engine = &mut *new_engine()?;
                places.iter().map(|&place| self.by_stacks(&grids[place], engine, budget)).collect()
            }
            Team::Siblings(members) => {
                let images = members.iter().map(|(place, map)| map.apply_to_grid(&grids[*place]));
                let mut all = self.as_siblings(&images.collect_vec(), new_engine, budget)?;
                for (Settled { puzzles, .. }, (_, map)) in all.iter_mut().zip(members) {
                    puzzles.iter_mut().for_each(|puzzle| *puzzle = map.inverse().apply(puzzle));
                }
                Ok(all)
            }
        }
    }

    fn by_stacks(
        &self,
        grid: &Grid,
        engine: &mut dyn Engine,
        budget: &Budget,
    ) -> Result<Settled, EngineError> {
        let mut settled = Settled::default();
        let scan = |judge: &mut Judge| {
            with_lanes!(self.level, |lanes| self.stacks.scan(lanes, grid, judge))
        };
        settled.add(grid, &[], engine, budget, scan).map_err(failure)?;
        Ok(settled)
    }

    fn as_siblings(
        &self,
        grids: &[Grid],
        new_engine: NewEngine,
        budget: &Budget,
    ) -> Result<Vec<Settled>, EngineError> {
        let level = self.level;
        let shared =
            with_lanes!(level, |lanes| Siblings::new(lanes, grids, self.max_clues, budget))?;
        let own = (0..grids.len()).into_par_iter().map(|index| {
            let engine = &mut *new_engine()?;
            with_lanes!(level, |lanes| shared.run_own(lanes, index, engine)).map_err(failure)
        });
        let (each, mut all): (Vec<_>, Vec<_>) = own.collect::<Result<_, _>>()?;
        let parts = (0..Siblings::PARTS).into_par_iter().map(|part| {
            let engine = &mut *new_engine()?;
            with_lanes!(level, |lanes| shared.run_shared(lanes, part, &each, engine))
                .map_err(failure)
        });
        for part in parts.collect::<Result<Vec<_>, _>>()? {
            for (whole, Settled { puzzles, stats }) in all.iter_mut().zip(part) {
                whole.puzzles.extend(puzzles);
                whole.stats += stats;
            }
        }
        Ok(all)
    }
}

fn failure(halt: ScanHalt) -> EngineError {
    match halt {
        ScanHalt::Error(error) => error,
        _ => unreachable!("a shared scan takes every puzzle, and has no allowance"),
    }
}

/// The teams of 9×9 grids that have isomorphic pairs of bands or stacks. The largest is taken first.
fn siblings(grids: &[Grid], places: &[usize], budget: &Budget) -> Result<Vec<Team>, Stopped> {
    if places.len() < FEWEST_SIBLINGS {
        return Ok(Vec::new());
    }
    let rules = grids[places[0]].rules();
    let group = Group::of(rules);
    let pairs = places.iter().copied().cartesian_product(0..6).collect_vec();
    // The least image of two bands has the blank one first.
    let forms = pairs.into_par_iter().map(|(place, blank)| {
        let is_kept = |(row, column)| ![row / 3, 3 + column / 3].contains(&blank);
        let pair =
            grids[place].puzzle_of(rules.cells().filter(|&cell| is_kept(rules.position(cell))));
        group.canonical(&pair, budget).map(|least| (least.form, (place, least.map)))
    });
    let by_form = forms.collect::<Result<Vec<_>, _>>()?.into_iter().into_group_map();
    let mut families =
        by_form.into_iter().sorted_by(|a, b| a.0.cmp(&b.0)).map(|(_, all)| all).collect_vec();
    let mut heap: BinaryHeap<_> = families.iter().map(Vec::len).zip((0..).map(Reverse)).collect();
    let (mut teams, mut is_taken) = (Vec::new(), vec![false; grids.len()]);
    while let Some((count @ FEWEST_SIBLINGS.., Reverse(index))) = heap.pop() {
        let members: &mut Vec<(usize, Symmetry)> = &mut families[index];
        members.retain(|&(place, _)| !is_taken[place]);
        members.dedup_by_key(|&mut (place, _)| place);
        if members.len() < count {
            heap.push((members.len(), Reverse(index)));
        } else {
            members.iter().for_each(|&(place, _)| is_taken[place] = true);
            let size = count.div_ceil(count.div_ceil(TEAM));
            teams.extend(members.chunks(size).map(|team| Team::Siblings(team.to_vec())));
        }
    }
    Ok(teams)
}
