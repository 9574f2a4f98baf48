//! Finds the steps after a path that fewer than two grids of the pool fit.
//!
//! Each depth has a *row* for each sheet: for each of its steps, the grids that fit the path and
//! that step. A row comes from the row above it by an AND, and is made only when it is asked for.
//! Nearly all steps are refuted by the first sheets, so most rows never are.
//!
//! Few grids fit a whole base. If two or more clues follow it, those grids are first gathered into
//! sheets of their own.
//!
//! All vector code is `#[inline(always)]` and has no closures, so that it is compiled with the
//! instructions of the level that dispatches it.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::moves::{Move, Row, Sink, Tally};
use super::pool::{Nibble, Pool, Sheets, constant, differ, nibbles};
use super::tree::{Rank, Step, Tree};
use crate::model::Digit;
use crate::simd::Level;
use crate::simd::slice::{Slice, WIDTH};

/// Past this many sheets for one base, the engine is quicker with what is left.
const MOST_GATHERED: usize = 6;
/// What it costs to turn to a sheet, and to ask the engine, in moves tried on a sheet. Most moves
/// that many sheets leave have no solution, so sifting ends once it has cost as much as asking.
const SHEET_COST: usize = 15;
const ENGINE_COST: usize = 200;

#[derive(Default)]
struct Depth {
    moves: Vec<Move>,
    /// The move that the path takes.
    taken: usize,
    /// The rows, end to end.
    rows: Vec<Slice>,
    row_count: usize,
}

pub(super) struct Sieve<'a> {
    tree: &'a Tree,
    pool: &'a Pool,
    level: Level,
    tokens: fearless_simd::Level,
    /// The nibbles of a cell.
    width: usize,
    depths: Vec<Depth>,
    gathered: Sheets,
    /// The grids that fit the base and are not yet gathered, and the pool's sheets that have been read.
    waiting: (Vec<u32>, usize),
    /// What a cell that holds each digit is equal to.
    anchors: Vec<Nibble>,
}

impl<'a> Sieve<'a> {
    pub(super) fn new(tree: &'a Tree, pool: &'a Pool, level: Level) -> Self {
        let width = nibbles(&tree.rules);
        let anchors = (0..tree.rules.size()).flat_map(|digit| constant(digit, width)).collect();
        let depths = (0..=tree.max_clues).map(|_| Depth::default()).collect();
        let (gathered, waiting) = (Sheets::new(&tree.rules), Default::default());
        Self {
            tree,
            pool,
            level,
            tokens: level.tokens(),
            width,
            depths,
            gathered,
            waiting,
            anchors,
        }
    }

    /// The moves after the path of this length.
    pub(super) fn moves(&self, depth: usize) -> &[Move] {
        &self.depths[depth].moves
    }

    /// Lists the moves after a path, whose last step is this one of the moves above.
    #[inline]
    pub(super) fn enter(&mut self, path: &[Rank], taken: usize) {
        let (tree, depth) = (self.tree, path.len());
        let (above, [own, ..]) = self.depths.split_at_mut(depth) else { return };
        own.moves.clear();
        own.row_count = 0;
        above.last_mut().into_iter().for_each(|above| above.taken = taken);
        if depth == 0 || depth == tree.base {
            let steps = (0..).zip(tree.steps_after(path));
            own.moves.extend(steps.map(|(slot, (cell, digit))| Move {
                cell,
                digit,
                fits: 0,
                slot,
            }));
            self.gathered.clear();
            self.waiting.0.clear();
            self.waiting.1 = 0;
            return;
        }
        let above = &above[depth - 1].moves;
        let later = above[taken + 1..].iter().zip(taken as u32 + 1..);
        let later = later.map(|(&later, slot)| Move { slot, ..later });
        if depth < tree.base {
            own.moves.extend(later);
        } else {
            own.moves.extend(later.filter(|later| !tree.clash(above[taken].step(), later.step())));
        }
    }

    /// Drops moves that lead nowhere, before any is taken.
    pub(super) fn retain(&mut self, depth: usize, keeps: impl Fn(Step) -> bool) {
        self.depths[depth].moves.retain(|it| keeps(it.step()));
    }

    /// Leaves in `open` the moves that the pool does not refute.
    #[inline]
    pub(super) fn sift(&mut self, depth: usize, open: &mut Vec<Move>) {
        open.clone_from(&self.depths[depth].moves);
        dispatch!(self.tokens, simd => self.sift_with(simd, depth, open));
    }

    #[inline(always)]
    fn sift_with<S: Simd>(&mut self, simd: S, depth: usize, open: &mut Vec<Move>) {
        let mut sheet = 0;
        while sheet * (SHEET_COST + open.len()) < ENGINE_COST * open.len()
            && self.prepare(simd, depth, sheet)
        {
            let mut tally = Tally { open, kept: 0 };
            self.for_each(simd, depth, sheet, &mut tally);
            let kept = tally.kept;
            open.truncate(kept);
            sheet += 1;
        }
    }

    fn gathers(&self) -> bool {
        self.tree.base > 0 && self.tree.max_clues >= self.tree.base + 2
    }

