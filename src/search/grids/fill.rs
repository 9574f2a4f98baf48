//! Fills in a grid in reading order, keeping to the starts that a canonical grid may have.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::model::{Budget, Cell, Digit, DigitSet, Rules, Stopped};
use crate::symmetry::Group;

/// The nodes between two looks at the clock.
const CLOCK_INTERVAL: u32 = 256;

/// Takes a start, and the automorphisms if the start is a full grid.
type Visit<'a> = dyn FnMut(&[u8], Option<BigUint>) -> ControlFlow<()> + 'a;

/// Why filling ends early.
pub(super) enum FillHalt {
    /// The caller wants no more.
    Enough,
    Stopped,
}

impl FillHalt {
    pub(super) fn outcome(ended: Result<(), Self>) -> Result<(), Stopped> {
        if matches!(ended, Err(Self::Stopped)) { Err(Stopped) } else { Ok(()) }
    }
}

impl From<Stopped> for FillHalt {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

pub(super) struct Filler<'a> {
    group: &'a Group,
    rules: &'a Rules,
    /// See [`Group::floors`].
    floors: &'a [Option<Cell>],
    budget: &'a Budget,
    /// Only what comes after this grid is wanted, if it is given.
    after: Option<&'a [u8]>,
    values: Vec<u8>,
    /// The digits in each region.
    placed: Vec<DigitSet>,
    /// What each cell could hold when it was last looked at.
    options: Vec<DigitSet>,
    /// The filled cells, in the order of filling.
    trail: Vec<Cell>,
    nodes: u32,
}

impl<'a> Filler<'a> {
    pub(super) fn new(group: &'a Group, floors: &'a [Option<Cell>], budget: &'a Budget) -> Self {
        let rules = group.rules();
        Self {
            group,
            rules,
            floors,
            budget,
            after: None,
            values: vec![0; rules.cell_count()],
            placed: vec![DigitSet::EMPTY; rules.regions().len()],
            options: vec![DigitSet::EMPTY; rules.cell_count()],
            trail: Vec::new(),
            nodes: 0,
        }
    }

    /// Leaves out the grids up to and including one.
    pub(super) fn after(self, grid: Option<&'a [u8]>) -> Self {
        Self { after: grid, ..self }
    }

    /// Shows `visit` each way to extend a start, whose rows have been tested, to `length` cells.
    pub(super) fn extend(
        &mut self,
        start: &[u8],
        length: usize,
        visit: &mut Visit,
    ) -> Result<(), FillHalt> {
        self.undo(0);
        for (cell, &value) in self.rules.cells().zip(start) {
            self.place(cell, Digit::from_index(usize::from(value - 1)));
        }
        self.descend(start.len(), length, visit)
    }

    /// Goes on from a board whose first `tested` cells have passed the test for whole rows.
    fn descend(&mut self, tested: usize, length: usize, visit: &mut Visit) -> Result<(), FillHalt> {
        if self.nodes.is_multiple_of(CLOCK_INTERVAL) {
            self.budget.check()?;
        }
        self.nodes = self.nodes.wrapping_add(1);
        if !self.propagate(tested) {
            return Ok(());
        }
        let size = self.rules.size();
        let filled = tested + self.values[tested..length].iter().take_while(|&&v| v != 0).count();
        if self
            .after
            .is_some_and(|after| self.values[..filled] < after[..filled] || self.values == after)
        {
            return Ok(());
        }
        let mut automorphisms = None;
        if filled / size > tested / size || filled == self.values.len() {
            automorphisms = self.group.test_rows(&self.values, filled / size, self.budget)?;
            if automorphisms.is_none() {
                return Ok(());
            }
        }
        if filled == length {
            let wanted = visit(&self.values[..length], automorphisms).is_continue();
            return if wanted { Ok(()) } else { Err(FillHalt::Enough) };
        }
        let (cell, mark) = (Cell::new(filled), self.trail.len());
        for digit in self.options_of(cell).iter() {
            self.place(cell, digit);
            self.descend(filled, length, visit)?;
            self.undo(mark);
        }
        Ok(())
    }

    /// Fills in naked and hidden singles from a cell on, and tells whether no dead end was met.
    fn propagate(&mut self, from: usize) -> bool {
        loop {
            let mark = self.trail.len();
            for cell in (from..self.values.len()).map(Cell::new) {
                if self.values[cell.index()] == 0 {
                    let options = self.options_of(cell);
                    self.options[cell.index()] = options;
                    match options.single() {
                        Some(digit) => self.place(cell, digit),
                        None if options.is_empty() => return false,
                        None => {}
                    }
                }
            }
            if self.trail.len() == mark && !self.place_hidden_singles() {
                return false;
            }
            if self.trail.len() == mark {
                return true;
            }
        }
    }

    fn place_hidden_singles(&mut self) -> bool {
        let rules = self.rules;
        for (index, region) in rules.regions().iter().enumerate() {
            let missing = rules.all_digits() - self.placed[index];
            if missing.is_empty() || !rules.is_full(region) {
                continue;
            }
            let (mut once, mut twice) = (DigitSet::EMPTY, DigitSet::EMPTY);
            for cell in region.cells() {
                twice |= once & self.options[cell.index()];
                once |= self.options[cell.index()];
            }
            for digit in (missing - twice).iter() {
                let fits = |cell: &&Cell| {
                    self.options[cell.index()].contains(digit)
                        && self.options_of(**cell).contains(digit)
                };
                let Some(&cell) = region.cells().iter().find(fits) else { return false };
                self.place(cell, digit);
            }
        }
        true
    }

    #[inline]
    fn options_of(&self, cell: Cell) -> DigitSet {
        let regions = self.rules.regions_of(cell).iter();
        let free = regions.fold(self.rules.all_digits(), |free, &at| free - self.placed[at]);
        let floor_of = |cell: &Cell| self.floors[cell.index()];
        let floors = std::iter::successors(floor_of(&cell), floor_of);
        let floor = floors.map(|floor| self.values[floor.index()]).find(|&value| value != 0);
        floor.map_or(free, |floor| free - DigitSet::full(usize::from(floor - 1)))
    }

    #[inline]
    fn place(&mut self, cell: Cell, digit: Digit) {
        self.values[cell.index()] = digit.get();
        self.options[cell.index()] = DigitSet::EMPTY;
        self.rules.regions_of(cell).iter().for_each(|&at| self.placed[at].insert(digit));
        self.trail.push(cell);
    }

    fn undo(&mut self, mark: usize) {
        for cell in self.trail.drain(mark..) {
            let value = std::mem::take(&mut self.values[cell.index()]);
            let digit = Digit::from_index(usize::from(value - 1));
            self.rules.regions_of(cell).iter().for_each(|&at| self.placed[at].remove(digit));
        }
    }
}
