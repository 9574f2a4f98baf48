//! Singles, locked candidates, subsets and fish on hundreds of puzzles of one grid at once.
//!
//! Each wrong candidate has a bit for each puzzle, or lane. The solution makes the techniques cheap.
//! Subsets and fish are one rule on members that take different values, and the solution matches
//! them up. Let a member lead to the owner of each value that it can still take: then some subset
//! or fish removes a candidate just if no path leads back (Régin's filter). So a transitive closure
//! finds those of every size, singles included, with no branch.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u64x8};
use itertools::{Itertools, iproduct};

use crate::model::{Budget, Cell, Digit, DigitSet, Grid, Puzzle, Rules, Stopped};
use crate::search::near::mask::Mask;
use crate::simd::Level;

/// The rows of a candidate that no lane has, of one that all always have, and of nothing.
const NEVER: u32 = 0;
const ALWAYS: u32 = 1;
const UNREAD: u32 = 2;
/// So few lanes are not worth another sweep, if any lane will do.
const STRAGGLERS: usize = 128;

/// The wrong digits that each cell can still take.
pub(super) type Doubts = Vec<DigitSet>;

/// The doubts that singles leave, from some cells of a grid.
pub(super) fn doubts(solution: &Grid, is_given: impl Fn(Cell) -> bool) -> Doubts {
    let rules = solution.rules();
    let right = rules.cells().map(|cell| DigitSet::only(solution.digit(cell))).collect_vec();
    let wrong = |cell| if is_given(cell) { DigitSet::EMPTY } else { rules.all_digits() };
    let mut doubts = rules.cells().map(|cell| wrong(cell) - right[cell.index()]).collect_vec();
    let keep = |digits, is_kept| std::hint::select_unpredictable(is_kept, digits, DigitSet::EMPTY);
    let mut open = rules.regions().iter().collect_vec();
    loop {
        let mut lost = DigitSet::EMPTY;
        open.retain(|region| {
            let cells = region.cells().iter().map(|cell| cell.index());
            let mut placed = DigitSet::EMPTY;
            let mut doubted = keep(rules.all_digits(), !rules.is_full(region));
            for cell in cells.clone() {
                placed |= keep(right[cell], doubts[cell].is_empty());
                doubted |= doubts[cell];
            }
            for cell in cells {
                let left = keep(doubts[cell] - placed, !(doubted & right[cell]).is_empty());
                lost |= std::mem::replace(&mut doubts[cell], left) - left;
            }
            !doubted.is_empty()
        });
        if lost.is_empty() {
            return doubts;
        }
    }
}

/// Where a digit can be locked: for each cell, the pairs of regions that meet in it and in others.
#[derive(Debug)]
pub(super) struct Overlaps(Vec<Vec<Overlap>>);

#[derive(Debug)]
struct Overlap {
    /// The rest of a full region, and the rest of the other.
    rivals: Vec<Cell>,
    victims: Vec<Cell>,
}

impl Overlaps {
    pub(super) fn of(rules: &Rules) -> Self {
        let rest = |region: usize, other: usize| {
            let cells = rules.regions()[region].cells().iter().copied();
            cells.filter(|&cell| !rules.regions_of(cell).contains(&other)).collect_vec()
        };
        let around = |cell| {
            iproduct!(rules.regions_of(cell), rules.regions_of(cell))
                .filter(|&(&base, &cover)| base != cover && rules.is_full(&rules.regions()[base]))
                .map(|(&base, &cover)| Overlap {
                    rivals: rest(base, cover),
                    victims: rest(cover, base),
                })
                .filter(|overlap| overlap.rivals.len() + 1 < rules.size())
                .collect()
        };
        Self(rules.cells().map(around).collect())
    }
}

pub(super) struct Grader {
    level: fearless_simd::Level,
    /// For each wrong candidate, cell by cell, the lanes that still have it.
    rows: Vec<Mask>,
    /// Where the rows of each cell begin, and then where the last end.
    starts: Vec<usize>,
    /// Square tables of rows, each after its side: the candidate by which a member leads to another.
    subsets: Vec<u32>,
    fish: Vec<u32>,
    /// Rows, each with the number of a lock. A lane with no rival of a lock loses its victims.
    rivals: Vec<[u32; 2]>,
    victims: Vec<[u32; 2]>,
    unlocked: Vec<Mask>,
    paths: Vec<Mask>,
}

