use std::collections::BTreeSet;
use std::ops::ControlFlow;

use rand::RngExt;

use super::*;
use crate::model::{Cell, Constraint, PairTable, Variant};
use crate::search::{grids, scan};
use crate::symmetry::Group;
use crate::testing::{engine, random_region_grid, rng, rules};

/// The forms that a walk finds, and for each stop the path and how many finds came before it.
struct Finds {
    group: Group,
    forms: Vec<Puzzle>,
    stops: Vec<(Vec<Rank>, usize)>,
    stats: ScanStats,
}

impl Finds {
    fn new(rules: &Rules) -> Self {
        let (forms, stops, stats) = Default::default();
        Self { group: Group::of(rules), forms, stops, stats }
    }

    fn classes(&self) -> BTreeSet<Puzzle> {
        self.forms.iter().cloned().collect()
    }
}

impl Finder for Finds {
    fn find(&mut self, puzzle: &Puzzle, solution: &Grid) -> Result<(), EngineError> {
        assert!(puzzle.is_solved_by(solution));
        self.forms.push(self.group.form(puzzle, &Budget::unlimited())?);
        Ok(())
    }

    fn count(&mut self, stats: ScanStats) {
        self.stats += stats;
    }

    fn reach(&mut self, path: &[Rank]) -> Result<(), EngineError> {
        self.stops.push((path.to_vec(), self.forms.len()));
        Ok(())
    }
}

fn clue_sets(rules: &Rules, max_clues: Option<usize>) -> ClueSets {
    ClueSets::new(rules, max_clues, Subgroup::of(&Group::of(rules), &Budget::unlimited()).unwrap())
}

fn walk(sets: &ClueSets, parts: &[Part], pool: Option<usize>, level: Level) -> Finds {
    let budget = Budget::unlimited();
    let refuter = sets.refuter(pool, &EngineOptions::default(), &budget).unwrap();
    let mut walker = refuter.walker_at(level, &budget).unwrap();
    let mut finds = Finds::new(&sets.tree.rules);
    parts.iter().for_each(|part| walker.walk(part, None, &mut finds).unwrap());
    finds
}

fn by_clues(sets: &ClueSets, pool: Option<usize>) -> Finds {
    walk(sets, &sets.parts(&Budget::unlimited()).unwrap(), pool, Level::current())
}

fn by_grids(rules: &Rules, max_clues: Option<usize>) -> BTreeSet<Puzzle> {
    let (budget, group) = (Budget::unlimited(), Group::of(rules));
    let (mut engine, mut forms) = (engine(EngineKind::Auto), BTreeSet::new());
    let mut keep = |puzzle| {
        forms.insert(group.form(&puzzle, &budget).unwrap());
        ControlFlow::Continue(())
    };
    grids::each_class(rules, &budget, &mut |class| {
        scan::each_class(engine.as_mut(), &class.grid, max_clues, &budget, &mut keep).unwrap();
        ControlFlow::Continue(())
    })
    .unwrap();
    forms
}

#[test]
fn the_known_censuses_have_the_classes_of_their_scans() {
    let known = [
        (rules(4, &[]), None, 36),
        (rules(4, &[]), Some(2), 0),
        (rules(4, &[Variant::Latin]), None, 21),
        (rules(5, &[Variant::Latin]), Some(6), 1),
        (rules(6, &[Variant::X]), Some(5), 7733),
    ];
    for (rules, max_clues, count) in known {
        let classes = by_clues(&clue_sets(&rules, max_clues), None).classes();
        assert_eq!(classes.len(), count, "{rules}");
        assert_eq!(classes, by_grids(&rules, max_clues), "{rules}");
    }
}

#[test]
fn random_regions_have_the_same_classes_with_any_pool_and_without_symmetry() {
    let mut found = 0;
    for seed in 0..7 {
        let rng = &mut rng(seed);
        let (size, max_clues) = [(4, 6), (5, 4), (4, 5), (5, 5)][seed as usize % 4];
        let rules = random_region_grid(size, rng.random_range(1..4), rng).rules().clone();
        let classes = by_grids(&rules, Some(max_clues));
        let sets = clue_sets(&rules, Some(max_clues));
        for pool in [None, Some(0), Some(rng.random_range(1..40))] {
            assert_eq!(by_clues(&sets, pool).classes(), classes, "seed {seed}, pool {pool:?}");
        }
        let plain = ClueSets::new(&rules, Some(max_clues), Subgroup::trivial(&Group::of(&rules)));
        assert_eq!(by_clues(&plain, None).classes(), classes, "seed {seed}");
        found += classes.len();
    }
    assert!(found > 1000);
}

/// Rules that keep some symmetries, of which some relabel.
fn constrained() -> [Rules; 3] {
    let even_sum = Arc::new(PairTable::new(4, |a, b| (a.get() + b.get()) % 2 == 0));
    let rising = Arc::new(PairTable::new(4, |a, b| a < b));
    let pair = |variants, table| {
        let cells = [Cell::new(5), Cell::new(10)];
        rules(4, variants).with_constraints([Constraint::Table { cells, table }]).unwrap()
    };
    [
        pair(&[], even_sum),
        pair(&[Variant::Latin], rising),
        rules(5, &[Variant::Latin, Variant::NonConsecutive]),
    ]
}

