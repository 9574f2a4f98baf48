//! The lines that can become rows. Empty ones are tried in one order only, and the others are counted.

use itertools::Itertools;

use super::Lines;

/// A row or column of the board.
#[derive(Clone, Copy)]
pub(super) struct Line {
    pub(super) number: u8,
    clues: u8,
    pub(super) has_clash: bool,
    /// An empty line that could be swapped with this one, and so is taken first.
    pub(super) twin: Option<u8>,
}

/// The lines whose values lie end to end in `along`, the emptiest first.
pub(super) fn describe(shape: Lines, along: &[u8]) -> Vec<Line> {
    let line = |(number, values): (usize, &[u8])| {
        let clues = values.iter().filter(|&&value| value != 0);
        let digits = clues.clone().fold(0_u128, |digits, value| digits | 1 << (value - 1));
        let clues = clues.count() as u8;
        Line {
            number: number as u8,
            clues,
            has_clash: digits.count_ones() < clues.into(),
            twin: None,
        }
    };
    let mut lines = along.chunks(shape.size).enumerate().map(line).collect_vec();
    for side in lines.chunks_mut(shape.size) {
        let mut empty_band = None;
        for band in side.chunks_mut(shape.height) {
            let is_empty = band.iter().all(|line| line.clues == 0);
            let mut twin = if is_empty { empty_band.replace(band[0].number) } else { None };
            for line in band.iter_mut().filter(|line| line.clues == 0) {
                line.twin = twin.replace(line.number);
            }
        }
    }
    lines.sort_by_key(|line| line.clues);
    lines
}

/// Numbers whose product counts the orders of the empty rows and bands.
pub(super) fn empty_row_factors(shape: Lines, along: &[u8], line_at: &[u8]) -> Vec<usize> {
    let is_empty = |&&line: &&u8| {
        along[usize::from(line) * shape.size..][..shape.size].iter().all(|&value| value == 0)
    };
    let empty = line_at.chunks(shape.height).map(|band| band.iter().filter(is_empty).count());
    let bands = empty.clone().filter(|&rows| rows == shape.height).count();
    empty.chain([bands]).flat_map(|count| 2..=count).collect()
}
