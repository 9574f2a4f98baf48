//! A difficulty to aim at, and how to get there by adding clues.

use std::cmp::Ordering;

use super::explanation::grade_using;
use super::rating::{Method, Position, Rater};
use super::{Grade, Techniques};
use crate::model::{Budget, Cell, Clue, Grid, Puzzle, Stopped};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Difficulty {
    Grade(Grade),
    /// A depth, and at depth 1 or 2 perhaps a braid rating, which is then at least 1.
    Rating {
        depth: u32,
        braid: Option<u32>,
    },
}

/// A puzzle that has a difficulty thanks to added clues.
pub(crate) struct Eased {
    pub(crate) puzzle: Puzzle,
    /// That puzzle with the clues that easier methods deduce. No puzzle inside it is too easy.
    pub(crate) ceiling: Puzzle,
}

impl Difficulty {
    /// Whether no puzzle is too easy.
    pub(crate) fn is_lowest(self) -> bool {
        self.too_little().is_none()
    }

    /// Whether few random minimal puzzles of 9×9 have it: about one in a hundred, or fewer.
    pub(crate) fn is_rare(self) -> bool {
        matches!(
            self,
            Self::Grade(Grade::Expert)
                | Self::Rating { depth: 2.., .. }
                | Self::Rating { braid: Some(6..), .. }
        )
    }

    /// The method that must not solve a puzzle. For a grade it is a quick stand-in.
    fn too_little(self) -> Option<Method> {
        match self {
            Self::Grade(Grade::Easy) | Self::Rating { depth: 0, .. } => None,
            Self::Grade(Grade::Medium) => Some(Method::SINGLES),
            Self::Grade(_) => Some(Method::braids(1)),
            Self::Rating { depth, braid: None } => Some(Method::trials(depth - 1)),
            Self::Rating { depth, braid: Some(n) } => Some(Method::braids(n - 1).inside(depth - 1)),
        }
    }

    /// The method that must solve a puzzle, unless techniques have to tell.
    fn enough(self) -> Option<Method> {
        match self {
            Self::Grade(grade) => (grade == Grade::Easy).then_some(Method::SINGLES),
            Self::Rating { depth, braid: None } => Some(Method::trials(depth)),
            Self::Rating { depth, braid: Some(n) } => Some(Method::braids(n).inside(depth - 1)),
        }
    }

    /// `Less` if a puzzle with this solution is too easy, and `Greater` if it is too hard or has
    /// another solution.
    pub(crate) fn compare(
        self,
        puzzle: &Puzzle,
        solution: &Grid,
        budget: &Budget,
    ) -> Result<Ordering, Stopped> {
        if let Self::Grade(wanted) = self {
            let grade = grade_using(puzzle, Techniques::up_to(wanted.technique()), budget)?;
            return Ok(grade.map_or(Ordering::Greater, |grade| grade.cmp(&wanted)));
        }
        let mut position = Rater::new(puzzle, solution).into_position();
        for (method, order) in
            [(self.too_little(), Ordering::Less), (self.enough(), Ordering::Equal)]
        {
            if let Some(method) = method
                && solves(position.as_mut(), method, budget)?
            {
                return Ok(order);
            }
        }
        Ok(Ordering::Greater)
    }

    /// Adds clues to a unique puzzle that is too hard, but none that would make it too easy, until
    /// it has this difficulty. The clues come by whole orbits, in each of some orders in turn.
    pub(crate) fn ease<'o>(
        self,
        puzzle: &Puzzle,
        solution: &Grid,
        orders: impl Iterator<Item = Vec<&'o [Cell]>>,
        budget: &Budget,
    ) -> Result<Option<Eased>, Stopped> {
        let right = |&cell: &Cell| (cell, solution.digit(cell));
        let give = |puzzle: &mut Puzzle, orbit: &[Cell]| {
            orbit.iter().map(right).for_each(|(cell, digit)| puzzle.add(Clue::Given(cell, digit)))
        };
        let is_too_easy = |position: &mut dyn Position| {
            self.too_little().map_or(Ok(false), |method| solves(position, method, budget))
        };
        let mut start = Rater::new(puzzle, solution).into_position();
        if is_too_easy(start.as_mut())? {
            return Ok(None);
        }
        let with_ceiling = |puzzle: Puzzle, position: &dyn Position, orbits: &[&[Cell]]| {
            let mut ceiling = puzzle.clone();
            let is_known = |cell| !position.is_open(right(cell));
            let known = orbits.iter().filter(|orbit| orbit.iter().all(is_known));
            known.for_each(|orbit| give(&mut ceiling, orbit));
            Eased { puzzle, ceiling }
        };
        let judged = self.judge(start.as_ref(), puzzle, solution, budget)?;
        for order in orders {
            match judged {
                Ordering::Less => break,
                Ordering::Equal => {
                    return Ok(Some(with_ceiling(puzzle.clone(), start.as_ref(), &order)));
                }
                Ordering::Greater => {}
            }
            let (mut position, mut eased) = (start.fork(), puzzle.clone());
            for &orbit in &order {
                if !orbit.iter().any(|cell| position.is_open(right(cell))) {
                    continue;
                }
                let mut fuller = position.fork();
                for candidate in orbit.iter().map(right) {
                    if fuller.is_open(candidate) {
                        fuller.place(candidate);
                    }
                }
                if is_too_easy(fuller.as_mut())? {
                    continue;
                }
                let mut more = eased.clone();
                give(&mut more, orbit);
                match self.judge(fuller.as_ref(), &more, solution, budget)? {
                    Ordering::Less => {}
                    Ordering::Greater => (position, eased) = (fuller, more),
                    Ordering::Equal => {
                        return Ok(Some(with_ceiling(more, fuller.as_ref(), &order)));
                    }
                }
            }
        }
        Ok(None)
    }

    /// [`Self::compare`] for a puzzle that easier methods leave at `position`, though it may call
    /// one too hard that is not.
    fn judge(
        self,
        position: &dyn Position,
        puzzle: &Puzzle,
        solution: &Grid,
        budget: &Budget,
    ) -> Result<Ordering, Stopped> {
        if let Some(method) = self.enough() {
            let is_solved = solves(position.fork().as_mut(), method, budget)?;
            return Ok(if is_solved { Ordering::Equal } else { Ordering::Greater });
        }
        self.compare(puzzle, solution, budget)
    }
}

fn solves(position: &mut dyn Position, method: Method, budget: &Budget) -> Result<bool, Stopped> {
    if !position.is_solved() {
        position.close(method, budget)?;
    }
    Ok(position.is_solved())
}
