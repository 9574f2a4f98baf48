//! What the searches for a least image share: the bound, and pruning by automorphisms.
//!
//! A search is a tree whose leaves are arrangements of the board. It reads each arrangement place
//! by place and leaves a branch as soon as it is worse than the best so far. Two leaves that read
//! alike give an automorphism, which prunes as in McKay, "Practical graph isomorphism" (1981).

use std::cmp::Ordering;

use super::{Permutation, compose, invert, orbit};
use crate::model::{Budget, Stopped};

/// The choices between two looks at the clock.
const CLOCK_INTERVAL: u32 = 1024;

/// Why the search leaves a subtree early.
pub(super) enum Exit {
    /// The subtree is an image of one that has been searched: go on at this depth.
    Back(usize),
    /// An image is less than the board that was claimed to be least.
    Beaten,
    Stopped,
}

/// The least image of a board.
pub(super) struct Least {
    /// The point that comes to each place.
    pub(super) arrangement: Permutation,
    /// Numbers whose product is the number of automorphisms.
    pub(super) factors: Vec<usize>,
    /// The automorphisms met on the way. For a grid they generate all.
    pub(super) generators: Vec<Permutation>,
}

/// The state of one search, with places that hold a `V`.
pub(super) struct Descent<'a, V> {
    /// The least reading so far. The current branch has matched it up to where it stands.
    least: Vec<V>,
    /// Whether `least` was given, so that anything less ends the search.
    is_claim: bool,
    /// The point chosen at each branching above.
    path: Vec<u16>,
    best_path: Vec<u16>,
    /// The first leaf that read as `least`, or nothing.
    best: Permutation,
    /// For each branching above the best leaf, the choices that are as good.
    orbit_sizes: Vec<usize>,
    generators: Vec<Permutation>,
    budget: &'a Budget,
    choices: u32,
}

impl<'a, V: Copy + Ord> Descent<'a, V> {
    /// A search for the least image, or with a `claim` for any image that starts with less.
    pub(super) fn new(claim: Option<&[V]>, budget: &'a Budget) -> Self {
        Self {
            least: claim.map_or_else(|| Vec::with_capacity(128), <[V]>::to_vec),
            is_claim: claim.is_some(),
            path: Vec::with_capacity(32),
            best_path: Vec::new(),
            best: Vec::new(),
            orbit_sizes: Vec::new(),
            generators: Vec::new(),
            budget,
            choices: 0,
        }
    }

    /// What the current branch has read at an earlier place.
    #[inline]
    pub(super) fn read_at(&self, place: usize) -> V {
        self.least[place]
    }

    /// Whether the least reading ends just before a place, for want of a branch that went on.
    #[inline]
    pub(super) fn is_open_at(&self, place: usize) -> bool {
        self.least.len() == place && self.best.is_empty() && !self.is_claim
    }

    /// Takes the branch's value for its next place, and tells whether the branch goes on.
    #[inline]
    pub(super) fn offer(&mut self, place: usize, value: V) -> Result<bool, Exit> {
        match self.least.get(place).map_or(Ordering::Less, |least| value.cmp(least)) {
            Ordering::Equal => Ok(true),
            Ordering::Greater => Ok(false),
            Ordering::Less if self.is_claim => Err(Exit::Beaten),
            Ordering::Less => {
                self.least.truncate(place);
                self.least.push(value);
                self.best.clear();
                Ok(true)
            }
        }
    }

    /// Takes a branch that has read every place. It returns only for a new best leaf.
    pub(super) fn leaf(&mut self, arrangement: Permutation) -> Result<(), Exit> {
        if self.best.is_empty() {
            self.best = arrangement;
            self.best_path.clone_from(&self.path);
            self.orbit_sizes.clear();
            self.orbit_sizes.resize(self.path.len(), 1);
            return Ok(());
        }
        self.generators.push(compose(&arrangement, &invert(&self.best)));
        let shared = self.path.iter().zip(&self.best_path).take_while(|(a, b)| a == b);
        Err(Exit::Back(shared.count()))
    }

    /// The outcome of a search whose root gave `ended`: nothing if the claim was beaten.
    pub(super) fn finish(self, ended: Result<(), Exit>) -> Result<Option<Least>, Stopped> {
        let Self { best: arrangement, orbit_sizes: factors, generators, .. } = self;
        match ended {
            Ok(()) => Ok(Some(Least { arrangement, factors, generators })),
            Err(Exit::Beaten) => Ok(None),
            Err(Exit::Stopped) => Err(Stopped),
            Err(Exit::Back(_)) => unreachable!("two leaves part at some branching"),
        }
    }

    /// How many of `points` the known automorphisms that fix the path can take `point` to.
    fn images_among(&self, point: u16, points: &[u16]) -> usize {
        let fixes_path = |generator: &&Permutation| {
            self.path.iter().all(|&chosen| generator[usize::from(chosen)] == chosen)
        };
        let generators: Vec<_> = self.generators.iter().filter(fixes_path).collect();
        if generators.is_empty() {
            return usize::from(points.contains(&point));
        }
        orbit(point, generators.iter().copied()).iter().filter(|at| points.contains(at)).count()
    }
}

/// A search tree.
pub(super) trait ImageTree<'a>: Sized {
    type Value: Copy + Ord;

    fn descent(&mut self) -> &mut Descent<'a, Self::Value>;

    /// Has `visit` search below each of `points`, given by its index, but for images of earlier ones.
    #[inline]
    fn branch(
        &mut self,
        points: &[u16],
        mut visit: impl FnMut(&mut Self, usize) -> Result<(), Exit>,
    ) -> Result<(), Exit> {
        if points.len() == 1 {
            return visit(self, 0);
        }
        let depth = self.descent().path.len();
        for (index, &point) in points.iter().enumerate() {
            let descent = self.descent();
            descent.choices = descent.choices.wrapping_add(1);
            if descent.choices.is_multiple_of(CLOCK_INTERVAL) && descent.budget.is_spent() {
                return Err(Exit::Stopped);
            }
            if !descent.generators.is_empty() && descent.images_among(point, &points[..index]) > 0 {
                continue;
            }
            descent.path.push(point);
            let ended = visit(self, index);
            self.descent().path.pop();
            match ended {
                Err(Exit::Back(to)) if to == depth => {}
                ended => ended?,
            }
        }
        let descent = self.descent();
        if !descent.generators.is_empty()
            && descent.best_path.len() > depth
            && descent.best_path.starts_with(&descent.path)
        {
            descent.orbit_sizes[depth] = descent.images_among(descent.best_path[depth], points);
        }
        Ok(())
    }
}
