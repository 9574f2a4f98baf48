//! The symmetries of some rules.

mod images;
mod random;
mod subgroup;

use std::fmt;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxHashSet;

use self::images::Reached;
pub(crate) use self::subgroup::Subgroup;
use super::chain::Chain;
use super::lines::Lines;
use super::map::Symmetry;
use super::packed::{self, Goal, Packed};
use super::reading::Givens;
use super::relabellings::Relabellings;
use super::{Count, Permutation, compose, identity};
use crate::model::{Budget, Cell, Digit, Grid, Puzzle, RegionRules, Rules, Stopped};
use crate::simd::Level;

/// The most cells in all of a list of automorphisms.
const MAX_LISTED_CELLS: usize = 1 << 26;

/// The symmetries of some rules. Clones are cheap.
///
/// The methods that take a board panic if it has other rules. They also take a budget, and fail if
/// it runs out, as a least image can take exponential time to find on a large board.
///
/// ```
/// use cluesat::model::{Budget, Grid, Rules};
/// use cluesat::symmetry::{Count, Group};
///
/// let (rules, budget) = (Rules::classic(4)?, Budget::unlimited());
/// let group = Group::of(&rules);
/// assert_eq!(group.order(), Count::from(128));
/// assert!(group.generators().iter().all(|images| images.len() == 16));
///
/// let grid = Grid::parse(&rules, "4321214334121234")?;
/// assert_eq!(group.grid_form(&grid, &budget)?.to_string(), "1234341221434321");
/// assert_eq!(group.automorphisms(&grid, &budget)?.len(), 31);
///
/// let canonical = group.canonical(&grid.to_puzzle(), &budget)?;
/// assert_eq!(canonical.automorphisms, Count::from(32));
/// assert_eq!(group.orbit_size(&canonical), Count::from(96));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Group {
    rules: Rules,
    /// The same group in a form that is faster to search, if it has one.
    lines: Option<Lines>,
    chain: Arc<OnceLock<Chain>>,
    /// Those of rules made of regions alone, which are known without the chain.
    relabellings: Option<Arc<Relabellings>>,
}

/// A board's canonical form, and how the board relates to it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Canonical {
    /// The least of the board's images.
    pub form: Puzzle,
    /// A symmetry that takes the board to its form.
    pub map: Symmetry,
    /// The number of cell permutations that, with some relabelling, leave the board as it is.
    pub automorphisms: Count,
}

/// Why a grid's automorphisms were not listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AutomorphismError {
    /// The list would not fit in memory. [`Group::canonical`] can still count them.
    #[error("the grid has too many automorphisms to list")]
    TooMany,
    /// The budget ran out.
    #[error("stopped before the automorphisms were listed")]
    Stopped,
}

impl From<Stopped> for AutomorphismError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl Group {
    /// The group of some rules. It is worked out when it is first needed.
    pub fn of(rules: &Rules) -> Self {
        let regions = rules.regions_only().ok();
        Self {
            rules: rules.clone(),
            lines: regions.as_ref().and_then(Lines::of),
            chain: Arc::default(),
            relabellings: regions.map(|regions| Arc::new(Relabellings::all(&regions))),
        }
    }

