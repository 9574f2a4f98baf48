//! Every grid of some rules, held in memory, where there are few enough.
//!
//! Only the least grid of each set of images is searched for and stored. "Least" reads the cells
//! orbit by orbit, so that the first few digits already rule out nearly all other images.

use std::cmp::Ordering;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::listing::Lister;
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Cell, Clue, Digit, Grid, Puzzle, Rules, Stopped};
use crate::symmetry::{Subgroup, Symmetry};

/// The most bits in the index.
const MOST_BITS: usize = 1 << 29;
/// Rules with no more grids than this are listed in one search.
const FEW_GRIDS: usize = 1024;
/// Others are cut into at least this many searches.
const STARTS: usize = 1024;
/// The list is given up once the searches so far point to this many times too many grids.
const MARGIN: usize = 2;
/// So many searches are granted in advance, as their yields are very uneven.
const GRACE: usize = 16;

/// A list of all grids. As an engine it answers by looking them up.
#[derive(Debug)]
pub(crate) struct Catalogue {
    rules: Rules,
    /// Each symmetry, and its inverse.
    maps: Vec<[Symmetry; 2]>,
    /// One grid of each set of images.
    leaders: Vec<Grid>,
    /// For each digit in each cell, a bit for each leader that has it.
    holders: Vec<Vec<u64>>,
}

impl Catalogue {
    /// Lists the grids on the current rayon pool, or gives up if they seem to have over `most` leaders.
    pub(crate) fn of(
        rules: &Rules,
        subgroup: &Subgroup,
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Arc<Self>>, Stopped> {
        let reading = Reading::new(rules, subgroup);
        let leaders = match Lister::new(budget)?.list(&Puzzle::empty(rules), FEW_GRIDS)? {
            Some(all) => all.into_iter().filter(|grid| reading.may_lead(grid.digits())).collect(),
            None => match reading.leaders(most.min(MOST_BITS / rules.size().pow(3)), budget)? {
                Some(leaders) => leaders,
                None => return Ok(None),
            },
        };
        let mut holders = vec![vec![0; leaders.len().div_ceil(64)]; rules.size().pow(3)];
        for (index, grid) in leaders.iter().enumerate() {
            for (of_cell, &digit) in holders.chunks_mut(rules.size()).zip(grid.digits()) {
                of_cell[usize::from(digit - 1)][index / 64] |= 1 << (index % 64);
            }
        }
        let maps = subgroup.elements.iter().map(|map| [map.clone(), map.inverse()]).collect();
        Ok(Some(Arc::new(Self { rules: rules.clone(), maps, leaders, holders })))
    }

    /// One grid of each set of images.
    pub(crate) fn leaders(&self) -> &[Grid] {
        &self.leaders
    }

    /// A bit for each leader that fits the images of some clues.
    fn fitting(&self, clues: &[Clue], map: &Symmetry) -> Vec<u64> {
        let mut fits = vec![u64::MAX; self.leaders.len().div_ceil(64)];
        for &clue in clues {
            let (cell, digit) =
                (map.cells()[clue.cell().index()], map.digits()[clue.digit().index()]);
            let holders = &self.holders[cell.index() * self.rules.size() + digit.index()];
            let flip = if matches!(clue, Clue::Given(..)) { 0 } else { u64::MAX };
            fits.iter_mut().zip(holders).for_each(|(fit, held)| *fit &= held ^ flip);
        }
        fits
    }
}

impl Engine for Arc<Catalogue> {
    fn enumerate(
        &mut self,
        puzzle: &Puzzle,
        visit: &mut dyn FnMut(Grid) -> ControlFlow<()>,
    ) -> Result<(), EngineError> {
        assert!(*puzzle.rules() == self.rules, "the puzzle has other rules than the catalogue");
        let clues = puzzle.clues().collect_vec();
        let images = self.maps.iter().flat_map(|[map, inverse]| {
            let words = self.fitting(&clues, inverse).into_iter().enumerate();
            let places = words.filter(|&(_, bits)| bits != 0).flat_map(|(word, bits)| {
                (0..64).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| word * 64 + bit)
            });
            places.filter_map(|place| Some(map.apply_to_grid(self.leaders.get(place)?)))
        });
        // A leader with automorphisms gives each of its images several times.
        let _ = images.unique().try_for_each(visit);
        Ok(())
    }
}

