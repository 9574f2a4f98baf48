//! The candidates that are left.
//!
//! A placed digit is its cell's only candidate and no candidate of any peer. Until there is a
//! contradiction, `places` counts the candidates of each digit that a full region still lacks.

use crate::model::{Cell, Clue, Digit, DigitSet, Puzzle, Rules};

/// In `places`: the region has the digit already, or is not full and so need not have it.
const SETTLED: u8 = u8::MAX;

/// Something that must hold exactly one candidate in the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    /// A cell needs a digit.
    Cell(Cell),
    /// A full region needs a place for the digit.
    Place(usize, Digit),
}

impl Slot {
    /// Every way to fill the slot on an empty board.
    pub(super) fn choices(self, rules: &Rules) -> impl Iterator<Item = (Cell, Digit)> + '_ {
        (0..rules.size()).map(move |index| match self {
            Self::Cell(cell) => (cell, Digit::from_index(index)),
            Self::Place(region, digit) => (rules.regions()[region].cells()[index], digit),
        })
    }

    /// The region that the slot speaks of.
    pub(super) fn region(self) -> Option<usize> {
        match self {
            Self::Cell(_) => None,
            Self::Place(region, _) => Some(region),
        }
    }
}

/// Why a board has no solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Contradiction {
    /// Two clues of a region are the same digit.
    Clash { region: usize, cells: [Cell; 2], digit: Digit },
    /// A slot has no candidate.
    Empty(Slot),
}

/// Hears what a change to the board brings about.
pub(super) trait Watcher {
    /// A candidate has gone.
    fn removed(&mut self, _cell: Cell, _digit: Digit) {}
    /// A slot is down to one candidate.
    fn forced(&mut self, _slot: Slot) {}
}

impl Watcher for () {}

#[derive(Clone, Debug)]
pub(super) struct CandidateBoard<'r> {
    pub(super) rules: &'r Rules,
    candidates: Vec<DigitSet>,
    placed: Vec<Option<Digit>>,
    /// Indexed by region, then digit.
    places: Vec<u8>,
    contradiction: Option<Contradiction>,
}

impl<'r> CandidateBoard<'r> {
    /// Places the clues, and takes their digits from their peers.
    pub(super) fn new(puzzle: &'r Puzzle) -> Self {
        let rules = puzzle.rules();
        let mut board = Self {
            rules,
            candidates: rules.cells().map(|cell| puzzle.allowed(cell)).collect(),
            placed: rules.cells().map(|cell| puzzle.given(cell)).collect(),
            places: vec![SETTLED; rules.regions().len() * rules.size()],
            contradiction: None,
        };
        let regions = 0..rules.regions().len();
        let held: Vec<DigitSet> = regions.map(|region| board.apply_clues_of(region)).collect();
        if let Some(cell) = rules.cells().find(|&cell| board.candidates(cell).is_empty()) {
            board.fail(Contradiction::Empty(Slot::Cell(cell)));
        }
        for region in board.full_regions() {
            let counts = &mut board.places[region * rules.size()..][..rules.size()];
            let missing = rules.all_digits() - held[region];
            missing.iter().for_each(|digit| counts[digit.index()] = 0);
            for cell in rules.regions()[region].cells() {
                (board.candidates[cell.index()] & missing)
                    .iter()
                    .for_each(|digit| counts[digit.index()] += 1);
            }
            if let Some(digit) = missing.iter().find(|digit| counts[digit.index()] == 0) {
                board.fail(Contradiction::Empty(Slot::Place(region, digit)));
            }
        }
        board
    }

    /// Takes the digits of a region's clues from its other cells, and returns them.
    fn apply_clues_of(&mut self, region: usize) -> DigitSet {
        let cells = self.rules.regions()[region].cells();
        let mut held = DigitSet::EMPTY;
        for &cell in cells {
            let Some(digit) = self.placed(cell) else { continue };
            if held.contains(digit)
                && let Some(first) = self.holder(region, digit)
            {
                self.fail(Contradiction::Clash { region, cells: [first, cell], digit });
            }
            held.insert(digit);
        }
        for cell in cells.iter().filter(|cell| self.placed[cell.index()].is_none()) {
            self.candidates[cell.index()] -= held;
        }
        held
    }