    /// [`Self::of`] without the faster searches, to test them against.
    #[cfg(test)]
    pub(crate) fn plain(rules: &Rules) -> Self {
        Self { lines: None, ..Self::of(rules) }
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The number of cell permutations that keep the rules, with some relabelling.
    pub fn order(&self) -> Count {
        Count(self.order_with_relabellings() / self.relabelling_count().0)
    }

    /// The number of relabellings that keep the rules with no cell moved: N! under regions alone.
    pub fn relabelling_count(&self) -> Count {
        let relabellings = self.whole_relabellings();
        let within = product(relabellings.classes.iter().flat_map(|class| 1..=class.len()));
        Count(within * (1 + relabellings.in_place().count()))
    }

    /// Cell permutations that generate all, each as the image of every cell. Under constraints,
    /// one may keep the rules only together with a relabelling; [`Self::stabilizer`] gives both.
    pub fn generators(&self) -> Vec<Vec<Cell>> {
        let generators = match self.lines {
            Some(lines) => lines.generators(),
            None => self.whole_chain().generators().to_vec(),
        };
        let twists = self.whole_relabellings().twists.iter().filter(|twist| twist.moves_cells());
        generators.into_iter().map(as_cells).chain(twists.map(|it| it.cells().to_vec())).collect()
    }

    /// A puzzle's canonical form: the least of its images, read row by row with blank lowest.
    pub fn form(&self, puzzle: &Puzzle, budget: &Budget) -> Result<Puzzle, Stopped> {
        if let Some(least) = self.packed(puzzle.rules(), puzzle.givens(), Goal::Least) {
            return Ok(Puzzle::from_valid_givens(&self.rules, least.form()));
        }
        let least = self.descents(puzzle, budget)?.into_iter().min_by(Reached::order);
        Ok(least.expect("the identity is a symmetry").form)
    }

    /// [`Self::form`] for a grid.
    pub fn grid_form(&self, grid: &Grid, budget: &Budget) -> Result<Grid, Stopped> {
        if let Some(least) = self.packed(grid.rules(), Some(grid.digits()), Goal::Least) {
            return Ok(Grid::from_valid(&self.rules, least.form()));
        }
        let form = self.form(&grid.to_puzzle(), budget)?;
        Ok(Grid::from_valid(&self.rules, form.givens().expect("givens map to givens")))
    }

    /// [`Self::form`], with the map that reaches it and the number of automorphisms.
    pub fn canonical(&self, puzzle: &Puzzle, budget: &Budget) -> Result<Canonical, Stopped> {
        let tuned = self.packed(puzzle.rules(), puzzle.givens(), Goal::Least).zip(self.lines);
        if let Some((least, lines)) = tuned {
            let arrangement = lines.on_cells(&least.arrangement());
            let map = Symmetry::arranging(puzzle, &arrangement, &[self.rules.all_digits()]);
            let automorphisms = Count(least.automorphisms.into());
            return Ok(Canonical { form: map.apply(puzzle), map, automorphisms });
        }
        let mut ties = self.descents(puzzle, budget)?.into_iter().min_set_by(Reached::order);
        let count = ties.len();
        let Reached { form, map, least } = ties.swap_remove(0);
        let automorphisms = product(least.factors) * count / self.idle_twists(puzzle);
        Ok(Canonical { form, map, automorphisms: Count(automorphisms) })
    }

    /// Whether a relabelling that keeps the rules with no cell moved takes one board to the other.
    pub fn are_relabellings(&self, a: &Puzzle, b: &Puzzle) -> bool {
        self.relabellings_between(a, b) > 0
    }

    /// The number of boards that have this form, which must come from this group.
    pub fn orbit_size(&self, canonical: &Canonical) -> Count {
        Count(self.orbit(canonical))
    }

    /// [`Self::orbit_size`] as a number to calculate with.
    pub(crate) fn orbit(&self, canonical: &Canonical) -> BigUint {
        let within = product(self.idle_classes(&canonical.form).flat_map(|class| 1..=class.len()));
        let idle_relabellings = within * self.idle_twists(&canonical.form);
        self.order_with_relabellings() / idle_relabellings / &canonical.automorphisms.0
    }

    /// Symmetries that generate all those that leave a board as it is.
    pub fn stabilizer(&self, puzzle: &Puzzle, budget: &Budget) -> Result<Vec<Symmetry>, Stopped> {
        // The faster search leaves lines that are alike tied, and so names no symmetry for them.
        let (mut found, _) = Self { lines: None, ..self.clone() }.moves_keeping(puzzle, budget)?;
        let neighbours = self.idle_classes(puzzle).flat_map(|class| class.iter().tuple_windows());
        found.extend(neighbours.map(|(a, b): (Digit, _)| Symmetry::swapping(&self.rules, a, b)));
        Ok(found)
    }

    /// A grid's automorphisms but the identity, each as the image of every cell, in ascending order.
    ///
    /// # Errors
    /// If the budget runs out, or the list would have more than 2²⁶ cells in all.
    pub fn automorphisms(
        &self,
        grid: &Grid,
        budget: &Budget,
    ) -> Result<Vec<Vec<Cell>>, AutomorphismError> {
        let packed = self.packed(grid.rules(), Some(grid.digits()), Goal::Least);
        if packed.is_some_and(|least| least.automorphisms == 1) {
            return Ok(Vec::new());
        }
        let (generators, count) = self.moves_keeping(&grid.to_puzzle(), budget)?;
        let points = |map: Symmetry| map.cells().iter().map(|cell| cell.index() as u16).collect();
        let generators: Vec<Permutation> = generators.into_iter().map(points).collect();
        let cell_count = self.rules.cell_count();
        if count > BigUint::from(MAX_LISTED_CELLS / cell_count) {
            return Err(AutomorphismError::TooMany);
        }
        let mut pending = vec![identity(cell_count)];
        let mut found = FxHashSet::from_iter(pending.clone());
        while let Some(known) = pending.pop() {
            budget.check()?;
            let products = generators.iter().map(|generator| compose(generator, &known));
            pending.extend(products.filter(|product| found.insert(product.clone())));
        }
        Ok(found.into_iter().sorted_unstable().skip(1).map(as_cells).collect())
    }

    /// The number of symmetries: cell permutations, each with every relabelling that suits it.
    pub(crate) fn order_with_relabellings(&self) -> BigUint {
        let Relabellings { classes, twists } = self.whole_relabellings();
        let moves = match self.lines {
            Some(lines) => product(lines.factors()),
            None => product(self.whole_chain().orbits().map(<[_]>::len)),
        };
        moves * product(classes.iter().flat_map(|class| 1..=class.len())) * (1 + twists.len())
    }

    /// For each cell, an earlier one whose digit is no greater in any canonical grid, if one is known.
    ///
    /// The first row fixes the labels. So a symmetry that fixes all cells before a later cell must
    /// not be able to bring a smaller digit there.
    pub(crate) fn floors(
        &self,
        rules: &RegionRules,
        budget: &Budget,
    ) -> Result<Vec<Option<Cell>>, Stopped> {
        let orbits = match self.lines {
            Some(lines) => lines.row_orbits().collect_vec(),
            None => self.chain(budget)?.orbits().map(<[_]>::to_vec).collect(),
        };
        let mut floors = vec![None; rules.cell_count()];
        for orbit in orbits.into_iter().map(as_cells) {
            if orbit[0].index() >= rules.size() {
                orbit[1..].iter().for_each(|cell| floors[cell.index()] = Some(orbit[0]));
            }
        }
        Ok(floors)
    }

    /// Tests a grid of which at least the first `rows` rows are filled in, with 0 for the rest.
    ///
    /// Gives nothing if no completion is canonical, and for a full canonical grid its automorphisms.
    pub(crate) fn test_rows(
        &self,
        values: &[u8],
        rows: usize,
        budget: &Budget,
    ) -> Result<Option<BigUint>, Stopped> {
        let claim = &values[..rows * self.rules.size()];
        if let Some(least) = self.packed(&self.rules, Some(values), Goal::Test(rows)) {
            return Ok(least.form().starts_with(claim).then(|| least.automorphisms.into()));
        }
        match self.lines {
            Some(lines) => {
                Ok(lines.least(values, Some(claim), budget)?.map(|it| product(it.factors)))
            }
            None => self.test_start(values, claim.len(), budget),
        }
    }

    /// [`Self::test_rows`] for a grid of which the first `length` cells are filled in.
    pub(crate) fn test_start(
        &self,
        values: &[u8],
        length: usize,
        budget: &Budget,
    ) -> Result<Option<BigUint>, Stopped> {
        let (chain, claim) = (self.chain(budget)?, Some(&values[..length]));
        let Relabellings { classes, twists } = &chain.relabellings;
        let test = |values: &[u8]| chain.least(Givens::new(values, true, classes), claim, budget);
        let Some(own) = test(values)? else { return Ok(None) };
        let mut ties = 1_usize;
        for twist in twists {
            let Some(least) = test(&twist.moved_values(values))? else { return Ok(None) };
            ties += usize::from(!least.arrangement.is_empty());
        }
        Ok(Some(product(own.factors) * ties))
    }

    /// Works the group out now, so that no method without a budget has to.
    pub(crate) fn prepare(&self, budget: &Budget) -> Result<(), Stopped> {
        self.lines.map_or_else(|| self.chain(budget).map(drop), |_| Ok(()))
    }

    fn chain(&self, budget: &Budget) -> Result<&Chain, Stopped> {
        match self.chain.get() {
            Some(chain) => Ok(chain),
            None => Chain::of(&self.rules, budget).map(|chain| self.chain.get_or_init(|| chain)),
        }
    }

    fn whole_chain(&self) -> &Chain {
        self.chain(&Budget::unlimited()).expect("nothing ends this budget")
    }

    fn whole_relabellings(&self) -> &Relabellings {
        self.relabellings.as_deref().unwrap_or_else(|| &self.whole_chain().relabellings)
    }

    /// The least image by the tuned search, if that takes the board.
    #[inline]
    fn packed(&self, rules: &Rules, givens: Option<&[u8]>, goal: Goal) -> Option<packed::Least> {
        let (givens, lines) = givens.zip(self.lines).filter(|_| *rules == self.rules)?;
        Packed::of(lines)?.least(givens, goal, Level::current())
    }
}

impl fmt::Debug for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Group({})", self.rules)
    }
}

/// Keeps the groups last used, for a stream of puzzles whose rules may change.
#[derive(Clone, Debug, Default)]
pub struct Groups(Vec<Group>);

impl Groups {
    const CAPACITY: usize = 16;

    /// The group of some rules.
    #[inline]
    pub fn of(&mut self, rules: &Rules) -> &Group {
        match self.0.iter().position(|group| group.rules == *rules) {
            Some(0) => {}
            Some(index) => self.0[..=index].rotate_right(1),
            None => {
                self.0.truncate(Self::CAPACITY - 1);
                self.0.insert(0, Group::of(rules));
            }
        }
        &self.0[0]
    }
}

fn product(factors: impl IntoIterator<Item = usize>) -> BigUint {
    factors.into_iter().filter(|&factor| factor != 1).product()
}

fn as_cells(permutation: Permutation) -> Vec<Cell> {
    permutation.into_iter().map(|cell| Cell::new(usize::from(cell))).collect()
}
