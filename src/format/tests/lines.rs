//! One-line puzzles, alphabets and header lines.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::format::{Alphabet, Format};
use crate::model::Variant;

#[test]
fn trailers_hashes_and_comments_are_not_cells() {
    let hash = "0123456789abcdef".repeat(4);
    for line in [
        format!("{PUZZLE} ED=7.2/1.2/1.2"),
        format!("{};1234;11433", zeros(PUZZLE)),
        format!("{PUZZLE}:1:{GRID}"),
        format!("{GRID},{PUZZLE}"),
        format!("{hash} {PUZZLE} 1.2"),
        format!("1234123412341234 {PUZZLE}"),
        format!("# {GRID}\n\n  \"{PUZZLE}\"  \n// end"),
        format!("49151\n{PUZZLE}"),
        format!("Puzzles\n2026-03-08\n{PUZZLE}"),
        format!("https://example.org/solve?bd={}", zeros(PUZZLE)),
        format!("{} {}", &PUZZLE[..64], &PUZZLE[64..]),
        rows(PUZZLE, ".", "").join(" "),
        rows(PUZZLE, "0", "").join("/"),
        rows(PUZZLE, "0", ",").join(","),
        rows(PUZZLE, "", ",").join(","),
    ] {
        assert_reads(line, &[PUZZLE]);
    }
    for blank in ["_", "*", "-", "x", "X", "?", "·", "０"] {
        assert_reads(PUZZLE.replace('.', blank), &[PUZZLE]);
    }
    assert_reads(PUZZLE.replace("...", "…"), &[PUZZLE]);
}

#[test]
fn nearly_empty_small_boards_are_puzzles() {
    for board in ["1...............", "123.............", "................", "...............4"] {
        assert_reads(board, &[board]);
        assert_reads(zeros(board), &[board]);
    }
}

#[test]
fn names_come_from_before_the_puzzle_or_after_a_hash_sign() {
    assert_eq!(only(format!("a1f3 {PUZZLE} 1.2")).name.unwrap(), "a1f3");
    assert_eq!(only(format!("{PUZZLE} unique # Loë · №1")).name.unwrap(), "Loë · №1");
    assert_eq!(only(format!("{SMALL} # small")).name.unwrap(), "small");
    assert_eq!(only(format!("{PUZZLE} 1.2")).name, None);
}

#[test]
fn a_bad_line_is_named_and_costs_only_itself() {
    for (bad, cause) in [
        (PUZZLE[..80].to_owned(), "line 2: the puzzle has 80 cells, not 81"),
        (format!("{} 3", &PUZZLE[..80]), "line 2: the puzzle has 80 cells, not 81"),
        (format!("{},{GRID}", &PUZZLE[..80]), "80 cells"),
        (format!("{},{GRID}", &zeros(PUZZLE)[3..]), "78 cells"),
        (format!("1.00000000002E+80,{GRID}"), "spreadsheet"),
        (PUZZLE[..20].to_owned(), "line 2: the puzzle has 20 cells, not 81"),
        ("1..".into(), "line 2"),
        ("12345".into(), "line 2"),
        ("no puzzle here".into(), "line 2: \"no puzzle here\" is not a puzzle"),
        (format!(" {}", PUZZLE.replacen('2', "O", 1)), "line 2, column 13: the letter O"),
        (PUZZLE.replacen('2', "é", 1), "line 2, column 12"),
        (format!("{PUZZLE} {SPARSE}"), "--column"),
        (format!("{PUZZLE} {}", (1..=9).map(|n| n.to_string().repeat(9)).join("")), "jigsaw"),
    ] {
        assert_reads(format!("{PUZZLE}\n{bad}\n{SPARSE}\n"), &[PUZZLE, cause, SPARSE]);
    }
    assert_reads("", &["input: no puzzle found"]);
    assert_reads("# nothing\nbut prose\n", &["input: no puzzle found"]);
}

