//! What follows when a sum is near the least or the greatest that its cells can make.
//!
//! Cells that all differ add up to at least 1 + 2 + 3 + …. So a long line, cut into such parts, may
//! leave each part only a few sets of digits, where the bounds of single cells say nothing.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::parts::LinearSum;
use crate::model::{Cell, Rules};

/// Sums are joined only if there are at most so many, and at most so many at a time.
const MOST_JOINABLE: usize = 40;
const MOST_JOINED: usize = 4;
/// The most terms of a sum that is stated by the rest of its regions.
const MOST_LEFT: usize = 18;

/// Cells of one region that have the same weight in a sum.
type Part = (i64, Vec<Cell>);

/// Sets of cells that all differ, each with the totals that the sum leaves it, if that is at most
/// half of those that it could have.
pub(super) fn confined_parts(
    rules: &Rules,
    sum: &LinearSum,
) -> Vec<(Vec<Cell>, RangeInclusive<i64>)> {
    let size = rules.size() as i64;
    let reach = |cells: &[Cell]| {
        let count = cells.len() as i64;
        let least = count * (count + 1) / 2;
        [least, count * (size + 1) - least]
    };
    let parts = best_partition(rules, sum);
    let (mut above, mut below) = (sum.total, -sum.total);
    for (weight, cells) in &parts {
        let [a, b] = reach(cells).map(|total| weight * total);
        (above, below) = (above - a.min(b), below + a.max(b));
    }
    let confine = |(weight, cells): Part| {
        let [least, most] = reach(&cells);
        let [up, down] = if weight > 0 { [above, below] } else { [below, above] };
        let [up, down] = [up, down].map(|slack| slack.div_euclid(weight.abs()));
        let (low, high) = (least.max(most - down), most.min(least + up));
        (2 * (high - low) < most - least).then_some((cells, low..=high))
    };
    if parts.iter().all(|(_, cells)| cells.len() == 1) || parts.len() == 1 {
        return Vec::new();
    }
    parts.into_iter().filter_map(confine).collect()
}

/// The same sum part by part, with each part that is most of a full region stated by the rest of
/// that region, if that makes it short.
pub(super) fn by_the_rest(rules: &Rules, sum: &LinearSum) -> Option<LinearSum> {
    let (mut terms, mut total) = (Vec::new(), sum.total);
    for (weight, cells) in best_partition(rules, sum) {
        let mut regions = rules.regions_of(cells[0]).iter().map(|&region| &rules.regions()[region]);
        let home = regions.find(|region| {
            rules.is_full(region) && cells.iter().all(|cell| region.cells().contains(cell))
        });
        if let Some(home) = home.filter(|_| 2 * cells.len() > rules.size()) {
            let rest = home.cells().iter().filter(|cell| !cells.contains(cell));
            terms.extend(rest.map(|&cell| (-weight, cell)));
            total -= weight * (rules.size() * (rules.size() + 1) / 2) as i64;
        } else {
            terms.extend(cells.into_iter().map(|cell| (weight, cell)));
        }
    }
    let is_short = terms.len() <= MOST_LEFT && terms.len() < sum.terms.len();
    (is_short && terms.iter().map(|term| term.1).all_unique()).then_some(LinearSum { terms, total })
}

/// Sums of several plain sums that run side by side, as neighbouring diagonals do. They crowd the
/// regions that they share, so together they may be near an extreme that none is near alone.
pub(super) fn joined_sums(
    sums: &[LinearSum],
    differ: impl Fn(Cell, Cell) -> bool,
) -> Vec<LinearSum> {
    let is_loose = |sum: &&LinearSum| {
        sum.terms.iter().all(|&(weight, _)| weight == 1)
            && !sum.terms.iter().array_combinations().all(|[a, b]| differ(a.1, b.1))
    };
    let sums = sums.iter().filter(is_loose).collect_vec();
    if sums.len() > MOST_JOINABLE {
        return Vec::new();
    }
    // The pairs of their cells that differ, unless they share a cell.
    let crowding = |a: &LinearSum, b: &LinearSum| {
        let mut pairs = a.terms.iter().cartesian_product(&b.terms);
        pairs.try_fold(0, |count, (a, b)| {
            (a.1 != b.1).then(|| count + usize::from(differ(a.1, b.1)))
        })
    };
    let crowding =
        sums.iter().map(|a| sums.iter().map(|b| crowding(a, b)).collect_vec()).collect_vec();
    let grown = |members: &Vec<usize>| {
        let with = |other: usize| {
            members.iter().map(|&member| crowding[member][other]).sum::<Option<usize>>()
        };
        let (_, best) = (0..sums.len()).filter_map(|other| Some((with(other)?, other))).max()?;
        Some(members.iter().copied().chain([best]).sorted().collect())
    };
    let chains = (0..sums.len()).map(|first| std::iter::successors(Some(vec![first]), grown));
    let joined = |members: Vec<usize>| {
        let terms = members.iter().flat_map(|&member| sums[member].terms.iter().copied());
        LinearSum::new(terms, members.iter().map(|&member| sums[member].total).sum())
    };
    chains.flat_map(|chain| chain.take(MOST_JOINED).skip(1)).unique().map(joined).collect()
}

/// The terms by row, by column, by box or by their fullest regions: whichever has most pairs that differ.
fn best_partition(rules: &Rules, sum: &LinearSum) -> Vec<Part> {
    let by_kind = (0..3).map(|kind| {
        let mut parts = BTreeMap::<_, Vec<Cell>>::new();
        for &(weight, cell) in &sum.terms {
            let regions = rules.regions_of(cell);
            parts.entry((weight, regions[kind.min(regions.len() - 1)])).or_default().push(cell);
        }
        parts.into_iter().map(|((weight, _), cells)| (weight, cells)).collect_vec()
    });
    let pairs =
        |parts: &Vec<Part>| parts.iter().map(|(_, cells)| cells.len().pow(2)).sum::<usize>();
    by_kind.chain([fullest_first(rules, sum)]).max_by_key(pairs).unwrap_or_default()
}

fn fullest_first(rules: &Rules, sum: &LinearSum) -> Vec<Part> {
    let (mut left, mut parts) = (sum.terms.clone(), Vec::new());
    loop {
        let homes = left.iter().flat_map(|&(weight, cell)| {
            rules.regions_of(cell).iter().map(move |&region| (weight, region))
        });
        let Some((_, (weight, region))) = homes.sorted_unstable().dedup_with_count().max() else {
            return parts;
        };
        let is_inside =
            |term: &mut (i64, Cell)| term.0 == weight && rules.regions_of(term.1).contains(&region);
        parts.push((weight, left.extract_if(.., is_inside).map(|(_, cell)| cell).collect()));
    }
}
