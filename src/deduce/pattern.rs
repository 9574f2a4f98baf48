//! Finding the simplest step, in a form that is cheap enough for grading.

use super::board::{CandidateBoard, Contradiction};
use super::chains::{self, Chain, Choice};
use super::locked::{self, Locked};
use super::nested::{self, Nest};
use super::singles::{self, Single};
use super::subsets::{self, Subset, View};
use super::{Technique, Techniques};
use crate::model::{Budget, Clue, Stopped};

/// The pattern behind a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Pattern {
    Single(Single),
    Locked(Locked),
    Subset(Subset),
    Chain(Chain),
    Nest(Nest),
    Contradiction(Contradiction),
}

impl Pattern {
    pub(super) fn simplest(
        board: &CandidateBoard,
        using: Techniques,
        choice: Choice,
        budget: &Budget,
    ) -> Result<Option<Self>, Stopped> {
        if let Some(contradiction) = board.contradiction() {
            return Ok(Some(Self::Contradiction(contradiction)));
        }
        if board.open_cells().next().is_none() {
            return Ok(None);
        }
        for technique in using.iter() {
            budget.check()?;
            let found = match technique {
                Technique::Singles => singles::find(board).map(Self::Single),
                Technique::Locked => locked::find(board).map(Self::Locked),
                Technique::Subsets => subsets::find_subset(board).map(Self::Subset),
                Technique::Fish => subsets::find_fish(board).map(Self::Subset),
                Technique::Chains => chains::find(board, choice, budget)?.map(Self::Chain),
            };
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(nested::find(board, using.depth(board.rules), choice, budget)?.map(Self::Nest))
    }

    pub(super) fn technique(&self) -> Technique {
        match self {
            Self::Single(_) | Self::Contradiction(_) => Technique::Singles,
            Self::Locked(_) => Technique::Locked,
            Self::Subset(Subset { view: View::Cells(_) | View::Digits(_), .. }) => {
                Technique::Subsets
            }
            Self::Subset(_) => Technique::Fish,
            Self::Chain(_) | Self::Nest(_) => Technique::Chains,
        }
    }

    /// What the pattern changes on the board where it was found. A contradiction changes nothing.
    pub(super) fn effects(&self, board: &CandidateBoard) -> Vec<Clue> {
        let ruled_out = |(cell, digit)| Clue::RuledOut(cell, digit);
        match self {
            Self::Contradiction(_) => Vec::new(),
            Self::Subset(subset) if subset.set.is_overfull() => Vec::new(),
            Self::Single(single) => vec![Clue::Given(single.cell, single.digit)],
            Self::Locked(locked) => locked.victims(board).map(ruled_out).collect(),
            Self::Subset(subset) => subset.victims(board).map(ruled_out).collect(),
            Self::Chain(chain) => vec![Clue::RuledOut(chain.cell, chain.digit)],
            Self::Nest(nest) => vec![ruled_out(nest.assumed)],
        }
    }
}
