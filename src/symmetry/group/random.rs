//! Uniform random symmetries.

use itertools::Itertools;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::Group;
use crate::model::{Budget, Stopped};
use crate::symmetry::lines::Lines;
use crate::symmetry::map::Symmetry;
use crate::symmetry::{Permutation, compose, identity};

impl Group {
    /// Each symmetry with the same chance. Every one is, in just one way, a twist, then one coset
    /// of each level of the chain, and then a relabelling within the classes.
    pub(crate) fn random(&self, rng: &mut impl Rng, budget: &Budget) -> Result<Symmetry, Stopped> {
        let cell_count = self.rules.cell_count();
        let mut points = match self.lines {
            Some(lines) => lines.on_cells(&shuffled_lines(lines, rng)),
            None => {
                self.chain(budget)?.transversals().fold(identity(cell_count), |outer, cosets| {
                    compose(&outer, cosets.choose(rng).expect("an orbit has its base cell"))
                })
            }
        };
        let relabellings = self.whole_relabellings();
        points.resize(cell_count + self.rules.size(), 0);
        for class in &relabellings.classes {
            let digits = class.iter().map(|digit| cell_count + digit.index()).collect_vec();
            let mut images = digits.clone();
            images.shuffle(rng);
            digits.into_iter().zip(images).for_each(|(digit, image)| points[digit] = image as u16);
        }
        let untwisted = Symmetry::of_points(&self.rules, &points);
        let twist = relabellings.twists.get(rng.random_range(0..=relabellings.twists.len()));
        Ok(twist.map(|twist| untwisted.after(twist)).unwrap_or(untwisted))
    }
}

fn shuffled_lines(lines: Lines, rng: &mut impl Rng) -> Permutation {
    let mut points = identity(2 * lines.size);
    for (half, block) in points.chunks_mut(lines.size).zip([lines.height, lines.width]) {
        let mut blocks = half.chunks(block).map(<[u16]>::to_vec).collect_vec();
        blocks.shuffle(rng);
        blocks.iter_mut().for_each(|block| block.shuffle(rng));
        half.copy_from_slice(&blocks.concat());
    }
    if lines.transposes() && rng.random() {
        points.rotate_left(lines.size);
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Variant;
    use crate::model::rule::Sum;
    use crate::testing::*;

    #[test]
    fn every_symmetry_is_drawn_about_equally_often() {
        let (rng, budget) = (&mut rng(1), &Budget::unlimited());
        let sum = Sum { cells: "r1c1 r1c2".parse().unwrap(), sum: 5, coefficients: vec![] };
        let with_sum = rules(4, &[]).with([sum.into()]).unwrap();
        for rules in [rules(4, &[]), rules(4, &[Variant::X]), with_sum] {
            let group = Group::of(&rules);
            let order = usize::try_from(group.order_with_relabellings()).unwrap();
            let drawn = (0..20 * order).map(|_| group.random(rng, budget).unwrap()).collect_vec();
            let counts = drawn.iter().counts_by(|map| (map.cells(), map.digits()));
            assert_eq!(counts.len(), order, "{rules}");
            assert!(counts.values().all(|count| (3..50).contains(count)), "{rules}");
            let grid = random_grid(&rules, rng);
            for image in drawn[..100].iter().map(|map| map.apply_to_grid(&grid)) {
                assert!(crate::model::Grid::new(&rules, image.digits()).is_ok());
            }
        }
    }
}
