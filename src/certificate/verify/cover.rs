//! That some grids stand for all grids of their rules.
//!
//! A permutation of cells that maps regions to regions, and any relabelling of digits, keeps the
//! number of clues that a grid needs. Every grid relabels to one whose first row ascends. So it is
//! enough that each of those lies in the orbit of a listed grid.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::super::manifest::read_cells;
use super::VerifyError;
use crate::model::{Budget, Cell, Digit, DigitSet, Grid, RegionRules, Rules};

/// The most cells, over all grids, that the orbits may take in memory.
pub(in crate::certificate) const MAX_COVER_CELLS: usize = 1 << 29;

pub(super) fn check(
    rules: &RegionRules,
    generators: &[String],
    grids: &[Grid],
    budget: &Budget,
) -> Result<(), VerifyError> {
    let generator = |(index, text): (usize, &String)| {
        let place = format!("generator {}", index + 1);
        read_symmetry(rules, text).map_err(|cause| VerifyError::at(place, cause))
    };
    let generators: Vec<_> = generators.iter().enumerate().map(generator).try_collect()?;
    let covered = orbits(rules, &generators, grids, budget)?;
    let mut digits = vec![0; rules.cell_count()];
    digits.iter_mut().zip(rules.digits()).for_each(|(value, digit)| *value = digit.get());
    each_completion(rules, digits, budget, |digits| {
        if covered.contains(digits) {
            return Ok(());
        }
        let grid = Grid::from_valid(rules, digits);
        Err(VerifyError::at("classes", format!("none of them holds the grid {grid}")))
    })
}

fn read_symmetry(rules: &Rules, text: &str) -> Result<Vec<Cell>, String> {
    let images = read_cells(rules, text)?;
    if !images.iter().copied().sorted().eq(rules.cells()) {
        return Err("it is not a permutation of the cells".into());
    }
    let regions: FxHashSet<&[Cell]> = rules.regions().iter().map(|region| region.cells()).collect();
    for region in rules.regions() {
        let image = region.cells().iter().map(|cell| images[cell.index()]).sorted().collect_vec();
        if !regions.contains(image.as_slice()) {
            return Err(format!("it does not map {region} to a region"));
        }
    }
    Ok(images)
}

/// Every image of the grids, relabelled so that its first row ascends.
fn orbits(
    rules: &Rules,
    generators: &[Vec<Cell>],
    grids: &[Grid],
    budget: &Budget,
) -> Result<FxHashSet<Box<[u8]>>, VerifyError> {
    let mut seen = FxHashSet::default();
    let mut pending = grids.iter().map(|grid| relabelled(rules, grid.digits())).collect_vec();
    pending.retain(|grid| seen.insert(grid.clone()));
    let mut image = vec![0; rules.cell_count()];
    while let Some(grid) = pending.pop() {
        budget.check()?;
        for generator in generators {
            generator.iter().zip(&grid).for_each(|(cell, &digit)| image[cell.index()] = digit);
            let image = relabelled(rules, &image);
            if !seen.contains(&image) {
                seen.insert(image.clone());
                pending.push(image);
            }
            if seen.len() > MAX_COVER_CELLS / rules.cell_count() {
                return Err(VerifyError::at("classes", "they hold too many grids to be listed"));
            }
        }
    }
    Ok(seen)
}

fn relabelled(rules: &Rules, digits: &[u8]) -> Box<[u8]> {
    let mut labels = [0; Rules::MAX_SIZE + 1];
    for (&old, new) in digits.iter().zip(rules.digits()) {
        labels[usize::from(old)] = new.get();
    }
    digits.iter().map(|&digit| labels[usize::from(digit)]).collect()
}

/// Shows `visit` every way to fill the blanks, by plain backtracking.
fn each_completion(
    rules: &Rules,
    mut digits: Vec<u8>,
    budget: &Budget,
    mut visit: impl FnMut(&[u8]) -> Result<(), VerifyError>,
) -> Result<(), VerifyError> {
    // Each filled cell, with the digits that it has yet to try.
    let mut choices: Vec<(Cell, DigitSet)> = Vec::new();
    loop {
        budget.check()?;
        let legal = |cell| {
            let peers = rules.peers(cell).iter();
            rules.all_digits() - peers.filter_map(|peer| Digit::new(digits[peer.index()])).collect()
        };
        let blanks = rules.cells().filter(|cell| digits[cell.index()] == 0);
        match blanks.map(|cell| (cell, legal(cell))).min_by_key(|(_, legal)| legal.len()) {
            Some(choice) => choices.push(choice),
            None => visit(&digits)?,
        }
        loop {
            let Some((cell, untried)) = choices.last_mut() else { return Ok(()) };
            if let Some(digit) = untried.first() {
                untried.remove(digit);
                digits[cell.index()] = digit.get();
                break;
            }
            digits[cell.index()] = 0;
            choices.pop();
        }
    }
}
