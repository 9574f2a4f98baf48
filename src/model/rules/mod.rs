//! Rules: a size, regions and constraints.

mod checks;
mod jigsaw;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::checks::{checked_boxes, checked_regions, checked_size};
use self::jigsaw::{read_jigsaw, spell_jigsaw};
use super::cell::{cell_name, cell_named};
use super::regions::RegionList;
use super::rule::Lowering;
use super::{
    BoxShape, Cell, Constraint, Digit, DigitSet, Region, RegionKind, Rule, RulesError, RulesSpec,
    Variant,
};

/// A size, regions whose cells must differ, and [constraints](Self::constraints). Cloning and comparing clones is cheap.
///
/// The regions are the rows, then the columns, then the boxes or jigsaw pieces, then the rest.
///
/// ```
/// use cluesat::model::{Rules, RulesSpec, Variant};
///
/// let mut spec = RulesSpec::of_size(9);
/// spec.variants.push(Variant::X);
/// let rules = Rules::new(&spec)?;
/// assert_eq!(rules.regions().len(), 29);
/// assert!(!rules.is_classic() && rules.regions().iter().all(|region| rules.is_full(region)));
///
/// let cell = rules.cell_at(0, 8);
/// assert_eq!((rules.cell_name(cell), rules.position(cell)), ("r1c9".into(), (0, 8)));
/// assert_eq!(rules.cell_named("r1c9"), Some(cell));
/// let regions = rules.regions_of(cell).iter().map(|&at| rules.regions()[at].to_string());
/// assert!(regions.eq(["row 1", "column 9", "box 3", "diagonal 2"]));
/// assert_eq!(rules.peers(cell).len(), 26);
/// # Ok::<(), cluesat::model::RulesError>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "RulesSpec", into = "RulesSpec")]
pub struct Rules(Arc<Inner>);

struct Inner {
    size: usize,
    /// In normal form: equal specs mean equal rules.
    spec: RulesSpec,
    regions: Vec<Region>,
    regions_of: Vec<Vec<usize>>,
    constraints: Vec<Constraint>,
    /// For each of the spec's rules, where its constraints start.
    constraint_starts: Vec<usize>,
    peers: OnceLock<Vec<Vec<Cell>>>,
    is_classic: bool,
}

impl Rules {
    /// The smallest size.
    pub const MIN_SIZE: usize = 4;
    /// The largest size.
    pub const MAX_SIZE: usize = 128;
    /// The most regions that a description may list.
    pub const MAX_LISTED_REGIONS: usize = 100_000;

    /// Classic Sudoku with the squarest boxes.
    ///
    /// # Errors
    /// If the size is prime, or not from [`Self::MIN_SIZE`] to [`Self::MAX_SIZE`].
    pub fn classic(size: usize) -> Result<Self, RulesError> {
        Self::new(&RulesSpec::of_size(size))
    }

    /// Checks a description and builds its regions and constraints.
    ///
    /// # Errors
    /// If it has no size or is over a limit, if its boxes, variants, pieces, regions or named rules do
    /// not fit that size or each other, or if its version is unknown. Rules that have no grid are no error.
    pub fn new(spec: &RulesSpec) -> Result<Self, RulesError> {
        let size = checked_size(spec)?;
        let box_shape = checked_boxes(spec, size)?;
        let mut normal = RulesSpec::of_size(size);
        normal.box_shape = box_shape;
        normal.variants = spec.variants.iter().copied().sorted().dedup().collect();
        normal.rules.clone_from(&spec.rules);

        let mut to = Lowering::new(size, &spec.rules);
        if let Some(shape) = box_shape {
            to.regions.boxes(shape);
        }
        if !spec.jigsaw.is_empty() {
            let piece_of = read_jigsaw(size, &spec.jigsaw)?;
            to.regions.pieces(&piece_of);
            normal.jigsaw = spell_jigsaw(size, &piece_of);
            normal.variants.retain(|&variant| variant != Variant::Latin);
        }
        let (late, early): (Vec<Variant>, Vec<_>) =
            normal.variants.iter().partition(|variant| variant.is_of_pairs());
        early.into_iter().try_for_each(|variant| variant.lower(box_shape, &mut to))?;
        for cells in checked_regions(spec, size)? {
            normal.regions.push(cells.iter().map(|&cell| cell_name(size, cell)).collect());
            to.regions.push(RegionKind::Extra, cells);
        }
        late.into_iter().try_for_each(|variant| variant.lower(box_shape, &mut to))?;
        let constraint_starts = to.named_rules()?;

        let Lowering { regions: RegionList { regions, regions_of, .. }, constraints, .. } = to;
        let is_first_version = normal.rules.is_empty() && constraints.is_empty();
        normal.version = Some(if is_first_version { 1 } else { 2 });
        let is_classic = is_first_version
            && box_shape.is_some()
            && normal.variants.is_empty()
            && normal.regions.is_empty();
        Ok(Self(Arc::new(Inner {
            size,
            spec: normal,
            regions,
            regions_of,
            constraints,
            constraint_starts,
            peers: OnceLock::new(),
            is_classic,
        })))
    }

    /// These rules and some more named ones.
    ///
    /// # Errors
    /// If one is malformed.
    pub fn with(&self, rules: impl IntoIterator<Item = Rule>) -> Result<Self, RulesError> {
        let mut spec = self.spec().clone();
        spec.rules.extend(rules);
        Self::new(&spec)
    }