    /// Becomes a copy of another board of the same rules, with no allocation.
    pub(super) fn copy_from(&mut self, other: &Self) {
        self.candidates.copy_from_slice(&other.candidates);
        self.placed.copy_from_slice(&other.placed);
        self.places.copy_from_slice(&other.places);
        self.contradiction = other.contradiction;
    }

    pub(super) fn candidates(&self, cell: Cell) -> DigitSet {
        self.candidates[cell.index()]
    }

    pub(super) fn has(&self, (cell, digit): (Cell, Digit)) -> bool {
        self.candidates(cell).contains(digit)
    }

    pub(super) fn candidates_of(&self, slot: Slot) -> impl Iterator<Item = (Cell, Digit)> + '_ {
        slot.choices(self.rules).filter(|&choice| self.has(choice))
    }

    pub(super) fn placed(&self, cell: Cell) -> Option<Digit> {
        self.placed[cell.index()]
    }

    /// The first cell of a region in which a digit is placed.
    pub(super) fn holder(&self, region: usize, digit: Digit) -> Option<Cell> {
        let cells = self.rules.regions()[region].cells();
        cells.iter().copied().find(|&cell| self.placed(cell) == Some(digit))
    }

    pub(super) fn open_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        self.rules.cells().filter(|&cell| self.placed(cell).is_none())
    }

    /// The full regions in the order that a person scans them: rows and columns last.
    pub(super) fn full_regions(&self) -> impl Iterator<Item = usize> + use<'r> {
        let (rules, lines) = (self.rules, 2 * self.rules.size());
        let regions = (lines..rules.regions().len()).chain(0..lines);
        regions.filter(|&region| rules.is_full(&rules.regions()[region]))
    }

    /// Each digit that a full region lacks, with its number of places.
    pub(super) fn missing(&self, region: usize) -> impl Iterator<Item = (Digit, u8)> + '_ {
        let counts = self.places[region * self.rules.size()..].iter().copied();
        self.rules.digits().zip(counts).filter(|&(_, count)| count != SETTLED)
    }

    /// The first contradiction that arose.
    pub(super) fn contradiction(&self) -> Option<Contradiction> {
        self.contradiction
    }

    /// Places or removes a digit, which must be a candidate of an open cell.
    pub(super) fn apply(&mut self, effect: Clue, watcher: &mut impl Watcher) {
        let (cell, digit) = (effect.cell(), effect.digit());
        debug_assert!(self.has((cell, digit)) && self.placed(cell).is_none());
        if let Clue::RuledOut(..) = effect {
            return self.remove(cell, digit, watcher);
        }
        let rules = self.rules;
        self.placed[cell.index()] = Some(digit);
        for &region in rules.regions_of(cell) {
            self.places[region * rules.size() + digit.index()] = SETTLED;
        }
        for &peer in rules.peers(cell) {
            if self.has((peer, digit)) {
                self.remove(peer, digit, watcher);
            }
        }
        for other in (self.candidates(cell) - DigitSet::only(digit)).iter() {
            self.remove(cell, other, watcher);
        }
    }

    fn remove(&mut self, cell: Cell, digit: Digit, watcher: &mut impl Watcher) {
        self.candidates[cell.index()].remove(digit);
        watcher.removed(cell, digit);
        if self.placed(cell).is_none() {
            self.notice(Slot::Cell(cell), self.candidates(cell).len(), watcher);
        }
        for &region in self.rules.regions_of(cell) {
            let count = &mut self.places[region * self.rules.size() + digit.index()];
            if *count != SETTLED {
                *count -= 1;
                let left = usize::from(*count);
                self.notice(Slot::Place(region, digit), left, watcher);
            }
        }
    }

    fn notice(&mut self, slot: Slot, candidates_left: usize, watcher: &mut impl Watcher) {
        match candidates_left {
            0 => self.fail(Contradiction::Empty(slot)),
            1 => watcher.forced(slot),
            _ => {}
        }
    }

    fn fail(&mut self, contradiction: Contradiction) {
        self.contradiction.get_or_insert(contradiction);
    }
}
