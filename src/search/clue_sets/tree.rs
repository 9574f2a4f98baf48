//! The clue sets as a tree in which each class has at least one node.
//!
//! A path is an ascending list of ranks. Under constraints a rank is a digit in a cell. Under regions
//! alone a unique puzzle shows N − 1 digits or more, so a path starts with a *base*: the first cell
//! of each of the first N − 1 digits. Each further clue lies after the base cell of its digit, or, for
//! the last digit, after them all.
//!
//! Of all images of a puzzle take the one with the least base, or under constraints the least path.
//! No image of any start of that list is less, so a start that has a lesser image is dropped. Ranks
//! go orbit by orbit, so that most symmetries are soon out of the running for good.

use itertools::{Itertools, iproduct};

use crate::model::{Cell, CellSet, Digit, Puzzle, Rules};
use crate::symmetry::{Subgroup, Symmetry};

/// Comparing a path with one image costs about as much as refuting this many clue sets.
const SETS_PER_IMAGE: f64 = 3.0;
/// The share of all digits in all cells that can follow a typical base.
const SHARE_AFTER_BASE: f64 = 0.28;

/// A step's place in the order of all steps.
pub(crate) type Rank = u32;

/// A clue. With no digit it is a cell of the base, and has the next digit.
pub(super) type Step = (Cell, Option<Digit>);

/// The symmetries, by index, that may still find a lesser image of a longer path.
pub(super) type Rivals = Vec<u16>;

#[derive(Debug)]
pub(super) struct Tree {
    pub rules: Rules,
    pub max_clues: usize,
    /// The length of a base: 0 under constraints.
    pub base: usize,
    /// By rank. The first steps of a path come first.
    steps: Vec<Step>,
    ranks: Vec<Rank>,
    /// For each first step, the first rank of its orbit.
    orbit_starts: Vec<Rank>,
    /// For each symmetry, the image of each first step.
    images: Vec<Vec<Rank>>,
    peers: Vec<CellSet>,
}

impl Tree {
    pub(super) fn new(rules: &Rules, max_clues: usize, subgroup: &Subgroup) -> Self {
        let base = rules.regions_only().map_or(0, |rules| rules.size() - 1);
        let labels = if base > 0 { vec![None] } else { rules.digits().map(Some).collect() };
        let image = |map: &Symmetry, (cell, digit): Step| {
            (map.cells()[cell.index()], digit.map(|digit| map.digits()[digit.index()]))
        };
        let mut orbits = subgroup.orbits(iproduct!(rules.cells(), labels), image);
        orbits.sort_by_key(|orbit| std::cmp::Reverse(orbit.len()));
        let (mut steps, mut orbit_starts) = (Vec::new(), Vec::new());
        for orbit in orbits {
            orbit_starts.extend(std::iter::repeat_n(steps.len() as Rank, orbit.len()));
            steps.extend(orbit);
        }
        if base > 0 {
            let cells = steps.iter().map(|&(cell, _)| cell).collect_vec();
            steps.extend(iproduct!(cells, rules.digits().map(Some)));
        }
        let mut ranks = vec![0; rules.cell_count() * (rules.size() + 1)];
        (0..).zip(&steps).for_each(|(rank, &step)| ranks[key(rules, step)] = rank);
        let firsts = &steps[..orbit_starts.len()];
        let moved = |map| firsts.iter().map(|&step| ranks[key(rules, image(map, step))]).collect();
        let images = subgroup.elements.iter().map(moved).collect();
        let peers = rules.cells().map(|cell| rules.peers(cell).iter().copied().collect()).collect();
        Self { rules: rules.clone(), max_clues, base, steps, ranks, orbit_starts, images, peers }
    }

    /// The number of steps with which a path can start.
    pub(super) fn width(&self) -> usize {
        self.orbit_starts.len()
    }

    #[inline]
    pub(super) fn rank(&self, step: Step) -> Rank {
        self.ranks[key(&self.rules, step)]
    }

    /// Whether two clues after the base cannot stand together.
    #[inline]
    pub(super) fn clash(&self, (cell, digit): Step, other: Step) -> bool {
        cell == other.0 || digit == other.1 && self.peers[cell.index()].contains(other.0)
    }

    /// The steps that can follow a path, in ascending order.
    pub(super) fn steps_after(&self, path: &[Rank]) -> impl Iterator<Item = Step> {
        let (base, rest) = path.split_at(self.base.min(path.len()));
        let first = path.last().map_or(0, |&last| last as usize + 1);
        let ranks = match base.len() {
            length if length < self.base => first..self.width(),
            0 => first..self.steps.len(),
            _ => first.max(self.width())..self.steps.len(),
        };
        let taken: CellSet = base.iter().map(|&rank| self.steps[rank as usize].0).collect();
        self.steps[ranks].iter().copied().filter(move |&step @ (cell, digit)| {
            let follows_base = |digit: Digit| {
                let place = self.rank((cell, None));
                let own = base.get(digit.index()).map(|&own| self.steps[own as usize].0);
                place > base[digit.index().min(base.len() - 1)]
                    && !taken.contains(cell)
                    && !own.is_some_and(|own| self.peers[cell.index()].contains(own))
            };
            (base.is_empty() || digit.is_none_or(follows_base))
                && !rest.iter().any(|&rank| self.clash(self.steps[rank as usize], step))
        })
    }

