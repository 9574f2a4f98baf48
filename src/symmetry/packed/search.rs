//! A breadth-first search: it keeps every arrangement whose first rows read least, and adds a row.
//!
//! All that are kept read alike, so the same places have been blank in all of them. Columns in
//! those places are in no particular order yet; every other tie is listed.

use std::cell::RefCell;

use super::lanes::{Bytes, IDENTITY, Portable, RowLanes};
use super::second_rows::SecondRow;
use super::{PLACES, Packed};
use crate::simd::Level;
use crate::symmetry::Permutation;

/// What a digit reads as before it has a label. After equal starts, all values above 9 sort alike.
const NEW: u8 = 15;
/// Boards with more ties than this are left to the search that prunes by automorphisms.
const MAX_TIES: usize = 4096;

/// What to find out about a board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::symmetry) enum Goal {
    /// Its least image.
    Least,
    /// The same for so many first rows of a valid grid, but only up to a row that reads less than its own.
    Test(usize),
}

/// The start of a least image.
pub(in crate::symmetry) struct Least {
    size: usize,
    /// The rows that were read, with room to spare for writing whole vectors.
    form: [u8; PLACES * PLACES + 16],
    node: Node,
    /// This counts only if every row was read.
    pub(in crate::symmetry) automorphisms: usize,
}

impl Least {
    /// The image, with 0 in rows that were not read.
    #[inline]
    pub(in crate::symmetry) fn form(&self) -> &[u8] {
        &self.form[..self.size * self.size]
    }

    /// The line that comes to each row and column, as [`Lines`](super::Lines) numbers them.
    pub(in crate::symmetry) fn arrangement(&self) -> Permutation {
        let (size, Node { rows, columns, .. }) = (self.size, self.node);
        let (down, across) = if (rows & 31) < PLACES as u64 { (0, size) } else { (size, 0) };
        let rows = (0..size).rev().map(|later| down + (rows >> (5 * later) & 31) as usize % PLACES);
        let columns = columns[..size].iter().map(|&column| across + usize::from(column));
        rows.chain(columns).map(|line| line as u16).collect()
    }
}

/// An arrangement of the first rows.
#[derive(Clone, Copy)]
struct Node {
    /// The column at each place.
    columns: Bytes,
    /// What each value reads as.
    labels: Bytes,
    /// The lines taken, five bits each, the latest lowest.
    rows: u64,
    /// A bit for each line that a later row can take.
    free: u32,
    /// The band of the latest line.
    band: u32,
}

impl Node {
    #[inline(always)]
    fn take(&mut self, line: usize, tables: &Packed) {
        const SIDE: u32 = (1 << PLACES) - 1;
        self.rows = self.rows << 5 | line as u64;
        self.free &= !(1 << line) & if line < PLACES { SIDE } else { SIDE << PLACES };
        self.band = tables.blocks[line & 31];
    }
}

/// A way to add a row: to which node, from which line, and with which order of the places.
#[derive(Clone, Copy, Default)]
struct Step {
    node: u16,
    line: u16,
    order: u16,
}

#[derive(Default)]
struct Scratch {
    nodes: Vec<Node>,
    children: Vec<Node>,
    steps: Vec<Step>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

struct Search<'a, L> {
    simd: L,
    tables: &'a Packed,
    /// With room to spare, so that any five bits index it.
    lines: [Bytes; 32],
    scratch: &'a mut Scratch,
}

impl Packed {
    /// Searches a board, unless it breaks a rule, has very many ties or is a Latin puzzle.
    #[inline]
    pub(in crate::symmetry) fn least(
        &self,
        values: &[u8],
        goal: Goal,
        level: Level,
    ) -> Option<Least> {
        SCRATCH.with_borrow_mut(|scratch| {
            #[cfg(target_arch = "x86_64")]
            if let Some(simd) = super::lanes::Shuffles::at(level) {
                return simd.enable(
                    #[inline(always)]
                    || Search::new(simd, self, scratch).run(values, goal),
                );
            }
            let _ = level;
            Search::new(Portable, self, scratch).run(values, goal)
        })
    }
}

