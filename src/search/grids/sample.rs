//! Random classes of grid, for estimates.

use std::ops::ControlFlow;

use itertools::Itertools;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::GridClasses;
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Clue, Grid, Puzzle, Stopped};
use crate::search::with;

/// One draw picks among this many descents, which evens out their weights.
const DESCENTS: usize = 24;

impl GridClasses {
    /// The form of a random class, and a weight whose mean over all draws counts each class once. With
    /// `is_by_grids`, it counts a class once for each of its grids, under regions alone up to relabelling.
    pub(crate) fn draw(
        &self,
        is_by_grids: bool,
        rng: &mut ChaCha8Rng,
        budget: &Budget,
    ) -> Result<Option<(Grid, f64)>, EngineError> {
        let mut engine = self.engine(budget)?;
        let rules = self.group.rules();
        let symmetries = match self.floors {
            Some(_) => self.group.order().0,
            None => self.symmetries.clone(),
        };
        let mut draws = Vec::new();
        for _ in 0..DESCENTS {
            budget.check()?;
            let Some((grid, weight)) = descend(engine.as_mut(), Puzzle::of_any_grid(rules), rng)?
            else {
                return Ok(None);
            };
            let canonical = self.group.canonical(&grid.to_puzzle(), budget)?;
            let grids = (&symmetries / &canonical.automorphisms.0).to_string().parse();
            let grids = if is_by_grids { 1.0 } else { grids.unwrap_or(f64::MAX) };
            draws.push((canonical.map.apply_to_grid(&grid), weight / grids));
        }
        let mean = draws.iter().map(|(_, weight)| weight).sum::<f64>() / DESCENTS as f64;
        let (grid, _) =
            draws.choose_weighted(rng, |(_, weight)| weight / mean).unwrap_or(&draws[0]);
        Ok(Some((grid.clone(), mean)))
    }

    /// A form and the next ones, up to `count` in all.
    pub(crate) fn starting_at(
        &self,
        form: Grid,
        count: usize,
        budget: &Budget,
    ) -> Result<Vec<Grid>, Stopped> {
        let next = self.starts.partition_point(|start| start.as_slice() <= form.digits());
        let mut forms = vec![form.clone()];
        for part in next.saturating_sub(1)..self.parts() {
            if forms.len() >= count {
                break;
            }
            self.run_part_after(part, (part < next).then_some(&form), budget, &mut |class| {
                forms.push(class.grid);
                if forms.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
        }
        Ok(forms)
    }
}

/// A solution, and one over the chance of reaching it by random digits that each leave one (Knuth, 1975).
fn descend(
    engine: &mut dyn Engine,
    mut puzzle: Puzzle,
    rng: &mut ChaCha8Rng,
) -> Result<Option<(Grid, f64)>, EngineError> {
    let (rules, mut weight) = (puzzle.rules().clone(), 1.0_f64);
    for cell in rules.cells().skip(puzzle.clue_count()) {
        let is_free =
            |&digit: &_| rules.peers(cell).iter().all(|&peer| puzzle.given(peer) != Some(digit));
        let digits = rules.digits().filter(is_free);
        let longer = digits.map(|digit| with(&puzzle, Clue::Given(cell, digit))).collect_vec();
        let counts = engine.count_batch(&longer.iter().collect_vec(), 2).into_iter();
        let counts: Vec<_> =
            counts.map(|(count, outcome)| outcome.map(|()| count)).try_collect()?;
        let solvable = longer.iter().zip(counts).filter(|&(_, count)| count > 0).collect_vec();
        let Some(&(chosen, count)) = solvable.choose(rng) else { return Ok(None) };
        (puzzle, weight) = (chosen.clone(), (weight * solvable.len() as f64).min(1e250));
        if count == 1 {
            break;
        }
    }
    Ok(engine.solve(&puzzle)?.map(|grid| (grid, weight)))
}
