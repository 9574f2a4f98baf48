//! The minimal encoding: a cell has at least one digit, and a region has each digit at most once.
//!
//! That a cell has only one digit follows by counting within its row, which is a full region under
//! all rules. Lynce and Ouaknine, "Sudoku as a SAT Problem", ISAIM 2006.

use super::{Builder, Family, Scope};
use crate::model::Rules;

pub(super) const FAMILIES: &[Family] = &[CELL_ALO, REGION_AMO];

pub(super) const CELL_ALO: Family = Family { name: "cell_alo", emit: cell_alo };
pub(super) const REGION_AMO: Family = Family { name: "region_amo", emit: region_amo };

fn cell_alo(scope: &Scope<'_>, builder: &mut Builder<'_>) {
    scope.each_cell(builder, |cell, builder| builder.at_least_one(scope.digits_in(cell)));
}

fn region_amo(scope: &Scope<'_>, builder: &mut Builder<'_>) {
    let mut scratch = vec![0; scope.rules.regions().len()];
    scope.each_region(builder, |index, region, builder| {
        let repeats =
            builder.drops_duplicates().then(|| earlier_pairs(scope.rules, index, &mut scratch));
        for digit in scope.rules.digits() {
            let places = scope.places_of(digit, region.cells());
            match &repeats {
                Some(repeats) => builder.at_most_one_omitting(places, repeats),
                None => builder.at_most_one(places),
            }
        }
    });
}

/// For each cell of a region, a bit for each of the region's cells that shares an earlier region
/// with it. `members` has a zero for each region, before and after.
fn earlier_pairs(rules: &Rules, region: usize, members: &mut [u128]) -> Vec<u128> {
    let cells = rules.regions()[region].cells();
    let earlier = |cell| rules.regions_of(cell).iter().copied().take_while(|&other| other < region);
    for (place, &cell) in cells.iter().enumerate() {
        earlier(cell).for_each(|other| members[other] |= 1 << place);
    }
    let shared = |&cell| earlier(cell).fold(0, |bits, other| bits | members[other]);
    let pairs = cells.iter().map(shared).collect();
    cells.iter().flat_map(|&cell| earlier(cell)).for_each(|other| members[other] = 0);
    pairs
}
