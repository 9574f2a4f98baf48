//! Subsets and fish: the one rule of [`hall`], on four views of the board.

use itertools::iproduct;

use super::board::CandidateBoard;
use super::hall::{self, HallSet, ones};
use crate::model::{Cell, Digit, Rules};

/// A table of candidates in which each member takes one value, and no two take the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum View {
    /// The cells of a region take digits: naked subsets.
    Cells(usize),
    /// The digits of a full region take cells: hidden subsets.
    Digits(usize),
    /// For one digit, rows take columns: fish.
    Rows(Digit),
    /// For one digit, columns take rows: fish.
    Columns(Digit),
}

impl View {
    fn members(self, rules: &Rules) -> usize {
        match self {
            Self::Cells(region) => rules.regions()[region].cells().len(),
            _ => rules.size(),
        }
    }

    /// The candidate that stands for a member taking a value.
    fn candidate(self, rules: &Rules, member: usize, value: usize) -> (Cell, Digit) {
        let cell = |region: usize, place: usize| rules.regions()[region].cells()[place];
        match self {
            Self::Cells(region) => (cell(region, member), Digit::from_index(value)),
            Self::Digits(region) => (cell(region, value), Digit::from_index(member)),
            Self::Rows(digit) => (rules.cell_at(member, value), digit),
            Self::Columns(digit) => (rules.cell_at(value, member), digit),
        }
    }

    /// The values that a member can still take.
    fn options(self, board: &CandidateBoard, member: usize) -> u128 {
        let candidate = |value| self.candidate(board.rules, member, value);
        match self {
            Self::Cells(_) => board.candidates(candidate(0).0).bits(),
            _ => (0..board.rules.size())
                .rfold(0, |bits, value| bits << 1 | u128::from(board.has(candidate(value)))),
        }
    }
}

/// A Hall set of a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Subset {
    pub(super) view: View,
    pub(super) set: HallSet,
}

impl Subset {
    /// The candidates that must be gone: the members' other values.
    pub(super) fn rivals(self, rules: &Rules) -> impl Iterator<Item = (Cell, Digit)> + '_ {
        let others = ones(!self.set.values).take_while(|&value| value < rules.size());
        iproduct!(ones(self.set.members), others)
            .map(move |(member, value)| self.view.candidate(rules, member, value))
    }

    /// The candidates that go: the set's values, in other members.
    pub(super) fn victims<'b>(
        self,
        board: &'b CandidateBoard,
    ) -> impl Iterator<Item = (Cell, Digit)> + 'b {
        let members = self.view.members(board.rules);
        iproduct!(ones(!self.set.members).take_while(move |&m| m < members), ones(self.set.values))
            .map(move |(member, value)| self.view.candidate(board.rules, member, value))
            .filter(|&candidate| board.has(candidate))
    }

    /// The regions that the argument needs.
    pub(super) fn regions(self, rules: &Rules) -> Vec<usize> {
        let lines = |first_member: usize, first_value: usize| {
            let members = ones(self.set.members).map(|member| first_member + member);
            members.chain(ones(self.set.values).map(|value| first_value + value)).collect()
        };
        match self.view {
            View::Cells(region) | View::Digits(region) => vec![region],
            View::Rows(_) => lines(0, rules.size()),
            View::Columns(_) => lines(rules.size(), 0),
        }
    }
}

/// The smallest subset, naked before hidden.
pub(super) fn find_subset(board: &CandidateBoard) -> Option<Subset> {
    let naked = (0..board.rules.regions().len()).map(View::Cells);
    let naked = naked.filter(|view| view.members(board.rules) > 2);
    smallest(board, naked.chain(board.full_regions().map(View::Digits)))
}

/// The smallest fish.
pub(super) fn find_fish(board: &CandidateBoard) -> Option<Subset> {
    let digits = board.rules.digits();
    smallest(board, digits.flat_map(|digit| [View::Rows(digit), View::Columns(digit)]))
}

fn smallest(board: &CandidateBoard, views: impl Iterator<Item = View>) -> Option<Subset> {
    let mut best: Option<Subset> = None;
    let mut options = Vec::new();
    for view in views {
        options.clear();
        options.extend((0..view.members(board.rules)).map(|member| view.options(board, member)));
        let bound = best.map_or(usize::MAX, |best| best.set.len());
        if let Some(set) = hall::smallest(&options, bound).filter(|set| set.len() < bound) {
            best = Some(Subset { view, set });
            // Anything smaller is a single.
            if set.len() <= 2 {
                break;
            }
        }
    }
    best
}