#[test]
fn the_fast_path_reads_what_the_general_one_reads() {
    let rng = &mut crate::testing::rng(7);
    let tails = ["", "", " 1.2", ";12;13", ",", " # name", "x", "5", "\t4.3E+78", " é", ":1:2"];
    let (mut fast, mut slow) = (String::new(), String::new());
    for _ in 0..2000 {
        let blank = *["0", "0", ".", ".", "5"].choose(rng).unwrap();
        let mut line = PUZZLE.replace('.', blank);
        if rng.random() {
            let at = rng.random_range(0..81);
            line.replace_range(at..=at, ["0", ".", "9", "/", ":", "-", ""].choose(rng).unwrap());
        }
        line += tails.choose(rng).unwrap();
        fast += &format!("{line}\n");
        // Another blank, or else an invisible character, keeps a line off the fast paths.
        slow += &format!("\u{200b}{}{}\n", line[..80].replace('.', "_"), &line[80..]);
    }
    let options = ReadOptions { solutions: true, ..ReadOptions::default() };
    let (fast, slow) = (read_with(fast, &options), read_with(slow, &options));
    assert_eq!(fast.len(), slow.len());
    for (fast, slow) in fast.into_iter().zip(slow) {
        assert_eq!(fast.map_err(|error| error.line), slow.map_err(|error| error.line));
    }
}

#[test]
fn lengths_that_are_both_a_square_and_a_cube_follow_the_flags() {
    let marks = "1.3.".repeat(16);
    assert_eq!(only(&marks).puzzle.rules().size(), 8);
    let as_marks = ReadOptions { format: Format::Pencilmarks, ..ReadOptions::default() };
    for options in [sized(4), as_marks] {
        assert!(read_with(&marks, &options)[0].as_ref().unwrap().puzzle.is_pencilmark());
    }
    assert!(only(format!("size,puzzle\n4,{marks}")).puzzle.is_pencilmark());
    assert!(only("1.3.....9".repeat(81)).puzzle.is_pencilmark());
    let board = format!("5{}", ".".repeat(728));
    assert_reads(&board, &["--size 27"]);
    assert_eq!(shown_with(&board, &sized(27)), [board]);
}

#[test]
fn alphabets_are_told_from_their_symbols() {
    let large = large();
    for alphabet in [Alphabet::Standard, Alphabet::FromZero, Alphabet::Letters] {
        let mut symbols = large.clone().into_bytes();
        alphabet.respell(&mut symbols);
        let text = String::from_utf8(symbols).unwrap();
        for text in
            [text.to_lowercase(), rows(&text, ".", "").join("\n"), rows(&text, "-", " ").join("\n")]
        {
            let record = only(text);
            assert_eq!((record.puzzle.to_string(), record.alphabet), (large.clone(), alphabet));
        }
    }
    assert_reads(zeros(&large), &[&large]);
}

#[test]
fn an_alphabet_that_stays_open_is_asked_for() {
    let open = large().replace('G', ".");
    assert_reads(&open, &["--alphabet 1-G or --alphabet 0-F"]);
    assert_reads(zeros(&open), &["--alphabet"]);
    assert_reads(format!("{}\n{open}", large()), &[&large(), &open]);
    assert_eq!(only(format!("# alphabet: 0-F\n{open}")).alphabet, Alphabet::FromZero);
    let options = ReadOptions { alphabet: "1-g".parse().ok(), ..ReadOptions::default() };
    assert_eq!(shown_with(&open, &options), [open]);
    assert!("2-H".parse::<Alphabet>().is_err());
}

#[test]
fn a_header_holds_until_the_next_and_adds_to_the_flags() {
    let text = format!("# rules: x\n{PUZZLE}\n{PUZZLE}\n#Rules: default\n{PUZZLE}\n{PUZZLE}\n");
    let mut options = ReadOptions::default();
    options.rules.variants.push(Variant::AntiKing);
    let rules =
        read_with(text, &options).into_iter().map(|item| item.unwrap().puzzle.rules().to_string());
    assert_eq!(
        rules.collect_vec(),
        ["9x9 x,anti-king", "9x9 x,anti-king", "9x9 anti-king", "9x9 anti-king"]
    );
    assert!(shown_with("# rules: {\"size\":4}\n", &sized(9))[0].contains("states size 4"));
}

#[test]
fn no_puzzle_is_answered_under_a_header_that_cannot_be_read() {
    for header in ["killer", "{\"size\":9,\"cages\":[]}", "{\"size\""] {
        let text = format!("{PUZZLE}\n# rules: {header}\n{PUZZLE}\n# rules: classic\n{SPARSE}");
        assert_reads(
            text,
            &[PUZZLE, "line 2", "line 3: the puzzle is under the rules of line 2", SPARSE],
        );
    }
    assert_reads(format!("# rules: {{\"version\":3}}\n{PUZZLE}"), &["format version 3"]);
}
