//! Rules as something that permutations keep or break.
//!
//! The points are the cells and then, if the rules have constraints, the digits.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::diagram::{Diagram, mul_add};
use super::identity;
use crate::model::{Budget, Cell, Constraint, Digit, Rules, Stopped};

pub(super) struct Structure {
    pub(super) cell_count: usize,
    /// The number of digits that are points.
    digit_count: usize,
    regions: FxHashSet<Vec<u16>>,
    /// By their values, so that each counts once.
    constraints: FxHashMap<u64, Stated>,
    /// A constraint that is too large for a diagram is kept by moving none of its cells, and no digit.
    pinned: Vec<usize>,
}

struct Stated {
    cells: Vec<Cell>,
    diagram: Rc<Diagram>,
}

impl Structure {
    pub(super) fn of(rules: &Rules, budget: &Budget) -> Result<Self, Stopped> {
        let regions = rules.regions().iter();
        let regions =
            regions.map(|region| region.cells().iter().map(|c| c.index() as u16).collect());
        let mut structure = Self {
            cell_count: rules.cell_count(),
            digit_count: if rules.constraints().is_empty() { 0 } else { rules.size() },
            regions: regions.collect(),
            constraints: FxHashMap::default(),
            pinned: Vec::new(),
        };
        let (mut of_tables, unmoved) = (FxHashMap::default(), identity(structure.points()));
        for constraint in rules.constraints() {
            budget.check()?;
            let build = || Diagram::of(constraint, rules.size()).map(Rc::new);
            let diagram = match constraint {
                Constraint::Table { table, .. } => {
                    of_tables.entry(Arc::as_ptr(table)).or_insert_with(build).clone()
                }
                _ => build(),
            };
            let cells = constraint.cells();
            if let Some(diagram) = diagram {
                let stated = Stated { cells, diagram };
                structure.constraints.insert(structure.value(&stated, &unmoved), stated);
            } else {
                let digits = structure.cell_count..structure.points();
                structure.pinned.extend(cells.iter().map(|cell| cell.index()).chain(digits));
            }
        }
        Ok(structure)
    }

    pub(super) fn points(&self) -> usize {
        self.cell_count + self.digit_count
    }

    /// Whether a permutation of the points maps the regions onto themselves and the
    /// constraints onto themselves.
    pub(super) fn is_kept_by(&self, images: &[u16]) -> bool {
        let keeps_region = |region: &Vec<u16>| {
            let image = region.iter().map(|&cell| images[usize::from(cell)]).sorted_unstable();
            self.regions.contains(image.as_slice())
        };
        let keeps = |stated| self.constraints.contains_key(&self.value(stated, images));
        images[self.cell_count..].iter().all(|&image| usize::from(image) >= self.cell_count)
            && self.pinned.iter().all(|&point| usize::from(images[point]) == point)
            && self.regions.iter().all(keeps_region)
            && self.constraints.values().all(keeps)
    }

    /// Colours that tell cells from digits, and the pinned points from all others.
    pub(super) fn first_colours(&self) -> Vec<u64> {
        let mut colours = vec![1; self.cell_count];
        colours.resize(self.points(), 2);
        self.pinned.iter().for_each(|&point| colours[point] = point as u64 + 3);
        colours
    }

    /// Each point's colour, mixed with those of the points that a region or constraint ties it to.
    pub(super) fn recolour(&self, colours: &[u64], budget: &Budget) -> Result<Vec<u64>, Stopped> {
        let mut next = colours.to_vec();
        let mut add = |point: usize, colour: u64| next[point] = next[point].wrapping_add(colour);
        for region in &self.regions {
            let cells = region.iter().map(|&cell| usize::from(cell));
            let colour = mix(cells.clone().map(|cell| colours[cell]).fold(0, u64::wrapping_add));
            cells.for_each(|cell| add(cell, colour));
        }
        let variables = (0..self.cell_count).cartesian_product(self.cell_count..self.points());
        let weights = variables.clone().map(|(cell, digit)| pair(colours[cell], colours[digit]));
        let weights = weights.collect_vec();
        let mut slopes = vec![0; weights.len()];
        for Stated { cells, diagram } in self.constraints.values() {
            budget.check()?;
            let at = |place: usize, d: Digit| cells[place].index() * self.digit_count + d.index();
            diagram.derivatives(
                |place, digit| weights[at(place, digit)],
                |value, place, digit, part| {
                    slopes[at(place, digit)] = mul_add(slopes[at(place, digit)], mix(value), part);
                },
            );
        }
        for ((cell, digit), slope) in variables.zip(slopes) {
            add(cell, pair(slope, colours[digit]));
            add(digit, pair(slope, colours[cell]));
        }
        Ok(next.into_iter().map(mix).collect())
    }

    /// The value of a constraint's image.
    fn value(&self, Stated { cells, diagram }: &Stated, images: &[u16]) -> u64 {
        diagram.value(|place, digit| {
            let [cell, digit] = [cells[place].index(), self.cell_count + digit.index()];
            pair(images[cell].into(), images[digit].into())
        })
    }
}

fn pair(a: u64, b: u64) -> u64 {
    mix(mix(a) ^ b)
}

/// A step of SplitMix64.
pub(super) fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
