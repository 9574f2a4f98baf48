//! A setter's tools.

use serde_json::json;

use crate::support::{cluesat, cluesat_with_input, words};

#[test]
fn a_draft_gets_its_candidates_and_its_fewest_givens() {
    let draft = ".....1..1.43.31.";
    let solutions = cluesat(&["solve", "--all", draft]).exits(0).stdout;
    let digits = |cell: usize| {
        let is_held =
            |digit: &u8| solutions.lines().any(|grid| grid.as_bytes()[cell] == b'0' + digit);
        (1..=4).filter(is_held).collect::<Vec<u8>>()
    };
    let marks = cluesat(&["candidates", "--json", draft]).exits(0).results();
    assert_eq!(marks[0]["candidates"], json!((0..16).map(digits).collect::<Vec<_>>()));

    let done = cluesat(&["constrain", "--json", draft]).exits(0).results();
    assert_eq!(
        (done[0]["added"].as_array().unwrap().len(), &done[0]["optimal"]),
        (1, &json!(true))
    );
    cluesat_with_input(&["check"], cluesat(&["constrain", draft]).stdout).exits(0);
    for command in ["candidates", "constrain"] {
        assert_eq!(
            cluesat(&[command, "11.............."]).exits(1).stdout,
            "11.............. none\n"
        );
    }
}

#[test]
fn a_generated_killer_is_unique_and_can_spare_a_cage() {
    let killers = cluesat(&words("generate --variant killer --size 6 --count 2 --seed 1")).exits(0);
    let checked = cluesat_with_input(&["check", "--minimal"], killers.stdout).exits(0);
    // The cages cover the board, so the sum of any one follows from the others.
    assert!(checked.stdout.contains("unique minimal redundant_rules: cage("), "{checked:?}");
    let again =
        cluesat_with_input(&words("check --minimal --json"), checked.stdout).exits(0).results();
    assert_eq!(again.len(), 2);
    assert!(again.iter().all(|it| it["clues"] == 0 && it["redundant_rules"][0]["rule"] == "cage"));
    cluesat(&words("count --variant killer")).exits(2).says("only `generate`");
    cluesat(&words("generate --variant killer --max-clues 3")).exits(2).says("no givens");
}
