//! The search for a least image under a group of lines.
//!
//! Rows are chosen one by one, but columns stay tied while they hold only blanks and new digits.
//! A new digit is bound to its column, and its label is whatever that row reads at the place where
//! the column ends up. So when the digit comes again, its column moves to the front of its tie.

use super::Lines;
use super::columns::Columns;
use super::rows::{Line, describe, empty_row_factors};
use crate::model::{Budget, Stopped};
use crate::symmetry::descent::{Descent, Exit, ImageTree, Least};

/// A digit that has not been read.
const NEW: u8 = u8::MAX;

#[derive(Clone, Copy)]
struct Node<const N: usize> {
    columns: Columns<N>,
    /// The line in each row that is chosen.
    line_at: [u8; N],
    is_taken: [[bool; N]; 2],
    /// For each digit, the row in which it was first read or [`NEW`], and its column.
    first_read: [(u8, u8); N],
    labels: u8,
}

/// The row being read.
#[derive(Clone, Copy)]
struct Row<'a> {
    index: usize,
    values: &'a [u8],
    /// The point of its first column.
    across: usize,
    /// Whether a digit comes twice, so that even new digits differ from each other.
    has_clash: bool,
}

struct Walk<'a, const N: usize> {
    shape: Lines,
    /// The values along each line.
    values: &'a [u8],
    /// The lines that can be rows, the emptiest first.
    lines: &'a [Line],
    /// How many rows are compared.
    rows: usize,
    /// The row whose least reading is sought before any later row is read.
    probed: Option<usize>,
    /// The first two rows of a grid are not probed: only automorphisms can prune their many ties.
    probe_from: usize,
    best: Option<Node<N>>,
    descent: Descent<'a, u8>,
}

pub(super) fn least<const N: usize>(
    shape: Lines,
    values: &[u8],
    claim: Option<&[u8]>,
    budget: &Budget,
) -> Result<Option<Least>, Stopped> {
    let size = shape.size;
    let rows = claim.map_or(size, |claim| claim.len() / size);
    let mut along = Vec::with_capacity(2 * values.len());
    along.extend(&values[..rows * size]);
    if shape.transposes() && rows == size {
        (0..size).for_each(|column| along.extend(values[column..].iter().step_by(size)));
    }
    let lines = describe(shape, &along);
    let descent = Descent::new(claim, budget);
    let probe_from = if along.contains(&0) { 0 } else { 2 };
    let mut walk = Walk {
        shape,
        values: &along,
        lines: &lines,
        rows,
        probed: None,
        probe_from,
        best: None,
        descent,
    };
    let root = Node::<N> {
        columns: Columns::new(size, shape.width),
        line_at: [0; N],
        is_taken: [[false; N]; 2],
        first_read: [(NEW, 0); N],
        labels: 0,
    };
    let ended = walk.choose_row(&root, 0);
    let mut least = walk.descent.finish(ended)?;
    if let (Some(least), Some(best)) = (&mut least, walk.best) {
        least.factors.extend(best.columns.factors(size));
        least.factors.extend(empty_row_factors(shape, &along, &best.line_at[..size]));
    }
    Ok(least)
}

impl<'a, const N: usize> ImageTree<'a> for Walk<'a, N> {
    type Value = u8;

    fn descent(&mut self) -> &mut Descent<'a, u8> {
        &mut self.descent
    }
}

