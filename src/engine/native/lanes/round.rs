//! The vector half of a round.
//!
//! Propagation wants one vector for each cell, and a lane's stack wants whole boards. Between
//! rounds the boards lie in a form from which both are cheap to get: runs of 8 cells.
//!
//! ```text
//! row 8g + 0   lane 0, cells 8g..8g+8 | lane 8, the same cells | lane 16 | lane 24
//! row 8g + 1   lane 1, cells 8g..8g+8 | lane 9                 | lane 17 | lane 25
//! ```
//!
//! Transposing each 8×8 block turns rows 8g to 8g + 7 into the vectors of those cells, and back.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::boxes::Triads;
use super::layout::{LaneRegions, TILINGS};
use super::vector::{LANES, LaneBoard, LaneRow, Part, Sheet, Vector};
use super::{guess, regions};
use crate::engine::native::question::Start;
use crate::simd::Level;

/// How often a round narrows every region.
const SWEEPS: usize = 3;
/// A lane guesses once a sweep changes no more regions than this. Waiting until it changes none
/// saves fewer guesses than it costs in rounds.
const QUIET: u16 = 3;

/// The board of every lane, and a round's working space.
pub(super) struct LaneBoards {
    cells: Sheet,
    /// Zero between rounds.
    crowding: Sheet,
    triads: [Triads; TILINGS.len()],
    /// The cell in which each stuck lane should guess.
    guesses: LaneRow,
    layout: LaneRegions,
    tokens: fearless_simd::Level,
}

/// A bit for each lane. A lane in none of the sets is still propagating.
#[derive(Default)]
pub(super) struct Survey {
    pub dead: u32,
    pub solved: u32,
    /// These need a guess.
    pub stuck: u32,
}

impl LaneBoards {
    pub(super) fn new(layout: LaneRegions, level: Level) -> Self {
        Self {
            cells: [LaneRow::ZERO; 256],
            crowding: [LaneRow::ZERO; 256],
            triads: [Triads::ZERO; TILINGS.len()],
            guesses: LaneRow::ZERO,
            layout,
            tokens: level.tokens(),
        }
    }

    #[inline]
    pub(super) fn read<const CELLS: usize>(&self, lane: usize, board: &mut LaneBoard<CELLS>) {
        for (run, rows) in board.as_chunks_mut().0.iter_mut().zip(self.cells.as_chunks::<8>().0) {
            *run = rows[lane % 8].0.as_chunks::<8>().0[lane % LANES / 8];
        }
    }

    #[inline]
    pub(super) fn write<const CELLS: usize>(&mut self, lane: usize, board: &LaneBoard<CELLS>) {
        for (run, rows) in board.as_chunks().0.iter().zip(self.cells.as_chunks_mut::<8>().0) {
            rows[lane % 8].0.as_chunks_mut::<8>().0[lane % LANES / 8] = *run;
        }
    }

    /// Fills a board with the digits that each cell's own clues allow.
    #[inline]
    pub(super) fn spell_out(&self, start: Start, board: &mut [u16]) {
        let allowed = |cell| start.allowed(cell).bits() as u16;
        let Some(givens) = start.puzzle.givens() else {
            return start
                .puzzle
                .rules()
                .cells()
                .for_each(|cell| board[cell.index()] = allowed(cell));
        };
        dispatch!(self.tokens, _ => spread(givens, self.layout.all_digits(), board));
        if let Some(clue) = start.broken {
            board[clue.cell().index()] = allowed(clue.cell());
        }
    }

    /// Makes the guess that the last round chose for a stuck lane, and gives the board on which
    /// that guess is ruled out.
    #[inline]
    pub(super) fn guess<const CELLS: usize>(
        &mut self,
        lane: usize,
        alternative: &mut LaneBoard<CELLS>,
    ) {
        self.read(lane, alternative);
        let cell = usize::from(self.guesses.0[lane % LANES] as u8);
        let digits = &mut self.cells[cell / 8 * 8 + lane % 8].0[lane % LANES / 8 * 8 + cell % 8];
        alternative[cell] = *digits & (*digits - 1);
        *digits &= digits.wrapping_neg();
    }

    /// Propagates in at least the `busy` lanes, and tells how they stand.
    pub(super) fn round(&mut self, busy: u32) -> Survey {
        dispatch!(self.tokens, simd => self.round_with(simd, busy))
    }

    #[inline(always)]
    fn round_with<S: Simd>(&mut self, simd: S, busy: u32) -> Survey {
        let rows = self.layout.cell_count().next_multiple_of(8);
        let mut survey = Survey::default();
        for index in 0..LANES / Part::<S>::WIDTH {
            let (part, first) = (Part::new(simd, index), index * Part::<S>::WIDTH);
            if busy >> first << (LANES - Part::<S>::WIDTH) == 0 {
                continue;
            }
            part.transpose(&mut self.cells[..rows]);
            let quiet = self.propagate(part).simd_le(QUIET).to_bitmask() as u32;
            let guess::Outlook { dead, filled, cell } =
                guess::outlook(part, &self.layout, &self.cells, &mut self.crowding);
            part.transpose(&mut self.cells[..rows]);
            part.store(&mut self.guesses, cell);
            survey.dead |= dead << first;
            survey.solved |= (filled & !dead) << first;
            survey.stuck |= (quiet & !filled & !dead) << first;
        }
        survey
    }

    /// Counts the regions that the last sweep changed.
    #[inline(always)]
    fn propagate<S: Simd>(&mut self, part: Part<S>) -> Vector<S> {
        let Self { cells, triads, layout, .. } = self;
        for (triads, tiling) in triads.iter_mut().zip(&layout.tilings) {
            triads.read(part, tiling, cells);
        }
        let mut changed = part.splat(0);
        for _ in 0..SWEEPS {
            changed = regions::sweep(part, layout, cells);
            for (triads, tiling) in triads.iter_mut().zip(&layout.tilings) {
                changed += triads.sweep(part, tiling, cells);
            }
        }
        changed
    }
}

/// Turns each given into the set of that digit, and each blank into `all`.
#[inline(always)]
fn spread(givens: &[u8], all: u16, board: &mut [u16]) {
    const RUN: usize = 16;
    for run in 0..givens.len().div_ceil(RUN) {
        // The last run overlaps the one before, so that each is a whole vector.
        let start = (run * RUN).min(givens.len() - RUN);
        let mut digits = [0; RUN];
        for (digits, &given) in digits.iter_mut().zip(&givens[start..start + RUN]) {
            *digits = if given == 0 { all } else { 1 << (given.wrapping_sub(1) % 16) };
        }
        board[start..start + RUN].copy_from_slice(&digits);
    }
}