    /// Makes what a row of this depth is made from, unless there is no such sheet.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S, depth: usize, sheet: usize) -> bool {
        let is_after_base = depth == self.tree.base && depth > 0;
        let exists = match depth {
            0 => sheet < self.pool.sheets.len(),
            _ if is_after_base && self.gathers() => sheet < self.gathered.len() || self.gather(),
            _ => sheet < self.depths[depth - 1].row_count || self.add_row(depth - 1),
        };
        if exists && is_after_base {
            self.anchor(simd, sheet);
        }
        exists
    }

    fn add_row(&mut self, depth: usize) -> bool {
        dispatch!(self.tokens, simd => self.add_row_with(simd, depth))
    }

    #[inline(always)]
    fn add_row_with<S: Simd>(&mut self, simd: S, depth: usize) -> bool {
        let sheet = self.depths[depth].row_count;
        if !self.prepare(simd, depth, sheet) {
            return false;
        }
        let mut rows = std::mem::take(&mut self.depths[depth].rows);
        let moves = &self.depths[depth].moves;
        rows.resize(rows.len().max((sheet + 1) * moves.len()), Slice::NONE);
        self.for_each(
            simd,
            depth,
            sheet,
            &mut Row { moves, row: &mut rows[sheet * moves.len()..] },
        );
        (self.depths[depth].rows, self.depths[depth].row_count) = (rows, sheet + 1);
        true
    }

    /// Adds a sheet of the grids that fit the base, unless there are no more or enough.
    fn gather(&mut self) -> bool {
        if self.gathered.len() >= MOST_GATHERED {
            return false;
        }
        let last = self.tree.base - 1;
        while self.waiting.0.len() < WIDTH
            && (self.waiting.1 < self.depths[last].row_count || self.add_row(last))
        {
            let (depth, (grids, sheet)) = (&self.depths[last], &mut self.waiting);
            let fitting = depth.row(*sheet)[depth.taken].boards();
            fitting.for_each(|place| grids.push((*sheet * WIDTH + place) as u32));
            *sheet += 1;
        }
        let count = self.waiting.0.len().min(WIDTH);
        if count > 0 {
            self.gathered.push(&self.pool.grids, &self.waiting.0[..count], self.level);
            self.waiting.0.drain(..count);
        }
        count > 0
    }

    /// The digits of the base are those of its cells. All digits together have a known parity in each
    /// bit, which gives the last.
    #[inline(always)]
    fn anchor<S: Simd>(&mut self, simd: S, sheet: usize) {
        let (base, width) = (self.tree.base, self.width);
        let (cells, _) = if self.gathers() { &self.gathered } else { &self.pool.sheets }.get(sheet);
        let (anchors, last) = self.anchors.split_at_mut(base * width);
        for (nibble, parity) in
            last.iter_mut().zip(constant((0..=base).fold(0, |a, b| a ^ b), width))
        {
            *nibble = parity;
        }
        for (anchor, depth) in anchors.chunks_mut(width).zip(&self.depths) {
            anchor
                .copy_from_slice(&cells[depth.moves[depth.taken].cell.index() * width..][..width]);
            for (parity, bit) in last.as_flattened_mut().iter_mut().zip(anchor.as_flattened()) {
                *parity = Slice::of(parity.load(simd) ^ bit.load(simd));
            }
        }
    }

    /// Hands a sink the grids of a prepared sheet that fit the path and each of its moves.
    #[inline(always)]
    fn for_each<S: Simd>(&self, simd: S, depth: usize, sheet: usize, sink: &mut impl Sink) {
        let (base, width) = (self.tree.base, self.width);
        if depth == base {
            let (cells, fitting) = match depth {
                0 => self.pool.sheets.get(sheet),
                _ if self.gathers() => self.gathered.get(sheet),
                _ => {
                    let above = &self.depths[depth - 1];
                    (self.pool.sheets.get(sheet).0, &above.row(sheet)[above.taken])
                }
            };
            let fitting = fitting.load(simd);
            for index in 0..sink.len() {
                let Move { cell, digit, .. } = sink.get(index);
                let anchor = &self.anchors[digit.map_or(0, Digit::index) * width..][..width];
                sink.put(simd, index, fitting & !differ(simd, cells, cell, anchor));
            }
        } else if depth == 0 {
            for index in 0..sink.len() {
                sink.put(simd, index, self.pool.sheets.get(sheet).1.load(simd));
            }
        } else {
            let above = &self.depths[depth - 1];
            let row = above.row(sheet);
            let fitting = row[above.taken].load(simd);
            if depth > base {
                for index in 0..sink.len() {
                    sink.put(simd, index, fitting & row[sink.get(index).slot as usize].load(simd));
                }
                return;
            }
            let cells = self.pool.sheets.get(sheet).0;
            let taken = &cells[above.moves[above.taken].cell.index() * width..][..width];
            for index in 0..sink.len() {
                let Move { cell, slot, .. } = sink.get(index);
                let both = fitting & row[slot as usize].load(simd);
                sink.put(simd, index, both & differ(simd, cells, cell, taken));
            }
        }
    }
}

impl Depth {
    #[inline(always)]
    fn row(&self, sheet: usize) -> &[Slice] {
        &self.rows[sheet * self.moves.len()..][..self.moves.len()]
    }
}
