//! Steps: a pattern, spelled out as premises, regions and effects.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Technique;
use super::board::{CandidateBoard, Contradiction, Slot};
use super::nested::Link;
use super::pattern::Pattern;
use super::subsets::{Subset, View};
use crate::model::{Cell, Clue, Digit, RegionKind, Rules};

/// The claim of a step: if each cell holds one digit, these regions repeat none and the premises
/// are true, then so is every effect. With no effect, the claim is that this cannot be.
///
/// To state one of your own, fill in the fields of [`Inference::default`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Inference {
    /// What has to be known beforehand.
    pub premises: Vec<Clue>,
    /// Places in [`Rules::regions`].
    pub regions: Vec<usize>,
    /// What is known afterwards.
    pub effects: Vec<Clue>,
}

/// The familiar name of a step. Simpler kinds compare as less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum StepKind {
    /// A digit has one place in a full region.
    HiddenSingle,
    /// A cell has one candidate.
    NakedSingle,
    /// A box confines a digit to one row or column.
    Pointing,
    /// A row or column confines a digit to one box.
    Claiming,
    /// Any other full region confines a digit to its overlap with another region.
    Locked,
    /// This many cells of a region can hold only as many digits.
    NakedSubset(usize),
    /// This many digits of a full region fit only as many cells.
    HiddenSubset(usize),
    /// In this many rows, a digit fits only as many columns, or the other way round.
    Fish(usize),
    /// A candidate leads to a contradiction by singles.
    Chain,
    /// A candidate leads to a contradiction by singles and inner chains, with this many
    /// assumptions open at once.
    NestedChain(u32),
    /// The puzzle has no solution.
    Contradiction,
}

impl fmt::Display for StepKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut subset = |manner: &str, size: usize| match size {
            2 => write!(f, "{manner} pair"),
            3 => write!(f, "{manner} triple"),
            4 => write!(f, "{manner} quad"),
            5 => write!(f, "{manner} quint"),
            _ => write!(f, "{manner} subset of {size}"),
        };
        let name = match *self {
            Self::HiddenSingle => "hidden single",
            Self::NakedSingle => "naked single",
            Self::Pointing => "pointing",
            Self::Claiming => "claiming",
            Self::Locked => "locked candidates",
            Self::NakedSubset(size) => return subset("naked", size),
            Self::HiddenSubset(size) => return subset("hidden", size),
            Self::Fish(2) => "X-wing",
            Self::Fish(3) => "swordfish",
            Self::Fish(4) => "jellyfish",
            Self::Fish(size) => return write!(f, "fish of {size}"),
            Self::Chain => "chain",
            Self::NestedChain(depth) => return write!(f, "chain of depth {depth}"),
            Self::Contradiction => "contradiction",
        };
        f.write_str(name)
    }
}

impl Serialize for StepKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// One deduction.
///
/// ```
/// use cluesat::deduce::{StepKind, Technique, Techniques, explain};
/// use cluesat::model::{Budget, Puzzle, Rules};
///
/// let rules = Rules::classic(4)?;
/// let puzzle = Puzzle::parse(&rules, "..1.3.....32....")?;
/// let step = &explain(&puzzle, Techniques::all(), &Budget::unlimited()).steps[0];
/// assert_eq!((step.technique(), step.kind()), (Technique::Singles, StepKind::HiddenSingle));
/// let inference = step.inference();
/// assert_eq!(rules.regions()[inference.regions[0]].to_string(), "box 1");
/// assert_eq!(inference.effects[0].name(&rules), "r2c2=1");
/// assert!(step.chain().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub(super) pattern: Pattern,
    kind: StepKind,
    inference: Inference,
}

impl Step {
    /// Spells out a pattern on the board where it was found.
    pub(super) fn new(board: &CandidateBoard, pattern: Pattern) -> Self {
        let (premises, regions) = support(board, &pattern);
        let effects = pattern.effects(board);
        let kind =
            if effects.is_empty() { StepKind::Contradiction } else { kind(board.rules, &pattern) };
        Self { pattern, kind, inference: Inference { premises, regions, effects } }
    }

    /// The rule that it applies.
    pub fn technique(&self) -> Technique {
        self.pattern.technique()
    }

    /// Its familiar name.
    pub fn kind(&self) -> StepKind {
        self.kind
    }

