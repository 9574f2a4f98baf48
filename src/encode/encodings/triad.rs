//! The triad encoding: a variable for each digit of each intersection of a line and a box.
//!
//! Each line, and each box in both directions, takes a digit in exactly one of its triads. With
//! these, unit propagation finds locked candidates. Cells and all other regions are stated as in
//! the extended encoding. Dillon, "Nerd Sniped: A Sudoku Story", the notes on tdoku.

use itertools::Itertools;

use super::{Builder, FamilyEnd, Scope, Term};
use crate::model::{Cell, RegionKind};

/// Where a line meets a box.
struct Triad<'a> {
    line: usize,
    /// The box, and which way the line runs through it.
    side: (usize, bool),
    cells: &'a [Cell],
    /// "One of the cells holds this digit", for each digit.
    holds: Vec<Term>,
}

/// States the rows, columns and boxes, if the rules have boxes, and takes them off the board's list.
pub(super) fn take_lines_and_boxes(
    scope: &mut Scope<'_>,
    builder: &mut Builder<'_>,
    end: &mut FamilyEnd<'_>,
) {
    let rules = scope.rules;
    let Some(shape) = rules.box_shape() else { return };
    let kind = |region: usize| rules.regions()[region].kind();
    let box_of = |cell| {
        let mut regions = rules.regions_of(cell).iter().copied();
        regions.find(|&region| kind(region) == RegionKind::Box).expect("boxes cover the board")
    };

    let mut triads = Vec::new();
    for (line, region) in rules.regions().iter().enumerate() {
        let (across, length) = match region.kind() {
            RegionKind::Row => (true, shape.width),
            RegionKind::Column => (false, shape.height),
            _ => continue,
        };
        for cells in region.cells().chunks(length) {
            let holds = rules.digits().map(|digit| any_of(scope.places_of(digit, cells), builder));
            let holds = holds.collect();
            triads.push(Triad { line, side: (box_of(cells[0]), across), cells, holds });
        }
    }

    for triad in &triads {
        if builder.sink.is_closed() {
            return;
        }
        for (digit, &holds) in rules.digits().zip(&triad.holds) {
            builder.exactly_one(scope.places_of(digit, triad.cells).chain([!holds]));
        }
    }
    end("triad_definition", builder);
    one_in_each(triads.chunk_by(|a, b| a.line == b.line), builder);
    end("line_triads", builder);
    triads.sort_by_key(|triad| triad.side);
    one_in_each(triads.chunk_by(|a, b| a.side == b.side), builder);
    end("box_triads", builder);

    let stated = [RegionKind::Row, RegionKind::Column, RegionKind::Box];
    scope.regions.retain(|&region| !stated.contains(&kind(region)));
}

/// A new variable for "one of these holds", unless clue reduction has decided that.
fn any_of(mut terms: impl Iterator<Item = Term> + Clone, builder: &mut Builder<'_>) -> Term {
    if terms.clone().contains(&Term::True) {
        Term::True
    } else if terms.all(|term| term == Term::False) {
        Term::False
    } else {
        Term::Open(builder.pool.fresh())
    }
}

fn one_in_each<'a>(groups: impl Iterator<Item = &'a [Triad<'a>]>, builder: &mut Builder<'_>) {
    for group in groups {
        for digit in 0..group[0].holds.len() {
            builder.exactly_one(group.iter().map(|triad| triad.holds[digit]));
        }
    }
}
