//! Least images under the whole group: one search for the board, and one for each twist of it.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::{Group, product};
use crate::model::{Budget, DigitSet, Puzzle, Stopped};
use crate::symmetry::descent::Least;
use crate::symmetry::map::{Symmetry, allowed, digit_classes};
use crate::symmetry::reading::{Givens, Pencilmarks};
use crate::symmetry::{compose, identity};

/// The least image of a board among those that one twist leads to.
pub(super) struct Reached {
    pub(super) form: Puzzle,
    pub(super) map: Symmetry,
    pub(super) least: Least,
}

impl Reached {
    /// The order of the printed forms, which for pencilmarks is not that of [`Puzzle`].
    pub(super) fn order(&self, other: &Self) -> Ordering {
        if self.form.is_pencilmark() {
            return self.form.to_string().cmp(&other.form.to_string());
        }
        self.form.cmp(&other.form)
    }
}

impl Group {
    /// What is reached with no twist, and then with each.
    pub(super) fn descents(
        &self,
        puzzle: &Puzzle,
        budget: &Budget,
    ) -> Result<Vec<Reached>, Stopped> {
        assert!(*puzzle.rules() == self.rules, "the board has other rules than the group");
        self.prepare(budget)?;
        let relabellings = self.whole_relabellings();
        let descend = |board: &Puzzle| {
            let least = self.least(board, budget)?;
            let map = Symmetry::arranging(board, &least.arrangement, &relabellings.classes);
            Ok(Reached { form: map.apply(board), map, least })
        };
        let mut all = vec![descend(puzzle)?];
        for twist in &relabellings.twists {
            budget.check()?;
            let reached = descend(&twist.apply(puzzle))?;
            all.push(Reached { map: reached.map.after(twist), ..reached });
        }
        Ok(all)
    }

    /// Generators of the symmetries that leave a board as it is, and their number, both up to
    /// relabellings within its [idle classes](Self::idle_classes).
    pub(super) fn moves_keeping(
        &self,
        puzzle: &Puzzle,
        budget: &Budget,
    ) -> Result<(Vec<Symmetry>, BigUint), Stopped> {
        let mut twisted = self.descents(puzzle, budget)?;
        let Reached { form, map, least } = twisted.remove(0);
        twisted.retain(|other| other.form == form);
        let count = product(least.factors) * (1 + twisted.len());
        let classes = &self.whole_relabellings().classes;
        let arrangements = least.generators.iter().map(|moves| compose(moves, &least.arrangement));
        let maps = arrangements.map(|cells| Symmetry::arranging(puzzle, &cells, classes));
        let maps = maps.chain(twisted.into_iter().map(|other| other.map));
        Ok((maps.map(|other| other.inverse().after(&map)).collect(), count))
    }

    /// The sets of digits that neither the rules nor a board tell apart.
    pub(super) fn idle_classes(&self, puzzle: &Puzzle) -> impl Iterator<Item = DigitSet> + use<> {
        let cells = 0..self.rules.cell_count() as u16;
        let classes = digit_classes(puzzle, cells, &self.whole_relabellings().classes);
        classes.into_iter().map(|class| class.digits)
    }

    /// The twists, the identity among them, that move no cell and only relabel a board within the classes.
    pub(super) fn idle_twists(&self, puzzle: &Puzzle) -> usize {
        match self.whole_relabellings().in_place().next() {
            Some(_) => self.relabellings_between(puzzle, puzzle),
            None => 1,
        }
    }

    /// The twists, the identity among them, that move no cell and take `a` to a relabelling of `b`
    /// within the classes.
    pub(super) fn relabellings_between(&self, a: &Puzzle, b: &Puzzle) -> usize {
        let (relabellings, cells) = (self.whole_relabellings(), identity(self.rules.cell_count()));
        let labelled =
            |board: &Puzzle| Symmetry::arranging(board, &cells, &relabellings.classes).apply(board);
        let images = relabellings.in_place().map(|twist| labelled(&twist.apply(a)));
        let wanted = labelled(b);
        images.chain([labelled(a)]).filter(|image| *image == wanted).count()
    }

    /// The least image by the symmetries that need no twist, with cells for points.
    fn least(&self, puzzle: &Puzzle, budget: &Budget) -> Result<Least, Stopped> {
        let classes = &self.whole_relabellings().classes;
        let least = match (puzzle.givens(), self.lines) {
            (Some(givens), Some(lines)) => lines.least(givens, None, budget)?.map(|least| Least {
                arrangement: lines.on_cells(&least.arrangement),
                generators: least.generators.iter().map(|moves| lines.on_cells(moves)).collect(),
                factors: least.factors,
            }),
            (Some(givens), None) => {
                self.chain(budget)?.least(Givens::new(givens, false, classes), None, budget)?
            }
            (None, _) => {
                let allowed = allowed(puzzle);
                self.chain(budget)?.least(Pencilmarks::new(&allowed, classes), None, budget)?
            }
        };
        Ok(least.expect("only a claim can be beaten"))
    }
}
