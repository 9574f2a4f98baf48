//! One grid of each class, by orderly generation (Read, 1978).
//!
//! Grids are filled in row by row, and a start is dropped as soon as a symmetry makes its rows
//! less. What reaches the last cell is a canonical form, so nothing is stored or compared.
//! Under constraints, the engine completes each start instead.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use cluesat::model::{Budget, Rules};
//! use cluesat::search::grids::each_class;
//!
//! let mut sizes = Vec::new();
//! each_class(&Rules::classic(4)?, &Budget::unlimited(), &mut |class| {
//!     sizes.push(class.orbit_size().to_string());
//!     ControlFlow::Continue(())
//! })?;
//! assert_eq!(sizes, ["96", "192"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod catalogue;
mod fill;
pub(crate) mod listing;
mod sample;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::Arc;

use num_bigint::BigUint;

use self::catalogue::Catalogue;
use self::fill::{FillHalt, Filler};
use self::listing::Sifter;
use crate::engine::{Engine, EngineOptions};
use crate::model::{Budget, Cell, Digit, Grid, Rules, Stopped};
use crate::symmetry::{Count, Group, Subgroup};

/// A class of grids.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GridClass {
    /// Its canonical form.
    pub grid: Grid,
    /// The number of cell permutations that, with some relabelling, leave the grid as it is.
    pub automorphisms: Count,
    pub(crate) orbit: BigUint,
}

impl GridClass {
    /// The number of grids in the class.
    pub fn orbit_size(&self) -> Count {
        Count(self.orbit.clone())
    }
}

/// Shows each class of grid to `visit`, in ascending order, until it breaks.
///
/// # Errors
/// If the budget runs out.
pub fn each_class(
    rules: &Rules,
    budget: &Budget,
    visit: &mut dyn FnMut(GridClass) -> ControlFlow<()>,
) -> Result<(), Stopped> {
    GridClasses::whole(&Group::of(rules), budget)?.run_part(0, budget, visit)
}

/// The classes of grid of some rules, cut into parts that can run in any order, on any thread or machine.
///
/// Taken in order, the parts give the classes in ascending order. A part may hold none.
#[derive(Debug)]
pub(crate) struct GridClasses {
    group: Group,
    symmetries: BigUint,
    /// Under regions alone, where cells are filled in reading order, their [`Group::floors`].
    floors: Option<Vec<Option<Cell>>>,
    /// The digits that the grids of each part start with.
    starts: Vec<Vec<u8>>,
    /// Under constraints, all grids if they are few. It changes only the speed.
    catalogue: Option<Arc<Catalogue>>,
}

impl GridClasses {
    /// Changes whenever the parts do, so that a checkpoint of other parts is not resumed.
    pub(crate) const VERSION: u32 = 1;

    /// Cuts the search into parts. Under constraints this may use the current rayon pool.
    pub(crate) fn new(group: &Group, budget: &Budget) -> Result<Self, Stopped> {
        let rules = group.rules();
        // Past 9×9 no cut makes the parts small, and a fine one would only delay the start.
        let target = if rules.size() <= 9 { 4_usize.pow(rules.size() as u32) } else { 1024 };
        let mut classes = Self::whole(group, budget)?;
        if classes.floors.is_none() {
            let subgroup = Subgroup::of(group, budget)?;
            classes.catalogue = Catalogue::of(rules, &subgroup, usize::MAX, budget)?;
            classes.starts = Sifter::new(&classes, budget)?.cut()?;
            return Ok(classes);
        }
        let is_short = |start: &Vec<u8>| start.len() < rules.cell_count();
        while classes.parts() < target && classes.starts.first().is_some_and(is_short) {
            classes.lengthen(budget)?;
        }
        Ok(classes)
    }

    /// The number of parts. Like their contents, it depends only on the rules.
    pub(crate) fn parts(&self) -> usize {
        self.starts.len()
    }

    /// Shows each class of one part to `found`, in ascending order, until it breaks.
    ///
    /// # Panics
    /// If there is no such part.
    pub(crate) fn run_part(
        &self,
        part: usize,
        budget: &Budget,
        found: &mut dyn FnMut(GridClass) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        self.run_part_after(part, None, budget, found)
    }

    /// The classes of one part, up to `size` at a time, as a part may not fit in memory. An error is the last item.
    ///
    /// # Panics
    /// If there is no such part.
    pub(crate) fn batches(
        &self,
        part: usize,
        size: usize,
        budget: &Budget,
    ) -> impl Iterator<Item = Result<Vec<GridClass>, Stopped>> {
        let (mut last, mut is_over) = (None::<Grid>, false);
        std::iter::from_fn(move || {
            if is_over {
                return None;
            }
            let mut batch = Vec::<GridClass>::new();
            is_over = true;
            let listed = self.run_part_after(part, last.as_ref(), budget, &mut |class| {
                batch.push(class);
                is_over = batch.len() < size;
                if is_over { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            last = batch.last().map(|class| class.grid.clone());
            Some(listed.map(|()| batch))
        })
    }

    /// [`Self::run_part`] for the classes that come after a grid.
    pub(crate) fn run_part_after(
        &self,
        part: usize,
        after: Option<&Grid>,
        budget: &Budget,
        found: &mut dyn FnMut(GridClass) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        let rules = self.group.rules();
        let (start, after) = (&self.starts[part], after.map(Grid::digits));
        let mut report = |grid, automorphisms: BigUint| {
            let orbit = &self.symmetries / &automorphisms;
            found(GridClass { grid, automorphisms: Count(automorphisms), orbit })
        };
        let Some(floors) = &self.floors else {
            let mut sifter = Sifter::new(self, budget)?;
            return sifter.each(start, after.unwrap_or_default(), &mut report);
        };
        let mut filler = Filler::new(&self.group, floors, budget).after(after);
        FillHalt::outcome(filler.extend(start, rules.cell_count(), &mut |digits, automorphisms| {
            report(Grid::from_valid(rules, digits), automorphisms.expect("a full grid is tested"))
        }))
    }

    /// The quickest engine for the rules.
    fn engine(&self, budget: &Budget) -> Result<Box<dyn Engine>, Stopped> {
        match &self.catalogue {
            Some(catalogue) => Ok(Box::new(catalogue.clone())),
            None => EngineOptions::default().build(budget).map_err(|_| Stopped),
        }
    }

    /// A single part. Under regions alone, every canonical grid starts with the digits in order.
    fn whole(group: &Group, budget: &Budget) -> Result<Self, Stopped> {
        group.prepare(budget)?;
        let regions = group.rules().regions_only().ok();
        let start = regions.iter().flat_map(|rules| rules.digits().map(Digit::get)).collect();
        let floors = regions.map(|rules| group.floors(&rules, budget)).transpose()?;
        let symmetries = group.order_with_relabellings();
        Ok(Self { group: group.clone(), symmetries, floors, starts: vec![start], catalogue: None })
    }

    /// Splits each part of rules made of regions by the digit in its next cell.
    fn lengthen(&mut self, budget: &Budget) -> Result<(), Stopped> {
        let mut filler =
            Filler::new(&self.group, self.floors.as_deref().unwrap_or_default(), budget);
        for start in std::mem::take(&mut self.starts) {
            FillHalt::outcome(filler.extend(&start, start.len() + 1, &mut |start, _| {
                self.starts.push(start.to_vec());
                ControlFlow::Continue(())
            }))?;
        }
        Ok(())
    }
}
