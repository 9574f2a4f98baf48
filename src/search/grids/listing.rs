//! Lists the solutions of puzzles that have few, and cuts up those that have many.

use std::ops::ControlFlow;

use itertools::Itertools;
use num_bigint::BigUint;

use super::GridClasses;
use crate::engine::{Engine, EngineError, EngineOptions};
use crate::model::{Budget, Grid, Puzzle, Stopped};
use crate::symmetry::Group;

/// A start with more grids than this is split by its next digit.
const MOST_LISTED: usize = 1024;
/// Starts are split until there are about this many parts.
const PARTS: usize = 256;

/// Every solution in ascending order, or if there are more than `most`, some of them.
pub(crate) fn few_solutions(
    engine: &mut dyn Engine,
    puzzle: &Puzzle,
    most: usize,
) -> Result<Result<Vec<Grid>, Vec<Grid>>, EngineError> {
    let mut grids = Vec::new();
    engine.enumerate(puzzle, &mut |grid| {
        grids.push(grid);
        if grids.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(if grids.len() > most { Err(grids) } else { Ok(grids.into_iter().sorted().collect()) })
}

/// The native engine, for searches that are given none. It fails only when it is stopped.
pub(crate) struct Lister(Box<dyn Engine>);

impl Lister {
    pub(crate) fn new(budget: &Budget) -> Result<Self, Stopped> {
        EngineOptions::default().build(budget).map(Self).map_err(|_| Stopped)
    }

    /// Every solution in ascending order, unless there are more than `most`.
    pub(crate) fn list(
        &mut self,
        puzzle: &Puzzle,
        most: usize,
    ) -> Result<Option<Vec<Grid>>, Stopped> {
        few_solutions(self.0.as_mut(), puzzle, most).map(Result::ok).map_err(|_| Stopped)
    }
}

/// Orderly generation under constraints. Filling cells in reading order would thrash on a killer,
/// so the engine lists the grids of a start, and those that are canonical are kept.
pub(super) struct Sifter<'a> {
    group: &'a Group,
    budget: &'a Budget,
    lister: Lister,
}

impl<'a> Sifter<'a> {
    pub(super) fn new(classes: &'a GridClasses, budget: &'a Budget) -> Result<Self, Stopped> {
        let lister = Lister(classes.engine(budget)?);
        Ok(Self { group: &classes.group, budget, lister })
    }

    /// Starts, in ascending order, of which each canonical grid has one.
    pub(super) fn cut(&mut self) -> Result<Vec<Vec<u8>>, Stopped> {
        let (mut small, mut open) = (Vec::new(), std::collections::VecDeque::from([Vec::new()]));
        while small.len() + open.len() < PARTS
            && let Some(start) = open.pop_front()
        {
            match self.grids(&start)? {
                Some(grids) => small.extend((!grids.is_empty()).then_some(start)),
                None => open.extend(self.longer(&start)?),
            }
        }
        Ok(small.into_iter().chain(open).sorted().collect())
    }

    /// Shows each canonical grid that has a start and comes after `after`, with its automorphisms.
    pub(super) fn each(
        &mut self,
        start: &[u8],
        after: &[u8],
        visit: &mut dyn FnMut(Grid, BigUint) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        let mut open = vec![start.to_vec()];
        while let Some(start) = open.pop() {
            if after.get(..start.len()).is_some_and(|after| start.as_slice() < after) {
                continue;
            }
            let Some(grids) = self.grids(&start)? else {
                open.extend(self.longer(&start)?.into_iter().rev());
                continue;
            };
            for grid in grids.into_iter().filter(|grid| grid.digits() > after) {
                let tested =
                    self.group.test_start(grid.digits(), grid.digits().len(), self.budget)?;
                if tested.is_some_and(|automorphisms| visit(grid, automorphisms).is_break()) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn grids(&mut self, start: &[u8]) -> Result<Option<Vec<Grid>>, Stopped> {
        self.budget.check()?;
        let puzzle = Puzzle::from_valid_givens(self.group.rules(), self.padded(start));
        self.lister.list(&puzzle, MOST_LISTED)
    }

    /// The starts of one more digit that a canonical grid may have.
    fn longer(&self, start: &[u8]) -> Result<Vec<Vec<u8>>, Stopped> {
        let mut kept = Vec::new();
        for digit in self.group.rules().digits() {
            let longer = [start, &[digit.get()]].concat();
            let tested = self.group.test_start(&self.padded(&longer), longer.len(), self.budget)?;
            kept.extend(tested.map(|_| longer));
        }
        Ok(kept)
    }

    fn padded(&self, start: &[u8]) -> Vec<u8> {
        start.iter().copied().pad_using(self.group.rules().cell_count(), |_| 0).collect()
    }
}
