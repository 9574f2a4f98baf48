//! The ways to add some clues to a puzzle that has lost others.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::minimality::keep_minimal;
use super::sieve::Sieve;
use super::{Path, pairs};
use crate::engine::{Engine, EngineError, Verdict};
use crate::model::{Cell, Clue, Grid, Puzzle};
use crate::search::with;

pub(super) struct Walk<'a> {
    pub start: &'a Puzzle,
    pub sieve: Sieve,
    pub engine: &'a mut dyn Engine,
    pub visit: &'a mut dyn FnMut(Puzzle, Grid) -> ControlFlow<()>,
    /// The sets of added clues that may still be tried.
    pub allowance: usize,
}

impl Walk<'_> {
    /// Adds `add` clues of `among` to `base`, in ascending order so that each set is met once.
    /// A break holds the path to go on from, unless the caller wants no more.
    pub(super) fn extend(
        &mut self,
        base: &Puzzle,
        add: usize,
        among: Option<&[Clue]>,
        first_cell: Option<Cell>,
        from: &[usize],
    ) -> Result<ControlFlow<Option<Path>>, EngineError> {
        let may_add = |clue: Clue| {
            let is_listed = among.is_none_or(|clues| clues.binary_search(&clue).is_ok());
            is_listed && first_cell.is_none_or(|first| clue.cell() >= first)
        };
        let found = match add {
            0 if base == self.start => Vec::new(),
            0 => match self.engine.check(base)? {
                Verdict::Unique(grid) => keep_minimal(self.engine, vec![(base.clone(), grid)])?,
                _ => Vec::new(),
            },
            1 => {
                let undoing = self.undoing(base);
                let wanted = |clue| may_add(clue) && Some(clue) != undoing;
                let unique = self.sieve.sort(self.engine, base, wanted)?.unique;
                let unique = unique.into_iter().map(|(clue, grid)| (with(base, clue), grid));
                keep_minimal(self.engine, unique.collect())?
            }
            _ => {
                // A clue that makes the puzzle unique already would leave the others redundant.
                let mut open = self.sieve.sort(self.engine, base, may_add)?.multiple;
                self.sieve.drop_those_implying(base, &mut open)?;
                let (&first, mut below) = from.split_first().unwrap_or((&0, &[]));
                // The last two clues are sought for several first ones at once, up to this one.
                let (mut sought, mut pairs) = (first, Vec::new().into_iter().peekable());
                for (index, &clue) in open.iter().enumerate().skip(first) {
                    let later = &open[index + 1..];
                    if later.len() < add - 1 || first_cell.is_some_and(|cell| clue.cell() > cell) {
                        break;
                    }
                    if self.allowance == 0 {
                        return Ok(ControlFlow::Break(Some(vec![index])));
                    }
                    let from = std::mem::take(&mut below);
                    self.allowance -= usize::from(from.is_empty());
                    let flow = if add == 2 {
                        if index == sought {
                            sought += pairs::firsts_at_once(later.len());
                            let found = self.minimal_pairs(base, &open[index..], sought - index)?;
                            pairs = found.into_iter().peekable();
                        }
                        let digit = Some(clue.digit());
                        self.show(
                            pairs.peeking_take_while(|(it, _)| it.given(clue.cell()) == digit),
                        )
                    } else {
                        self.extend(&with(base, clue), add - 1, Some(later), None, from)?
                    };
                    if let ControlFlow::Break(path) = flow {
                        return Ok(ControlFlow::Break(path.map(|p| [&[index], &p[..]].concat())));
                    }
                }
                Vec::new()
            }
        };
        Ok(self.show(found.into_iter()))
    }

    fn show(
        &mut self,
        mut found: impl Iterator<Item = (Puzzle, Grid)>,
    ) -> ControlFlow<Option<Path>> {
        found.try_for_each(|(puzzle, grid)| (self.visit)(puzzle, grid)).map_break(|()| None)
    }

    /// The minimal puzzles with two more of some clues, one of them among the first few, in order.
    fn minimal_pairs(
        &mut self,
        base: &Puzzle,
        clues: &[Clue],
        firsts: usize,
    ) -> Result<Vec<(Puzzle, Grid)>, EngineError> {
        let mut unique = self.sieve.unique_pairs(self.engine, base, clues, firsts)?;
        unique.retain(|(puzzle, _)| puzzle != self.start);
        keep_minimal(self.engine, unique)
    }

    /// The one clue that turns `base` back into the start, if there is one.
    fn undoing(&self, base: &Puzzle) -> Option<Clue> {
        let lost = |clue: &Clue| base.given(clue.cell()).is_none();
        let clue = self.start.clues().filter(lost).exactly_one().ok()?;
        (with(base, clue) == *self.start).then_some(clue)
    }
}
