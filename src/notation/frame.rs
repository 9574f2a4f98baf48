//! What stands between the cells of a grid, where that is more than decoration.

use itertools::Itertools;

use super::pattern;
use super::row::{Layout, Row};
use crate::model::BoxShape;

/// The cells of a row, counted from `margin`, before which stands a gap that passes a test.
fn cuts(row: &Row, margin: usize, size: usize, test: impl Fn(&str) -> bool) -> Vec<usize> {
    let pairs = row.cells.windows(2).skip(margin).take(size - 1).zip(1..);
    let cut = pairs.filter(|(it, _)| row.text.get(it[0].end..it[1].start).is_some_and(&test));
    cut.map(|(_, cell)| cell).collect()
}

/// The objection to the usual boxes, if the frame of a grid or the line above it shows others.
pub fn drawn_boxes(rows: &[&Row], margin: usize, title: Option<&str>) -> Option<String> {
    let size = rows.len();
    let usual = BoxShape::squarest(size)?;
    let barred = rows.iter().filter(|row| row.is_solid() && row.text.contains('|'));
    let bars = barred.map(|row| cuts(row, margin, size, |gap| gap.contains('|'))).collect_vec();
    // One row that differs from the others is a slip.
    if bars.iter().counts().into_values().max().is_some_and(|most| most + 1 < bars.len()) {
        return Some("the frame draws no regular boxes; state a jigsaw in a rules file".into());
    }
    let step = |cuts: Vec<usize>| {
        let step = *cuts.first().filter(|&&step| step > 1 && size.is_multiple_of(step))?;
        cuts.into_iter().eq((step..size).step_by(step)).then_some(step)
    };
    let is_packed = rows[0].layout == Layout::Symbols;
    let is_edge = |gap: &str| gap.contains(['|', '!']) || (is_packed && !gap.is_empty());
    let width = step(cuts(rows[0], margin, size, is_edge));
    let height = step((1..size).filter(|&at| rows[at].line > rows[at - 1].line + 1).collect());
    let width = width.or(height.map(|height| size / height));
    if let Some(width) = width.filter(|&width| width != usual.width) {
        let drawn = format!("{}x{width}", size / width);
        return Some(format!(
            "the grid is drawn in boxes of {drawn}; say which with --box {drawn}"
        ));
    }
    let sides = pattern!(r"^\s*(\d+)[ \t,x]+(\d+)\s*$").captures(title?)?;
    let (one, other) = (sides[1].parse::<usize>().ok()?, sides[2].parse::<usize>().ok()?);
    let is_usual = one == usual.height && (one == other || sides[0].contains('x'));
    (one.checked_mul(other) == Some(size) && one.min(other) > 1 && !is_usual).then(|| {
        format!(
            "the line above the grid may give its boxes; say --box {one}x{other} or {other}x{one}"
        )
    })
}
