//! Seeded damage to whole certificates. Whatever still verifies is held against brute force.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;
use tempfile::TempDir;

use super::super::formula::{Sought, USUAL_OPTIONS};
use super::super::manifest::{Bound, FILE_NAME, Manifest, StoredClaim, read_cells};
use super::super::totalizer::TotalizerTree;
use super::super::{Certificate, Certifier, CertifyOptions};
use super::files_under;
use crate::engine::{EngineKind, EngineOptions};
use crate::model::{Budget, CellSet, Grid, Puzzle, Rules};
use crate::testing::{engine, rng, rules, solutions};

/// Small certificates that between them make every kind of claim.
fn certificates() -> Vec<TempDir> {
    let (rules, budget) = (rules(4, &[]), &Budget::unlimited());
    let puzzle = |text| Puzzle::parse(&rules, text).unwrap();
    let grid = Grid::parse(&rules, "1234341221434321").unwrap();
    let engine = &mut *engine(EngineKind::Backtrack);
    let make = |kind| {
        let folder = TempDir::new().unwrap();
        let certifier = Certifier::create(
            folder.path(),
            &CertifyOptions { drat: true, ..CertifyOptions::default() },
        )
        .unwrap();
        let least = puzzle("..1.3.....32....");
        match kind {
            0..3 => {
                let puzzle = &[puzzle("12....3........."), puzzle("12.....4..3....."), least][kind];
                certifier.verdict(1, puzzle, &engine.check(puzzle).unwrap(), budget).unwrap()
            }
            3 => certifier.minimal(1, &least, &solutions(&least)[0], engine, budget).unwrap(),
            4 => drop(certifier.minimum(1, &grid, &mut grid.to_puzzle(), engine, budget).unwrap()),
            _ => drop(certifier.census(&rules, 3, &EngineOptions::default(), budget).unwrap()),
        }
        assert_eq!(certifier.finish().unwrap(), 1);
        folder
    };
    let mut folders = (0..6).map(make).collect_vec();
    let several = puzzle("12..............");
    let folder = TempDir::new().unwrap();
    let certifier = Certifier::create(folder.path(), &CertifyOptions::default()).unwrap();
    certifier.verdict(1, &several, &engine.check(&several).unwrap(), budget).unwrap();
    let spent = Budget::with_timeout(std::time::Duration::ZERO);
    assert_eq!(certifier.minimum(2, &grid, &mut grid.to_puzzle(), engine, &spent).unwrap(), 1);
    certifier.finish().unwrap();
    folders.push(folder);
    folders
}

/// Whether `clues` cells of a grid, or fewer, make a unique puzzle.
fn suffice(clues: usize, grid: &Grid, all_grids: &[Grid]) -> bool {
    let others = all_grids.iter().filter(|&other| other != grid);
    let sets = others.map(|other| grid.difference(other)).collect_vec();
    let choices = grid.rules().cells().combinations(clues.min(16));
    choices.map(CellSet::from_iter).any(|cells| sets.iter().all(|set| set.intersects(&cells)))
}

fn is_true(claim: &StoredClaim) -> bool {
    let count = |rules, text| solutions(&Puzzle::parse(rules, text).unwrap()).len();
    let all_grids = |rules: &Rules| solutions(&Puzzle::empty(rules));
    let enough = |rules, clues, bound: &Bound| {
        suffice(clues, &Grid::parse(rules, &bound.grid).unwrap(), &all_grids(rules))
    };
    match claim {
        StoredClaim::None { rules, puzzle, .. } => count(rules, puzzle) == 0,
        StoredClaim::Multiple { rules, puzzle, .. } => count(rules, puzzle) > 1,
        StoredClaim::Unique { rules, puzzle, .. } => count(rules, puzzle) == 1,
        StoredClaim::Minimal { rules, puzzle, .. } => {
            let puzzle = Puzzle::parse(rules, puzzle).unwrap();
            solutions(&puzzle).len() == 1
                && puzzle.clues().all(|clue| solutions(&puzzle.without(clue)).len() > 1)
        }
        StoredClaim::LowerBound { rules, clues, bound } => !enough(rules, clues - 1, bound),
        StoredClaim::Minimum { rules, clues, bound, .. } => {
            !enough(rules, clues - 1, bound) && enough(rules, *clues, bound)
        }
        StoredClaim::Census { rules, max_clues, .. } => {
            let grids = all_grids(rules);
            let mut leaders = grids.iter().filter(|grid| grid.digits().starts_with(&[1, 2, 3, 4]));
            !leaders.any(|grid| suffice(*max_clues, grid, &grids))
        }
    }
}

fn claims(folder: &Path) -> Vec<Option<StoredClaim>> {
    let manifest = serde_json::from_slice(&fs::read(folder.join(FILE_NAME)).unwrap());
    let claims = manifest.map_or(Vec::new(), |manifest: Manifest<Value>| manifest.claims);
    claims.into_iter().map(|claim| serde_json::from_value(claim).ok()).collect()
}