impl<'a, L: RowLanes> Search<'a, L> {
    #[inline(always)]
    fn new(simd: L, tables: &'a Packed, scratch: &'a mut Scratch) -> Self {
        Self { simd, tables, lines: [[0; 16]; 32], scratch }
    }

    #[inline(always)]
    fn run(&mut self, values: &[u8], goal: Goal) -> Option<Least> {
        let shape = self.tables.shape;
        let size = shape.size;
        let rows = if let Goal::Test(rows) = goal { rows } else { size };
        // A constant size unrolls the loops.
        if size == PLACES {
            self.load(values, PLACES)
        } else {
            self.load(values, size)
        }
        let (across, down) = self.lines.split_at(PLACES);
        if goal == Goal::Least && self.has_clash(across) | self.has_clash(&down[..PLACES]) {
            return None;
        }
        let sides = if shape.transposes() && rows == size { 1 << PLACES | 1 } else { 1 };
        let free = ((1 << rows) - 1) * sides;
        let mut root = Node { columns: IDENTITY, labels: [NEW; 16], rows: 0, free, band: 0 };
        root.labels[0] = 0;
        self.scratch.nodes.clear();
        self.scratch.steps.resize(MAX_TIES, Step::default());

        let mut least = Least { size, form: [0; _], node: root, automorphisms: 1 };
        let (mut row, mut blank, mut labels) = (0, (1 << size) - 1, 0);
        let is_grid = goal != Goal::Least || !values.contains(&0);
        if is_grid {
            self.start_grid(root, &mut least.form)?;
            (row, blank, labels) = (2, 0, size as u8);
        } else if shape.width < size {
            self.scratch.nodes.push(root);
        } else {
            return None;
        }
        let mut in_band = row % shape.height;
        while row < rows {
            let above = row.saturating_sub(1) * size..row * size;
            if goal != Goal::Least && least.form[above.clone()] != values[above] {
                break;
            }
            let new_band = if in_band == 0 { u32::MAX } else { 0 };
            let (key, count) = self.least_steps(blank, new_band)?;
            let read = self.simd.spell(key, NEW, &mut labels);
            blank &= !self.simd.nonzero(read);
            least.form[row * size..][..16].copy_from_slice(&read);
            self.take_steps(read, count);
            (row, in_band) = (row + 1, if in_band + 1 == shape.height { 0 } else { in_band + 1 });
        }
        let idle_orders = if blank == 0 { 1 } else { self.tables.moves().stage(blank).idle_orders };
        least.automorphisms = self.scratch.nodes.len() * idle_orders;
        least.node = self.scratch.nodes[0];
        Some(least)
    }

    #[inline(always)]
    fn load(&mut self, values: &[u8], size: usize) {
        for (row, values) in values[..size * size].chunks_exact(size).enumerate() {
            self.lines[row][..size].copy_from_slice(values);
            for (column, &value) in values.iter().enumerate() {
                self.lines[PLACES + column][row] = value;
            }
        }
    }

    /// Whether two of the lines hold the same digit at the same place.
    #[inline(always)]
    fn has_clash(&self, lines: &[Bytes]) -> bool {
        const BITS: [Bytes; 2] = [
            [0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0],
            [0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0],
        ];
        BITS.iter().fold(false, |found, &bits| found | self.simd.share_bits(bits, lines))
    }

