//! `--certify`, `verify`, `--why` and `search unsat`.

use std::fs;
use std::path::PathBuf;

use itertools::Itertools;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{EXAMPLE_GRID, EXAMPLE_PUZZLE, Run, arg, cluesat};

const UNIQUE: &str = "..1.3.....32....";
const UNSOLVABLE: &str = "12....3.........";
const SEVERAL: &str = "1.2.............";

/// A certificate that a test may damage.
struct Made(TempDir);

impl Made {
    #[track_caller]
    fn by(args: &[&str], code: i32) -> Self {
        let made = Self(TempDir::new().unwrap());
        made.certify(args).exits(code).says("wrote a certificate");
        made.verify().exits(0);
        made
    }

    fn certify(&self, args: &[&str]) -> Run {
        cluesat(&[args, &["--json", "--certify", arg(self.0.path())]].concat())
    }

    fn verify(&self) -> Run {
        cluesat(&["verify", "--json", arg(self.0.path())])
    }

    fn kinds(&self) -> Vec<Value> {
        self.verify().exits(0).results().iter().map(|result| result["kind"].clone()).collect()
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    fn is_rejected(&self, fault: &str) {
        assert_eq!(self.verify().exits(1).says(fault).summary()["verified"], false);
    }

    /// Expects `fault` while a file holds `text`.
    #[track_caller]
    fn rejects_file(&self, name: &str, text: &str, fault: &str) {
        let sound = self.read(name);
        fs::write(self.path(name), text).unwrap();
        self.is_rejected(fault);
        fs::write(self.path(name), sound).unwrap();
    }

    fn get(&self, pointer: &str) -> Value {
        let manifest: Value = serde_json::from_str(&self.read("manifest.json")).unwrap();
        manifest.pointer(pointer).unwrap().clone()
    }

    /// Expects `fault` while the manifest has `value` at a JSON pointer.
    #[track_caller]
    fn rejects(&self, pointer: &str, value: impl Into<Value>, fault: &str) {
        let mut manifest = self.get("");
        *manifest.pointer_mut(pointer).unwrap() = value.into();
        self.rejects_file("manifest.json", &manifest.to_string(), fault);
    }
}

#[test]
fn every_verdict_is_certified_in_input_order() {
    let clash = "11..............";
    let puzzles = [UNSOLVABLE, SEVERAL, EXAMPLE_PUZZLE, EXAMPLE_GRID, clash];
    let made = Made::by(&[&["check", "--minimal", "--drat"], &puzzles[..]].concat(), 1);
    assert_eq!(made.kinds(), ["none", "multiple", "minimal", "unique", "none"]);
    assert_eq!(made.read("000004/unique.cnf"), "p cnf 0 1\n0\n");
    assert_eq!(made.read("000004/unique.lrat"), "2 0 1 0\n");
    for name in ["000001/none", "000003/unique", "000004/unique", "000005/none"] {
        assert_eq!(made.read(&format!("{name}.drat")).lines().last(), Some("0"));
    }
    let plain = cluesat(&["verify", arg(made.0.path())]).exits(0).says("verified: 5 of 5");
    assert_eq!(plain.lines()[0], format!("verified 4x4: puzzle {UNSOLVABLE} has no solution"));
}

#[test]
fn variants_and_pencilmarks_are_certified() {
    let made = Made::by(&["check", "--variant", "x", "123...........2."], 1);
    assert_eq!(made.verify().results()[0]["rules"]["variants"], json!(["x"]));
    made.rejects("/claims/0/rules/variants", json!([]), "claim 1: ");
    let marks = "1234".repeat(15) + "....";
    assert_eq!(Made::by(&["check", "--size", "4", &marks], 1).kinds(), ["none"]);
}

#[test]
fn a_changed_claim_clue_or_witness_is_rejected() {
    let made = Made::by(&["check", "--minimal", UNIQUE, SEVERAL, UNSOLVABLE], 1);
    made.rejects("/claims/0/puzzle", "..2.3.....32....", "claim 1: the other grid for r1c3=2");
    made.rejects("/claims/2/puzzle", "12..............", "claim 3: 000003/none.cnf: line 1: ");
    made.rejects("/claims/2/claim", "unique", "claim 3: manifest.json: missing field `solution`");
    made.rejects("/claims/1/claim", "prime", "claim 2: manifest.json: unknown variant");
    made.rejects("/claims/0/solution", "1234341221434321", "claim 1: solution: it breaks the clue");
    made.rejects("/claims/1/solutions/0", "1234123412341234", "solution 1: column 1 holds 1 twice");
    made.rejects("/claims/1/solutions/0", made.get("/claims/1/solutions/1"), "same as solution 1");
    made.rejects("/claims/0/others/1", made.get("/claims/0/solution"), "r2c1=3: it fits that clue");
    made.rejects("/claims/0/others", json!([]), "claim 1: others: 0 grids for 4 clues");
    made.rejects("/claims", json!([]), "manifest.json: it makes no claim");
    made.rejects("/version", 2, "the version is 2, and this release checks version 1");
    made.rejects("/construction", 0, "the construction is 0");
}

#[test]
fn a_changed_or_missing_file_is_rejected() {
    let made = Made::by(&["check", "--drat", EXAMPLE_PUZZLE, UNIQUE], 0);
    let [cnf, lrat, drat] = ["000001/unique.cnf", "000001/unique.lrat", "000001/unique.drat"];
    let mut clauses = made.read(cnf).lines().map(String::from).collect_vec();
    clauses[40] = "0".into();
    made.rejects_file(cnf, &(clauses.join("\n") + "\n"), "unique.cnf: line 41: the file differs");
    made.rejects_file(cnf, &(made.read(cnf) + "0\n"), "the file goes on after the claim's formula");
    made.rejects_file(lrat, "", "000001/unique.lrat: line 1: the proof ends without the empty");
    let cut = made.read(lrat).lines().dropping_back(1).join("\n");
    made.rejects_file(lrat, &cut, "the proof ends without the empty clause");
    made.rejects_file(lrat, &made.read("000002/unique.lrat"), "000001/unique.lrat: line 1: ");
    made.rejects_file(drat, "0\n", "000001/unique.drat: line 1: the file differs");
    made.rejects("/claims/0/refutation", made.get("/claims/1/refutation"), "claim 1: 000002/");
    fs::remove_file(made.path(lrat)).unwrap();
    made.is_rejected("claim 1: 000001/unique.lrat: ");
    fs::remove_file(made.path("manifest.json")).unwrap();
    made.is_rejected("rejected: manifest.json: ");
    cluesat(&["verify", arg(&made.path("absent"))]).exits(2).says("absent");
}

#[test]
fn a_path_that_leaves_the_folder_is_rejected_though_its_file_is_sound() {
    let (made, outside) = (Made::by(&["check", UNIQUE], 0), Made::by(&["check", UNIQUE], 0));
    let sound = outside.path("000001/unique.lrat");
    let sibling = outside.0.path().file_name().unwrap().to_str().unwrap();
    for path in [arg(&sound), &format!("000001/../../{sibling}/000001/unique.lrat")] {
        made.rejects("/claims/0/refutation/lrat", path, "not a plain path inside the folder");
    }
    made.rejects("/claims/0/refutation/lrat", "000001", "not an ordinary file");
    #[cfg(unix)]
    {
        fs::remove_dir_all(made.path("000001")).unwrap();
        std::os::unix::fs::symlink(outside.path("000001"), made.path("000001")).unwrap();
        made.is_rejected("000001/unique.cnf: the path has a link");
    }
}

#[test]
fn only_an_earlier_certificate_is_replaced() {
    let made = Made::by(&["check", UNIQUE, UNSOLVABLE], 1);
    made.certify(&["check", "--timeout", "0", EXAMPLE_PUZZLE]).exits(3).says("an earlier one");
    assert_eq!(made.kinds(), ["unique", "none"]);
    made.certify(&["check", UNSOLVABLE]).exits(1);
    assert_eq!(made.kinds(), ["none"]);
    assert_eq!(fs::read_dir(made.0.path()).unwrap().count(), 2);

    fs::write(made.path("000001/notes.txt"), "mine").unwrap();
    made.certify(&["check", UNIQUE]).exits(2).says("000001, which is no part of a certificate");
    assert_eq!((made.read("000001/notes.txt"), made.kinds()), ("mine".into(), vec![json!("none")]));
}

#[test]
fn a_check_that_is_cut_short_verifies_nothing() {
    let made = Made::by(&["check", UNIQUE], 0);
    let run = cluesat(&["verify", "--timeout", "0", arg(made.0.path())]).exits(3);
    assert!(run.stdout.starts_with("unchecked "));
}

#[test]
fn why_names_a_conflict_or_a_missing_clue() {
    let plain = cluesat(&["check", "--why", "1..1.2..........", UNIQUE]).exits(1);
    let expected = ["1..1.2.......... none conflict: r1c1=1 r1c4=1", &format!("{UNIQUE} unique")];
    assert_eq!(plain.lines(), expected);

    let run = cluesat(&["check", "--why", "--json", ".2.4.4.221434321"]).exits(1);
    let result = &run.results()[0];
    assert_eq!(result["differ"], json!(["r1c1", "r1c3", "r2c1", "r2c3"]));
    assert_eq!(result["add"], format!("r1c1={}", &result["solutions"][0].as_str().unwrap()[..1]));
}

const GRID: &str = "1234341221434321";

#[test]
fn a_minimum_is_certified_and_false_evidence_for_it_is_rejected() {
    let made = Made::by(&["search", "minimum", GRID], 0);
    let claim = format!("4x4: grid {GRID} needs exactly 4 clues");
    assert_eq!(made.verify().results()[0]["claim"], claim);
    made.rejects("/claims/0/clues", 5, "claim 1: puzzle: it does not have 5 givens");
    made.rejects("/claims/0/bound/grid", "1234341223414123", "claim 1: solution: it breaks");
    made.rejects("/claims/0/bound/sets/1/cells", "r1c1", "set 2: the other grid does not differ");
    made.rejects("/claims/0/bound/sets/1/other", "2".repeat(16), "set 2: row 1 holds 2 twice");
    made.rejects("/claims/0/bound/sets/0", json!({"cells": "", "other": GRID}), "the grid itself");
    let twice = format!("{} r1c1 +", made.get("/claims/0/bound/tree").as_str().unwrap());
    made.rejects("/claims/0/bound/tree", twice, "claim 1: tree: r1c1 is counted twice");
}

#[test]
fn a_lower_bound_alone_verifies_and_cannot_be_raised() {
    let made = Made::by(&["search", "minimum", GRID], 0);
    let [rules, bound] = ["/claims/0/rules", "/claims/0/bound"].map(|pointer| made.get(pointer));
    let mut manifest = made.get("");
    manifest["claims"] =
        json!([{"claim": "lower_bound", "rules": rules, "clues": 4, "bound": bound}]);
    fs::write(made.path("manifest.json"), manifest.to_string()).unwrap();
    assert_eq!(made.kinds(), ["lower_bound"]);
    made.rejects("/claims/0/clues", 5, "claim 1: 000001/bound.cnf: line 1: the file differs");
    made.rejects("/claims/0/clues", u64::MAX, "claim 1: clues: the board has too few cells");
}

#[test]
fn a_finished_search_can_be_certified_afterwards() {
    let out = TempDir::new().unwrap();
    let args = ["search", "minimum", GRID, "1234341223414123", "--out", arg(out.path())];
    cluesat(&args).exits(0);
    assert_eq!(Made::by(&args, 0).kinds(), ["minimum", "minimum"]);
}

#[test]
fn a_certificate_may_lie_inside_the_result_folder() {
    let out = TempDir::new().unwrap();
    let proof = out.path().join("proof");
    for _ in 0..2 {
        cluesat(&["search", "minimum", GRID, "--out", arg(out.path()), "--certify", arg(&proof)])
            .exits(0);
        cluesat(&["verify", arg(&proof)]).exits(0);
    }
}

#[test]
fn a_census_is_certified_and_a_false_cover_is_rejected() {
    let made = Made::by(&["search", "census", "--size", "4", "--max-clues", "3"], 0);
    assert_eq!(made.verify().results()[0]["claim"], "4x4: no unique puzzle has 3 clues or fewer");
    made.rejects("/claims/0/max_clues", 4, "claim 1: class 1: 000001/bound.cnf: line 1: ");
    made.rejects(
        "/claims/0/rules",
        json!({"size": 4, "variants": ["latin"]}),
        "none of them holds",
    );
    for kept in 0..2 {
        let classes = json!([made.get(&format!("/claims/0/classes/{kept}"))]);
        made.rejects("/claims/0/classes", classes, "claim 1: classes: none of them holds the grid");
    }
    made.rejects("/claims/0/generators", json!([]), "classes: none of them holds the grid");
    let with_rows = |rows: [u8; 4]| {
        rows.iter().cartesian_product(1..=4).map(|(r, c)| format!("r{r}c{c}")).join(" ")
    };
    let generator = "/claims/0/generators/0";
    made.rejects(generator, with_rows([1, 3, 2, 4]), "generator 1: it does not map box 1 to a");
    made.rejects(generator, with_rows([1, 2, 1, 2]), "generator 1: it is not a permutation");
}

#[test]
fn a_census_that_finds_a_puzzle_or_is_partial_claims_nothing() {
    let made = Made(TempDir::new().unwrap());
    let census = |args: &[&str]| made.certify(&[&["search", "census"], args].concat());
    let run = census(&["--size", "4", "--max-clues", "4"]).exits(0).says("no certificate");
    assert_eq!(run.summary()["certified"], false);
    census(&["--size", "4", "--max-clues", "3", "--timeout", "0"]).exits(3);
    census(&["--size", "4", "--max-clues", "3", "--shard", "0/2"]).exits(2);
    census(&["--size", "4"]).exits(2).says("--max-clues");
    assert_eq!(fs::read_dir(made.0.path()).unwrap().count(), 0);
}

#[test]
fn the_smallest_unsolvable_sets_are_the_known_ones() {
    for (size, clues, classes) in [("4", 3, 2), ("6", 4, 5)] {
        let run = cluesat(&["search", "unsat", "--json", "--size", size]).exits(0);
        assert_eq!(
            (run.summary()["minimum"].as_u64(), run.results().len()),
            (Some(clues), classes)
        );
        assert_eq!(run.summary()["complete"], true);
    }
    let run = cluesat(&["search", "unsat", "--json", "--size", "4", "--variant", "anti-king"]);
    assert_eq!(run.exits(0).summary()["minimum"], 0);
}

#[test]
fn a_search_for_unsolvable_sets_resumes_and_replays() {
    let out = TempDir::new().unwrap();
    let args = ["search", "unsat", "--json", "--size", "4", "--out", arg(out.path())];
    let stopped = cluesat(&[&args[..], &["--timeout", "0"]].concat()).exits(3).summary();
    assert_eq!((&stopped["minimum"], &stopped["complete"]), (&Value::Null, &json!(false)));
    let (resumed, replayed) = (cluesat(&args).exits(0), cluesat(&args).exits(0));
    assert_eq!(resumed.results(), cluesat(&args[..5]).results());
    assert_eq!(resumed.stdout, replayed.stdout);
    assert_eq!(replayed.summary()["minimum"], 3);
    assert!(out.path().join("cnf/000002.cnf").exists());
}

#[test]
fn the_formulas_follow_the_encoder_flags() {
    let flags = ["--encoding", "triad", "--amo", "sequential", "--clues", "units"];
    let made = Made::by(&[&["check", UNIQUE][..], &flags].concat(), 0);
    let export = cluesat(&[&["encode", "--question", "unique", UNIQUE][..], &flags].concat());
    let clauses = export.lines().into_iter().filter(|line| !line.starts_with('c')).collect_vec();
    assert_eq!(made.read("000001/unique.cnf").lines().collect_vec(), clauses);
    made.rejects("/options/amo", "pairwise", "differs from the claim's formula");
}

/// A rules file, for a 4×4 board with these cages.
fn cages(folder: &TempDir, cages: &[(&str, u32)]) -> PathBuf {
    let cage = |(cells, sum): &(&str, u32)| json!({"rule": "cage", "cells": cells, "sum": sum});
    let (path, cages) = (folder.path().join("rules.json"), cages.iter().map(cage).collect_vec());
    fs::write(&path, json!({"size": 4, "rules": cages}).to_string()).unwrap();
    path
}

#[test]
fn a_killer_with_no_givens_is_certified_under_each_encoding_of_sums() {
    let folder = TempDir::new().unwrap();
    let killer = [
        ("r1c1 r1c2 r2c1", 6),
        ("r1c3 r2c3", 5),
        ("r2c2 r3c2", 5),
        ("r2c4 r3c4", 4),
        ("r4c2 r4c3", 4),
    ];
    let rules = cages(&folder, &killer);
    for sums in ["sets", "totalizer", "bdd", "adder"] {
        let made =
            Made::by(&["check", "................", "--rules", arg(&rules), "--sums", sums], 0);
        assert_eq!(made.kinds(), ["unique"]);
        made.rejects("/claims/0/rules/rules/0/sum", 7, "cage");
    }
}

#[test]
fn a_census_beyond_regions_lists_every_grid_and_relabels_none() {
    use cluesat::certificate::{Certifier, CertifyOptions};
    use cluesat::model::Budget;

    let (folder, made, budget) =
        (TempDir::new().unwrap(), Made(TempDir::new().unwrap()), Budget::unlimited());
    let rules = fs::read(cages(&folder, &[("r1c1 r1c2", 3), ("r3c3 r4c3", 5)])).unwrap();
    let rules = serde_json::from_slice(&rules).unwrap();
    let certifier = Certifier::create(made.0.path(), &CertifyOptions::default()).unwrap();
    let census = |most| certifier.census(&rules, most, &Default::default(), &budget).unwrap();
    assert!(census(3).is_some() && census(0).is_none());
    certifier.finish().unwrap();
    assert_eq!(made.kinds(), ["census"]);
    made.rejects("/claims/0/no_further_grid", (), "regions alone");
    made.rejects(
        "/claims/0/classes",
        &made.get("/claims/0/classes").as_array().unwrap()[1..],
        "grids.cnf",
    );
}