/// Whether every claim verifies. Panics if one does that is false.
fn verifies(folder: &Path) -> bool {
    let Ok(certificate) = Certificate::open(folder) else { return false };
    let reports = certificate.verify(&Budget::unlimited());
    for (report, claim) in reports.iter().zip(claims(folder)) {
        assert!(report.outcome.is_err() || is_true(&claim.unwrap()), "{}", report.statement);
    }
    reports.iter().all(|report| report.outcome.is_ok())
}

fn damage(bytes: &mut Vec<u8>, rng: &mut ChaCha8Rng) {
    let at = rng.random_range(0..bytes.len());
    let end = (at + rng.random_range(1..40)).min(bytes.len());
    match rng.random_range(0..6) {
        0 => bytes[at] = rng.random(),
        1 => bytes.truncate(at),
        2 => drop(bytes.drain(at..end)),
        3 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
        _ => {
            let places = bytes.iter().positions(|byte| b".0123456789".contains(byte));
            let at = places.choose(rng).unwrap();
            bytes[at] = *b".012345".choose(rng).unwrap();
        }
    }
}

#[test]
fn random_damage_never_makes_a_false_claim_verify() {
    let (rng, mut rejected) = (&mut rng(1), 0);
    for folder in certificates() {
        assert!(verifies(folder.path()));
        let mut files = files_under(folder.path());
        files.extend(vec![folder.path().join(FILE_NAME); files.len()]);
        for _ in 0..200 {
            let path = files.choose(rng).unwrap();
            let sound = fs::read(path).unwrap();
            let mut damaged = sound.clone();
            damage(&mut damaged, rng);
            fs::write(path, damaged).unwrap();
            rejected += usize::from(!verifies(folder.path()));
            fs::write(path, sound).unwrap();
        }
    }
    assert!(rejected > 1100, "only {rejected} were rejected");
}

/// Changes a claim, and writes the formula that goes with the new one, as a forger would.
fn forge(claim: &mut StoredClaim, folder: &Path, rng: &mut ChaCha8Rng) {
    let write = |name: &str, sought: Sought| {
        sought.write_dimacs(fs::File::create(folder.join(name)).unwrap()).unwrap()
    };
    let mut drop_clue = |rules, text: &mut String| {
        let puzzle = Puzzle::parse(rules, text).unwrap();
        let puzzle = puzzle.without(puzzle.clues().choose(rng).unwrap());
        *text = puzzle.to_string();
        puzzle
    };
    let write_bound = |rules, limit, bound: &Bound| {
        let cells = |text| CellSet::from_iter(read_cells(rules, text).unwrap());
        let sets = &bound.sets.iter().map(|set| cells(&set.cells)).collect_vec();
        let tree = &TotalizerTree::read(rules, &bound.tree).unwrap();
        write(&bound.refutation.cnf, Sought::HittingSet { tree, limit, sets });
    };
    match claim {
        StoredClaim::None { rules, puzzle, refutation } => {
            write(&refutation.cnf, Sought::Solution(&drop_clue(rules, puzzle), &USUAL_OPTIONS));
        }
        StoredClaim::Unique { rules, puzzle, solution, refutation } => {
            let solution = Grid::parse(rules, solution).unwrap();
            write(
                &refutation.cnf,
                Sought::OtherSolution(&drop_clue(rules, puzzle), &solution, &USUAL_OPTIONS),
            );
        }
        StoredClaim::Minimum { rules, bound, .. }
        | StoredClaim::LowerBound { rules, bound, .. } => {
            write_bound(rules, 4, bound);
            let bound = serde_json::from_value(serde_json::to_value(bound).unwrap()).unwrap();
            *claim = StoredClaim::LowerBound { rules: rules.clone(), clues: 5, bound };
        }
        StoredClaim::Census { rules, max_clues, classes, .. } => {
            *max_clues += 1;
            classes.iter().for_each(|bound| write_bound(rules, *max_clues, bound));
        }
        StoredClaim::Multiple { .. } | StoredClaim::Minimal { .. } => {}
    }
}

#[test]
fn a_false_claim_with_its_own_formula_fails_at_any_proof() {
    let (rng, mut forged) = (&mut rng(2), 0);
    for folder in certificates() {
        let (folder, path) = (folder.path(), folder.path().join(FILE_NAME));
        let mut manifest: Manifest<StoredClaim> =
            serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        manifest.claims.iter_mut().for_each(|claim| forge(claim, folder, rng));
        manifest.claims.retain(|claim| !is_true(claim));
        if manifest.claims.is_empty() {
            continue;
        }
        forged += 1;
        fs::write(&path, serde_json::to_vec(&manifest).unwrap()).unwrap();
        let mut proofs = files_under(folder);
        proofs.retain(|path| path.extension().is_some_and(|ending| ending == "lrat"));
        let sound = proofs.iter().map(|path| fs::read(path).unwrap()).collect_vec();
        for _ in 0..100 {
            let reports = Certificate::open(folder).unwrap().verify(&Budget::unlimited());
            let fault = reports[0].outcome.as_ref().unwrap_err().to_string();
            assert!(fault.contains(".lrat: line "), "{fault}");
            for (path, mut proof) in proofs.iter().zip(sound.clone()) {
                damage(&mut proof, rng);
                fs::write(path, proof).unwrap();
            }
        }
    }
    assert!(forged >= 5, "only {forged} forgeries");
}
