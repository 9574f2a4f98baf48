//! What each kind of claim says, and what makes it true.

use itertools::Itertools;
use rayon::prelude::*;

use super::super::formula::Sought;
use super::super::manifest::{Bound, Refutation, ShownSet, StoredClaim, read_cells};
use super::super::totalizer::TotalizerTree;
use super::files::Evidence;
use super::{ProofSize, Report, VerifyError, cover};
use crate::model::{CellSet, Grid, Puzzle, Rules};

type Checked = Result<ProofSize, VerifyError>;

pub(super) fn check(evidence: &Evidence, claim: &StoredClaim) -> Report {
    let on = |rules| Claims { evidence, rules };
    let (kind, rules, statement, outcome) = match claim {
        StoredClaim::None { rules, puzzle, refutation } => {
            let outcome = on(rules).none(puzzle, refutation);
            ("none", rules, format!("puzzle {puzzle} has no solution"), outcome)
        }
        StoredClaim::Multiple { rules, puzzle, solutions } => {
            let outcome = on(rules).multiple(puzzle, solutions);
            ("multiple", rules, format!("puzzle {puzzle} has several solutions"), outcome)
        }
        StoredClaim::Unique { rules, puzzle, solution, refutation } => {
            let outcome = on(rules).unique(puzzle, solution, refutation);
            ("unique", rules, format!("puzzle {puzzle} is unique"), outcome)
        }
        StoredClaim::Minimal { rules, puzzle, solution, refutation, others } => {
            let outcome = on(rules).every_clue_needed(puzzle, others);
            let outcome = outcome.and_then(|()| on(rules).unique(puzzle, solution, refutation));
            ("minimal", rules, format!("puzzle {puzzle} is unique and minimal"), outcome)
        }
        StoredClaim::LowerBound { rules, clues, bound } => {
            let statement = format!("grid {} needs at least {}", bound.grid, in_words(*clues));
            ("lower_bound", rules, statement, on(rules).at_least(*clues, bound))
        }
        StoredClaim::Minimum { rules, clues, puzzle, refutation, bound } => {
            let statement = format!("grid {} needs exactly {}", bound.grid, in_words(*clues));
            ("minimum", rules, statement, on(rules).minimum(*clues, puzzle, refutation, bound))
        }
        StoredClaim::Census { rules, max_clues, generators, classes, no_further_grid } => {
            let statement = format!("no unique puzzle has {} or fewer", in_words(*max_clues));
            let outcome =
                on(rules).census(*max_clues, generators, classes, no_further_grid.as_ref());
            ("census", rules, statement, outcome)
        }
    };
    Report { kind, statement: format!("{rules}: {statement}"), rules: Some(rules.clone()), outcome }
}

fn in_words(clues: usize) -> String {
    format!("{clues} {}", if clues == 1 { "clue" } else { "clues" })
}

struct Claims<'a> {
    evidence: &'a Evidence<'a>,
    rules: &'a Rules,
}

