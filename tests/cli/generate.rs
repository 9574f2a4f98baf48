//! The `generate` command.

use crate::support::{Run, cluesat, cluesat_with_input};

fn generate(flags: &str) -> Run {
    cluesat(&["generate", "--seed", "5"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

#[test]
fn puzzles_are_minimal_under_varisat_and_carry_their_rules() {
    for flags in
        ["--count 2", "--count 2 --size 6 --variant x", "--count 2 --size 4 --engine varisat"]
    {
        let made = generate(flags).exits(0);
        let args = ["check", "--minimal", "--engine", "varisat", "--json"];
        assert_eq!(cluesat_with_input(&args, made.stdout).exits(0).results().len(), 2);
    }
}

#[test]
fn a_seed_gives_the_same_puzzles_at_any_thread_count() {
    let [one, three] =
        [1, 3].map(|n| generate(&format!("--count 40 --max-clues 24 --threads {n}")));
    assert_eq!(one.lines().len(), 40);
    assert_eq!(one.stdout, three.stdout);
    assert_eq!(generate("--count 3 --max-clues 24").lines(), one.lines()[..3]);
    cluesat(&["generate"]).exits(0).says("seed: ");
}

#[test]
fn clue_counts_grade_and_symmetry_are_kept() {
    let flags =
        "--json --count 4 --min-clues 26 --max-clues 27 --symmetry rotate-180 --grade medium";
    let results = generate(flags).exits(0).results();
    assert_eq!(results.len(), 4);
    for result in results {
        let text = result["puzzle"].as_str().unwrap();
        let blanks = text.bytes().map(|symbol| symbol == b'.');
        assert!(blanks.clone().eq(blanks.rev()));
        assert!((26..=27).contains(&(81 - text.matches('.').count())));
        let checked = &cluesat(&["check", "--minimal", "--json", text]).results()[0];
        assert_eq!(checked["solution"], result["solution"]);
        assert_eq!(checked["minimal"], result["minimal_by"] == "clues");
        let puzzle =
            cluesat::model::Puzzle::parse(&cluesat::model::Rules::classic(9).unwrap(), text);
        let grade = cluesat::deduce::grade(&puzzle.unwrap(), &cluesat::model::Budget::unlimited());
        assert_eq!(grade, Ok(Some(cluesat::deduce::Grade::Medium)));
    }
}

#[test]
fn a_request_that_cannot_be_met_ends_with_a_message() {
    generate("--min-clues 30 --max-clues 20").exits(2).says("at least 30 and at most 20");
    generate("--max-clues 7").exits(2).says("all but one of the 9 digits");
    generate("--min-clues 81").exits(2).says("81 cells");
    generate("--min-clues 26 --max-clues 27 --symmetry rotate-90").exits(2).says("no pattern");
    generate("--symmetry spiral").exits(2).says("rotate-180");
    generate("--size 4 --variant anti-king").exits(1).says("no grid");
    generate("--size 4 --max-clues 3 --attempts 30").exits(3).says("30 attempts in a row");
    assert_eq!(generate("--count 0").exits(0).stdout, "");
}

#[test]
fn a_spent_timeout_is_exit_code_3() {
    generate("--timeout 0").exits(3).says("finished 0 of 1 puzzles");
}

#[test]
fn strict_rules_have_easy_puzzles_only_with_the_spare_clues_of_a_symmetry() {
    let easy = "--variant x,windoku --grade easy";
    generate(&format!("{easy} --attempts 5")).exits(3).says("minimal");
    let made = generate(&format!("{easy} --symmetry rotate-90 --json")).exits(0).results();
    assert_eq!(made[0]["minimal_by"], "orbits");
}
