//! Nested chains: where the singles of a chain are stuck, an inner chain removes a candidate.
//!
//! The [ratings](super::rating) tell quickly which candidate can be refuted. The refutation is then
//! played through on a board, and keeps only the links that its contradiction rests on.

use itertools::Itertools;

use super::board::{CandidateBoard, Contradiction, Slot};
use super::chains::{self, Chain, Choice, Trace};
use super::rating::{self, Candidate};
use super::singles::Single;
use crate::model::{Budget, Clue, Stopped};

/// A chain of any depth, with what it needs of the board on which it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Nest {
    pub(super) assumed: Candidate,
    pub(super) links: Vec<Link>,
    pub(super) empty: Slot,
    /// The candidates that must be gone beforehand.
    pub(super) premises: Vec<Candidate>,
    pub(super) regions: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Link {
    Single(Single),
    Refuted(Nest),
}

impl Link {
    pub(super) fn effect(&self) -> Clue {
        match self {
            Self::Single(single) => Clue::Given(single.cell, single.digit),
            Self::Refuted(inner) => Clue::RuledOut(inner.assumed.0, inner.assumed.1),
        }
    }
}

impl Nest {
    /// How many assumptions are open at once.
    pub(super) fn depth(&self) -> u32 {
        let inner = self.links.iter().map(|link| match link {
            Link::Single(_) => 0,
            Link::Refuted(inner) => inner.depth(),
        });
        1 + inner.max().unwrap_or(0)
    }

    fn flat(board: &CandidateBoard, chain: &Chain) -> Self {
        let (premises, regions) = chain.support(board);
        let links = chain.links.iter().copied().map(Link::Single).collect();
        Self { assumed: (chain.cell, chain.digit), links, empty: chain.empty, premises, regions }
    }
}

/// A chain of the least depth, from 2 to `deepest`, on a board with no single and no flat chain.
pub(super) fn find(
    board: &CandidateBoard,
    deepest: u32,
    choice: Choice,
    budget: &Budget,
) -> Result<Option<Nest>, Stopped> {
    let found = rating::refutable(board, 2..=deepest, budget)?;
    found.map(|(candidate, depth)| refute(board, candidate, depth, choice, budget)).transpose()
}

/// Plays through the refutation of a candidate that is known to have one of this depth.
fn refute(
    start: &CandidateBoard,
    assumed: Candidate,
    depth: u32,
    choice: Choice,
    budget: &Budget,
) -> Result<Nest, Stopped> {
    let (mut board, mut trace) = (start.clone(), Trace::new(start.rules));
    let mut links = Vec::new();
    board.apply(Clue::Given(assumed.0, assumed.1), &mut trace);
    loop {
        if let Some(Contradiction::Empty(slot)) = board.contradiction() {
            return Ok(trimmed(start, assumed, links, slot, &trace));
        }
        let link = match trace.forced.pop_front().map(|slot| Single::in_slot(&board, slot)) {
            Some(None) => continue,
            Some(Some(single)) => Link::Single(single),
            None => Link::Refuted(match chains::find(&board, choice, budget)? {
                Some(chain) => Nest::flat(&board, &chain),
                None => find(&board, depth - 1, choice, budget)?
                    .expect("a fixed point does not depend on the order of the steps"),
            }),
        };
        trace.current = Some(links.len() as u16);
        board.apply(link.effect(), &mut trace);
        links.push(link);
    }
}

/// Goes back from the empty slot, and asks why each candidate that matters is gone.
fn trimmed(
    start: &CandidateBoard,
    assumed: Candidate,
    links: Vec<Link>,
    empty: Slot,
    trace: &Trace,
) -> Nest {
    let rules = start.rules;
    let (mut premises, mut regions) = (Vec::new(), Vec::from_iter(empty.region()));
    let mut needed = vec![false; links.len()];
    let mut gone = empty.choices(rules).collect_vec();
    while let Some(candidate) = gone.pop() {
        if !start.has(candidate) {
            premises.push(candidate);
            continue;
        }
        let cause = trace.cause(candidate);
        let cell = cause.map_or(assumed.0, |index| links[index].effect().cell());
        if cell != candidate.0 {
            let shared = |region: &&usize| rules.regions_of(candidate.0).contains(region);
            regions.extend(rules.regions_of(cell).iter().find(shared));
        }
        let Some(index) = cause.filter(|&index| !std::mem::replace(&mut needed[index], true))
        else {
            continue;
        };
        match &links[index] {
            Link::Single(single) => {
                gone.extend(single.rivals(start));
                regions.extend(single.slot.region());
            }
            Link::Refuted(inner) => {
                gone.extend(&inner.premises);
                regions.extend(&inner.regions);
            }
        }
    }
    Nest {
        assumed,
        links: links
            .into_iter()
            .zip(needed)
            .filter_map(|(link, kept)| kept.then_some(link))
            .collect(),
        empty,
        premises: premises.into_iter().sorted_unstable().dedup().collect(),
        regions: regions.into_iter().sorted_unstable().dedup().collect(),
    }
}