impl Claims<'_> {
    fn none(&self, puzzle: &str, refutation: &Refutation) -> Checked {
        let puzzle = self.puzzle(puzzle)?;
        self.evidence.refutes(&Sought::Solution(&puzzle, self.evidence.options), refutation)
    }

    fn multiple(&self, puzzle: &str, [first, second]: &[String; 2]) -> Checked {
        let puzzle = self.puzzle(puzzle)?;
        let first = self.solution("solution 1", first, &puzzle)?;
        if first == self.solution("solution 2", second, &puzzle)? {
            return Err(VerifyError::at("solution 2", "it is the same as solution 1"));
        }
        Ok(ProofSize::default())
    }

    fn unique(&self, puzzle: &str, solution: &str, refutation: &Refutation) -> Checked {
        let puzzle = self.puzzle(puzzle)?;
        let solution = self.solution("solution", solution, &puzzle)?;
        let sought = Sought::OtherSolution(&puzzle, &solution, self.evidence.options);
        self.evidence.refutes(&sought, refutation)
    }

    /// A grid that breaks only one clue is not the solution, and solves the puzzle without it.
    fn every_clue_needed(&self, puzzle: &str, others: &[String]) -> Result<(), VerifyError> {
        let puzzle = self.puzzle(puzzle)?;
        if others.len() != puzzle.clue_count() {
            let cause = format!("{} grids for {} clues", others.len(), puzzle.clue_count());
            return Err(VerifyError::at("others", cause));
        }
        for (clue, other) in puzzle.clues().zip(others) {
            let place = format!("the other grid for {}", clue.name(self.rules));
            if clue.holds_in(&self.solution(&place, other, &puzzle.without(clue))?) {
                return Err(VerifyError::at(place, "it fits that clue too"));
            }
        }
        Ok(())
    }

    fn minimum(&self, clues: usize, puzzle: &str, unique: &Refutation, bound: &Bound) -> Checked {
        let witness = self.puzzle(puzzle)?;
        if witness.is_pencilmark() || witness.clue_count() != clues {
            return Err(VerifyError::at("puzzle", format!("it does not have {clues} givens")));
        }
        [self.unique(puzzle, &bound.grid, unique), self.at_least(clues, bound)].into_iter().sum()
    }

    fn census(
        &self,
        max_clues: usize,
        generators: &[String],
        classes: &[Bound],
        no_further_grid: Option<&Refutation>,
    ) -> Checked {
        let place = |index: usize| format!("class {}", index + 1);
        let grid = |(index, class): (usize, &Bound)| self.grid(&place(index), &class.grid);
        let grids: Vec<Grid> = classes.iter().enumerate().map(grid).try_collect()?;
        let covering = match no_further_grid {
            Some(refutation) if generators.is_empty() => {
                let sought = Sought::FurtherGrid(self.rules, &grids, self.evidence.options);
                self.evidence.refutes(&sought, refutation)?
            }
            Some(_) => return Err(VerifyError::at("generators", "`no_further_grid` uses none")),
            None => {
                let rules = self.rules.regions_only();
                let rules = rules.map_err(|cause| VerifyError::at("generators", cause))?;
                cover::check(&rules, generators, &grids, self.evidence.budget)?;
                ProofSize::default()
            }
        };
        let bound = |(index, class)| {
            self.more_than(max_clues, class).map_err(|error| error.within(place(index)))
        };
        // Collected first, so that the fault reported does not depend on the threads.
        let bounds: Vec<_> = classes.par_iter().enumerate().map(bound).collect();
        bounds.into_iter().chain([Ok(covering)]).sum()
    }

    fn at_least(&self, clues: usize, bound: &Bound) -> Checked {
        let limit = clues.checked_sub(1).ok_or_else(|| VerifyError::at("clues", "it is 0"))?;
        self.more_than(limit, bound)
    }

    /// The clues of a unique puzzle hit every unavoidable set, and no `limit` cells do.
    fn more_than(&self, limit: usize, bound: &Bound) -> Checked {
        if limit >= self.rules.cell_count() {
            return Err(VerifyError::at("clues", "the board has too few cells for this bound"));
        }
        let grid = self.grid("grid", &bound.grid)?;
        let tree = TotalizerTree::read(self.rules, &bound.tree);
        let tree = tree.map_err(|cause| VerifyError::at("tree", cause))?;
        let set = |(index, set)| self.unavoidable(&format!("set {}", index + 1), &grid, set);
        let sets: Vec<CellSet> = bound.sets.iter().enumerate().map(set).try_collect()?;
        let sought = Sought::HittingSet { tree: &tree, limit, sets: &sets };
        self.evidence.refutes(&sought, &bound.refutation)
    }

    fn unavoidable(
        &self,
        place: &str,
        grid: &Grid,
        set: &ShownSet,
    ) -> Result<CellSet, VerifyError> {
        let listed = read_cells(self.rules, &set.cells);
        let listed = listed.map_err(|cause| VerifyError::at(place, cause))?;
        let cells = grid.difference(&self.grid(place, &set.other)?);
        if cells.is_empty() {
            return Err(VerifyError::at(place, "the other grid is the grid itself"));
        }
        if !cells.iter().eq(listed) {
            return Err(VerifyError::at(place, "the other grid does not differ in just its cells"));
        }
        Ok(cells)
    }

    fn puzzle(&self, text: &str) -> Result<Puzzle, VerifyError> {
        Puzzle::parse(self.rules, text).map_err(|cause| VerifyError::at("puzzle", cause))
    }

    fn grid(&self, place: &str, text: &str) -> Result<Grid, VerifyError> {
        Grid::parse(self.rules, text).map_err(|cause| VerifyError::at(place, cause))
    }

    fn solution(&self, place: &str, text: &str, puzzle: &Puzzle) -> Result<Grid, VerifyError> {
        let grid = self.grid(place, text)?;
        match puzzle.clues().find(|clue| !clue.holds_in(&grid)) {
            Some(clue) => {
                Err(VerifyError::at(place, format!("it breaks the clue {}", clue.name(self.rules))))
            }
            None => Ok(grid),
        }
    }
}
