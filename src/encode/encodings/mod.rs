//! The encodings of the rules, each a list of clause families.

mod efficient;
mod extended;
mod minimal;
mod triad;

use super::Encoding;
use super::builder::{Builder, Scope};
use crate::cnf::Term;
use crate::model::{Cell, Digit, Region};

/// Told the name of each family after its clauses have been written.
pub(super) type FamilyEnd<'a> = dyn FnMut(&'static str, &Builder<'_>) + 'a;

/// Constraints of one kind.
struct Family {
    name: &'static str,
    emit: fn(&Scope<'_>, &mut Builder<'_>),
}

/// Writes the rules under an encoding.
pub(super) fn emit(
    encoding: Encoding,
    mut scope: Scope<'_>,
    builder: &mut Builder<'_>,
    end: &mut FamilyEnd<'_>,
) {
    let families = match encoding {
        Encoding::Minimal => minimal::FAMILIES,
        Encoding::Efficient => efficient::FAMILIES,
        Encoding::Extended => extended::FAMILIES,
        Encoding::Triad => {
            triad::take_lines_and_boxes(&mut scope, builder, end);
            extended::FAMILIES
        }
    };
    for family in families {
        (family.emit)(&scope, builder);
        end(family.name, builder);
    }
}

impl Scope<'_> {
    /// "The cell holds this digit", for each digit.
    fn digits_in(&self, cell: Cell) -> impl Iterator<Item = Term> + Clone {
        self.rules.digits().map(move |digit| self.map.term(cell, digit))
    }

    /// "This cell holds the digit", for each cell.
    fn places_of(&self, digit: Digit, cells: &[Cell]) -> impl Iterator<Item = Term> + Clone {
        cells.iter().map(move |&cell| self.map.term(cell, digit))
    }

    fn each_cell(&self, builder: &mut Builder<'_>, emit: impl Fn(Cell, &mut Builder<'_>)) {
        for row in self.cells.chunks(self.rules.size()) {
            if builder.sink.is_closed() {
                return;
            }
            row.iter().for_each(|&cell| emit(cell, builder));
        }
    }

    fn each_region(
        &self,
        builder: &mut Builder<'_>,
        mut emit: impl FnMut(usize, &Region, &mut Builder<'_>),
    ) {
        for &index in &self.regions {
            if builder.sink.is_closed() {
                return;
            }
            emit(index, &self.rules.regions()[index], builder);
        }
    }
}
