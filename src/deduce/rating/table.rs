//! A board's open candidates as [bit strings](super::bits): placing one is then an AND and an OR.

use fearless_simd::Simd;

use super::bits::{Bits, Fields, VECTOR_BITS};
use super::position::Candidate;
use crate::deduce::board::{CandidateBoard, Slot};
use crate::model::Grid;

/// In `numbers`: the candidate was not open.
const ABSENT: u16 = u16::MAX;

/// The open slots, each with the bit at which its field starts and its length.
pub(super) struct SlotLayout(Vec<(Slot, usize, usize)>);

impl SlotLayout {
    /// Puts the shortest fields first, so that the assumptions with most consequences are tried
    /// first. There is no layout if a field would be longer than a word.
    pub(super) fn of(board: &CandidateBoard) -> Option<Self> {
        let mut slots = Vec::with_capacity(4 * board.rules.cell_count());
        slots.extend(board.open_cells().map(|at| (Slot::Cell(at), 0, board.candidates(at).len())));
        for region in board.full_regions() {
            let field = |(digit, places)| (Slot::Place(region, digit), 0, usize::from(places));
            slots.extend(board.missing(region).map(field));
        }
        slots.sort_by_key(|&(.., length)| length);
        let mut end = 0_usize;
        for (_, start, length) in &mut slots {
            *start = if end % 64 + *length > 64 { end.next_multiple_of(64) } else { end };
            end = *start + *length;
        }
        slots.last().is_none_or(|&(.., length)| length <= 64).then_some(Self(slots))
    }

    pub(super) fn vectors(&self) -> usize {
        self.0.last().map_or(0, |(_, start, length)| (start + length).div_ceil(VECTOR_BITS))
    }
}

/// The candidates that are left, and those of them that are placed.
#[derive(Clone, Copy)]
pub(super) struct State<S: Simd, const N: usize> {
    pub(super) alive: Bits<S, N>,
    pub(super) placed: Bits<S, N>,
}

impl<S: Simd, const N: usize> State<S, N> {
    #[inline(always)]
    pub(super) fn open(&self) -> Bits<S, N> {
        self.alive.without(&self.placed)
    }

    /// This with a candidate placed, but not the singles that follow.
    #[inline(always)]
    pub(super) fn with(&self, entry: &Entry<S, N>) -> Self {
        Self { alive: self.alive.without(&entry.rivals), placed: self.placed.or(&entry.own) }
    }
}

/// A candidate's own bits, and those of the candidates that it rules out.
#[derive(Clone, Copy)]
pub(super) struct Entry<S: Simd, const N: usize> {
    pub(super) own: Bits<S, N>,
    pub(super) rivals: Bits<S, N>,
}

pub(super) struct Table<S: Simd, const N: usize> {
    pub(super) simd: S,
    pub(super) fields: Fields<S, N>,
    /// The bits of a known solution. While they are all alive, no trial of one can succeed.
    pub(super) solution: Bits<S, N>,
    /// The candidates in the order of their first bits, each with that bit.
    pub(super) candidates: Vec<(Candidate, usize)>,
    entries: Vec<Entry<S, N>>,
    /// The place in `candidates` that each bit stands for.
    owners: Vec<u16>,
    /// The same, by cell and then digit.
    numbers: Vec<u16>,
    size: usize,
}

impl<S: Simd, const N: usize> Table<S, N> {
    /// The table of a board with no contradiction, and the state of that board.
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        board: &CandidateBoard,
        layout: &SlotLayout,
        solution: Option<&Grid>,
    ) -> (Self, State<S, N>) {
        let (rules, none) = (board.rules, Bits::none(simd));
        let mut table = Self {
            simd,
            fields: Fields::none(simd),
            solution: none,
            candidates: Vec::with_capacity(N * VECTOR_BITS / 4),
            entries: Vec::with_capacity(N * VECTOR_BITS / 4),
            owners: vec![0; N * VECTOR_BITS],
            numbers: vec![ABSENT; rules.cell_count() * rules.size()],
            size: rules.size(),
        };
        for &(slot, start, length) in &layout.0 {
            table.fields.add(start, length);
            for (candidate, bit) in board.candidates_of(slot).zip(start..) {
                let number =
                    &mut table.numbers[candidate.0.index() * table.size + candidate.1.index()];
                if *number == ABSENT {
                    *number = table.candidates.len() as u16;
                    table.candidates.push((candidate, bit));
                    table.entries.push(Entry { own: none, rivals: none });
                }
                table.owners[bit] = *number;
                table.entries[usize::from(*number)].own.insert(bit);
            }
        }
        let mut alive = none;
        for number in 0..table.candidates.len() {
            let ((cell, digit), _) = table.candidates[number];
            let mut rivals = none;
            for other in board.candidates(cell).iter() {
                rivals = table.joined(rivals, (cell, other));
            }
            for &peer in rules.peers(cell) {
                rivals = table.joined(rivals, (peer, digit));
            }
            let entry = &mut table.entries[number];
            entry.rivals = rivals.without(&entry.own);
            alive = alive.or(&entry.own);
            if solution.is_some_and(|grid| grid.digit(cell) == digit) {
                table.solution = table.solution.or(&entry.own);
            }
        }
        (table, State { alive, placed: none })
    }

    #[inline(always)]
    fn joined(&self, bits: Bits<S, N>, candidate: Candidate) -> Bits<S, N> {
        match self.entries.get(self.number(candidate)) {
            Some(entry) => bits.or(&entry.own),
            None => bits,
        }
    }

    /// The place of a candidate in `candidates`, or one past their end if it was not open.
    #[inline(always)]
    pub(super) fn number(&self, (cell, digit): Candidate) -> usize {
        self.numbers[cell.index() * self.size + digit.index()].into()
    }

    #[inline(always)]
    pub(super) fn owner(&self, bit: usize) -> usize {
        self.owners[bit].into()
    }

    #[inline(always)]
    pub(super) fn entry(&self, number: usize) -> &Entry<S, N> {
        &self.entries[number]
    }

    /// The first single of a state with no empty slot.
    #[inline(always)]
    pub(super) fn single(&self, state: &State<S, N>) -> Option<&Entry<S, N>> {
        let bit = self.fields.first_single(&state.alive, &state.placed)?;
        Some(self.entry(self.owner(bit)))
    }

    /// The state with all singles placed, unless that empties a slot.
    #[inline(always)]
    pub(super) fn settled(&self, mut state: State<S, N>) -> Option<State<S, N>> {
        while !self.fields.has_empty(&state.alive) {
            let Some(single) = self.single(&state) else { return Some(state) };
            state = state.with(single);
        }
        None
    }
}
