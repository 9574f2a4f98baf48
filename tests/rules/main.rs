//! Named rules, held against a brute force that shares nothing with their lowering.

mod direct;
mod files;
mod mixtures;
mod searches;
mod setting;
mod symmetry;

use std::ops::ControlFlow;

use cluesat::engine::{Engine, EngineKind, EngineOptions};
use cluesat::model::{Budget, Grid, Rule};
use itertools::Itertools;
use mixtures::Mixture;
use strum::VariantNames;

const KINDS: usize = Rule::VARIANTS.len();

fn native() -> Box<dyn Engine> {
    EngineOptions::default().build(&Budget::unlimited()).unwrap()
}

/// A visitor that keeps what it is shown.
fn keep<T>(kept: &mut Vec<T>) -> impl FnMut(T) -> ControlFlow<()> {
    |item| {
        kept.push(item);
        ControlFlow::Continue(())
    }
}

fn assert_lists_the_grids(options: &EngineOptions, mixture: &Mixture) {
    let (mut engine, mut grids, mut count) =
        (options.build(&Budget::unlimited()).unwrap(), vec![], 0);
    engine.enumerate(&mixture.empty(), &mut keep(&mut grids)).unwrap();
    let digits = grids.iter().map(|grid| grid.digits().to_vec()).sorted().collect_vec();
    assert!(digits == mixture.grids, "{options:?} {:?}", mixture.rules);
    engine.count(&mixture.empty(), u64::MAX, &mut count).unwrap();
    assert_eq!(count, digits.len() as u64, "{options:?} {:?}", mixture.rules);
}

#[test]
fn each_rule_lowers_to_what_it_says() {
    let mut telling = vec![0; KINDS];
    for (size, number) in [4, 6].into_iter().cartesian_product(0..4 * KINDS) {
        let mixture = Mixture::new(size, number, 0);
        let all = mixture.classic_grids();
        let kept = all.iter().filter(|&digits| Grid::new(&mixture.rules, digits.clone()).is_ok());
        assert!(kept.eq(&mixture.grids), "{:?}", mixture.rules);
        telling[number % KINDS] += usize::from((1..all.len()).contains(&mixture.grids.len()));
    }
    assert!(telling.iter().all(|&count| count >= 2), "{telling:?}");
}

#[test]
fn every_engine_lists_the_grids_of_a_mixture() {
    for (size, number) in [4, 6].into_iter().cartesian_product(0..KINDS) {
        let mixture = Mixture::new(size, number, 3);
        for kind in
            [EngineKind::Auto, EngineKind::Native, EngineKind::Backtrack, EngineKind::Varisat]
        {
            assert_lists_the_grids(&EngineOptions::new(kind), &mixture);
        }
    }
}

#[test]
fn every_encoding_has_the_grids_of_a_mixture() {
    use cluesat::cnf::Amo;
    use cluesat::encode::{Encoding, SumEncoding};
    let choices =
        Encoding::ALL.iter().cartesian_product(SumEncoding::ALL).cartesian_product(Amo::ALL);
    for (number, ((&encoding, &sums), &amo)) in choices.enumerate() {
        let mut options = EngineOptions::new(EngineKind::Varisat);
        (options.sat.encoding, options.sat.sums, options.sat.amo) =
            (Some(encoding), Some(sums), Some(amo));
        for size in [4, 6] {
            assert_lists_the_grids(&options, &Mixture::new(size, number + 2 * KINDS, 3));
        }
    }
}
