//! The pigeonhole arguments that an encoding may rest on, and that resolution takes exponential
//! time to make (Haken, 1985). The minimal encoding leaves "one digit a cell" to one of them.

use itertools::{Itertools, iproduct};

use super::subject::Examined;

/// Two ways to cut the same variables into the same number of groups.
///
/// If each group of one side has at least one true variable, and each group of the other at most
/// one, then all the groups of both have exactly one.
pub(super) type Balance = [Vec<usize>; 2];

/// A full region's cells against its digits, and for each digit, any two kinds of region that tile
/// the board against each other.
pub(super) fn balances(subject: &Examined) -> Vec<Balance> {
    let (rules, regions) = (subject.rules, subject.rules.regions());
    let full = (0..regions.len()).filter(|&at| rules.is_full(&regions[at])).collect_vec();
    let within_region = |&region: &usize| {
        let cells = regions[region].cells().iter().map(|cell| cell.index());
        [cells.collect(), rules.digits().map(|digit| subject.group_of(region, digit)).collect()]
    };
    let tiles = |kind: &&[usize]| {
        kind.len() == rules.size() && kind.iter().flat_map(|&at| regions[at].cells()).all_unique()
    };
    let tilings = full.chunk_by(|&a, &b| regions[a].kind() == regions[b].kind()).filter(tiles);
    let across = iproduct!(tilings.array_combinations(), rules.digits()).map(|(pair, digit)| {
        pair.map(|kind: &[usize]| kind.iter().map(|&at| subject.group_of(at, digit)).collect())
    });
    full.iter().map(within_region).chain(across).collect()
}
