//! The engine's questions, put to the lanes.

use std::iter::Enumerate;
use std::ops::ControlFlow;
use std::slice::Iter;

use super::lanes::{LaneBoard, LaneSolver, Order, Work};
use super::meter::Meter;
use super::question::{Search, Start};
use crate::engine::{Removal, Verdict};
use crate::model::{Grid, Puzzle, RegionRules, Stopped};
use crate::simd::Level;

/// A solver for many puzzles at once, under the rules that it was built for. An answer is left at
/// its default where time ran out or the puzzle was given up.
pub(super) trait Batch: Search {
    /// Each puzzle's verdict, counted to `wanted`.
    fn verdicts(
        &mut self,
        puzzles: &[&Puzzle],
        wanted: usize,
        meter: &mut Meter,
        verdicts: &mut [Option<Verdict>],
    );

    /// Whether each removal leaves several solutions.
    fn needed(&mut self, removals: &[Removal], meter: &mut Meter, needed: &mut [Option<bool>]);

    /// Each puzzle's solutions, counted up to a positive `limit`.
    fn counts(&mut self, puzzles: &[&Puzzle], limit: u64, meter: &mut Meter, counts: &mut [Count]);

    /// The digits of each puzzle's solutions, up to a positive `limit`.
    fn lists(&mut self, puzzles: &[&Puzzle], limit: usize, meter: &mut Meter, lists: &mut [List]);
}

#[derive(Default)]
pub(super) struct List {
    pub digits: Vec<u8>,
    pub is_final: bool,
}

#[derive(Default)]
pub(super) struct Count<'a> {
    pub so_far: u64,
    pub is_final: bool,
    /// Where the digits of the latest solution go, if they are wanted.
    pub latest: Option<&'a mut [u8]>,
}

pub(super) fn batch_solver(
    rules: &RegionRules,
    level: Level,
    shares_in_order: bool,
) -> Option<Box<dyn Batch>> {
    match rules.size() {
        ..=6 => Some(Box::new(LaneSolver::<40>::new(rules, level, shares_in_order))),
        7..=9 => Some(Box::new(LaneSolver::<88>::new(rules, level, shares_in_order))),
        10..=16 => Some(Box::new(LaneSolver::<256>::new(rules, level, shares_in_order))),
        _ => None,
    }
}

impl<const CELLS: usize> Search for LaneSolver<CELLS> {
    fn search(
        &mut self,
        start: Start,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<(), Stopped> {
        let cells = start.puzzle.rules().cell_count();
        let visit = |solution: &LaneBoard<CELLS>| visit(&digits(solution)[..cells]);
        let mut work = One { start: Some(start), visit, is_finished: false };
        self.run(&mut work, start.leftmost.map_or(Order::AsFound, Order::First), meter)?;
        if work.is_finished { Ok(()) } else { Err(Stopped) }
    }
}

impl<const CELLS: usize> Batch for LaneSolver<CELLS> {
    fn verdicts(
        &mut self,
        puzzles: &[&Puzzle],
        wanted: usize,
        meter: &mut Meter,
        verdicts: &mut [Option<Verdict>],
    ) {
        let _ =
            self.run(&mut Verdicts { puzzles, taken: 0, verdicts }, Order::First(wanted), meter);
    }

    fn needed(&mut self, removals: &[Removal], meter: &mut Meter, needed: &mut [Option<bool>]) {
        let _ =
            self.run(&mut Needs { removals, taken: 0, rest: None, needed }, Order::AsFound, meter);
    }

    fn counts(&mut self, puzzles: &[&Puzzle], limit: u64, meter: &mut Meter, counts: &mut [Count]) {
        let mut work = Counts { puzzles: puzzles.iter().enumerate(), limit, counts };
        let _ = self.run(&mut work, Order::AsFound, meter);
    }

    fn lists(&mut self, puzzles: &[&Puzzle], limit: usize, meter: &mut Meter, lists: &mut [List]) {
        let _ = self.run(&mut Lists { puzzles, taken: 0, limit, lists }, Order::AsFound, meter);
    }
}

struct Lists<'a> {
    puzzles: &'a [&'a Puzzle],
    taken: usize,
    limit: usize,
    lists: &'a mut [List],
}

