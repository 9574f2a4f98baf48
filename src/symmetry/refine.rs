//! Finds the symmetries of any rules, by individualising points and refining colours.
//!
//! Colours are hashes that every symmetry preserves. A collision can only make the search longer,
//! as each permutation is checked against the rules before it is kept.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::structure::{Structure, mix};
use super::{Permutation, orbit};
use crate::model::{Budget, Stopped};

/// Strong generators for a base of the digits, and then the cells in reading order.
pub(super) struct Stabilisers {
    /// Each point that can still move while all earlier points are fixed.
    pub(super) base: Vec<u16>,
    /// Those that fix the points before a base point generate all symmetries that do.
    pub(super) generators: Vec<Permutation>,
}

#[derive(Clone)]
struct Colouring {
    of_point: Vec<u64>,
    /// A hash of the colours that ignores their order.
    census: u64,
}

impl Colouring {
    fn points_of(&self, colour: u64) -> impl Iterator<Item = usize> + '_ {
        self.of_point.iter().positions(move |&other| other == colour)
    }

    /// The first point that shares its colour, where the digits come before the cells.
    fn first_movable(&self, cell_count: usize) -> Option<usize> {
        let counts = self.of_point.iter().counts();
        let mut points = (cell_count..self.of_point.len()).chain(0..cell_count);
        points.find(|&point| counts[&self.of_point[point]] > 1)
    }
}

struct Search<'a> {
    budget: &'a Budget,
    structure: &'a Structure,
    /// Each base point, and the colouring before it was individualised.
    steps: Vec<(usize, Colouring)>,
    /// The colouring after the last, in which all points differ.
    discrete: Colouring,
}

pub(super) fn stabilisers(structure: &Structure, budget: &Budget) -> Result<Stabilisers, Stopped> {
    let blank = Colouring { of_point: structure.first_colours(), census: 0 };
    let mut search = Search { budget, structure, steps: Vec::new(), discrete: blank };
    let mut colouring = search.refine(search.discrete.of_point.clone())?;
    while let Some(point) = colouring.first_movable(structure.cell_count) {
        let next = search.individualise(&colouring, point)?;
        search.steps.push((point, std::mem::replace(&mut colouring, next)));
    }
    search.discrete = colouring;

    let (mut base, mut generators) = (Vec::new(), Vec::new());
    for (step, (point, colouring)) in search.steps.iter().enumerate().rev() {
        let known = generators.len();
        let mut settled = FxHashSet::from_iter([*point as u16]);
        for image in colouring.points_of(colouring.of_point[*point]) {
            if !settled.contains(&(image as u16)) {
                generators.extend(search.complete(step, colouring, image)?);
                settled.extend(orbit(image as u16, generators.iter()));
            }
        }
        base.extend((generators.len() > known).then_some(*point as u16));
    }
    base.reverse();
    Ok(Stabilisers { base, generators })
}

impl Search<'_> {
    /// A symmetry that takes the colouring of a step to `colouring`, and its point to `image`.
    fn complete(
        &self,
        step: usize,
        colouring: &Colouring,
        image: usize,
    ) -> Result<Option<Permutation>, Stopped> {
        let colouring = self.individualise(colouring, image)?;
        let Some((point, model)) = self.steps.get(step + 1) else {
            return Ok(self.matching(&colouring));
        };
        if colouring.census != model.census {
            return Ok(None);
        }
        let mut images = colouring.points_of(model.of_point[*point]);
        images.find_map(|image| self.complete(step + 1, &colouring, image).transpose()).transpose()
    }

    /// The permutation that matches the points by colour, if it is a symmetry.
    fn matching(&self, colouring: &Colouring) -> Option<Permutation> {
        let point_of: FxHashMap<u64, u16> = colouring.of_point.iter().copied().zip(0..).collect();
        let images = self.discrete.of_point.iter().map(|colour| point_of.get(colour).copied());
        let images: Permutation = images.collect::<Option<_>>()?;
        self.structure.is_kept_by(&images).then_some(images)
    }

    fn individualise(&self, colouring: &Colouring, point: usize) -> Result<Colouring, Stopped> {
        self.budget.check()?;
        let mut colours = colouring.of_point.clone();
        colours[point] = mix(!colours[point]);
        self.refine(colours)
    }

    /// Recolours the points until that tells no more of them apart.
    fn refine(&self, mut colours: Vec<u64>) -> Result<Colouring, Stopped> {
        let mut distinct = 0;
        loop {
            colours = self.structure.recolour(&colours, self.budget)?;
            let count = colours.iter().collect::<FxHashSet<_>>().len();
            if count <= std::mem::replace(&mut distinct, count) {
                let census = colours.iter().copied().fold(0, u64::wrapping_add);
                return Ok(Colouring { census, of_point: colours });
            }
        }
    }
}
