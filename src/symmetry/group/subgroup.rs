//! A part of a group that is small enough to list.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Group;
use crate::model::{Budget, Cell, Digit, Puzzle, Stopped};
use crate::symmetry::{Permutation, Symmetry, compose, identity};

const MOST_ELEMENTS: usize = 8192;
/// The most images of a digit in a cell that all the elements may have between them.
const MOST_IMAGES: usize = 1 << 22;

/// Symmetries that are closed under composition. Under regions alone they move only cells.
#[derive(Debug)]
pub(crate) struct Subgroup {
    /// The identity comes first.
    pub elements: Vec<Symmetry>,
    /// Whether it lacks none of the group's generators.
    pub is_whole: bool,
}

impl Subgroup {
    /// The identity alone.
    pub(crate) fn trivial(group: &Group) -> Self {
        let rules = group.rules();
        let identity = Symmetry::of_points(rules, &identity(rules.cell_count() + rules.size()));
        Self { elements: vec![identity], is_whole: false }
    }

    /// Takes in each of the group's generators that leaves it small enough.
    pub(crate) fn of(group: &Group, budget: &Budget) -> Result<Self, Stopped> {
        group.prepare(budget)?;
        let rules = group.rules();
        let as_points = |cells: &[Cell], digits: &[Digit]| -> Permutation {
            let digits = digits.iter().map(|digit| cells.len() + digit.index());
            cells.iter().map(|cell| cell.index()).chain(digits).map(|point| point as u16).collect()
        };
        let generators = if rules.regions_only().is_ok() {
            let unchanged = rules.digits().collect_vec();
            group.generators().iter().map(|cells| as_points(cells, &unchanged)).collect_vec()
        } else {
            let maps = group.stabilizer(&Puzzle::empty(rules), budget)?;
            maps.iter().map(|map| as_points(map.cells(), map.digits())).collect()
        };
        let most = MOST_ELEMENTS.min(MOST_IMAGES / rules.size().pow(3));
        let mut elements = vec![identity(rules.cell_count() + rules.size())];
        let (mut taken, mut is_whole) = (Vec::new(), true);
        for generator in generators {
            budget.check()?;
            taken.push(generator);
            match closure(&elements, &taken, most) {
                Some(more) => elements = more,
                None => (_, is_whole) = (taken.pop(), false),
            }
        }
        let elements = elements.iter().map(|images| Symmetry::of_points(rules, images)).collect();
        Ok(Self { elements, is_whole })
    }

    /// The orbits of some points, in the order of their first points.
    pub(crate) fn orbits<P: Copy + Ord>(
        &self,
        points: impl Iterator<Item = P>,
        image: impl Fn(&Symmetry, P) -> P,
    ) -> Vec<Vec<P>> {
        let orbit = |point| self.elements.iter().map(|map| image(map, point)).collect_vec();
        let leaders = points.filter(|&point| orbit(point).into_iter().min() == Some(point));
        leaders.map(|point| orbit(point).into_iter().sorted().dedup().collect()).collect()
    }
}

/// All products of the generators with what is known, unless there are more than `most`.
fn closure(
    known: &[Permutation],
    generators: &[Permutation],
    most: usize,
) -> Option<Vec<Permutation>> {
    let mut elements = known.to_vec();
    let mut seen = FxHashSet::from_iter(known.iter().cloned());
    let mut done = 0;
    while let Some(element) = elements.get(done).cloned() {
        let products = generators.iter().map(|generator| compose(generator, &element));
        elements.extend(products.filter(|product| seen.insert(product.clone())));
        if elements.len() > most {
            return None;
        }
        done += 1;
    }
    Some(elements)
}
