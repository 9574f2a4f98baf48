//! Each propagator against every tuple of its domains.

use itertools::izip;
use rand::RngExt;

use super::*;
use crate::engine::native::testing::constrained;
use crate::model::{Budget, Digit, Rules};
use crate::testing::{random_grid, rng, rules};

/// The digits of each place that lie in some tuple which keeps the one constraint of `rules`.
fn supported(rules: &Rules, cells: &[Cell], domains: &[u32]) -> Vec<u32> {
    let mut supported = vec![0; cells.len()];
    for tuple in domains.iter().map(|domain| domain.ones().collect_vec()).multi_cartesian_product()
    {
        let digit_of = |cell| tuple[cells.iter().position(|&other| other == cell).unwrap()];
        let is_one_grid = cells.iter().zip(&tuple).all(|(&cell, &digit)| digit_of(cell) == digit);
        if is_one_grid && rules.constraints()[0].holds(|cell| Digit::from_index(digit_of(cell))) {
            supported.iter_mut().zip(&tuple).for_each(|(all, digit)| *all |= 1 << digit);
        }
    }
    supported
}

#[test]
fn narrowing_and_widening_keep_every_allowed_tuple() {
    let rng = &mut rng(1);
    let (grid, mut narrowings, mut widenings) = (random_grid(&rules(6, &[]), rng), 0, 0);
    for round in 0..400 {
        let rules = &constrained(&grid, 1, rng).rules().clone();
        let mut network = Network::of(rules, &Budget::unlimited()).unwrap();
        network.derived.clear();
        network.lines.iter_mut().filter(|_| round % 3 == 0).for_each(|line| line.diagram = None);
        let Ok(Attached { cells, mut propagator, .. }) =
            propagators::<u32>(&network).into_iter().exactly_one()
        else {
            continue;
        };
        // The table of two cells of a region also says that they differ.
        let must_differ = !network.tables.is_empty() && rules.peers(cells[0]).contains(&cells[1]);
        for _ in 0..30 {
            let mut pick = |within: u32, keep: f64| {
                let kept: u32 =
                    within.ones().filter(|_| rng.random_bool(keep)).map(|at| 1 << at).sum();
                if kept == 0 {
                    1 << within.ones().nth(rng.random_range(0..within.count() as usize)).unwrap()
                } else {
                    kept
                }
            };
            let of_cell = cells.iter().map(|&cell| {
                let widest = pick(63, 0.8);
                (cell, [widest, pick(widest, [0.0, 0.3, 0.6][round % 7 % 3])])
            });
            let of_cell: std::collections::BTreeMap<_, _> = of_cell.collect();
            let [widest, domains] =
                [0, 1].map(|at| cells.iter().map(|cell| of_cell[cell][at]).collect_vec());
            let allowed = |domains: &[u32]| match must_differ {
                false => supported(rules, &cells, domains),
                true => domains[0]
                    .ones()
                    .map(|digit| {
                        supported(rules, &cells, &[1 << digit, domains[1] & !(1 << digit)])
                    })
                    .fold(vec![0, 0], |all, some| vec![all[0] | some[0], all[1] | some[1]]),
            };
            let (expected, mut narrowed) = (allowed(&domains), domains.clone());
            if propagator.narrow(&mut narrowed) {
                let is_filled = domains.iter().all(|domain| domain.count() == 1);
                let is_settled =
                    cells.iter().all_unique() && narrowed.iter().all(|domain| domain.count() == 1);
                assert!(expected[0] != 0 || !(is_filled || is_settled), "{rules:?} {domains:?}");
                assert!(
                    izip!(&expected, &narrowed, &domains)
                        .all(|(e, n, d)| e & !n == 0 && n & !d == 0)
                );
                let mut again = narrowed.clone();
                assert!(propagator.narrow(&mut again) && again == narrowed, "{rules:?}");
                narrowings += usize::from(narrowed != domains);
            } else {
                let mut widened = domains.clone();
                propagator.widen(&mut widened, &widest);
                assert!(
                    izip!(&domains, &widened, &widest)
                        .all(|(d, w, most)| d & !w == 0 && w & !most == 0)
                );
                assert_eq!(allowed(&widened)[0], 0, "{rules:?} {domains:?} {widened:?}");
                widenings += usize::from(widened != domains);
            }
        }
    }
    assert!(narrowings > 500 && widenings > 2000, "{narrowings} {widenings}");
}
