//! One try at a puzzle: removing a grid's clues in a random order.

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::engine::{Engine, EngineError, Removal};
use crate::model::{Cell, Clue, Grid, Puzzle};

/// How often a puzzle with too few or too many clues is reworked before its grid is given up.
const REWORKS: usize = 60;
/// A rework puts back about this many clues.
const CLUES_PUT_BACK: usize = 4;

/// Why an attempt gave no puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Miss {
    /// Its minimal puzzle was too hard or had too few clues, which padding would mend.
    NeedsPadding,
    /// It was too easy, or had too many clues or a cage of one cell.
    Other,
}

/// A unique puzzle on its way to being minimal. It asks one question at a time, so that many
/// attempts can share each call of the engine.
pub(super) struct Attempt {
    pub(super) puzzle: Puzzle,
    pub(super) solution: Grid,
    pub(super) rng: ChaCha8Rng,
    /// No orbit goes that would leave fewer clues than this.
    floor: usize,
    /// Every clue of the grid, orbit by orbit.
    clues: Vec<Clue>,
    orbits: Vec<Range<usize>>,
    /// The orbits yet to be tried, the next one last.
    untried: Vec<Range<usize>>,
    wanted: RangeInclusive<usize>,
    /// The minimal puzzle nearest to the wanted clue counts.
    nearest: Option<Puzzle>,
    reworks: usize,
}

impl Attempt {
    pub(super) fn new(
        solution: Grid,
        orbits: &[Vec<Cell>],
        wanted: RangeInclusive<usize>,
        mut rng: ChaCha8Rng,
    ) -> Self {
        let mut clues = Vec::with_capacity(solution.digits().len());
        let place = |orbit: &Vec<Cell>| {
            clues.extend(orbit.iter().map(|&cell| Clue::Given(cell, solution.digit(cell))));
            clues.len() - orbit.len()..clues.len()
        };
        let orbits = orbits.iter().map(place).collect_vec();
        let mut untried = orbits.clone();
        untried.shuffle(&mut rng);
        let puzzle = solution.to_puzzle();
        Self {
            puzzle,
            solution,
            rng,
            floor: 0,
            clues,
            orbits,
            untried,
            wanted,
            nearest: None,
            reworks: 0,
        }
    }

    /// Stops removing clues at this many.
    pub(super) fn stop_at(&mut self, floor: usize) {
        self.floor = floor;
        self.skip_below_floor();
    }

    /// A single pass over a unique puzzle of the same rules, to which about `extra` clues are added.
    pub(super) fn branch(&mut self, puzzle: Puzzle, solution: Grid, extra: usize) -> Self {
        let given = |clue: &Clue| Clue::Given(clue.cell(), solution.digit(clue.cell()));
        let mut branch = Self {
            clues: self.clues.iter().map(given).collect(),
            puzzle,
            solution,
            rng: ChaCha8Rng::from_rng(&mut self.rng),
            floor: 0,
            orbits: self.orbits.clone(),
            untried: Vec::new(),
            wanted: self.wanted.clone(),
            nearest: None,
            reworks: REWORKS,
        };
        branch.put_back(extra);
        branch
    }

    pub(super) fn is_full(&self) -> bool {
        self.puzzle.clue_count() == self.clues.len()
    }

    /// What is wrong with the number of clues.
    pub(super) fn miss(&self) -> Option<Miss> {
        let is_short = self.puzzle.clue_count() < *self.wanted.start();
        (!self.has_wanted_count()).then_some(if is_short {
            Miss::NeedsPadding
        } else {
            Miss::Other
        })
    }

    fn skip_below_floor(&mut self) {
        if self.floor > 0 {
            let spare = self.puzzle.clue_count().saturating_sub(self.floor);
            self.untried.retain(|orbit| orbit.len() <= spare);
        }
    }

    /// What has to be known next, unless the attempt is over.
    pub(super) fn question(&self) -> Option<Removal<'_>> {
        let clues = &self.clues[self.untried.last()?.clone()];
        Some(Removal { puzzle: &self.puzzle, solution: &self.solution, clues })
    }

    pub(super) fn answer(&mut self, is_needed: bool) {
        if let Some(orbit) = self.untried.pop().filter(|_| !is_needed) {
            self.clues[orbit].iter().for_each(|&clue| self.puzzle.remove(clue));
        }
        self.skip_below_floor();
        if self.untried.is_empty() && !self.has_wanted_count() && self.reworks < REWORKS {
            self.rework();
            self.skip_below_floor();
        }
    }

    pub(super) fn has_wanted_count(&self) -> bool {
        self.distance(&self.puzzle) == 0
    }

    fn distance(&self, puzzle: &Puzzle) -> usize {
        let count = puzzle.clue_count();
        count.abs_diff(count.clamp(*self.wanted.start(), *self.wanted.end()))
    }

    /// Starts again from the nearest puzzle so far.
    fn rework(&mut self) {
        self.reworks += 1;
        match &self.nearest {
            Some(nearest) if self.distance(nearest) < self.distance(&self.puzzle) => {
                self.puzzle = nearest.clone();
            }
            _ => self.nearest = Some(self.puzzle.clone()),
        }
        self.put_back(CLUES_PUT_BACK);
    }

    /// Puts about so many clues back, and tries to remove the old ones first.
    fn put_back(&mut self, clues: usize) {
        let is_given =
            |orbit: &Range<usize>| self.puzzle.given(self.clues[orbit.start].cell()).is_some();
        let (mut given, blank): (Vec<_>, Vec<_>) = self.orbits.iter().cloned().partition(is_given);
        let put_back = (clues * self.orbits.len()).div_ceil(self.clues.len());
        self.untried.extend(blank.sample(&mut self.rng, put_back).cloned());
        for orbit in &self.untried {
            self.clues[orbit.clone()].iter().for_each(|&clue| self.puzzle.add(clue));
        }
        given.shuffle(&mut self.rng);
        self.untried.extend(given);
    }
}

/// Takes some attempts to their end together.
pub(super) fn remove_clues(
    engine: &mut dyn Engine,
    attempts: &mut [Attempt],
) -> Result<(), EngineError> {
    let mut open = attempts.iter_mut().collect_vec();
    while !open.is_empty() {
        let questions = open.iter().filter_map(|attempt| attempt.question()).collect_vec();
        let answers = engine.needed_batch(&questions)?;
        open.iter_mut().zip(answers).for_each(|(attempt, is_needed)| attempt.answer(is_needed));
        open.retain(|attempt| attempt.question().is_some());
    }
    Ok(())
}
