//! Proves that a grid needs more than some number of clues.
//!
//! The solver starts from the small unavoidable sets. Whenever it hits all that it knows, either
//! those clues are a unique puzzle, or another solution gives a set that they miss. Finding
//! larger sets beforehand costs about as much as it saves.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::super::formula::{Sought, hit_clause};
use super::super::manifest::{Bound, ShownSet, spell_cells};
use super::super::totalizer::clue_lit;
use super::folder::Subfolder;
use super::{CertifyError, shape, solver};
use crate::engine::{Engine, EngineError};
use crate::model::{Budget, CellSet, Grid, Puzzle, Stopped};
use crate::search::unavoidable::minimal_sets;

/// Random orders in which to shrink a new set, of which the best is kept.
const SHRINKINGS: usize = 3;
/// How many known grids give a set from the start. More would slow the choice of the tree.
const NEAREST: usize = 200;

pub(super) enum Attempt {
    Refuted(Bound),
    /// A unique puzzle within the limit.
    Puzzle(Puzzle),
}

pub(super) struct BoundProver<'a> {
    grid: &'a Grid,
    /// A grid for each known unavoidable set.
    others: Vec<Grid>,
    rng: ChaCha8Rng,
}

impl<'a> BoundProver<'a> {
    /// Knows only that two digits can be swapped, which takes no search and is worth one clue.
    /// Under rules beyond regions even that may be false, and then it knows nothing.
    pub fn new(grid: &'a Grid) -> Self {
        let swap = |&digit: &u8| if digit <= 2 { 3 - digit } else { digit };
        let swapped = Grid::new(grid.rules(), grid.digits().iter().map(swap).collect_vec());
        Self { grid, others: Vec::from_iter(swapped), rng: ChaCha8Rng::seed_from_u64(0) }
    }

    /// Learns the small sets, and returns how many of them were found to be disjoint.
    pub fn learn_small_sets(&mut self, budget: &Budget) -> Result<usize, Stopped> {
        let rules = self.grid.rules();
        let max_size = match rules.size() {
            ..=9 => 12,
            10..=16 => 8,
            _ => 6,
        };
        let (sets, others): (Vec<_>, Vec<_>) = minimal_sets(self.grid, max_size, budget)?
            .into_iter()
            .map(|set| (set.cells, set.other))
            .unzip();
        self.others.extend(others);
        Ok(shape::packing(rules, &sets).len())
    }

    /// Learns the sets of the nearest of some grids, which is far quicker than searching for them.
    pub fn learn_nearest(&mut self, grids: &[Grid]) {
        let others = grids.iter().filter(|&other| other != self.grid);
        let nearest =
            others.map(|other| (self.grid.difference(other).len(), other)).k_smallest(NEAREST);
        self.others.extend(nearest.map(|(_, other)| other.clone()));
    }

    /// Refutes "`limit` cells hit every set" into `folder`, unless a puzzle has so few clues.
    pub fn attempt(
        &mut self,
        limit: usize,
        engine: &mut dyn Engine,
        folder: &Subfolder,
        budget: &Budget,
    ) -> Result<Attempt, CertifyError> {
        let (grid, rules) = (self.grid, self.grid.rules());
        let sets = self.sets();
        let tree = &shape::tree(rules, &sets, &shape::packing(rules, &sets), budget)?;

        let mut puzzle = Puzzle::empty(rules);
        let counting = Sought::HittingSet { tree, limit, sets: &[] };
        let proof = solver::refute(&counting, sets.iter().map(hit_clause), budget, |model| {
            puzzle = grid.puzzle_of(rules.cells().filter(|&cell| model.holds(clue_lit(cell))));
            Ok(self.learn_missed_set(&puzzle, engine)?.as_ref().map(hit_clause))
        })?;
        let Some(proof) = proof else { return Ok(Attempt::Puzzle(puzzle)) };

        let others = proof.optional.iter().map(|&index| &self.others[index]).collect_vec();
        let sets = &others.iter().map(|other| grid.difference(other)).collect_vec();
        let refutation =
            folder.write("bound", &Sought::HittingSet { tree, limit, sets }, &proof)?;
        let shown = sets.iter().zip(others).map(|(set, other)| ShownSet {
            cells: spell_cells(rules, set.iter()),
            other: other.to_string(),
        });
        let (grid, tree) = (grid.to_string(), tree.spell(rules));
        Ok(Attempt::Refuted(Bound { grid, tree, refutation, sets: shown.collect() }))
    }

    /// The known sets, which this puts in ascending order of size.
    pub fn sets(&mut self) -> Vec<CellSet> {
        self.others.sort_by_cached_key(|other| self.grid.difference(other).len());
        self.others.iter().map(|other| self.grid.difference(other)).collect()
    }

    /// Learns a set that a puzzle's clues miss, unless the puzzle is unique.
    pub fn learn_missed_set(
        &mut self,
        puzzle: &Puzzle,
        engine: &mut dyn Engine,
    ) -> Result<Option<CellSet>, EngineError> {
        let other = self.nearby_solution(puzzle, engine)?;
        let set = other.as_ref().map(|other| self.grid.difference(other));
        self.others.extend(other);
        Ok(set)
    }

    /// Another solution of the puzzle, which differs from the grid in a small minimal set.
    fn nearby_solution(
        &mut self,
        puzzle: &Puzzle,
        engine: &mut dyn Engine,
    ) -> Result<Option<Grid>, EngineError> {
        let grid = self.grid;
        let Some(first) = engine.other_solution(puzzle, grid)? else { return Ok(None) };
        let mut clues = grid.to_puzzle().clues().collect_vec();
        let shrink = |_| {
            clues.shuffle(&mut self.rng);
            let (mut puzzle, mut other) = (puzzle.clone(), first.clone());
            for &clue in &clues {
                puzzle.add(clue);
                if !clue.holds_in(&other) {
                    match engine.other_solution(&puzzle, grid)? {
                        Some(nearer) => other = nearer,
                        None => puzzle.remove(clue),
                    }
                }
            }
            Ok(other)
        };
        let nearest = (0..SHRINKINGS).map(shrink);
        nearest.process_results(|others| others.min_by_key(|other| grid.difference(other).len()))
    }
}
