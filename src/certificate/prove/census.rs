//! Certifies that a census found nothing, by a lower bound for one grid of each class.

use std::ops::ControlFlow;

use rayon::prelude::*;

use super::super::formula::Sought;
use super::super::manifest::{StoredClaim, spell_cells};
use super::super::verify::MAX_COVER_CELLS;
use super::bound::{Attempt, BoundProver};
use super::{Certifier, CertifyError, refute};
use crate::engine::EngineOptions;
use crate::model::{Budget, Clue, Grid, Puzzle, Rules};
use crate::search::grids::each_class;
use crate::symmetry::Group;

/// The most grids of rules beyond regions, each of which gets a bound of its own.
const MAX_SINGLE_GRIDS: u64 = 10_000;

impl Certifier {
    /// Whether the rules have few enough grids for a [`Self::census`]. A census asks this itself.
    ///
    /// # Errors
    /// If they have, or the budget runs out before that is known.
    pub fn allows_census(rules: &Rules, budget: &Budget) -> Result<(), CertifyError> {
        let (mut listed, mut most) = (Puzzle::empty(rules), MAX_SINGLE_GRIDS);
        if rules.regions_only().is_ok() {
            rules.cells().zip(rules.digits()).for_each(|(c, d)| listed.add(Clue::Given(c, d)));
            most = (MAX_COVER_CELLS / rules.cell_count()) as u64;
        }
        let mut count = 0;
        EngineOptions::default().build(budget)?.count(&listed, most + 1, &mut count)?;
        if count > most {
            return Err(CertifyError::failed(format_args!(
                "{rules} has too many grids for `verify` to list, so no census can be certified"
            )));
        }
        Ok(())
    }

    /// Certifies that no unique puzzle has `max_clues` clues or fewer, on the current rayon pool.
    /// If one has, it is returned and nothing is claimed. The classes of grid take the numbers from 1,
    /// so a census needs a certifier to itself.
    ///
    /// # Errors
    /// If the rules have more grids than a verifier can list, an engine fails, a file cannot be
    /// written or the budget runs out.
    ///
    /// ```
    /// use cluesat::certificate::{Certificate, Certifier, CertifyOptions};
    /// use cluesat::engine::EngineOptions;
    /// use cluesat::model::{Budget, Rules};
    ///
    /// let (folder, budget) = (tempfile::tempdir()?, Budget::unlimited());
    /// let certifier = Certifier::create(folder.path(), &CertifyOptions::default())?;
    /// assert_eq!(certifier.census(&Rules::classic(4)?, 3, &EngineOptions::default(), &budget)?, None);
    /// certifier.finish()?;
    ///
    /// let report = &Certificate::open(folder.path())?.verify(&budget)[0];
    /// assert!(report.outcome.is_ok());
    /// assert_eq!(report.statement, "4x4: no unique puzzle has 3 clues or fewer");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn census(
        &self,
        rules: &Rules,
        max_clues: usize,
        engine: &EngineOptions,
        budget: &Budget,
    ) -> Result<Option<Puzzle>, CertifyError> {
        Self::allows_census(rules, budget)?;
        let (grids, budget) = (class_leaders(rules, budget)?, &budget.child(None));
        let prove = |(index, grid)| {
            let (mut prover, folder) = (BoundProver::new(grid), index as u64 + 1);
            if rules.regions_only().is_ok() {
                prover.learn_small_sets(budget)?;
            } else {
                prover.learn_nearest(&grids);
            }
            let limit = max_clues.min(rules.cell_count());
            let engine = &mut *engine.build(budget)?;
            prover.attempt(limit, engine, &self.folder.subfolder(folder), budget)
        };
        let attempts = grids.par_iter().enumerate().map(prove).inspect(|attempt| {
            if !matches!(attempt, Ok(Attempt::Refuted(_))) {
                budget.cancel();
            }
        });
        let mut classes = Vec::new();
        for attempt in attempts.collect::<Vec<_>>() {
            match attempt {
                Ok(Attempt::Refuted(bound)) => classes.push(bound),
                Ok(Attempt::Puzzle(puzzle)) => return Ok(Some(puzzle)),
                Err(CertifyError::Stopped) => {}
                Err(error) => return Err(error),
            }
        }
        if classes.len() < grids.len() {
            return Err(CertifyError::Stopped);
        }
        let (mut generators, mut no_further_grid) = (Vec::new(), None);
        if rules.regions_only().is_ok() {
            let images = Group::of(rules).generators();
            generators.extend(images.into_iter().map(|images| spell_cells(rules, images)));
        } else {
            let folder = self.folder.subfolder(0);
            let sought = Sought::FurtherGrid(rules, &grids, folder.formulas());
            no_further_grid = Some(refute(&folder, "grids", &sought, budget)?);
        }
        let rules = rules.clone();
        self.add(0, StoredClaim::Census { rules, max_clues, generators, classes, no_further_grid });
        Ok(None)
    }
}

/// A grid of each class. The verifier can check only symmetries of regions, so under other rules
/// each grid stands for itself.
fn class_leaders(rules: &Rules, budget: &Budget) -> Result<Vec<Grid>, CertifyError> {
    let mut grids = Vec::new();
    let mut keep = |grid| {
        grids.push(grid);
        ControlFlow::Continue(())
    };
    if rules.regions_only().is_ok() {
        each_class(rules, budget, &mut |class| keep(class.grid))?;
    } else {
        EngineOptions::default().build(budget)?.enumerate(&Puzzle::empty(rules), &mut keep)?;
    }
    Ok(grids)
}
