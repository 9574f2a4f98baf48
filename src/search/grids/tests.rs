use itertools::Itertools;

use super::*;
use crate::model::{Puzzle, Variant};
use crate::testing::{random_region_grid, rng, rules, solutions};

fn classes_of(group: &Group) -> Vec<GridClass> {
    let (budget, mut found) = (Budget::unlimited(), Vec::new());
    let classes = GridClasses::new(group, &budget).unwrap();
    for part in 0..classes.parts() {
        let mut keep = |class| {
            found.push(class);
            ControlFlow::Continue(())
        };
        classes.run_part(part, &budget, &mut keep).unwrap();
    }
    found
}

#[test]
fn counts_are_the_known_ones() {
    let latin: &[Variant] = &[Variant::Latin];
    let known = [
        (4, &[][..], 2, 288_u64),
        (6, &[], 49, 28_200_960),
        (4, latin, 2, 576),
        (5, latin, 2, 161_280),
        (6, latin, 17, 812_851_200),
    ];
    for (size, variants, count, grids) in known {
        let rules = rules(size, variants);
        let classes = classes_of(&Group::of(&rules));
        assert_eq!(classes.len(), count, "{rules}");
        assert_eq!(classes.iter().map(|class| &class.orbit).sum::<BigUint>(), grids.into());
        if grids < 100_000_000 {
            assert_eq!(classes, classes_of(&Group::plain(&rules)));
        }
    }
}

#[test]
fn classes_are_the_forms_of_all_grids() {
    use Variant::*;
    let rng = &mut rng(1);
    let named: [(usize, &[Variant]); 6] = [
        (4, &[X]),
        (4, &[Disjoint]),
        (4, &[AntiKing]),
        (4, &[AntiKnight]),
        (5, &[Latin, X]),
        (6, &[X, AntiKing]),
    ];
    let mut all: Vec<Rules> = named.map(|(size, variants)| rules(size, variants)).to_vec();
    all.extend((0..12).map(|round| random_region_grid(4, 1 + round % 3, rng).rules().clone()));
    for rules in all {
        let (group, grids) = (Group::of(&rules), solutions(&Puzzle::empty(&rules)));
        let forms = grids.iter().map(|grid| group.grid_form(grid, &Budget::unlimited()).unwrap());
        let expected = forms.sorted().dedup_with_count().map(|(n, form)| (form, BigUint::from(n)));
        let found = classes_of(&group).into_iter().map(|class| (class.grid, class.orbit));
        assert_eq!(found.collect_vec(), expected.collect_vec(), "{rules:?}");
    }
}

#[test]
fn classic_grids_start_with_one_of_416_bands() {
    let mut classes = GridClasses::whole(&Group::of(&rules(9, &[])), &Budget::unlimited()).unwrap();
    while classes.starts[0].len() < 27 {
        classes.lengthen(&Budget::unlimited()).unwrap();
    }
    assert_eq!(classes.parts(), 416);
}

#[test]
fn a_spent_budget_is_never_a_complete_part() {
    let (group, budget) = (Group::of(&rules(4, &[])), Budget::unlimited());
    let classes = GridClasses::new(&group, &budget).unwrap();
    budget.cancel();
    assert_eq!(classes.run_part(0, &budget, &mut |_| ControlFlow::Continue(())), Err(Stopped));
    assert!(GridClasses::new(&group, &budget).is_err());
}

#[test]
fn batches_of_any_size_make_up_the_part() {
    let (group, budget) = (Group::of(&rules(6, &[])), Budget::unlimited());
    let (whole, expected) = (GridClasses::whole(&group, &budget).unwrap(), classes_of(&group));
    for size in [1, 7, 10] {
        let batches = whole.batches(0, size, &budget).map(Result::unwrap).collect_vec();
        assert!(batches.iter().all(|batch| batch.len() <= size));
        assert_eq!(batches.concat(), expected);
    }
    budget.cancel();
    assert_eq!(whole.batches(0, 1, &budget).collect_vec(), [Err(Stopped)]);
}

#[test]
fn one_call_gives_the_classes_of_all_parts_until_it_is_told_to_stop() {
    let (rules, mut found) = (rules(6, &[]), Vec::new());
    let mut keep_40 = |class| {
        found.push(class);
        if found.len() < 40 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    each_class(&rules, &Budget::unlimited(), &mut keep_40).unwrap();
    assert_eq!(found, classes_of(&Group::of(&rules))[..40]);
}

#[test]
fn a_catalogue_answers_as_the_backtracker_does() {
    use crate::model::{Constraint, PairTable};
    use crate::testing::random_puzzle;

    let table = Arc::new(PairTable::new(5, |a, b| a.get().abs_diff(b.get()) == 3));
    let gap = Constraint::Table { cells: [Cell::new(11), Cell::new(13)], table };
    // The first has few enough grids for one search, and the second is cut into starts.
    let both = [
        rules(6, &[Variant::NonConsecutive]),
        rules(5, &[Variant::Latin]).with_constraints([gap]).unwrap(),
    ];
    for (rules, is_cut) in both.into_iter().zip([false, true]) {
        let (budget, rng) = (Budget::unlimited(), &mut rng(3));
        let subgroup = Subgroup::of(&Group::of(&rules), &budget).unwrap();
        let mut catalogue = Catalogue::of(&rules, &subgroup, usize::MAX, &budget).unwrap().unwrap();
        let all = solutions(&Puzzle::empty(&rules));
        assert!(catalogue.leaders().len() < all.len() / 2 && is_cut == (all.len() > 1024));
        for clues in 0..6 {
            let puzzle = random_puzzle(&all[clues], clues, rng);
            let listed = listing::few_solutions(&mut catalogue, &puzzle, usize::MAX).unwrap();
            let fitting = all.iter().filter(|grid| puzzle.is_solved_by(grid)).cloned();
            assert_eq!(listed, Ok(fitting.sorted().collect()), "{puzzle}");
        }
        assert_eq!(Catalogue::of(&rules, &subgroup, 2, &budget).unwrap().is_none(), is_cut);
    }
}

#[test]
fn the_weights_of_random_classes_count_them() {
    let (budget, rng) = (Budget::unlimited(), &mut rng(5));
    let classes = GridClasses::new(&Group::of(&rules(6, &[])), &budget).unwrap();
    let all = classes_of(&classes.group).into_iter().map(|class| class.grid).collect_vec();
    for (is_by_grids, count) in [(false, 49.0), (true, 39_168.0)] {
        let draws = (0..60).map(|_| classes.draw(is_by_grids, rng, &budget).unwrap().unwrap());
        let (forms, weights): (Vec<_>, Vec<_>) = draws.unzip();
        let mean = weights.iter().sum::<f64>() / 60.0;
        assert!((0.8..1.25).contains(&(mean / count)), "{mean}");
        let rest = &all[all.iter().position(|form| *form == forms[0]).unwrap()..];
        assert_eq!(
            classes.starting_at(forms[0].clone(), 5, &budget).unwrap(),
            rest[..rest.len().min(5)]
        );
    }
}