    /// These rules and some more primitives, which are put in the form that [`Constraint`] promises.
    ///
    /// # Errors
    /// If one has a cell or digit that the board lacks.
    pub fn with_constraints(
        &self,
        constraints: impl IntoIterator<Item = Constraint>,
    ) -> Result<Self, RulesError> {
        self.with(constraints.into_iter().map(|new| Rule::stating(self.size(), &new)))
    }

    /// What a grid must keep besides the regions.
    #[inline]
    pub fn constraints(&self) -> &[Constraint] {
        &self.0.constraints
    }

    /// The named rule from which the constraint at this place in [`Self::constraints`] comes.
    /// Those of a [`Variant`] have none.
    pub fn source_of(&self, constraint: usize) -> Option<&Rule> {
        let started = self.0.constraint_starts.partition_point(|&start| start <= constraint);
        self.spec().rules.get(started.checked_sub(1)?)
    }

    /// The description that builds these rules again.
    pub fn spec(&self) -> &RulesSpec {
        &self.0.spec
    }

    /// The number of digits, rows and columns.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// The shape of the boxes, if there are any.
    #[inline]
    pub fn box_shape(&self) -> Option<BoxShape> {
        self.0.spec.box_shape
    }

    /// Whether the rules are just rows, columns and boxes, of any shape.
    #[inline]
    pub fn is_classic(&self) -> bool {
        self.0.is_classic
    }

    /// Whether the size alone implies these rules: classic, with the squarest boxes.
    pub fn is_default(&self) -> bool {
        self.is_classic() && self.box_shape() == BoxShape::squarest(self.size())
    }

    /// Every region.
    #[inline]
    pub fn regions(&self) -> &[Region] {
        &self.0.regions
    }

    /// Whether a region has a cell for each digit, and so holds them all.
    #[inline]
    pub fn is_full(&self, region: &Region) -> bool {
        region.cells().len() == self.size()
    }

    /// The places in [`Self::regions`] of the regions that hold a cell, in ascending order.
    ///
    /// # Panics
    /// If the cell is not on the board.
    #[inline]
    pub fn regions_of(&self, cell: Cell) -> &[usize] {
        &self.0.regions_of[cell.index()]
    }

    /// The other cells that share a region with a cell, in ascending order.
    ///
    /// # Panics
    /// If the cell is not on the board.
    #[inline]
    pub fn peers(&self, cell: Cell) -> &[Cell] {
        let peers_of = |cell| {
            let cells =
                self.regions_of(cell).iter().flat_map(|&region| self.regions()[region].cells());
            cells.copied().filter(|&peer| peer != cell).sorted_unstable().dedup().collect()
        };
        &self.0.peers.get_or_init(|| self.cells().map(peers_of).collect())[cell.index()]
    }

    /// The number of cells.
    #[inline]
    pub fn cell_count(&self) -> usize {
        self.size() * self.size()
    }

    /// Every cell, row by row.
    #[inline]
    pub fn cells(
        &self,
    ) -> impl DoubleEndedIterator<Item = Cell> + ExactSizeIterator + Clone + use<> {
        (0..self.cell_count()).map(Cell::new)
    }

    /// Every digit, in ascending order.
    #[inline]
    pub fn digits(
        &self,
    ) -> impl DoubleEndedIterator<Item = Digit> + ExactSizeIterator + Clone + use<> {
        (0..self.size()).map(Digit::from_index)
    }

    /// Every digit, as a set.
    #[inline]
    pub fn all_digits(&self) -> DigitSet {
        DigitSet::full(self.size())
    }

    /// The cell in a row and column, both counted from 0. Both must be below the size.
    #[inline]
    pub fn cell_at(&self, row: usize, column: usize) -> Cell {
        Cell::new(row * self.size() + column)
    }

    /// A cell's row and column, both counted from 0.
    #[inline]
    pub fn position(&self, cell: Cell) -> (usize, usize) {
        (cell.index() / self.size(), cell.index() % self.size())
    }

    /// A cell's name, such as `r1c1`.
    pub fn cell_name(&self, cell: Cell) -> String {
        cell_name(self.size(), cell)
    }

    /// The cell with this name, if the board has it.
    pub fn cell_named(&self, name: &str) -> Option<Cell> {
        cell_named(self.size(), name)
    }
}

impl PartialEq for Rules {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.spec() == other.spec()
    }
}

impl Eq for Rules {}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Puzzles are hashed by the million, and a set rarely mixes rules.
        self.size().hash(state);
    }
}

impl TryFrom<RulesSpec> for Rules {
    type Error = RulesError;

    fn try_from(spec: RulesSpec) -> Result<Self, RulesError> {
        Self::new(&spec)
    }
}

impl From<Rules> for RulesSpec {
    fn from(rules: Rules) -> Self {
        rules.spec().clone()
    }
}

/// A short description for messages, such as `9x9 x,windoku`.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, spec) = (self.size(), self.spec());
        write!(f, "{size}x{size}")?;
        if !spec.jigsaw.is_empty() {
            f.write_str(" jigsaw")?;
        }
        if !spec.variants.is_empty() {
            write!(f, " {}", spec.variants.iter().format(","))?;
        }
        if let Some(shape) = spec.box_shape.filter(|&shape| Some(shape) != BoxShape::squarest(size))
        {
            write!(f, " with {shape} boxes")?;
        }
        if !spec.regions.is_empty() {
            write!(f, " with {} listed regions", spec.regions.len())?;
        }
        let kinds = spec.rules.iter().map(Rule::name).sorted().dedup_with_count();
        for (index, (count, name)) in kinds.enumerate() {
            write!(f, "{} {name}", if index == 0 { " with" } else { "," })?;
            if count > 1 {
                write!(f, " ({count})")?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spec().fmt(f)
    }
}
