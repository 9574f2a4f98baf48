//! Chains: assume a candidate, follow singles, and meet a contradiction.
//!
//! Singles are followed breadth first, and a chain keeps only those that its contradiction rests on.

use std::collections::VecDeque;

use itertools::Itertools;

use super::board::{CandidateBoard, Contradiction, Slot, Watcher};
use super::singles::Single;
use crate::model::{Budget, Cell, Clue, Digit, DigitSet, Rules, Stopped};

/// An assumption, the singles that follow from it, and the slot that they leave empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Chain {
    pub(super) cell: Cell,
    pub(super) digit: Digit,
    pub(super) links: Vec<Single>,
    pub(super) empty: Slot,
}

impl Chain {
    /// The candidates that must be gone beforehand, and the regions that the chain passes through.
    pub(super) fn support(&self, board: &CandidateBoard) -> (Vec<(Cell, Digit)>, Vec<usize>) {
        let rules = board.rules;
        let assumed = std::iter::once((self.cell, self.digit));
        let placed =
            assumed.chain(self.links.iter().map(|link| (link.cell, link.digit))).collect_vec();
        let slots = self.links.iter().map(|link| link.slot).chain([self.empty]);
        let mut regions = slots.clone().filter_map(Slot::region).unique().collect_vec();
        // Each rival of a link, with the placements that come before that link.
        let rivals = slots.enumerate().flat_map(|(index, slot)| {
            let (earlier, own) = (&placed[..=index], placed.get(index + 1));
            slot.choices(rules)
                .filter(move |choice| Some(choice) != own)
                .map(move |rival| (rival, earlier))
        });
        let (present, absent): (Vec<_>, Vec<_>) = rivals.partition(|&(rival, _)| board.has(rival));
        for (rival, earlier) in present {
            if !is_excluded(rules, rival, earlier, &regions) {
                regions.extend(regions_against(rules, rival, earlier).next());
            }
        }
        let needed = absent
            .into_iter()
            .filter(|&(rival, earlier)| !is_excluded(rules, rival, earlier, &regions));
        (needed.map(|(rival, _)| rival).unique().collect(), regions)
    }
}

/// The regions through which some placements rule a candidate out.
fn regions_against<'a>(
    rules: &'a Rules,
    (cell, digit): (Cell, Digit),
    placed: &'a [(Cell, Digit)],
) -> impl Iterator<Item = usize> + 'a {
    let same_digit = placed.iter().filter(move |&&(other, held)| held == digit && other != cell);
    let regions = same_digit.flat_map(|&(other, _)| rules.regions_of(other)).copied();
    regions.filter(move |region| rules.regions_of(cell).contains(region))
}

/// Whether some placements rule a candidate out, given just these regions.
fn is_excluded(
    rules: &Rules,
    candidate: (Cell, Digit),
    placed: &[(Cell, Digit)],
    regions: &[usize],
) -> bool {
    placed.iter().any(|&(cell, digit)| cell == candidate.0 && digit != candidate.1)
        || regions_against(rules, candidate, placed).any(|region| regions.contains(&region))
}

/// Which chain to return when there are several.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Choice {
    /// The one with the fewest links, for a reader.
    Shortest,
    /// The first found, for a grade.
    First,
}

pub(super) fn find(
    board: &CandidateBoard,
    choice: Choice,
    budget: &Budget,
) -> Result<Option<Chain>, Stopped> {
    let mut probe = Probe::new(board);
    let mut best: Option<Chain> = None;
    // Whatever follows from a harmless assumption is harmless too.
    let mut harmless = vec![DigitSet::EMPTY; board.rules.cell_count()];
    // Cells with few candidates give short chains soon, and those bound the later probes.
    for cell in board.open_cells().sorted_by_key(|&cell| board.candidates(cell).len()) {
        budget.check()?;
        for digit in (board.candidates(cell) - harmless[cell.index()]).iter() {
            let bound = best.as_ref().map_or(usize::MAX, |best| best.links.len());
            match probe.assume(cell, digit, bound) {
                Ending::Contradiction(empty) => {
                    let links = probe.links_behind(empty);
                    if links.len() < bound {
                        best = Some(Chain { cell, digit, links, empty });
                    }
                    if choice == Choice::First {
                        return Ok(best);
                    }
                }
                Ending::Harmless => probe
                    .links
                    .iter()
                    .for_each(|link| harmless[link.cell.index()].insert(link.digit)),
                Ending::TooDeep => {}
            }
        }
    }
    Ok(best)
}

