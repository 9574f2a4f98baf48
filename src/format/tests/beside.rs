//! What stands around and between the cells of a puzzle may be a rule or another puzzle.

use super::*;
use crate::model::{BoxShape, Variant};

const SIX: &str = "1.......2.......3..4.......5.......6";

fn under(rules: RulesSpec) -> ReadOptions {
    ReadOptions { rules, ..ReadOptions::default() }
}

#[test]
fn boxes_that_are_drawn_or_counted_are_never_taken_for_the_usual_ones() {
    let drawn = |width: usize, bar: &str| {
        let row = |row: &String| (0..6).step_by(width).map(|at| &row[at..at + width]).join(bar);
        let rows = rows(SIX, ".", "");
        rows.chunks(6 / width).map(|band| band.iter().map(row).join("\n")).join("\n--+--\n")
    };
    let tall = under(RulesSpec {
        box_shape: Some(BoxShape { height: 3, width: 2 }),
        ..RulesSpec::default()
    });
    for bar in ["|", " ", ""] {
        assert_reads(drawn(3, bar), &[SIX]);
        assert_reads(drawn(2, bar), &["--box 3x2"]);
        assert_eq!(shown_with(drawn(2, bar), &tall), [SIX]);
    }
    let counted = format!("3 2\n{}", rows(SIX, "0", " ").join("\n"));
    assert_reads(&counted, &["--box 3x2 or 2x3"]);
    assert_eq!(shown_with(&counted, &tall), [SIX]);
    assert_reads(format!("3 3\n{}", rows(PUZZLE, "0", " ").join("\n")), &[PUZZLE]);
    let jigsaw =
        "+-----+-+\n|1 . .|.|\n| +-+-+ |\n|.|.|. .|\n+-+ +-+ |\n|. .|.|.|\n| +-+ +-+\n|.|. . 2|";
    assert_reads(jigsaw, &["jigsaw"]);
}

#[test]
fn a_sign_between_cells_is_no_frame() {
    assert_reads(rows(PUZZLE, ".", " ").join("\n").replacen("2 7", "2 > 7", 1), &["between cells"]);
    assert_reads(rows(SMALL, ".", " ").join(" ").replacen("3 2", "3 > 2", 1), &["between cells"]);
}