impl<const N: usize> Walk<'_, N> {
    fn choose_row(&mut self, node: &Node<N>, index: usize) -> Result<(), Exit> {
        let (shape, size) = (self.shape, self.shape.size);
        if index == self.rows {
            return if index == size { self.leaf(node) } else { Ok(()) };
        }
        if self.descent.is_open_at(index * size) && self.probed.is_some_and(|row| row + 1 == index)
        {
            return Ok(());
        }
        let allowed = match index.checked_sub(1).map(|above| usize::from(node.line_at[above])) {
            None => 0..2 * size,
            Some(above) if !index.is_multiple_of(shape.height) => shape.band_of(above),
            Some(above) if above < size => 0..size,
            Some(_) => size..2 * size,
        };
        let is_taken = |line: u8| node.is_taken.as_flattened()[usize::from(line)];
        let (mut points, mut clashes, mut count) = ([[0; N]; 2], [[false; N]; 2], 0);
        let (points, clashes) = (points.as_flattened_mut(), clashes.as_flattened_mut());
        for line in self.lines {
            let is_free = !is_taken(line.number) && line.twin.is_none_or(is_taken);
            if is_free && allowed.contains(&usize::from(line.number)) {
                (points[count], clashes[count]) = (line.number.into(), line.has_clash);
                count += 1;
            }
        }
        let all_values = self.values;
        let read = |walk: &mut Self, choice: usize| {
            let (line, mut node) = (usize::from(points[choice]), *node);
            node.line_at[index] = line as u8;
            node.is_taken.as_flattened_mut()[line] = true;
            let values = &all_values[line * size..][..size];
            let across = if line < size { size } else { 0 };
            walk.read_from(&mut node, Row { index, values, across, has_clash: clashes[choice] }, 0)
        };
        // Following each better row down at once would multiply the work at every depth.
        let above =
            std::mem::replace(&mut self.probed, (index >= self.probe_from).then_some(index));
        let mut ended = self.branch(&points[..count], read);
        if self.probed.take().is_some()
            && ended.is_ok()
            && self.descent.is_open_at((index + 1) * size)
        {
            ended = self.branch(&points[..count], read);
        }
        self.probed = above;
        ended
    }

    fn read_from(&mut self, node: &mut Node<N>, row: Row, mut place: usize) -> Result<(), Exit> {
        while place < self.shape.size {
            if node.columns.starts_stack_tie(place) {
                return self.choose_stack(node, row, place);
            }
            match self.read_tie(node, row, place)? {
                Some(next) => place = next,
                None => return Ok(()),
            }
        }
        self.choose_row(node, row.index + 1)
    }

    /// Tries each stack that holds an old digit, and together those with the best other pattern.
    fn choose_stack(&mut self, node: &Node<N>, row: Row, place: usize) -> Result<(), Exit> {
        let (size, width) = (self.shape.size, self.shape.width);
        let (mut patterns, mut stacks, mut count) = ([None; N], [0; N], 0);
        for stack in node.columns.tied_stacks(place) {
            patterns[stack] = node.pattern(row, stack..stack + width);
        }
        let tied = || node.columns.tied_stacks(place);
        let best = tied().filter_map(|stack| Some((patterns[stack]?, stack))).min();
        let chosen = best.map(|(_, stack)| stack).into_iter();
        let mut points = [0; N];
        for stack in chosen.chain(tied().filter(|&stack| patterns[stack].is_none())) {
            let first_line = row.across + node.columns.at(stack) / width * width;
            (stacks[count], points[count]) = (stack, (2 * size + first_line) as u16);
            count += 1;
        }
        self.branch(&points[..count], |walk, choice| {
            let (stack, mut node) = (stacks[choice], *node);
            let pattern = patterns[stack];
            let is_alike =
                |other| other == stack || (pattern.is_some() && patterns[other] == pattern);
            node.columns.lead_with_stacks(place, is_alike);
            match walk.read_tie(&mut node, row, place)? {
                Some(next) => walk.read_from(&mut node, row, next),
                None => Ok(()),
            }
        })
    }

    /// Reads the start of the tie at a place. Gives the next place, unless the branch is done with.
    #[inline]
    fn read_tie(
        &mut self,
        node: &mut Node<N>,
        row: Row,
        place: usize,
    ) -> Result<Option<usize>, Exit> {
        let end = node.columns.tie_end(place);
        if end == place + 1 {
            return Ok(self.read_cell(node, row, place)?.then_some(end));
        }
        let blanks_end = node.columns.lead_with(place, |column| row.values[column] == 0);
        let is_new = |place| node.is_new(row, node.columns.at(place));
        if blanks_end > place || (place..end).all(is_new) {
            let end = if blanks_end > place { blanks_end } else { end };
            for place in place..end {
                if !self.read_cell(node, row, place)? {
                    return Ok(None);
                }
            }
            return Ok(Some(end));
        }
        let (mut points, mut count, mut least) = ([0; N], 0, NEW);
        for column in (place..end).map(|place| node.columns.at(place)) {
            let label = self.label_if_next(node, row, place, column);
            if label < least {
                (least, count) = (label, 0);
            }
            points[count] = (row.across + column) as u16;
            count += usize::from(label == least);
        }
        if !self.descent.offer(row.index * self.shape.size + place, least)? {
            return Ok(None);
        }
        self.branch(&points[..count], |walk, choice| {
            let mut node = *node;
            node.columns.fix(usize::from(points[choice]) - row.across);
            walk.read_cell(&mut node, row, place)?;
            walk.read_from(&mut node, row, place + 1)
        })?;
        Ok(None)
    }

    /// What a column with a digit would read as, if it took the first place of its tie.
    #[inline]
    fn label_if_next(&self, node: &Node<N>, row: Row, place: usize, column: usize) -> u8 {
        let (first_row, first_column) = node.first_read[usize::from(row.values[column] - 1)];
        if first_row == NEW {
            return node.labels + 1;
        }
        let earliest = node.columns.earliest(usize::from(first_column));
        let is_displaced = earliest == place && usize::from(first_column) != column;
        let start = usize::from(first_row) * self.shape.size;
        self.descent.read_at(start + earliest + usize::from(is_displaced))
    }

    /// Reads the column that stands at a place, and tells whether the branch goes on.
    #[inline]
    fn read_cell(&mut self, node: &mut Node<N>, row: Row, place: usize) -> Result<bool, Exit> {
        let (size, column) = (self.shape.size, node.columns.at(place));
        let label = match usize::from(row.values[column]).checked_sub(1) {
            None => 0,
            Some(digit) if node.first_read[digit].0 == NEW => {
                node.first_read[digit] = (row.index as u8, column as u8);
                node.labels += 1;
                node.labels
            }
            Some(digit) => {
                let (first_row, first_column) = node.first_read[digit];
                let first_place = node.columns.fix(usize::from(first_column));
                self.descent.read_at(usize::from(first_row) * size + first_place)
            }
        };
        self.descent.offer(row.index * size + place, label)
    }

    fn leaf(&mut self, node: &Node<N>) -> Result<(), Exit> {
        let Lines { size, height, width } = self.shape;
        let across = if usize::from(node.line_at[0]) < size { size } else { 0 };
        let mut points = Vec::with_capacity(4 * size);
        points.extend(node.line_at[..size].iter().map(|&line| u16::from(line)));
        points.extend((0..size).map(|place| (across + node.columns.at(place)) as u16));
        for (side, block) in [(0, height), (size, width)] {
            for first in (side..side + size).step_by(block) {
                let line = usize::from(points[first]);
                let start = 2 * size + line - line % block;
                points.extend((start..start + block).map(|point| point as u16));
            }
        }
        self.descent.leaf(points)?;
        self.best = Some(*node);
        Ok(())
    }
}

impl<const N: usize> Node<N> {
    /// Whether a column holds a digit that any other new one could stand in for.
    #[inline]
    fn is_new(&self, row: Row, column: usize) -> bool {
        !row.has_clash && self.first_read[usize::from(row.values[column] - 1)].0 == NEW
    }

    /// A stack's clues at their latest places, the first place highest, if they all are new.
    fn pattern(&self, row: Row, mut places: std::ops::Range<usize>) -> Option<u64> {
        let mut pattern = 0_u64;
        while !places.is_empty() {
            let end = self.columns.tie_end(places.start);
            let mut clues = 0;
            for column in (places.start..end).map(|place| self.columns.at(place)) {
                if row.values[column] != 0 {
                    clues = self.is_new(row, column).then_some(clues << 1 | 1)?;
                }
            }
            pattern = pattern.unbounded_shl((end - places.start) as u32) | clues;
            places.start = end;
        }
        Some(pattern)
    }
}