    /// Its premises, regions and effects.
    pub fn inference(&self) -> &Inference {
        &self.inference
    }

    /// For a chain, the assumption and then each placement that follows, with the candidates that
    /// inner chains remove in between. Otherwise nothing.
    pub fn chain(&self) -> Vec<Clue> {
        let given = |(cell, digit)| Clue::Given(cell, digit);
        match &self.pattern {
            Pattern::Chain(chain) => {
                let links = chain.links.iter().map(|link| (link.cell, link.digit));
                std::iter::once((chain.cell, chain.digit)).chain(links).map(given).collect()
            }
            Pattern::Nest(nest) => {
                let links = nest.links.iter().map(Link::effect);
                std::iter::once(given(nest.assumed)).chain(links).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn kind(rules: &Rules, pattern: &Pattern) -> StepKind {
    use RegionKind::{Box, Column, Piece, Row};
    match pattern {
        Pattern::Single(single) if single.slot.region().is_some() => StepKind::HiddenSingle,
        Pattern::Single(_) => StepKind::NakedSingle,
        Pattern::Locked(locked) => {
            match [locked.base, locked.cover].map(|region| rules.regions()[region].kind()) {
                [Box | Piece, Row | Column] => StepKind::Pointing,
                [Row | Column, Box | Piece] => StepKind::Claiming,
                _ => StepKind::Locked,
            }
        }
        Pattern::Subset(Subset { view: View::Cells(_), set }) => StepKind::NakedSubset(set.len()),
        Pattern::Subset(Subset { view: View::Digits(_), set }) => StepKind::HiddenSubset(set.len()),
        Pattern::Subset(Subset { set, .. }) => StepKind::Fish(set.len()),
        Pattern::Chain(_) => StepKind::Chain,
        Pattern::Nest(nest) => StepKind::NestedChain(nest.depth()),
        Pattern::Contradiction(_) => StepKind::Contradiction,
    }
}

/// The premises and regions of a pattern.
fn support(board: &CandidateBoard, pattern: &Pattern) -> (Vec<Clue>, Vec<usize>) {
    fn ruled_out(candidates: impl IntoIterator<Item = (Cell, Digit)>) -> Vec<Clue> {
        candidates.into_iter().map(|(cell, digit)| Clue::RuledOut(cell, digit)).collect()
    }
    let rules = board.rules;
    match pattern {
        Pattern::Single(single) => match single.slot {
            Slot::Cell(_) => seen_digits(board, single.rivals(board)),
            Slot::Place(region, _) => (ruled_out(single.rivals(board)), vec![region]),
        },
        Pattern::Locked(locked) => {
            (ruled_out(locked.rivals(rules)), vec![locked.base, locked.cover])
        }
        Pattern::Subset(subset) => (ruled_out(subset.rivals(rules)), subset.regions(rules)),
        Pattern::Chain(chain) => {
            let (rivals, regions) = chain.support(board);
            (ruled_out(rivals), regions)
        }
        Pattern::Nest(nest) => (ruled_out(nest.premises.iter().copied()), nest.regions.clone()),
        &Pattern::Contradiction(Contradiction::Clash { region, cells, digit }) => {
            (cells.map(|cell| Clue::Given(cell, digit)).into(), vec![region])
        }
        &Pattern::Contradiction(Contradiction::Empty(slot)) => match slot {
            Slot::Cell(_) => seen_digits(board, slot.choices(rules)),
            Slot::Place(region, _) => (ruled_out(slot.choices(rules)), vec![region]),
        },
    }
}

/// Accounts for each lost candidate of a cell by a peer that holds the digit, where there is one.
fn seen_digits(
    board: &CandidateBoard,
    lost: impl Iterator<Item = (Cell, Digit)>,
) -> (Vec<Clue>, Vec<usize>) {
    let (mut premises, mut regions) = (Vec::new(), Vec::new());
    for (cell, digit) in lost {
        let mut own = board.rules.regions_of(cell).iter();
        match own.find_map(|&region| Some((region, board.holder(region, digit)?))) {
            Some((region, peer)) => {
                premises.push(Clue::Given(peer, digit));
                regions.push(region);
            }
            None => premises.push(Clue::RuledOut(cell, digit)),
        }
    }
    regions.sort_unstable();
    regions.dedup();
    (premises, regions)
}
