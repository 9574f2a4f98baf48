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

#[test]
fn expert_puzzles_are_minimal_and_of_their_grade() {
    let made = generate("--count 2 --grade expert").exits(0).stdout;
    cluesat_with_input(&["check", "--minimal"], made.clone()).exits(0);
    cluesat_with_input(&["explain", "--brief"], made).exits(0).says("(2 expert)");
}

#[test]
fn padded_puzzles_meet_the_request_and_are_not_called_minimal() {
    for (flags, clues, grade) in [
        ("--size 12 --grade easy", 0..=143, Some("easy")),
        ("--variant anti-knight --grade easy", 0..=80, Some("easy")),
        ("--min-clues 36 --max-clues 45", 36..=45, None),
        ("--min-clues 34 --max-clues 35 --grade hard --symmetry rotate-180", 34..=35, Some("hard")),
    ] {
        let made = generate(&format!("--pad --count 2 --json {flags}")).exits(0);
        let checked = cluesat_with_input(&["check", "--minimal", "--json"], made.stdout.clone());
        let explained = cluesat_with_input(&["explain", "--brief", "--json"], made.stdout.clone());
        assert_eq!(made.results().len(), 2);
        for (made, checked, explained) in
            itertools::izip!(made.results(), checked.results(), explained.results())
        {
            assert!(checked["verdict"] == "unique" && checked["minimal"] == made["minimal"]);
            assert!(clues.contains(&made["clues"].as_u64().unwrap()), "{made}");
            assert!(grade.is_none_or(|grade| explained["grade"] == grade), "{made}");
        }
    }
    assert!(generate("--pad --min-clues 50").exits(0).stdout.ends_with(" padded\n"));
}

#[test]
fn a_request_that_needs_padding_names_the_flag() {
    generate("--min-clues 75").exits(2).says("--pad");
    generate("--size 6 --min-clues 20 --attempts 2").exits(3).says("--pad adds clues");
}
