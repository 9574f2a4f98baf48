//! The extended encoding: the efficient one, and a full region has each digit at least once.
//!
//! With it, unit propagation finds hidden singles. Lynce and Ouaknine, "Sudoku as a SAT Problem",
//! ISAIM 2006.

use super::efficient::CELL_AMO;
use super::minimal::{CELL_ALO, REGION_AMO};
use super::{Builder, Family, Scope};

pub(super) const FAMILIES: &[Family] = &[CELL_ALO, CELL_AMO, REGION_ALO, REGION_AMO];

const REGION_ALO: Family = Family { name: "region_alo", emit: region_alo };

fn region_alo(scope: &Scope<'_>, builder: &mut Builder<'_>) {
    scope.each_region(builder, |_, region, builder| {
        if scope.rules.is_full(region) {
            for digit in scope.rules.digits() {
                builder.at_least_one(scope.places_of(digit, region.cells()));
            }
        }
    });
}
