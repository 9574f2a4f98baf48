//! Cutting the search of a pattern into parts.
//!
//! A part is a way to fill the first cells. They are far too many to list, so they come from many
//! depth-first walks that take turns.

use std::collections::VecDeque;

use itertools::Itertools;

use super::Pattern;
use crate::model::{Budget, Clue, Puzzle, Stopped};
use crate::search::near::sieve::Sieve;
use crate::search::with;
use crate::simd::Level;

/// The search is split until there are this many walks.
const WALKS: usize = 1024;

/// A piece of the search of a [`Pattern`].
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub(super) filled: Puzzle,
    done: f64,
}

impl Part {
    /// An estimate of the share of the search, from 0 to 1, that this part and those before it hold.
    pub(crate) fn done(&self) -> f64 {
        self.done
    }
}

/// Some filled cells, and the share of the search below them if all choices were equal.
type Node = (Puzzle, f64);

/// The parts of a [`Pattern`]. If the budget runs out, the last item says so.
pub(crate) struct Parts<'a> {
    pattern: &'a Pattern,
    sieve: Sieve,
    /// The number of cells that a part has filled.
    depth: usize,
    /// The stack of each walk, the next walk first.
    walks: VecDeque<Vec<Node>>,
    done: f64,
}

impl<'a> Parts<'a> {
    pub(super) fn new(
        pattern: &'a Pattern,
        root: Option<Puzzle>,
        depth: usize,
        budget: &Budget,
    ) -> Self {
        let walks = root.into_iter().map(|root| vec![(root, 1.0)]).collect();
        Self { pattern, sieve: Sieve::new(Level::current(), budget), depth, walks, done: 0.0 }
    }

    fn next_part(&mut self) -> Result<Option<Part>, Stopped> {
        while let Some(mut stack) = self.walks.pop_front() {
            while let Some((filled, share)) = stack.pop() {
                if filled.clue_count() == self.depth {
                    self.walks.extend((!stack.is_empty()).then_some(stack));
                    self.done += share;
                    return Ok(Some(Part { filled, done: self.done.min(1.0) }));
                }
                let children = self.children(&filled)?;
                if children.is_empty() {
                    self.done += share;
                }
                let share = share / children.len().max(1) as f64;
                let mut children = children.into_iter().map(|child| (child, share));
                let first = children.next();
                // While there is room, the other choices start walks of their own.
                if self.walks.len() < WALKS {
                    self.walks.extend(children.map(|child| vec![child]));
                } else {
                    stack.extend(children.rev());
                }
                stack.extend(first);
            }
        }
        Ok(None)
    }

    /// The ways to fill the next cell, the likeliest to lead to a unique puzzle first.
    fn children(&mut self, filled: &Puzzle) -> Result<Vec<Puzzle>, Stopped> {
        let is_marked = |clue: Clue| self.pattern.marks.given(clue.cell()) == Some(clue.digit());
        let follows_marks = filled.clues().all(is_marked);
        let live = self.pattern.live_clues(&mut self.sieve, filled)?;
        let rank = |&clue: &Clue| {
            let uses = filled.clues().filter(|earlier| earlier.digit() == clue.digit()).count();
            (!(follows_marks && is_marked(clue)), uses, scrambled(filled, clue))
        };
        let choices = self.pattern.choices(filled, &live).sorted_by_cached_key(rank);
        Ok(choices.map(|clue| with(filled, clue)).collect())
    }
}

/// A number to break ties with, the same on every machine.
fn scrambled(filled: &Puzzle, clue: Clue) -> u64 {
    let step = |sum: u64, clue: Clue| {
        (sum.rotate_left(23) ^ u64::from(clue.digit().get())).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    filled.clues().chain([clue, clue]).fold(0, step)
}

impl Iterator for Parts<'_> {
    type Item = Result<Part, Stopped>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_part().inspect_err(|_| self.walks.clear()).transpose()
    }
}
