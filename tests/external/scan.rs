//! Exhaustive scans against the public collections and the known values.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::corpus;
use crate::support::{EXAMPLE_GRID, EXAMPLE_PUZZLE, Run, cluesat, cluesat_with_input, words};

const MOST_CANONICAL: &str =
    "123456789456789123789123456231564897564897231897231564312645978645978312978312645";

fn lines_of(name: &str) -> Vec<String> {
    std::fs::read_to_string(corpus(name)).unwrap().lines().map(String::from).collect()
}

/// The puzzles that a complete scan of these lines finds, sorted.
fn scan(flags: &str, input: &str) -> Vec<String> {
    let run = cluesat_with_input(&words(&format!("search scan --json {flags}")), input).exits(0);
    assert_eq!(run.summary()["complete"], true);
    run.results().iter().map(|row| row["puzzle"].as_str().unwrap().to_owned()).sorted().collect()
}

/// Each grid of the published study, with its minimum where that was proved.
fn published_minima() -> Vec<(String, Option<u64>)> {
    let case = |line: &String| {
        let (_, grid, minimum, _) = line.split(',').collect_tuple().unwrap();
        (grid.to_owned(), minimum.parse().ok())
    };
    lines_of("ilp_grids.csv")[1..].iter().map(case).collect()
}

#[test]
fn the_strangely_familiar_grid_has_just_its_29_puzzles() {
    let grid = &lines_of("sf_grid.txt")[0];
    let known = lines_of("sf_17s.txt").into_iter().sorted().collect_vec();
    assert_eq!(known.len(), 29);
    assert_eq!(scan("--max-clues 17", grid), known);
    assert!(scan("--max-clues 16", grid).is_empty());
}

#[test]
fn the_example_grid_has_two_puzzles_under_every_engine() {
    let found = scan("--max-clues 17", EXAMPLE_GRID);
    assert!(found.len() == 2 && found.iter().any(|puzzle| puzzle == EXAMPLE_PUZZLE));
    assert_eq!(scan("--max-clues 17 --engine varisat", EXAMPLE_GRID), found);
    assert!(scan("--max-clues 16", EXAMPLE_GRID).is_empty());
}

#[test]
fn the_random_grids_have_no_puzzle_of_17_clues() {
    assert!(scan("--max-clues 17", &lines_of("random_grids.txt").join("\n")).is_empty());
}

#[test]
fn a_scan_of_the_solution_finds_each_of_100_random_17_clue_puzzles() {
    let known = lines_of("17clue.txt");
    let drawn = known.sample(&mut ChaCha8Rng::seed_from_u64(1), 100).collect_vec();
    let found = scan("--max-clues 17", &drawn.iter().join("\n"));
    for puzzle in drawn {
        assert!(found.contains(&puzzle.replace('0', ".")), "{puzzle} was not found");
    }
    // The collection is believed complete, so anything else would be a false puzzle.
    let classes = |puzzles: Vec<String>| {
        cluesat_with_input(&["canon", "--dedup"], puzzles.join("\n")).exits(0).lines().len()
    };
    assert_eq!(classes([found, known.clone()].concat()), known.len());
}

/// Each family varies another band or stack, so the known puzzles fall to every pass.
#[test]
fn grids_that_share_two_bands_give_the_lines_that_they_give_alone() {
    let (known, rng) = (lines_of("17clue.txt"), &mut ChaCha8Rng::seed_from_u64(2));
    let mut grids = Vec::new();
    for (index, puzzle) in known.sample(rng, 24).enumerate() {
        let grid = cluesat(&["solve", puzzle]).exits(0).lines()[0].to_owned();
        let is_blank = |cell: usize| [cell / 27, 3 + cell % 9 / 3].contains(&(index % 6));
        let pair =
            grid.char_indices().map(|(cell, digit)| if is_blank(cell) { '.' } else { digit });
        let family = cluesat(&["solve", "--all", &pair.collect::<String>()]);
        grids.extend(family.lines().sample(rng, 3).map(|&line| line.to_owned()).chain([grid]));
    }
    grids.shuffle(rng);
    let run = |grids: &str| {
        let command = words("search scan --max-clues 17 --stats --json");
        cluesat_with_input(&command, grids).exits(0)
    };
    let puzzles = |run: &Run| run.results().iter().map(|row| row["puzzle"].clone()).collect_vec();
    let nodes = |run: &Run| run.summary()["stats"]["nodes"].as_u64().unwrap();
    let (together, alone) = (run(&grids.join("\n")), grids.iter().map(|it| run(it)).collect_vec());
    assert!(puzzles(&together).len() >= 24);
    assert_eq!(puzzles(&together), alone.iter().flat_map(puzzles).collect_vec());
    assert_ne!(nodes(&together), alone.iter().map(nodes).sum::<u64>(), "nothing was shared");
}

