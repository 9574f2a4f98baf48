//! What the symmetries of some rules may do to digits.
//!
//! Two digits are in one *class* if swapping them, and moving no cell, keeps the rules. Under
//! regions alone all digits are. Every symmetry is a relabelling within the classes, after a cell
//! permutation that keeps the rules by itself, after one *twist*: a symmetry that maps whole
//! classes to others, such as "turn the thermometer round, and count down from the highest digit".

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::structure::Structure;
use super::{Permutation, Symmetry, compose, identity};
use crate::model::{Budget, Digit, DigitSet, RegionRules, Rules, Stopped};

/// With more twists than this, the group is cut down to the symmetries that need none.
const MAX_TWISTS: usize = 5040;

pub(super) struct Relabellings {
    pub(super) classes: Vec<DigitSet>,
    /// One for each way to map the classes, but the identity. Each keeps the order within a class,
    /// and moves no cell if it can do without.
    pub(super) twists: Vec<Symmetry>,
}

impl Relabellings {
    /// Those of rules that treat all digits alike.
    pub(super) fn all(rules: &RegionRules) -> Self {
        Self { classes: vec![rules.all_digits()], twists: Vec::new() }
    }

    /// Those that some permutations of the points generate, with the ones that move no digit.
    pub(super) fn generated(
        rules: &Rules,
        structure: &Structure,
        generators: &[Permutation],
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        if let Ok(regions) = rules.regions_only() {
            return Ok(Self::all(&regions));
        }
        let (cells, points) = (structure.cell_count, structure.points());
        let mut classes: Vec<Vec<usize>> = Vec::new();
        for digit in cells..points {
            budget.check()?;
            let joins = |class: &&mut Vec<usize>| {
                let mut swap = identity(points);
                swap.swap(class[0], digit);
                structure.is_kept_by(&swap)
            };
            match classes.iter_mut().find(joins) {
                Some(class) => class.push(digit),
                None => classes.push(vec![digit]),
            }
        }
        let in_order = |generator: &Permutation| {
            let mut twist = generator.clone();
            for class in &classes {
                let images = class.iter().map(|&digit| generator[digit]).sorted();
                class.iter().zip(images).for_each(|(&digit, image)| twist[digit] = image);
            }
            twist
        };
        let generators = generators.iter().map(in_order).collect_vec();

        let mut twists = vec![identity(points)];
        let mut seen = FxHashSet::from_iter([twists[0][cells..].to_vec()]);
        let mut done = 0;
        while let Some(known) = twists.get(done).filter(|_| twists.len() <= MAX_TWISTS).cloned() {
            let products = generators.iter().map(|generator| compose(generator, &known));
            twists.extend(products.filter(|product| seen.insert(product[cells..].to_vec())));
            done += 1;
        }
        if twists.len() > MAX_TWISTS {
            twists.truncate(1);
        }
        let simplest = |twist: &Permutation| {
            budget.check()?;
            let unmoved = [&twists[0][..cells], &twist[cells..]].concat();
            let twist = if structure.is_kept_by(&unmoved) { &unmoved } else { twist };
            Ok(Symmetry::of_points(rules, twist))
        };
        let digits =
            |class: &Vec<usize>| class.iter().map(|d| Digit::from_index(d - cells)).collect();
        Ok(Self {
            twists: twists[1..].iter().map(simplest).try_collect()?,
            classes: classes.iter().map(digits).collect(),
        })
    }

    /// The twists that move no cell.
    pub(super) fn in_place(&self) -> impl Iterator<Item = &Symmetry> {
        self.twists.iter().filter(|twist| !twist.moves_cells())
    }
}