impl<const CELLS: usize> Work<CELLS> for Lists<'_> {
    fn next(&mut self) -> Option<(usize, Start<'_>)> {
        let start = Start::of(self.puzzles.get(self.taken)?);
        self.taken += 1;
        Some((self.taken - 1, start))
    }

    fn solution(&mut self, ticket: usize, solution: &LaneBoard<CELLS>) -> ControlFlow<()> {
        let (cells, list) =
            (self.puzzles[ticket].rules().cell_count(), &mut self.lists[ticket].digits);
        list.extend_from_slice(&digits(solution)[..cells]);
        let wants_more = list.len() < self.limit.saturating_mul(cells);
        if wants_more { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn finished(&mut self, ticket: usize) {
        self.lists[ticket].is_final = true;
    }
}

struct Counts<'a, 'b> {
    puzzles: Enumerate<Iter<'a, &'a Puzzle>>,
    limit: u64,
    counts: &'a mut [Count<'b>],
}

impl<const CELLS: usize> Work<CELLS> for Counts<'_, '_> {
    fn next(&mut self) -> Option<(usize, Start<'_>)> {
        self.puzzles.next().map(|(ticket, puzzle)| (ticket, Start::of(puzzle)))
    }

    fn solution(&mut self, ticket: usize, solution: &LaneBoard<CELLS>) -> ControlFlow<()> {
        let Count { so_far, latest, .. } = &mut self.counts[ticket];
        if let Some(latest) = latest {
            latest.copy_from_slice(&digits(solution)[..latest.len()]);
        }
        *so_far += 1;
        if *so_far < self.limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn finished(&mut self, ticket: usize) {
        self.counts[ticket].is_final = true;
    }
}

struct One<'a, F> {
    start: Option<Start<'a>>,
    visit: F,
    is_finished: bool,
}

impl<const CELLS: usize, F: FnMut(&LaneBoard<CELLS>) -> ControlFlow<()>> Work<CELLS>
    for One<'_, F>
{
    fn next(&mut self) -> Option<(usize, Start<'_>)> {
        Some((0, self.start.take()?))
    }

    fn solution(&mut self, _: usize, solution: &LaneBoard<CELLS>) -> ControlFlow<()> {
        (self.visit)(solution)
    }

    fn finished(&mut self, _: usize) {
        self.is_finished = true;
    }
}

struct Verdicts<'a> {
    puzzles: &'a [&'a Puzzle],
    taken: usize,
    verdicts: &'a mut [Option<Verdict>],
}

impl<const CELLS: usize> Work<CELLS> for Verdicts<'_> {
    fn next(&mut self) -> Option<(usize, Start<'_>)> {
        let start = Start::of(self.puzzles.get(self.taken)?);
        self.taken += 1;
        Some((self.taken - 1, start))
    }

    fn solution(&mut self, ticket: usize, solution: &LaneBoard<CELLS>) -> ControlFlow<()> {
        let rules = self.puzzles[ticket].rules();
        let grid = Grid::from_valid(rules, &digits(solution)[..rules.cell_count()]);
        self.verdicts[ticket] = Some(match self.verdicts[ticket].take() {
            Some(Verdict::Unique(first)) => Verdict::Multiple(first, grid),
            _ => Verdict::Unique(grid),
        });
        ControlFlow::Continue(())
    }

    fn finished(&mut self, ticket: usize) {
        self.verdicts[ticket].get_or_insert(Verdict::None);
    }
}

struct Needs<'a> {
    removals: &'a [Removal<'a>],
    taken: usize,
    /// The last puzzle from which several clues were removed.
    rest: Option<Puzzle>,
    needed: &'a mut [Option<bool>],
}

impl<const CELLS: usize> Work<CELLS> for Needs<'_> {
    fn next(&mut self) -> Option<(usize, Start<'_>)> {
        let Removal { puzzle, clues, .. } = *self.removals.get(self.taken)?;
        self.taken += 1;
        if let [clue] = *clues {
            return Some((self.taken - 1, Start::breaking(puzzle, clue)));
        }
        let rest = self.rest.insert(puzzle.clone());
        clues.iter().for_each(|&clue| rest.remove(clue));
        Some((self.taken - 1, Start::of(rest)))
    }

    fn solution(&mut self, ticket: usize, solution: &LaneBoard<CELLS>) -> ControlFlow<()> {
        if digits(solution).starts_with(self.removals[ticket].solution.digits()) {
            return ControlFlow::Continue(());
        }
        self.needed[ticket] = Some(true);
        ControlFlow::Break(())
    }

    fn finished(&mut self, ticket: usize) {
        self.needed[ticket].get_or_insert(false);
    }
}

fn digits<const CELLS: usize>(solution: &LaneBoard<CELLS>) -> [u8; CELLS] {
    // A float's exponent is the index of its only bit, and this conversion vectorises everywhere.
    solution.map(|bit| ((f32::from(bit).to_bits() >> 23) as u8).wrapping_sub(126))
}
