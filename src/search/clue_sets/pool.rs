//! Grids that no relabelling of the search turns into each other. Two of them that fit a clue set refute it.
//!
//! A grid is a row of nibbles, a cell to each (two past 16×16). A *sheet* is 512 grids turned into
//! slices, so that one operation compares two cells in all of them.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use itertools::Itertools;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashSet;

use crate::engine::{Engine, EngineError};
use crate::model::{Budget, Cell, Grid, Rules};
use crate::search::generate::{GenerateError, grids::random_grids};
use crate::simd::Level;
use crate::simd::slice::{BLOCK, Bits, PackedBoards, Slice, WIDTH};
use crate::symmetry::Subgroup;

/// Random grids are drawn this many at a time.
const DRAW: usize = 64;

/// Four bits of a cell's digit, counted from 0, in each grid of a sheet.
pub(super) type Nibble = [Slice; 4];

/// The nibbles of a cell.
pub(super) fn nibbles(rules: &Rules) -> usize {
    if rules.size() <= 16 { 1 } else { 2 }
}

/// A digit, counted from 0, in all grids.
pub(super) fn constant(digit: usize, width: usize) -> impl Iterator<Item = Nibble> {
    let bit = move |bit: usize| if digit >> bit & 1 == 1 { Slice::ALL } else { Slice::NONE };
    (0..width).map(move |nibble| [0, 1, 2, 3].map(|place| bit(4 * nibble + place)))
}

/// The grids in which a cell's digit is not this one.
#[inline(always)]
pub(super) fn differ<S: Simd>(simd: S, cells: &[Nibble], cell: Cell, digit: &[Nibble]) -> Bits<S> {
    let mut differing = Bits::splat(simd, 0);
    for (own, other) in cells[cell.index() * digit.len()..][..digit.len()].iter().zip(digit) {
        for bit in 0..4 {
            differing |= own[bit].load(simd) ^ other[bit].load(simd);
        }
    }
    differing
}

/// The words of a grid.
fn words(rules: &Rules) -> usize {
    (rules.cell_count() * nibbles(rules) * 4).div_ceil(BLOCK)
}

/// Grids as sheets.
pub(super) struct Sheets {
    words: usize,
    staged: PackedBoards,
    slices: Vec<Slice>,
    /// For each sheet, the places that hold a grid.
    filled: Vec<Slice>,
}

impl Sheets {
    pub(super) fn new(rules: &Rules) -> Self {
        let words = words(rules);
        Self { words, staged: PackedBoards::new(words), slices: Vec::new(), filled: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.filled.len()
    }

    pub(super) fn clear(&mut self) {
        self.filled.clear();
    }

    /// A sheet's nibbles, cell by cell, and its places that hold a grid.
    #[inline(always)]
    pub(super) fn get(&self, sheet: usize) -> (&[Nibble], &Slice) {
        let length = self.words * BLOCK;
        (self.slices[sheet * length..][..length].as_chunks().0, &self.filled[sheet])
    }

    /// Adds a sheet of at most [`WIDTH`] of some grids.
    pub(super) fn push(&mut self, grids: &[u64], chosen: &[u32], level: Level) {
        let (words, mut filled) = (self.words, Slice::NONE);
        for (place, &grid) in chosen.iter().enumerate() {
            self.staged.set(place, &grids[grid as usize * words..][..words]);
            filled.insert(place);
        }
        let (start, end) = (self.len() * words * BLOCK, (self.len() + 1) * words * BLOCK);
        self.slices.resize(end.max(self.slices.len()), Slice::NONE);
        let (staged, sheet) = (&self.staged, &mut self.slices[start..end]);
        dispatch!(level.tokens(), simd => staged.slice_into(simd, sheet));
        self.filled.push(filled);
    }
}

pub(super) struct Pool {
    /// The grids, end to end.
    pub grids: Vec<u64>,
    pub sheets: Sheets,
}

impl Pool {
    /// Up to `size` images of the `known` grids or, if there is no such list, of random ones.
    pub(super) fn fill(
        rules: &Rules,
        size: usize,
        (subgroup, known): (&Subgroup, Option<&[Grid]>),
        engine: &mut dyn Engine,
        budget: &Budget,
    ) -> Result<Self, EngineError> {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let (mut grids, mut seen) = (Vec::new(), FxHashSet::default());
        let mut listed = known.map(|known| known.iter().collect_vec());
        listed.iter_mut().for_each(|listed| listed.shuffle(&mut rng));
        while grids.len() < size * words(rules) {
            budget.check()?;
            let drawn = match &mut listed {
                Some(listed) => {
                    listed.drain(listed.len().saturating_sub(DRAW)..).cloned().collect()
                }
                None => draw(rules, engine, &mut rng, budget)?,
            };
            // Two grids share an image only if they share all, so the least one stands for them.
            let orbits = drawn.iter().map(|grid| images(grid, subgroup));
            let fresh = orbits.filter(|images| seen.insert(images[0].clone())).collect_vec();
            grids.extend(fresh.iter().flatten().flatten());
            if fresh.len() <= drawn.len() / 8 {
                break;
            }
        }
        // Images of one grid are alike, so each sheet gets some of many.
        let mut rows = grids.chunks(words(rules)).collect_vec();
        rows.shuffle(&mut rng);
        rows.truncate(size);
        let (grids, mut sheets) = (rows.concat(), Sheets::new(rules));
        for chosen in (0..rows.len() as u32).collect_vec().chunks(WIDTH) {
            sheets.push(&grids, chosen, Level::current());
        }
        Ok(Self { grids, sheets })
    }
}

fn draw(
    rules: &Rules,
    engine: &mut dyn Engine,
    rng: &mut ChaCha8Rng,
    budget: &Budget,
) -> Result<Vec<Grid>, EngineError> {
    let mut rngs = (0..DRAW).map(|_| ChaCha8Rng::seed_from_u64(rng.random())).collect_vec();
    match random_grids(engine, rules, &mut rngs, budget) {
        Ok(grids) => Ok(grids),
        Err(GenerateError::NoGrid) => Ok(Vec::new()),
        Err(GenerateError::Stopped(_)) => Err(EngineError::Stopped),
        Err(error) => Err(EngineError::Failed(error.to_string())),
    }
}

/// A grid's images as rows, each once and in order. Under regions alone, each is labelled by its first row.
fn images(grid: &Grid, subgroup: &Subgroup) -> Vec<Vec<u64>> {
    let rules = grid.rules();
    let (bits, is_relabelled) = (4 * nibbles(rules), rules.regions_only().is_ok());
    let rows = subgroup.elements.iter().map(|map| {
        let image = map.apply_to_grid(grid);
        let mut labels = (0..rules.size() as u64).collect_vec();
        if is_relabelled {
            let first_row = (0..).zip(&image.digits()[..rules.size()]);
            first_row.for_each(|(label, &digit)| labels[usize::from(digit - 1)] = label);
        }
        let word = |digits: &[u8]| {
            digits.iter().rfold(0, |word, &digit| word << bits | labels[usize::from(digit - 1)])
        };
        image.digits().chunks(BLOCK / bits).map(word).collect_vec()
    });
    rows.sorted_unstable().dedup().collect()
}