/// The order in which grids are compared with their images.
struct Reading<'a> {
    rules: &'a Rules,
    subgroup: &'a Subgroup,
    orbits: Vec<Vec<Cell>>,
    inverses: Vec<Symmetry>,
}

impl<'a> Reading<'a> {
    /// Small orbits come first, and of those the central ones, whose cells constrain each other most.
    fn new(rules: &'a Rules, subgroup: &'a Subgroup) -> Self {
        let mut orbits = subgroup.orbits(rules.cells(), |map, cell| map.cells()[cell.index()]);
        orbits.sort_by_key(|orbit| {
            let (row, column) = rules.position(orbit[0]);
            let [down, across] = [row, column].map(|line| (2 * line + 1).abs_diff(rules.size()));
            (orbit.len(), down.max(across), down.abs_diff(across))
        });
        let inverses = subgroup.elements.iter().map(Symmetry::inverse).collect();
        Self { rules, subgroup, orbits, inverses }
    }

    /// Whether no image is known to be less than a board, which has 0 in the cells still open.
    fn may_lead(&self, board: &[u8]) -> bool {
        self.subgroup.elements.iter().zip(&self.inverses).all(|(map, inverse)| {
            let comparisons = self.orbits.iter().flatten().map_while(|cell| {
                let source = Digit::new(board[inverse.cells()[cell.index()].index()])?;
                Some(map.digits()[source.index()].cmp(&Digit::new(board[cell.index()])?))
            });
            comparisons.into_iter().find(|order| order.is_ne()) != Some(Ordering::Less)
        })
    }

    /// Boards with their first cells filled in, of which each leader fits just one.
    fn starts(&self, budget: &Budget) -> Result<Vec<Vec<u8>>, Stopped> {
        let mut starts = vec![vec![0; self.rules.cell_count()]];
        for &cell in self.orbits.iter().flatten() {
            if starts.len() >= STARTS {
                break;
            }
            budget.check()?;
            let peers = self.rules.peers(cell);
            let longer = starts.iter().cartesian_product(self.rules.digits().map(Digit::get));
            let longer = longer.filter_map(|(start, digit)| {
                let mut start = start.clone();
                start[cell.index()] = digit;
                let is_legal = peers.iter().all(|peer| start[peer.index()] != digit);
                (is_legal && self.may_lead(&start)).then_some(start)
            });
            starts = longer.collect();
        }
        Ok(starts)
    }

    fn leaders(&self, most: usize, budget: &Budget) -> Result<Option<Vec<Grid>>, Stopped> {
        let mut starts = self.starts(budget)?;
        // Only in a random order do the first yields foretell the rest.
        starts.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
        let (done, found) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let own = budget.child(None);
        let leaders_of = |lister: &mut Result<Lister, Stopped>, start: &Vec<u8>| {
            let share = MARGIN * most * (done.load(Relaxed) + GRACE) / starts.len();
            let room = share.min(most).saturating_sub(found.load(Relaxed));
            let puzzle = Puzzle::from_valid_givens(self.rules, start.clone());
            let listed = lister.as_mut().ok().and_then(|it| it.list(&puzzle, room).ok()?);
            let Some(mut grids) = listed else {
                own.cancel();
                return None;
            };
            grids.retain(|grid| self.may_lead(grid.digits()));
            done.fetch_add(1, Relaxed);
            found.fetch_add(grids.len(), Relaxed);
            Some(grids)
        };
        let leaders: Option<Vec<_>> =
            starts.par_iter().map_init(|| Lister::new(&own), leaders_of).collect();
        budget.check().map(|()| leaders.map(|leaders| leaders.into_iter().flatten().collect()))
    }
}
