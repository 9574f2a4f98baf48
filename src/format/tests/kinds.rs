//! The kinds of fault that reports have shown, each with more cases than were reported.

use super::*;
use crate::format::Format;

/// The rows of a board, each between two texts, one to a line.
pub fn wrapped(board: &str, [open, blank, between, close]: [&str; 4]) -> String {
    rows(board, blank, between).iter().map(|row| format!("{open}{row}{close}")).join("\n")
}

/// A board in a frame, with `between` between the cells of a box and `pad` at its sides.
pub fn framed(board: &str, blank: &str, between: &str, pad: &str) -> String {
    let row = |row: &String| {
        let stack = |cells: &[char]| format!("{pad}{}{pad}", cells.iter().join(between));
        format!("|{}|", row.chars().collect_vec().chunks(3).map(stack).join("|"))
    };
    let bands = rows(board, blank, "");
    let bands = bands.chunks(3).map(|band| band.iter().map(row).join("\n"));
    format!("+---+---+---+\n{}\n+---+---+---+", { bands }.join("\n+---+---+---+\n"))
}

pub fn facts(board: &str, fact: fn(usize, usize, char) -> String) -> String {
    let clues = board.chars().enumerate().filter(|&(_, digit)| digit != '.');
    clues.map(|(cell, digit)| fact(cell / 9 + 1, cell % 9 + 1, digit)).join("\n")
}

#[test]
fn an_array_reads_in_any_language() {
    let body = |shape| wrapped(SPARSE, shape);
    let options = body(["vec![Some(", "_", "), Some(", ")],"]).replace("Some(_)", "None");
    for text in [
        format!(
            "import numpy as np\n\ngrid = [\n{}\n]\nprint(solve(grid))",
            body(["  [", "None", ", ", "],"])
        ),
        format!("board = [{}\n]  # easy", body(["[", "0", ",", "],  # a row"])),
        format!(
            "int main() {{\n  int g[9][9] = {{\n{}\n  }};\n}}",
            body(["{", "0", ", ", "}, /* row */"])
        ),
        format!("char[][] b = new char[][]{{{}}};", body(["{'", ".", "','", "'},"])),
        format!("let g: [[u8; 9]; 9] = [\n{}\n];", body(["[", "0", ", ", "],"])),
        format!("let g = vec![{options}];"),
        format!("(define board '({}))", body(["(", "0", " ", ")"])),
        format!("PUZZLE = (\n{}\n)", body(["    (", "0", ", ", "),"])),
        format!("problem(1, [{}]).", body(["[", "_", ",", "],"]).trim_end_matches(',')),
        format!("start = [|\n{}];", body(["", "_", ", ", " |"])),
        format!("A = [{}];", body(["", "0", " ", ";"])),
        format!("rows = [\n{}\n]", body(["  '", ".", "", "',"])),
        format!("String[] rows = {{{}}};", body(["\"", "0", "", "\","])),
        format!("val b = arrayOf(\n{}\n)", body(["intArrayOf(", "0", ", ", "),"])),
        format!("p = ({})", body(["\"", ".", "", "\""])),
        format!("var p = {};", body(["\"", ".", "", "\" +"]).trim_end_matches(" +")),
        format!("puzzle:\n{}", body(["  - [", "0", ", ", "]"])),
        format!("const p = \"{SPARSE}\";"),
        format!("dx = [0, 1, 0, -1]\nn = 9\ngrid = {}", matrix(SPARSE)),
        matrix(SPARSE).replace(',', ""),
    ] {
        assert_reads(text, &[SPARSE]);
    }
    let (one, other) = (matrix(PUZZLE), matrix(SPARSE));
    assert_reads(format!("easy = {one}\nhard = {other}"), &[PUZZLE, SPARSE]);
    assert_reads(format!("all = [{one},\n [], {other}]"), &[PUZZLE, "line 2", SPARSE]);
    assert_reads(format!("all = ['{PUZZLE}', 'todo',\n'{SPARSE}']"), &[PUZZLE, "todo", SPARSE]);
    assert_reads(format!("grid = {}", &one[..150]), &["never closed"]);
}