#[test]
fn a_label_beside_a_puzzle_is_not_passed_over() {
    let x = under(RulesSpec { variants: vec![Variant::X], ..RulesSpec::default() });
    for label in ["diagonal", "X"] {
        let text = format!("{PUZZLE},easy\n{SPARSE},{label}\n{PUZZLE},hard\n{PUZZLE},hard");
        assert_reads(&text, &[PUZZLE, "may state a rule", PUZZLE, PUZZLE]);
        assert!(shown_with(&text, &column("1"))[1].contains("may state a rule"));
        assert_eq!(shown_with(&text, &x), [PUZZLE, SPARSE, PUZZLE, PUZZLE]);
    }
    assert_reads(format!("{PUZZLE} 3.2 x-wing # diagonal"), &[PUZZLE]);
    assert_reads(format!("https://example.org/sudokux.aspx?bd={PUZZLE}"), &["may state a rule"]);
    assert_reads(format!("{PUZZLE} https://example.org/?q=.AntiKnight"), &["may state a rule"]);
    let described = |text| format!(r#"{{"puzzle": "{PUZZLE}", "description": "{text}"}}"#);
    assert_reads(described("No repeats on the diagonals."), &["--skip-fields description"]);
    assert_reads(described("An easy one."), &[PUZZLE]);
    let xml = format!("<opensudoku><game data='{PUZZLE}'><cage sum='3'/></game></opensudoku>");
    assert_reads(xml, &["--skip-fields cage"]);
}

#[test]
fn source_code_loses_no_rule_and_gains_no_puzzle() {
    let board = matrix(PUZZLE);
    for text in [
        format!("solve({board}, size=9, diagonal=True)"),
        format!("solve({board},\n  diagonal=True)"),
        format!("board = {board}\nsolve(board, size=9, variant='x')"),
    ] {
        assert_reads(text, &["states a rule"]);
    }
    assert_reads(format!("solve({board}, diagonal=False, verbose=True)"), &[PUZZLE]);
    assert_reads(format!("board = {board}\nshaded = [(0,2),(0,3)]"), &["--skip-fields shaded"]);
    assert_reads(format!("board = {board}\nsteps = [(0,1),(1,0),(0,-1)]"), &[PUZZLE]);
    let table = "int bits[16] = {0,1,1,2,1,2,2,3,1,2,2,3,2,3,3,4};";
    assert_reads(format!("board = {board}\n{table}"), &[PUZZLE, "lookup table"]);
    let named = matrix(&PUZZLE.replacen('1', ".", 1)).replace('0', "EMPTY");
    assert_reads(format!("a = {board}\nb = {named}"), &[PUZZLE, "EMPTY"]);
}

#[test]
fn a_second_puzzle_or_a_rule_in_a_record_is_reported() {
    let record = |key, other: &str| format!(r#"{{"puzzle": "{PUZZLE}", "{key}": "{other}"}}"#);
    assert_reads(record("bonus", SPARSE), &["second puzzle is in the field \"bonus\""]);
    assert_eq!(shown_with(record("bonus", SPARSE), &column("bonus")), [SPARSE]);
    let shard = format!(r#"{{"type":"result","puzzle":"{PUZZLE}","task":[10,0,0]}}"#);
    assert_reads(shard, &[PUZZLE]);
    assert_reads(record("canonical", SPARSE), &[PUZZLE]);
    assert_reads(record("progress", &zeros(&PUZZLE.replacen('.', "8", 1))), &[PUZZLE]);
    assert_reads(format!("id,puzzle\n1,{PUZZLE}\n2,{PUZZLE},{SPARSE}"), &[PUZZLE, "second puzzle"]);
    assert_reads(format!(r#"{{"puzzle": "{PUZZLE}", "next": {{"grid": "{SPARSE}"}}}}"#), &["grid"]);
    assert_reads(format!(r#"{{"puzzle": "{PUZZLE}", "x": true}}"#), &["--skip-fields x"]);
    assert_reads(
        format!(r#"{{"puzzle": "{PUZZLE}", "lines": ["A3-A4"]}}"#),
        &["--skip-fields lines"],
    );
}

#[test]
fn a_setters_puzzle_keeps_its_rules_values_and_solution() {
    let document = |cell: &str, keys: &str| {
        let rest = ",[{},{},{},{}]".repeat(3);
        format!(r#"{{"size":4,"grid":[[{cell},{{}},{{}},{{}}]{rest}]{keys}}}"#)
    };
    let cage = r#","killercage":[{"cells":["R1C1","R1C2"],"value":"3"}]"#;
    assert_reads(document("{}", cage), &[&".".repeat(16)]);
    assert_reads(document("{}", &cage.repeat(2)), &["\"killercage\" is repeated"]);
    let little = r#","littlekillersum":[{"cell":"R0C2","direction":"DL","cells":["R1C3","R2C4"],"value":"3"}]"#;
    assert_reads(document("{}", little), &["do not follow its direction"]);
    assert_reads(document("{}", &little.replace("DL", "DR")), &[&".".repeat(16)]);
    assert_reads(document(r#"{"value":1}"#, ""), &["--skip-fields value"]);
    assert_eq!(
        stated("2x2:a2n\nSolution:\n1234\n3412\n2143\n4321"),
        [".2.............. 1234341221434321"]
    );
}

#[test]
fn a_rule_under_a_puzzle_leaves_it_unanswered() {
    let letters = |between| rows(&"AAABBBCCC".repeat(9), "", between).join("\n");
    let pieces = (1..=9).map(|piece| piece.to_string().repeat(9)).join("\n");
    let cages = (0..9).map(|row| (0..9).map(|at| row * 3 + at / 3 + 1).join(" ")).join("\n");
    for rule in [
        "Cages:\n10 = 2 3",
        "10: r1c3 r1c4\n7: r2c2 r2c3",
        "thermo R1C3-R1C4-R2C3",
        "Killer cage number 1 has the cells (0,2), (0,3)",
        "r1c1 < r1c2",
        "15 A1 A2 B1",
        "diagonal: true",
        "AAABBB\nAAABBB\nCCCDDD\nCCCDDD",
        &letters(""),
        &letters(" "),
        &pieces,
        &cages,
        "variants:\n  - diagonal",
    ] {
        for (first, second) in [(plain(SPARSE), plain(PUZZLE)), (SPARSE.into(), PUZZLE.into())] {
            for gap in ["\n\n", "\n\n# its rules\n", "\nThe rest\n"] {
                let found = shown(format!("{first}\n\n{second}{gap}{rule}"));
                assert_eq!(found[0], SPARSE);
                assert!(found[1..].iter().all(|it| it.starts_with("input")), "{rule}: {found:?}");
                assert!(found.iter().any(|it| it.contains("is not answered")), "{found:?}");
            }
        }
    }
    for step in [
        "Naked pair in r1c3, r1c4",
        "r1c3, r1c4 <> 5",
        "r5c5=5, r1c3=4",
        "Hidden pair r1c3 r2c3",
        "\\draw (0,0) -- (9,9);",
        "Constraints:",
        "Posts: 1234\nJoined: 2005",
    ] {
        assert_reads(format!("{}\n\n{step}", plain(PUZZLE)), &[PUZZLE]);
    }
    let listed = format!("{SPARSE}\n{PUZZLE} 10:r1c3,r1c4\n{SPARSE} r1c3\n{SPARSE}");
    assert_reads(listed, &[SPARSE, "names cells", SPARSE, SPARSE]);
    let both = format!("all = [{}, {}]\ndiagonal = True", matrix(PUZZLE), matrix(SPARSE));
    assert_reads(both, &["states a rule"]);
}

#[test]
fn a_hash_that_numbers_a_puzzle_or_is_its_blank_starts_no_comment() {
    for (lead, name) in [
        ("#12 ", "#12"),
        ("#1,", "#1"),
        ("#A1\t", "#A1"),
        ("No. # 4: ", "No. # 4"),
        ("Tom's puzzle #3: ", "Tom's puzzle #3"),
    ] {
        assert_reads(
            format!("{lead}{PUZZLE}\n{SPARSE}\n{lead}{PUZZLE}"),
            &[PUZZLE, SPARSE, PUZZLE],
        );
        assert_eq!(only(format!("{lead}{PUZZLE}")).name.as_deref(), Some(name));
    }
    assert_eq!(only(format!("#1 {PUZZLE} # easy")).name.as_deref(), Some("easy"));
    assert_reads(format!("{PUZZLE}\n#2 {}", &SPARSE[..70]), &[PUZZLE, "70 cells"]);
    for board in [PUZZLE, SPARSE] {
        assert_reads(format!("{GRID}\n{}", board.replace('.', "#")), &[GRID, board]);
    }
    for between in ["", " "] {
        assert_reads(rows(PUZZLE, "#", between).join("\n"), &[PUZZLE]);
    }
    let table = format!("puzzle,n\n{SPARSE},1\n{},2\n#N/A,3", PUZZLE.replace('.', "#"));
    assert_reads(table, &[SPARSE, "line 3", "line 4"]);
    for comment in ["#", "# ", "## ", "# 1 "]
        .map(|mark| format!("{mark}{SPARSE}"))
        .iter()
        .map(|it| &**it)
        .chain([
            "#1 in the book",
            "#### 1 ####",
            "######## 2024 ########",
            "# 1 2 3 4 5 6 7 8 9",
            "#########",
            &format!("#{GRID}"),
        ])
    {
        assert_reads(format!("{comment}\n{PUZZLE}\n{comment}"), &[PUZZLE]);
    }
}

#[test]
fn a_group_of_damaged_boards_is_reported_beside_a_sound_one() {
    let cut = format!("{:?}", &SPARSE[..60]);
    for (hard, cause) in [
        ("\"\"", "not a puzzle"),
        ("null", "null"),
        (r#"{"grid": ""}"#, "no puzzle"),
        (&cut, "60 cells"),
    ] {
        for count in 1..=2 {
            let easy = vec![format!("{PUZZLE:?}"); count].join(",");
            let text = format!(r#"{{"easy": [{easy}], "hard": [{hard}]}}"#);
            assert_reads(text, &[&[PUZZLE; 2][..count], &[cause]].concat());
        }
    }
    assert_reads(format!(r#"{{"puzzle": ["{PUZZLE}"], "comment": [""]}}"#), &[PUZZLE]);
    assert_reads(format!(r#"{{"easy": ["{PUZZLE}"], "hard": []}}"#), &[PUZZLE]);
}

#[test]
fn an_error_names_its_cause() {
    for (text, cause) in [
        (r#"{"version": 1, "variants": ["x"]}"#, "--rules"),
        (&format!(r#"{{"puzzle": "{PUZZLE}", "more": ["{SPARSE}"]}}"#), "more puzzles"),
        (".AntiKnight~R1C1", "with arguments"),
        (".cage~3~R1C1~R1C2", "with a capital"),
        (
            r#"{"size":4,"grid":[[{},{},{},{}],[{},{},{},{}],[{},{},{},{}],[{},{},{},{}]],"thermometer":[{}]}"#,
            "no \"lines\"",
        ),
    ] {
        assert_reads(text, &[cause]);
    }
}
