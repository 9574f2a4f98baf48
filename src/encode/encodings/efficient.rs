//! The efficient encoding: the minimal one, and a cell has at most one digit.
//!
//! Weber, "A SAT-based Sudoku Solver", LPAR 2005.

use super::minimal::{CELL_ALO, REGION_AMO};
use super::{Builder, Family, Scope};

pub(super) const FAMILIES: &[Family] = &[CELL_ALO, CELL_AMO, REGION_AMO];

pub(super) const CELL_AMO: Family = Family { name: "cell_amo", emit: cell_amo };

fn cell_amo(scope: &Scope<'_>, builder: &mut Builder<'_>) {
    scope.each_cell(builder, |cell, builder| builder.at_most_one(scope.digits_in(cell)));
}