#[test]
fn constraints_have_the_same_classes_and_each_is_in_the_part_that_claims_it() {
    let regions = (rules(4, &[]), 6);
    for (rules, max_clues) in constrained().into_iter().zip([4, 4, 3]).chain([regions]) {
        let (sets, classes) =
            (clue_sets(&rules, Some(max_clues)), by_grids(&rules, Some(max_clues)));
        assert!(sets.subgroup.elements.len() > 1 && !classes.is_empty(), "{rules}");
        assert_eq!(by_clues(&sets, None).classes(), classes, "{rules}");
        assert_eq!(by_clues(&sets, Some(3)).classes(), classes, "{rules}");
        let parts = sets.parts(&Budget::unlimited()).unwrap();
        for form in classes.iter().step_by(classes.len().div_ceil(8)) {
            let part = &parts[sets.part_of(&parts, form).unwrap()..][..1];
            assert!(walk(&sets, part, None, Level::current()).forms.contains(form), "{form}");
        }
    }
}

#[test]
fn every_vector_path_leaves_the_same_sets_to_the_engine() {
    // The last digit of a base, a clue after it, and two, which gather their grids.
    for max_clues in [5, 6, 7] {
        let sets = clue_sets(&rules(6, &[]), Some(max_clues));
        let parts = sets.parts(&Budget::unlimited()).unwrap();
        let base = sets.tree.children(&parts[0].start, &parts[0].rivals).remove(0).0;
        let start = if max_clues == 7 { base } else { parts[0].start.clone() };
        let part = [Part { start, rivals: Vec::new(), is_whole: true, sets: 0.0 }];
        let stats = |pool, level| walk(&sets, &part, Some(pool), level).stats;
        let (unaided, aided) = (stats(0, Level::Portable), stats(5000, Level::Portable));
        assert_eq!((unaided.nodes, unaided.solver_calls), (aided.nodes, aided.nodes));
        assert!(aided.solver_calls * 4 < aided.nodes, "{aided:?}");
        assert!(Level::available().all(|level| stats(5000, level) == aided));
    }
}

#[test]
fn boards_with_two_nibbles_to_a_cell_are_sifted_rightly() {
    let (rules, budget) = (rules(18, &[]), Budget::unlimited());
    let grid = crate::search::generate::grids::random_grids(
        engine(EngineKind::Auto).as_mut(),
        &rules,
        &mut [rng(1), rng(2), rng(3), rng(4), rng(5), rng(6), rng(7), rng(8)],
        &budget,
    );
    let grids = grid.unwrap();
    let allowed =
        Constraint::Allowed { cell: Cell::new(0), digits: crate::model::DigitSet::full(17) };
    let rules = rules.with_constraints([allowed]).unwrap();
    let grids = grids.iter().filter_map(|grid| Grid::new(&rules, grid.digits()).ok()).collect_vec();
    let subgroup = Subgroup::trivial(&Group::of(&rules));
    let known = (&subgroup, Some(&grids[..]));
    let pool = Pool::fill(&rules, 8, known, engine(EngineKind::Auto).as_mut(), &budget).unwrap();
    let tree = Tree::new(&rules, 1, &subgroup);
    let (mut sieve, mut open) = (sieve::Sieve::new(&tree, &pool, Level::current()), Vec::new());
    sieve.enter(&[], 0);
    sieve.sift(0, &mut open);
    let is_open = |&(cell, digit): &tree::Step| {
        grids.iter().filter(|grid| Some(grid.digit(cell)) == digit).count() < 2
    };
    let expected = tree.steps_after(&[]).filter(is_open).collect_vec();
    assert!(expected.len() < tree.width());
    assert_eq!(open.iter().map(|it| it.step()).collect_vec(), expected);
}

#[test]
fn a_walk_goes_on_from_each_of_its_stops_as_if_it_had_not_stopped() {
    let (rules, budget) = (constrained()[1].clone(), Budget::unlimited());
    let sets = ClueSets::new(&rules, Some(4), Subgroup::trivial(&Group::of(&rules)));
    let whole = Part { start: Vec::new(), rivals: Vec::new(), is_whole: true, sets: 0.0 };
    let unbroken = walk(&sets, std::slice::from_ref(&whole), None, Level::current());
    assert!(unbroken.stops.len() >= 2 && !unbroken.forms.is_empty());
    let refuter = sets.refuter(None, &EngineOptions::default(), &budget).unwrap();
    let mut walker = refuter.walker(&budget).unwrap();
    for (index, (path, before)) in unbroken.stops.iter().enumerate().step_by(4) {
        let mut resumed = Finds::new(&rules);
        walker.walk(&whole, Some(path), &mut resumed).unwrap();
        assert_eq!(resumed.forms[resumed.stops[0].1..], unbroken.forms[*before..]);
        let paths = |stops: &[(Vec<Rank>, _)]| stops.iter().map(|it| it.0.clone()).collect_vec();
        assert_eq!(paths(&resumed.stops), paths(&unbroken.stops[index..]));
    }
}

#[test]
fn a_spent_budget_is_an_error() {
    let (sets, budget) = (clue_sets(&rules(6, &[]), Some(7)), Budget::unlimited());
    let refuter = sets.refuter(None, &EngineOptions::default(), &budget).unwrap();
    let (mut walker, parts) = (refuter.walker(&budget).unwrap(), sets.parts(&budget).unwrap());
    budget.cancel();
    let walked = walker.walk(&parts[0], None, &mut Finds::new(&sets.tree.rules));
    assert_eq!(walked, Err(EngineError::Stopped));
}