    /// The rivals of the empty path.
    pub(super) fn all_rivals(&self) -> Rivals {
        (1..self.images.len() as u16).collect()
    }

    /// The rivals of a path, given those of the path without its last step, unless the path is
    /// dropped: no base starts so, or an image is less.
    #[inline]
    pub(super) fn admit(&self, path: &[Rank], rivals: &[u16]) -> Option<Rivals> {
        let last = *path.last()? as usize;
        if path.len() < self.base && last + self.base - path.len() >= self.width() {
            return None;
        }
        let is_worth_it = || self.sets_from(path) >= SETS_PER_IMAGE * rivals.len() as f64;
        if rivals.is_empty() || last >= self.width() || !is_worth_it() {
            return Some(Rivals::new());
        }
        let (mut kept, mut image) = (Rivals::new(), Vec::with_capacity(path.len()));
        for &rival in rivals {
            image.clear();
            image.extend(path.iter().map(|&rank| self.images[usize::from(rival)][rank as usize]));
            image.sort_unstable();
            match path.iter().zip(&image).find(|(own, other)| own != other) {
                Some((own, other)) if other < own => return None,
                // No later step has an image in an earlier orbit, so this lead lasts.
                Some((&own, _)) if own < self.orbit_starts[last] => {}
                _ => kept.push(rival),
            }
        }
        Some(kept)
    }

    /// The paths that are admitted and one step longer, with their rivals.
    pub(super) fn children(&self, path: &[Rank], rivals: &[u16]) -> Vec<(Vec<Rank>, Rivals)> {
        let longer = self.steps_after(path).map(|step| [path, &[self.rank(step)]].concat());
        longer.filter_map(|path| self.admit(&path, rivals).map(|rivals| (path, rivals))).collect()
    }

    /// Roughly the number of clue sets that start with a path, before symmetry saves any.
    pub(super) fn sets_from(&self, path: &[Rank]) -> f64 {
        let first = path.last().map_or(0, |&last| last as usize + 1);
        let left = self.max_clues.saturating_sub(path.len().max(self.base));
        let up_to = |choices: f64| binomials(choices).take(left + 1).sum::<f64>();
        let share = if self.base > 0 { SHARE_AFTER_BASE } else { 1.0 };
        if self.base == 0 || path.len() > self.base {
            return up_to((self.steps.len() - first) as f64 * share);
        }
        let bases = binomials((self.width() - first) as f64).nth(self.base - path.len());
        bases.unwrap_or(0.0) * up_to(self.rules.size().pow(3) as f64 * share)
    }

    pub(super) fn puzzle(&self, path: &[Rank], last: Option<Step>) -> Puzzle {
        let mut givens = vec![0; self.rules.cell_count()];
        let steps = path.iter().map(|&rank| self.steps[rank as usize]).chain(last);
        for (place, (cell, digit)) in steps.enumerate() {
            givens[cell.index()] = digit.map_or_else(|| place as u8 + 1, Digit::get);
        }
        Puzzle::from_valid_givens(&self.rules, givens)
    }

    /// The base of a puzzle's class, or under constraints its path, that no image beats.
    pub(super) fn least_start(&self, puzzle: &Puzzle) -> Vec<Rank> {
        let start = |images: &Vec<Rank>| {
            let clues = puzzle.clues().map(|clue| {
                let step = (clue.cell(), (self.base == 0).then_some(clue.digit()));
                (images[self.rank(step) as usize], clue.digit())
            });
            if self.base == 0 {
                return clues.map(|(rank, _)| rank).sorted().collect_vec();
            }
            let firsts = clues.sorted().unique_by(|&(_, digit)| digit);
            firsts.map(|(rank, _)| rank).take(self.base).collect()
        };
        self.images.iter().map(start).min().unwrap_or_default()
    }
}

#[inline]
fn key(rules: &Rules, (cell, digit): Step) -> usize {
    cell.index() * (rules.size() + 1) + digit.map_or(0, |digit| digit.get().into())
}

/// The ways to choose none, one, two and more of so many things.
pub(super) fn binomials(things: f64) -> impl Iterator<Item = f64> {
    (0..).scan(1.0, move |ways: &mut f64, chosen| {
        let next = *ways * (things - f64::from(chosen)).max(0.0) / f64::from(chosen + 1);
        // A cap keeps the sums and products of these figures finite.
        (*ways > 0.0).then(|| std::mem::replace(ways, next.min(1e100)))
    })
}
