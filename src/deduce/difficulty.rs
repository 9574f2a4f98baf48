//! A difficulty to aim at, and how to get there by adding clues.

use std::cmp::Ordering;

use super::explanation::grade_using;
use super::hall;
use super::rating::{Method, Position, Rater};
use super::{Grade, Techniques};
use crate::model::{Budget, Cell, Clue, Grid, Puzzle, Rules, Stopped};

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
        for order in orders {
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
                position = fuller;
                give(&mut eased, orbit);
                match self.judge(position.as_ref(), &eased, solution, budget)? {
                    Ordering::Greater => continue,
                    Ordering::Less => break,
                    Ordering::Equal => {}
                }
                let mut ceiling = eased.clone();
                let is_known = |cell| !position.is_open(right(cell));
                let known = order.iter().filter(|orbit| orbit.iter().all(is_known));
                known.for_each(|orbit| give(&mut ceiling, orbit));
                return Ok(Some(Eased { puzzle: eased, ceiling }));
            }
        }
        Ok(None)
    }

    /// [`Self::compare`] for a puzzle that easier methods leave at `position`. It may call a
    /// puzzle too hard that is not.
    fn judge(
        self,
        position: &dyn Position,
        puzzle: &Puzzle,
        solution: &Grid,
        budget: &Budget,
    ) -> Result<Ordering, Stopped> {
        match self.enough() {
            Some(method) if solves(position.fork().as_mut(), method, budget)? => {
                Ok(Ordering::Equal)
            }
            Some(_) => Ok(Ordering::Greater),
            None if self == Self::Grade(Grade::Expert) && !has_fish(puzzle.rules(), position) => {
                Ok(Ordering::Greater)
            }
            None => self.compare(puzzle, solution, budget),
        }
    }
}

fn solves(position: &mut dyn Position, method: Method, budget: &Budget) -> Result<bool, Stopped> {
    if !position.is_solved() {
        position.close(method, budget)?;
    }
    Ok(position.is_solved())
}

fn has_fish(rules: &Rules, position: &dyn Position) -> bool {
    let mut columns = vec![0_u128; rules.cell_count()];
    for (cell, digit) in position.open() {
        let (row, column) = rules.position(cell);
        columns[digit.index() * rules.size() + row] |= 1 << column;
    }
    let mut rows = Vec::with_capacity(rules.size());
    columns.chunks(rules.size()).any(|of_digit| {
        rows.clear();
        rows.extend(of_digit.iter().filter(|&&columns| columns != 0));
        // With fewer open rows, a fish is a single the other way round.
        rows.len() >= 4 && hall::smallest(&rows, usize::MAX).is_some()
    })
}
