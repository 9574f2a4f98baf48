//! The sums that follow from the stated ones.
//!
//! Every full region has the same total. So where sums nearly tile some regions, the cells that
//! they miss (the innies) less those that they spill over into (the outies) have a known total too.

use itertools::Itertools;

use super::parts::LinearSum;
use crate::model::{Cell, Rules};

/// Longer derived sums cost more than they rule out.
const MOST_TERMS: usize = 10;
/// The most boxes that are tiled together.
const MOST_BOXES: u32 = 3;
/// On larger boards only single regions are tiled.
const LARGEST_WITH_UNIONS: usize = 16;

/// Which of the sums that touch an area are taken from it.
#[derive(Clone, Copy)]
enum Tiling {
    /// Those wholly inside, which leaves only innies.
    Inside,
    /// Those more inside than out, which leaves the fewest cells.
    Mostly,
    /// All, which leaves only outies if the sums cover the area.
    Touching,
}

/// The short sums that follow from `stated` and the full regions, the shortest first.
pub(super) fn derived_sums(rules: &Rules, stated: &[LinearSum]) -> Vec<LinearSum> {
    let plain = stated.iter().filter(|sum| sum.terms.iter().all(|term| term.0.abs() == 1));
    let plain = plain.collect_vec();
    if plain.is_empty() {
        return Vec::new();
    }
    let mut sums_of = vec![Vec::new(); rules.cell_count()];
    for (index, sum) in plain.iter().enumerate() {
        sum.terms.iter().for_each(|(_, cell)| sums_of[cell.index()].push(index));
    }
    let (mut weights, mut derived) = (vec![0; rules.cell_count()], Vec::new());
    for area in areas(rules) {
        let touching =
            area.iter().flat_map(|cell| &sums_of[cell.index()]).sorted_unstable().dedup();
        let touching = touching.map(|&index| plain[index]).collect_vec();
        for tiling in [Tiling::Inside, Tiling::Mostly, Tiling::Touching] {
            derived.extend(remainder(rules, &area, &touching, tiling, &mut weights));
        }
    }
    derived.sort_by_key(|sum| sum.terms.len());
    derived.into_iter().filter(|sum| !stated.contains(sum)).unique().collect()
}

/// What is left of an area's total when sums are taken from it. `weights` is all zero between calls.
fn remainder(
    rules: &Rules,
    area: &[Cell],
    sums: &[&LinearSum],
    tiling: Tiling,
    weights: &mut [i64],
) -> Option<LinearSum> {
    area.iter().for_each(|cell| weights[cell.index()] = 1);
    let (mut total, mut is_new) = ((area.len() * (rules.size() + 1) / 2) as i64, false);
    for (sum, sign) in sums.iter().cartesian_product([1, -1]) {
        let count = |times: i64| {
            sum.terms
                .iter()
                .filter(|(weight, cell)| weights[cell.index()] == times * weight)
                .count()
        };
        let (cancelled, doubled) = (count(sign), count(-sign));
        let is_taken = match tiling {
            Tiling::Inside => cancelled == sum.terms.len(),
            Tiling::Mostly => 2 * cancelled > sum.terms.len(),
            Tiling::Touching => cancelled > 0 && sign == 1,
        };
        if is_taken && doubled == 0 {
            sum.terms.iter().for_each(|(weight, cell)| weights[cell.index()] -= sign * weight);
            (total, is_new) = (total - sign * sum.total, true);
        }
    }
    let cells = sums.iter().flat_map(|sum| &sum.terms).map(|(_, cell)| cell).chain(area);
    let terms = cells.map(|&cell| (std::mem::take(&mut weights[cell.index()]), cell));
    let terms = terms.filter(|&(weight, _)| weight != 0).collect_vec();
    let is_useful = terms.len() <= MOST_TERMS && (!terms.is_empty() || total != 0);
    (is_new && is_useful).then(|| LinearSum::new(terms, total))
}

/// The cells of each full region, of each run of rows or columns, and of each few neighbouring boxes.
fn areas(rules: &Rules) -> Vec<Vec<Cell>> {
    let size = rules.size();
    let full = rules.regions().iter().filter(|region| rules.is_full(region));
    let full = full.map(|region| region.cells().to_vec()).collect_vec();
    let mut areas = full.clone();
    if size > LARGEST_WITH_UNIONS {
        return areas;
    }
    for (lines, length) in full[..2 * size].chunks(size).cartesian_product(2..=size) {
        areas.extend(lines.windows(length).map(<[_]>::concat));
    }
    if let Some(boxes) =
        full.get(2 * size..3 * size).filter(|boxes| boxes.concat().iter().all_unique())
    {
        let unions = connected_sets(&neighbours(rules, boxes), MOST_BOXES).into_iter();
        let cells = |set: u32| {
            (0..size).filter(move |at| set >> at & 1 == 1).flat_map(|at| boxes[at].clone())
        };
        areas.extend(unions.map(|set| cells(set).collect()));
    }
    areas
}

/// For each of the boxes that tile the board, a bit for each box that it borders.
fn neighbours(rules: &Rules, boxes: &[Vec<Cell>]) -> Vec<u32> {
    let (mut box_of, mut neighbours) = (vec![0; rules.cell_count()], vec![0; boxes.len()]);
    for (index, cells) in boxes.iter().enumerate() {
        cells.iter().for_each(|cell| box_of[cell.index()] = index);
    }
    for (line, step) in (0..rules.size()).cartesian_product(1..rules.size()) {
        for pair in [[(line, step - 1), (line, step)], [(step - 1, line), (step, line)]] {
            let [a, b] = pair.map(|(row, column)| box_of[rules.cell_at(row, column).index()]);
            neighbours[a] |= 1 << b;
            neighbours[b] |= 1 << a;
        }
    }
    neighbours
}

/// The connected sets of 2 to `most` boxes.
fn connected_sets(neighbours: &[u32], most: u32) -> Vec<u32> {
    let mut sets = (0..neighbours.len()).map(|at| 1_u32 << at).collect_vec();
    for _ in 1..most {
        let grown = sets.iter().cartesian_product(neighbours.iter().enumerate());
        let grown =
            grown.filter(|&(set, (_, near))| set & near != 0).map(|(set, (at, _))| set | 1 << at);
        sets = grown.sorted_unstable().dedup().collect();
    }
    sets.retain(|set| set.count_ones() > 1);
    sets
}