impl Grader {
    /// Starts every lane from the same doubts, in which singles must have been taken.
    pub(super) fn new(
        solution: &Grid,
        doubts: &[DigitSet],
        overlaps: &Overlaps,
        level: Level,
    ) -> Self {
        let (rules, size) = (solution.rules(), solution.rules().size());
        let mut row_of = vec![NEVER; rules.cell_count() * size];
        let (mut starts, mut next) = (vec![UNREAD as usize + 1], UNREAD + 1);
        for (places, doubt) in row_of.chunks_mut(size).zip(doubts) {
            for digit in doubt.iter() {
                places[digit.index()] = next;
                next += 1;
            }
            starts.push(next as usize);
        }
        let row = |cell: Cell, digit: Digit| row_of[cell.index() * size + digit.index()];
        let is_open = |cell: &Cell| !doubts[cell.index()].is_empty();
        let open = rules.cells().filter(is_open).collect_vec();
        let (mut subsets, mut fish) = (Vec::with_capacity(row_of.len()), Vec::new());
        let (mut members, mut values) = (Vec::with_capacity(size), Vec::with_capacity(size));
        for region in rules.regions() {
            members.clear();
            members.extend(region.cells().iter().copied().filter(is_open));
            if members.len() < 2 {
                continue;
            }
            values.clear();
            values.extend(members.iter().map(|&cell| solution.digit(cell)));
            if !rules.is_full(region) {
                // A made-up member that can take anything owns each digit that the region lacks.
                let doubted =
                    members.iter().fold(DigitSet::EMPTY, |any, at| any | doubts[at.index()]);
                values.extend((doubted - values.iter().copied().collect()).iter());
            }
            subsets.push(values.len() as u32);
            for &cell in &members {
                subsets.extend(values.iter().map(|&digit| row(cell, digit)));
            }
            subsets.resize(subsets.len() + (values.len() - members.len()) * values.len(), ALWAYS);
        }
        let mut homes =
            open.iter().map(|&cell| (solution.digit(cell), rules.position(cell))).collect_vec();
        homes.sort_unstable_by_key(|&(digit, _)| digit);
        for homes in homes.chunk_by(|a, b| a.0 == b.0) {
            fish.push(homes.len() as u32);
            for &(digit, (line, _)) in homes {
                fish.extend(
                    homes.iter().map(|&(_, (_, other))| row(rules.cell_at(line, other), digit)),
                );
            }
        }
        // A digit can be locked only in an overlap that holds it in the solution.
        let (mut rivals, mut victims, mut locks) = (Vec::new(), Vec::new(), 0);
        for &cell in &open {
            let digit = solution.digit(cell);
            for overlap in &overlaps.0[cell.index()] {
                rivals.extend(overlap.rivals.iter().map(|&other| [row(other, digit), locks]));
                victims.extend(overlap.victims.iter().map(|&other| [row(other, digit), locks]));
                locks += 1;
            }
        }
        let (rivals, victims) = (without_absent(rivals), without_absent(victims));
        let (mut rows, paths) = (vec![Mask::ALL; next as usize], vec![Mask::NONE; size * size]);
        rows[NEVER as usize] = Mask::NONE;
        let (level, unlocked) = (level.tokens(), vec![Mask::NONE; locks as usize]);
        Self { level, rows, starts, subsets, fish, rivals, victims, unlocked, paths }
    }

    /// Gives each of some puzzles of a grid a lane, in order. The other lanes are solved.
    pub(super) fn of(
        puzzles: &[&Puzzle],
        solution: &Grid,
        overlaps: &Overlaps,
        level: Level,
    ) -> Self {
        let mut given = vec![!Mask::range(0..puzzles.len()); solution.digits().len()];
        for (lane, puzzle) in puzzles.iter().enumerate() {
            puzzle.clues().for_each(|clue| given[clue.cell().index()].insert(lane));
        }
        let shared = doubts(solution, |cell| given[cell.index()] == Mask::ALL);
        let mut grader = Self::new(solution, &shared, overlaps, level);
        solution.rules().cells().zip(given).for_each(|(cell, lanes)| grader.give(cell, lanes));
        grader
    }

    /// Makes a cell a clue of some lanes.
    pub(super) fn give(&mut self, cell: Cell, lanes: Mask) {
        let rows = self.starts[cell.index()]..self.starts[cell.index() + 1];
        self.rows[rows].iter_mut().for_each(|row| *row = *row & !lanes);
    }

    /// Deduces all that can be without fish.
    pub(super) fn close(&mut self, budget: &Budget) -> Result<(), Stopped> {
        while !self.sweep(false).is_empty() {
            budget.check()?;
        }
        Ok(())
    }

