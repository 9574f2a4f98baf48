//! Any group of cell permutations as a stabiliser chain (Sims, 1970), and least images under it.
//!
//! The base is in reading order, so choosing a coset at one level fixes every place up to the next.

use std::sync::OnceLock;

use itertools::Itertools;

use super::descent::{Descent, Exit, ImageTree, Least};
use super::reading::Reading;
use super::refine::{Stabilisers, stabilisers};
use super::relabellings::Relabellings;
use super::structure::Structure;
use super::{Permutation, compose, identity, orbit};
use crate::model::{Budget, Rules, Stopped};

/// The symmetries of some rules that relabel no digit, and what the others do to digits.
pub(super) struct Chain {
    pub(super) relabellings: Relabellings,
    cell_count: usize,
    generators: Vec<Permutation>,
    levels: Vec<Level>,
}

/// The symmetries that fix every cell before one.
struct Level {
    /// Where they can take that cell, itself first.
    orbit: Vec<u16>,
    /// One of them for each cell of the orbit. They are large, and only searches need them.
    transversal: OnceLock<Vec<Permutation>>,
}

impl Chain {
    pub(super) fn of(rules: &Rules, budget: &Budget) -> Result<Self, Stopped> {
        let (structure, cell_count) = (Structure::of(rules, budget)?, rules.cell_count());
        let Stabilisers { mut base, generators } = stabilisers(&structure, budget)?;
        let (mut generators, relabelling): (Vec<_>, Vec<_>) =
            generators.into_iter().partition(|images| images[cell_count..].is_sorted());
        let relabellings = Relabellings::generated(rules, &structure, &relabelling, budget)?;
        generators.iter_mut().for_each(|images| images.truncate(cell_count));
        base.retain(|&point| usize::from(point) < cell_count);
        let level = |&cell: &u16| Level {
            orbit: orbit(cell, fixing(&generators, cell).into_iter()),
            transversal: OnceLock::new(),
        };
        let levels = base.iter().map(level).collect();
        Ok(Self { relabellings, cell_count, generators, levels })
    }

    pub(super) fn generators(&self) -> &[Permutation] {
        &self.generators
    }

    /// Each base cell's orbit under the symmetries that fix all earlier cells, itself first.
    pub(super) fn orbits(&self) -> impl Iterator<Item = &[u16]> {
        self.levels.iter().map(|level| level.orbit.as_slice())
    }

    /// For each level, a symmetry that takes its base cell to each cell of its orbit.
    pub(super) fn transversals(&self) -> impl Iterator<Item = &[Permutation]> {
        self.levels.iter().map(|level| self.transversal(level))
    }

    /// The least image of a board, unless it starts with less than `claim`.
    pub(super) fn least<R: Reading>(
        &self,
        reading: R,
        claim: Option<&[R::Value]>,
        budget: &Budget,
    ) -> Result<Option<Least>, Stopped> {
        let places = claim.map_or(self.cell_count, <[_]>::len);
        let mut walk = Walk::<R> { chain: self, places, descent: Descent::new(claim, budget) };
        let start = [identity(self.cell_count)];
        let ended = walk.read(0, 0, (&start[0], &start), &reading);
        walk.descent.finish(ended)
    }

    fn transversal<'a>(&self, level: &'a Level) -> &'a [Permutation] {
        level.transversal.get_or_init(|| {
            let generators = fixing(&self.generators, level.orbit[0]);
            let mut reaching = vec![Vec::new(); self.cell_count];
            reaching[usize::from(level.orbit[0])] = identity(self.cell_count);
            for (&cell, generator) in level.orbit.iter().cartesian_product(&generators) {
                let image = usize::from(generator[usize::from(cell)]);
                if reaching[image].is_empty() {
                    reaching[image] = compose(generator, &reaching[usize::from(cell)]);
                }
            }
            level.orbit.iter().map(|&at| std::mem::take(&mut reaching[usize::from(at)])).collect()
        })
    }
}

/// The generators that fix every cell before `cell`.
fn fixing(generators: &[Permutation], cell: u16) -> Vec<&Permutation> {
    let fixes = |generator: &&Permutation| generator.iter().zip(0..cell).all(|(&a, b)| a == b);
    generators.iter().filter(fixes).collect()
}

struct Walk<'a, R: Reading> {
    chain: &'a Chain,
    /// How many places are compared.
    places: usize,
    descent: Descent<'a, R::Value>,
}

impl<'a, R: Reading> ImageTree<'a> for Walk<'a, R> {
    type Value = R::Value;

    fn descent(&mut self) -> &mut Descent<'a, R::Value> {
        &mut self.descent
    }
}

impl<R: Reading> Walk<'_, R> {
    /// Tries `arrangement` after each of `cosets`, which settle the places from `from` up to the
    /// base cell of `level`, and goes on with those that read least there.
    fn read(
        &mut self,
        level: usize,
        from: usize,
        (arrangement, cosets): (&[u16], &[Permutation]),
        reading: &R,
    ) -> Result<(), Exit> {
        let chain = self.chain;
        let next = chain.levels.get(level);
        let until = next.map_or(chain.cell_count, |next| usize::from(next.orbit[0]));
        let cell_at = |coset: &[u16], place: usize| arrangement[usize::from(coset[place])];
        let mut kept = cosets.iter().map(|coset| (coset, reading.clone())).collect_vec();
        for place in from..until.min(self.places) {
            let peek = |(coset, reading): &(&Permutation, R)| reading.peek(cell_at(coset, place));
            let least = kept.iter().filter_map(peek).min();
            match least {
                Some(least) if self.descent.offer(place, least)? => {}
                _ => return Ok(()),
            }
            kept.retain_mut(|(coset, reading)| reading.read(cell_at(coset, place)) == least);
        }
        if self.places <= until && self.places < chain.cell_count {
            return Ok(());
        }
        let cells = kept.iter().map(|(coset, _)| cell_at(coset, from)).collect_vec();
        self.branch(&cells, |walk, index| {
            let (coset, reading) = &kept[index];
            let arrangement = compose(arrangement, coset);
            match next {
                None => walk.descent.leaf(arrangement),
                Some(next) => {
                    walk.read(level + 1, until, (&arrangement, chain.transversal(next)), reading)
                }
            }
        })
    }
}