enum Ending {
    Contradiction(Slot),
    Harmless,
    TooDeep,
}

/// A scratch copy of a board, on which to try assumptions.
struct Probe<'b, 'r> {
    start: &'b CandidateBoard<'r>,
    board: CandidateBoard<'r>,
    /// The singles placed since the assumption.
    links: Vec<Single>,
    trace: Trace,
}

/// Remembers why each candidate went, and which slots are down to one.
pub(super) struct Trace {
    size: usize,
    /// The link being applied, or `None` for the assumption.
    pub(super) current: Option<u16>,
    /// For each candidate that was removed, the link that did it.
    causes: Vec<Option<u16>>,
    pub(super) forced: VecDeque<Slot>,
}

impl Trace {
    pub(super) fn new(rules: &Rules) -> Self {
        let causes = vec![None; rules.cell_count() * rules.size()];
        Self { size: rules.size(), current: None, causes, forced: VecDeque::new() }
    }

    /// The link that removed a candidate, or `None` for the assumption.
    pub(super) fn cause(&self, (cell, digit): (Cell, Digit)) -> Option<usize> {
        self.causes[cell.index() * self.size + digit.index()].map(usize::from)
    }
}

impl Watcher for Trace {
    fn removed(&mut self, cell: Cell, digit: Digit) {
        self.causes[cell.index() * self.size + digit.index()] = self.current;
    }

    fn forced(&mut self, slot: Slot) {
        self.forced.push_back(slot);
    }
}

impl<'b, 'r> Probe<'b, 'r> {
    fn new(start: &'b CandidateBoard<'r>) -> Self {
        Self { start, board: start.clone(), links: Vec::new(), trace: Trace::new(start.rules) }
    }

    /// Follows an assumption for as many rounds as a chain of fewer than `bound` links can take.
    fn assume(&mut self, cell: Cell, digit: Digit, bound: usize) -> Ending {
        self.board.copy_from(self.start);
        self.links.clear();
        self.trace.forced.clear();
        self.trace.current = None;
        self.board.apply(Clue::Given(cell, digit), &mut self.trace);
        let (mut round, mut left_in_round) = (0, 0);
        loop {
            if let Some(Contradiction::Empty(slot)) = self.board.contradiction() {
                return Ending::Contradiction(slot);
            }
            if left_in_round == 0 {
                (round, left_in_round) = (round + 1, self.trace.forced.len());
            }
            let Some(slot) = self.trace.forced.pop_front() else { return Ending::Harmless };
            if round >= bound {
                return Ending::TooDeep;
            }
            left_in_round -= 1;
            if let Some(link) = Single::in_slot(&self.board, slot) {
                self.trace.current = Some(self.links.len() as u16);
                self.links.push(link);
                self.board.apply(Clue::Given(link.cell, link.digit), &mut self.trace);
            }
        }
    }

    /// The links that the emptying of a slot rests on, in order.
    fn links_behind(&self, empty: Slot) -> Vec<Single> {
        let mut needed = vec![false; self.links.len()];
        let need_cause = |needed: &mut [bool], rival| {
            if let Some(link) = self.trace.cause(rival).filter(|_| self.start.has(rival)) {
                needed[link] = true;
            }
        };
        empty.choices(self.start.rules).for_each(|rival| need_cause(&mut needed, rival));
        for (index, link) in self.links.iter().enumerate().rev() {
            if needed[index] {
                link.rivals(self.start).for_each(|rival| need_cause(&mut needed, rival));
            }
        }
        self.links.iter().zip(needed).filter_map(|(&link, needed)| needed.then_some(link)).collect()
    }
}