#[test]
fn rows_read_among_markup_names_and_remarks() {
    let body = |shape| wrapped(SPARSE, shape);
    let numbered = |row: fn(usize, &String) -> String| {
        (1..).zip(&rows(SPARSE, ".", " ")).map(|(n, it)| row(n, it)).join("\n")
    };
    for text in [
        format!(
            "\\begin{{tabular}}{{|ccc|ccc|ccc|}}\n\\hline\n{}\n\\end{{tabular}}",
            body(["", " ", " & ", " \\\\ \\hline"])
        ),
        format!("\\begin{{sudoku-block}}\n{}\n\\end{{sudoku-block}}", body(["|", " ", "|", "|."])),
        body(["\\setrow {", " ", "}{", "}"]),
        framed(SPARSE, " ", "", ""),
        framed(SPARSE, " ", " ", " ")
            .lines()
            .map(|row| row.trim_matches('|').trim_end())
            .join("\n"),
        body(["", "0", "E+00,", "E+00"]),
        plain(SPARSE).replacen('\n', "   17 clues\n", 2),
        framed(SPARSE, " ", "  ", " "),
        framed(SPARSE, " ", "", ""),
        framed(SPARSE, ".", " ", " ").replace("+\n|", "+\n|       |       |       |\n|"),
        framed(SPARSE, ".", " ", " ").replacen("|\n", "|  17 clues\n", 2),
        plain(SPARSE).replacen('\n', "   <- the key row\n", 1),
        plain(SPARSE).replacen('\n', "  (hard to spot)\n", 3),
        body(["", "0", ", ", ", // a row"]),
        numbered(|n, row| format!("Row {n}: {row}")),
        numbered(|n, row| format!("r{n} {row}")),
        numbered(|n, row| format!("{row} | {n}")),
        format!("Date: 2026-03-08\nRating: 10.5\n2024 finals\n{}", plain(SPARSE)),
        zeros(SPARSE).chars().join("\n"),
    ] {
        assert_reads(text, &[SPARSE]);
    }
    let told = wrapped(PUZZLE, ["and then comes ", "0", "", ""]);
    assert_reads(format!("{told}\n\n{}", plain(SPARSE)), &["is not a puzzle", SPARSE]);
    assert_reads(format!("puzzle,solution\n{SPARSE},{GRID}\nTotal,1{GRID}"), &[SPARSE]);
}

#[test]
fn clues_read_as_facts_or_units_and_nothing_else_passes_among_them() {
    let initial = facts(PUZZLE, |row, column, digit| format!("initial({row},{column},{digit})."));
    let units = facts(PUZZLE, |row, column, digit| format!("{row}{column}{digit} 0"));
    for text in [
        format!("% an instance\n{}", initial.replacen('\n', " ", 5)),
        facts(PUZZLE, |row, column, digit| format!("cell({}, {}, {digit}).", row - 1, column - 1)),
        format!("c clues\np cnf 999 17\n{units}"),
    ] {
        assert_reads(text, &[PUZZLE]);
    }
    assert_reads(format!("{initial}\ngreater(1,1,2)."), &["may be a rule"]);
    assert_reads(format!("p cnf 999 18\n{units}"), &["17 units, not 18"]);
    assert_reads("initial(1,1,7).\ninitial(2,3,1).", &["--size"]);
}

#[test]
fn a_foreign_file_gets_one_error() {
    for (text, cause) in [
        ("p cnf 729 3\n1 2 3 4 5 6 7 8 9 0\n-1 -2 0\n-1 -3 0", "DIMACS formula"),
        ("-111 -112 0\n-111 -113 0", "DIMACS formula"),
        ("p cnf 729 2\n5 0\n120 0", "DIMACS formula"),
        ("c by a solver\ns SATISFIABLE\nv 1 -2 3 0", "decode"),
        ("<!DOCTYPE html>\n<html><body>\n</body></html>", "html"),
        ("GIF89a\x01\0\x01\0", "a picture"),
        ("https://app.crackingthecryptic.com/sudoku/R9h8LBHngd", "short link"),
        ("city,people\nParis,2100000\nRome,2800000", "no puzzle found"),
    ] {
        assert_reads(text, &[cause]);
    }
}