    /// Finds the steps that read least. Gives their reading and their number.
    #[inline(always)]
    fn least_steps(&mut self, blank: usize, new_band: u32) -> Option<(u64, usize)> {
        let Self { simd, tables, lines, scratch: Scratch { nodes, steps, .. } } = self;
        let (mut least, mut count) = (u64::MAX, 0);
        let mut offer = |key: u64, node: usize, line: usize, order: u16| {
            count = std::hint::select_unpredictable(key < least, 0, count);
            least = least.min(key);
            *steps.get_mut(count)? = Step { node: node as u16, line: line as u16, order };
            count += usize::from(key == least);
            Some(())
        };
        let next = |node: &Node| node.free & (node.band | new_band);
        let mut wanted = u32::MAX;
        // Until a clue is placed, the pattern alone decides, and that needs no order tried.
        if blank + 1 == 1 << tables.shape.size {
            let (moves, mut best) = (tables.moves(), u16::MAX);
            for line in bits(nodes.iter().fold(0, |lines, node| lines | next(node))) {
                let pattern = moves.least_pattern(simd.nonzero(lines[line]));
                wanted = std::hint::select_unpredictable(pattern < best, 0, wanted);
                best = best.min(pattern);
                wanted |= u32::from(pattern == best) << line;
            }
        }
        let stage = if blank == 0 { None } else { Some(tables.moves().stage(blank)) };
        for (index, node) in nodes.iter().enumerate() {
            for line in bits(next(node) & wanted) {
                let read = simd.look_up(node.labels, simd.look_up(lines[line], node.columns));
                let Some(stage) = stage else {
                    offer(simd.key(read), index, line, 0)?;
                    continue;
                };
                for &order in stage.orders(simd.nonzero(read) & blank) {
                    let moved = simd.look_up(read, tables.orders[usize::from(order)].source);
                    offer(simd.key(moved), index, line, order)?;
                }
            }
        }
        Some((least, count))
    }

    /// Replaces the nodes by what the first `count` steps, which all give `read`, make of them.
    #[inline(always)]
    fn take_steps(&mut self, read: Bytes, count: usize) {
        let Self { simd, tables, lines, scratch: Scratch { nodes, children, steps } } = self;
        children.clear();
        for step in &steps[..count] {
            let (line, mut child) = (usize::from(step.line) & 31, nodes[usize::from(step.node)]);
            child.take(line, tables);
            child.columns = simd.look_up(child.columns, tables.orders[step.order as usize].source);
            let values = simd.look_up(lines[line], child.columns);
            child.labels = simd.relabel(child.labels, values, read);
            children.push(child);
        }
        std::mem::swap(nodes, children);
    }

    /// Reads the first two rows of a grid, which fix every column and every label.
    #[inline(always)]
    fn start_grid(&mut self, root: Node, form: &mut [u8]) -> Option<()> {
        let Self { simd, tables, lines, scratch: Scratch { nodes, .. } } = self;
        let (size, second_rows) = (tables.shape.size, tables.second_rows());
        let mut column_of = [[0; 16]; 32];
        for line in bits(root.free) {
            for (column, &value) in lines[line][..size].iter().enumerate() {
                column_of[line][usize::from(value & 15)] = column as u8;
            }
        }
        let (mut pairs, mut count) = ([(0, 0, SecondRow::default()); 2 * PLACES * PLACES], 0);
        let mut class = u16::MAX;
        for first in bits(root.free) {
            for second in bits(root.free & tables.blocks[first] & !(1 << first)) {
                let found =
                    second_rows.find(simd.key(simd.look_up(column_of[first], lines[second])))?;
                count = std::hint::select_unpredictable(found.class < class, 0, count);
                class = class.min(found.class);
                pairs[count] = (first as u8, second as u8, found);
                count += usize::from(found.class == class);
            }
        }
        for &(first, second, found) in &pairs[..count] {
            let (first, mut node) = (usize::from(first) & 31, root);
            node.take(first, tables);
            node.take(second.into(), tables);
            // Blanks look up an entry that holds 0.
            column_of[first][0] = 15;
            nodes.extend(second_rows.orders(found).iter().map(|&order| {
                let order = &tables.orders[usize::from(order)];
                let labels = simd.look_up(order.number, column_of[first]);
                Node { columns: order.source, labels, ..node }
            }));
        }
        let Node { labels, columns, rows, .. } =
            *nodes.first().filter(|_| nodes.len() < MAX_TIES)?;
        for (row, line) in [(0, rows >> 5), (1, rows)] {
            let read = simd.look_up(labels, simd.look_up(lines[line as usize & 31], columns));
            form[row * size..][..16].copy_from_slice(&read);
        }
        Some(())
    }
}

#[inline(always)]
fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize & 31)?;
        mask &= mask - 1;
        Some(bit)
    })
}