/// As a jigsaw, the same regions go to the enumerator for any rules.
#[test]
fn stacks_find_what_the_general_enumerator_finds() {
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("boxes.json");
    let row = |row: u8| (0..8).map(|column| char::from(b'a' + row / 2 * 2 + column / 4)).join("");
    std::fs::write(&rules, json!({"jigsaw": (0..8).map(row).collect_vec()}).to_string()).unwrap();
    let hunt = words("search hunt --size 8 --target 14 --count 6 --seed 1");
    let hunted = cluesat(&hunt).exits(0);
    let is_lowest = |line: &&str| line.chars().filter(char::is_ascii_digit).count() == 14;
    let input = hunted.lines().into_iter().filter(is_lowest).join("\n");
    let found = scan("--max-clues 14", &input);
    assert!(found.len() >= 6);
    assert_eq!(scan(&format!("--max-clues 14 --rules {}", rules.display()), &input), found);
}

#[test]
fn the_unavoidable_sets_have_the_known_sizes() {
    let sizes = |grid: &str| {
        cluesat(&["search", "unavoidable", "--json", grid]).exits(0).summary()["by_size"].clone()
    };
    let expected = json!({"4": 2, "6": 14, "8": 18, "9": 10, "10": 69, "11": 57, "12": 201});
    assert_eq!(sizes(&lines_of("sf_grid.txt")[0]), expected);
    assert_eq!(sizes(MOST_CANONICAL), json!({"6": 162}));
    let random = &lines_of("random_grids.txt")[0];
    assert_eq!(cluesat(&["search", "unavoidable", random]).exits(0).lines().len(), 273);
}

#[test]
fn size_6_needs_8_clues_and_has_537_classes_with_them() {
    let census = |clues: usize| {
        let command = format!("search census --size 6 --json --max-clues {clues}");
        cluesat(&words(&command)).exits(0).summary()["by_clues"].clone()
    };
    assert_eq!(census(7), json!({}));
    assert_eq!(census(8), json!({"8": {"puzzles": "1310100480", "classes": 537}}));
}

/// Every fifth grid. The benchmark settles them all.
#[test]
fn the_minima_are_the_published_ones() {
    let proved = published_minima().into_iter().filter(|(_, minimum)| minimum.is_some());
    for (grid, minimum) in proved.step_by(5) {
        let run = cluesat(&["search", "minimum", "--json", &grid]).exits(0);
        assert_eq!(run.results()[0]["minimum"].as_u64(), minimum, "{grid}");
    }
}

/// As a jigsaw, the same regions go to the enumerator for any rules.
#[test]
fn band_pairs_find_what_the_general_enumerator_finds() {
    let folder = tempfile::tempdir().unwrap();
    let rules = folder.path().join("boxes.json");
    let row = |row: u8| (0..9).map(|column| char::from(b'a' + row / 3 * 3 + column / 3)).join("");
    std::fs::write(&rules, json!({"jigsaw": (0..9).map(row).collect_vec()}).to_string()).unwrap();
    let grid = "796821534458396712123745698361459287582173946974682351839217465215964873647538129";
    let found = scan("--max-clues 17", grid);
    assert!(!found.is_empty());
    assert_eq!(scan(&format!("--max-clues 17 --rules {}", rules.display()), grid), found);
}

#[test]
fn automorphisms_lose_no_puzzle_of_a_9x9_grid() {
    let grids = cluesat(&["solve", &corpus("17clue.txt")]).exits(0).stdout;
    let forms = cluesat_with_input(&["canon", "--json"], grids).exits(0).results();
    let symmetric = forms.iter().filter(|form| form["automorphisms"] != "1");
    let grids = symmetric.map(|form| form["puzzle"].as_str().unwrap()).join("\n");
    let found = scan("--max-clues 17", &grids);
    assert!(!found.is_empty());
    assert_eq!(scan("--max-clues 17 --no-symmetry", &grids), found);
}