#[test]
fn a_field_that_may_hold_a_rule_is_an_error_until_it_is_skipped() {
    let record = |field: &str| format!("{{\"puzzle\": \"{PUZZLE}\", {field}}}");
    let pieces = (1..=9).map(|piece| piece.to_string().repeat(9)).join("");
    for field in [
        r#""odd": [3, 17, 40]"#,
        r#""pairs": [["r1c1", "r1c2"]]"#,
        r#""marks": ["A1", "A2"]"#,
        r#""dots": [{"row": 1, "col": 2}]"#,
        r#""extra": "r1c1+r1c2=3""#,
        r#""features": ["anti-knight"]"#,
        r#""anti_queen": true"#,
        r#""hasCages": 1"#,
        r#""diagonal": "main""#,
        r#""box": [3, 2]"#,
        r#""boxHeight": 2"#,
        r#""instructions": "No 5 stands above a 6.""#,
        &format!(r#""colours": "{pieces}""#),
        &format!(r#""mask": "{}e""#, "eo".repeat(40)),
        &format!(r#""more": ["{SPARSE}"]"#),
    ] {
        let name = field.split('"').nth(1).unwrap();
        assert_reads(record(field), &[&format!("--skip-fields {name} ")]);
        let options =
            ReadOptions { skip_fields: vec![name.to_uppercase()], ..ReadOptions::default() };
        assert_eq!(shown_with(record(field), &options), [PUZZLE]);
    }
    assert_reads(record(r#""meta": {"extra": {"sums": [[0, 1]]}}"#), &["--skip-fields sums"]);
    assert_reads(record(r#""options": {"noTouch": true}"#), &["--skip-fields noTouch"]);
    assert_reads(format!("puzzle,odd\n{PUZZLE},\"(0,1) (2,2)\""), &["--skip-fields odd"]);
    assert_reads(format!("{PUZZLE},\"r1c1+r1c2=3\""), &["may hold a rule"]);
    for (field, rules) in [
        (r#""settings": {"rules": {"variants": ["x"]}, "timer": false}"#, "9x9 x"),
        (r#""isDiagonal": true, "box": [3, 3]"#, "9x9 x"),
        (r#""tags": ["killer", "x"], "difficulty": "killer", "symmetry": "diagonal""#, "9x9"),
        (
            r#""ratings": [7, 2], "seconds": [1.5, 2.25], "meta": {"by": "A", "seen": [2024]}"#,
            "9x9",
        ),
        (
            r#""source": "https://sudokupad.app/abc", "note": "see [1]", "width": 9, "height": 9"#,
            "9x9",
        ),
        (r#""rules": "Normal sudoku rules apply.", "cages": []"#, "9x9"),
    ] {
        assert_eq!(only(record(field)).puzzle.rules().to_string(), rules, "{field}");
    }
}

#[test]
fn a_rule_in_source_code_leaves_its_puzzle_unanswered() {
    let grid = format!("grid = {}", matrix(PUZZLE));
    assert_reads(format!("{grid}\ncages = [(3, [(0, 0), (0, 1)])]"), &["--skip-fields cages"]);
    assert_reads(format!("diagonal = True\n{grid}"), &["states a rule", "rules of line 1"]);
    assert_reads(format!("variant: x\npuzzle: {PUZZLE}"), &["states a rule", "rules of line 1"]);
    for code in
        ["box = (r // 3) * 3 + c // 3", "regions = [set() for _ in x]", "constraints = a + b"]
    {
        assert_reads(format!("{grid}\n{code}"), &[PUZZLE]);
    }
    assert_reads(format!("{grid}\nthermo r1c3 r1c4"), &["lists cells"]);
    let slipped = rows(PUZZLE, "o", "").join("\n");
    assert_reads(format!("{}\n\n{slipped}", plain(SPARSE)), &[SPARSE, "not a puzzle"]);
    let paired = stated(format!("{grid}\nsolution1 = {}", matrix(GRID)));
    assert_eq!(paired, [format!("{PUZZLE} {GRID}")]);
    assert_reads(format!("diagonal = False\n{grid}"), &[PUZZLE]);
    assert_reads(format!("data = {{'grid': {}, 'x': True}}", matrix(PUZZLE)), &["\"x\""]);
}

#[test]
fn no_puzzle_in_json_is_passed_over() {
    let cut = &SPARSE[1..];
    for (text, expected) in [
        (
            format!(r#"{{"demo": "{PUZZLE}", "sets": {{"a": ["{SPARSE}"]}}}}"#),
            &[PUZZLE, SPARSE][..],
        ),
        (format!(r#"{{"easy": ["{PUZZLE}"], "hard": ["{SPARSE}"]}}"#), &[PUZZLE, SPARSE]),
        (
            format!(r#"{{"set": [null, "", "{cut}", "{PUZZLE}"]}}"#),
            &["null", "not a", "80 cells", PUZZLE],
        ),
        (
            format!(r#"{{"a": {{"puzzle": ""}}, "b": {{"puzzle": "{PUZZLE}"}}}}"#),
            &["is empty", PUZZLE],
        ),
        (format!(r#"[{{"puzzle": "{PUZZLE}"}}, {{"puzzle": "18"#), &[PUZZLE, "not valid JSON"]),
    ] {
        assert_reads(text, expected);
    }
    let stray = format!("puzzle,note\n{PUZZLE},\"odd\n{SPARSE},b\n{PUZZLE},\"c\"");
    assert_reads(stray, &["line 2: a quote", SPARSE, PUZZLE]);
}

#[test]
fn a_line_that_was_cut_is_no_smaller_board() {
    for length in [16, 36, 64] {
        let low = &"1...........2..........3".repeat(4)[..length];
        let cause = format!("{length} cells among lines of 81");
        assert_reads(format!("{PUZZLE}\n{low}\n{SPARSE}"), &[PUZZLE, &cause, SPARSE]);
        assert_reads(format!("{low}\n{PUZZLE}"), &[&cause, PUZZLE]);
        assert_reads(format!("id,puzzle\n1,{PUZZLE}\n2,{low}"), &[PUZZLE, &cause]);
        assert_reads(format!("{PUZZLE}\n# rules: default\n{low}"), &[PUZZLE, low]);
        assert_reads(format!("{PUZZLE}\n{low} # whole"), &[PUZZLE, low]);
    }
    assert_reads(format!("{SMALL}\n{PUZZLE}\n{SMALL}"), &[SMALL, PUZZLE, SMALL]);
}

#[test]
fn a_named_format_binds() {
    let (json, table) = (format!("{{\"puzzle\": \"{PUZZLE}\"}}"), format!("id,puzzle\n1,{PUZZLE}"));
    let texts = [
        (Format::Line, PUZZLE.into()),
        (Format::Grid, plain(PUZZLE)),
        (Format::Json, json),
        (Format::Csv, table),
        (Format::OpenSudoku, format!("<opensudoku><game data=\"{PUZZLE}\"/></opensudoku>")),
        (Format::Solo, "2x2:b1a3e3_2d".into()),
        (Format::Iss, ".~R1C1_5".into()),
    ];
    for ((format, _), (own, text)) in texts.iter().cartesian_product(&texts) {
        let found = read_with(text, &ReadOptions { format: *format, ..ReadOptions::default() });
        // A list of lines is a table of one column, and a grid is a sheet. ISS takes a plain board.
        let is_read = format == own
            || (*format, *own) == (Format::Iss, Format::Line)
            || (*format == Format::Csv && matches!(own, Format::Line | Format::Grid));
        assert!(found.iter().all(|item| item.is_ok() == is_read), "{own} as {format}: {found:?}");
    }
}