    /// [`Self::close`], but the last few lanes to settle are given up, and count as solved.
    pub(super) fn close_most(&mut self, budget: &Budget) -> Result<(), Stopped> {
        loop {
            let moved = self.sweep(false);
            if moved.len() <= STRAGGLERS {
                self.rows[self.starts[0]..].iter_mut().for_each(|row| *row = *row & !moved);
                return Ok(());
            }
            budget.check()?;
        }
    }

    /// Goes on from [`Self::close`] with fish, and gives the lanes in which there were any.
    pub(super) fn close_with_fish(&mut self, budget: &Budget) -> Result<Mask, Stopped> {
        let mut fished = Mask::NONE;
        loop {
            let moved = self.sweep(true);
            if moved.is_empty() {
                return Ok(fished);
            }
            fished = fished | moved;
            self.close(budget)?;
        }
    }

    /// The lanes that have no wrong candidate.
    pub(super) fn solved(&self) -> Mask {
        !self.rows[self.starts[0]..].iter().fold(Mask::NONE, |any, &row| any | row)
    }

    /// For each wrong candidate that the lanes began with, cell by cell, those that still have it.
    pub(super) fn candidates(&self) -> &[Mask] {
        &self.rows[self.starts[0]..]
    }

    /// Applies either fish or the easier techniques once, and gives the lanes that lost a candidate.
    fn sweep(&mut self, is_fish: bool) -> Mask {
        dispatch!(self.level, simd => self.sweep_with(simd, is_fish))
    }

    #[inline(always)]
    fn sweep_with<S: Simd>(&mut self, simd: S, is_fish: bool) -> Mask {
        let (rows, mut moved) = (&mut self.rows[..], Mask::NONE.load(simd));
        let mut tables = if is_fish { &self.fish[..] } else { &self.subsets[..] };
        while let Some((&side, rest)) = tables.split_first() {
            let table;
            (table, tables) = rest.split_at((side * side) as usize);
            macro_rules! unrolled {
                ($($side:literal)*) => {
                    match side {
                        $($side => filter(simd, rows, table, &mut [Mask::NONE; $side * $side], $side),)*
                        _ => filter(simd, rows, table, &mut self.paths, side as usize),
                    }
                };
            }
            moved |= unrolled!(2 3 4 5 6 7 8 9);
        }
        if !is_fish {
            self.unlocked.fill(Mask::NONE);
            for &[rival, lock] in &self.rivals {
                let unlocked = &mut self.unlocked[lock as usize];
                *unlocked = (unlocked.load(simd) | rows[rival as usize].load(simd)).into();
            }
            for &[victim, lock] in &self.victims {
                let (row, unlocked) = (&mut rows[victim as usize], self.unlocked[lock as usize]);
                moved |= row.load(simd) & !unlocked.load(simd);
                *row = (row.load(simd) & unlocked.load(simd)).into();
            }
        }
        moved.into()
    }
}

/// Drops the entries for [`NEVER`], with no branch, since they come at random.
fn without_absent(mut entries: Vec<[u32; 2]>) -> Vec<[u32; 2]> {
    let mut kept = 0;
    for at in 0..entries.len() {
        entries[kept] = entries[at];
        kept += usize::from(entries[at][0] != NEVER);
    }
    entries.truncate(kept);
    entries
}

/// Removes the candidates of a table from which no path leads back, by Warshall's algorithm.
#[inline(always)]
fn filter<S: Simd>(
    simd: S,
    rows: &mut [Mask],
    table: &[u32],
    paths: &mut [Mask],
    side: usize,
) -> u64x8<S> {
    let (table, paths) = (&table[..side * side], &mut paths[..side * side]);
    for at in 0..side * side {
        paths[at] = rows[table[at] as usize];
    }
    for via in 0..side {
        for from in 0..side {
            let both = [from * side..(from + 1) * side, via * side..(via + 1) * side];
            let Ok([own, onward]) = paths.get_disjoint_mut(both) else { continue };
            let first = own[via].load(simd);
            for (path, second) in own.iter_mut().zip(onward) {
                *path = (path.load(simd) | first & second.load(simd)).into();
            }
        }
    }
    let mut moved = Mask::NONE.load(simd);
    for from in 0..side {
        for to in 0..side {
            let at = table[from * side + to];
            if from != to {
                let (row, back) =
                    (rows[at as usize].load(simd), paths[to * side + from].load(simd));
                // Both constant rows stay as they are, with no branch.
                moved |= row & !back & rows[usize::from(at != ALWAYS)].load(simd);
                rows[at.max(UNREAD) as usize] = (row & back).into();
            }
        }
    }
    moved
}
