//! The formats of particular programs: OpenSudoku, HoDoKu, NumPy, Solo and f-puzzles. Also rules files.

use serde_json::{Value, json};

use super::*;
use crate::format::read_rules;

#[test]
fn opensudoku_gives_each_game_with_its_line() {
    let cell = |(clue, digit): (char, char)| format!("{digit}|-|{}|", u8::from(clue == '.'));
    let saved = PUZZLE.chars().zip(GRID.chars()).map(cell).join("");
    let text = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-16\"?>\n<opensudoku><name>A &amp; B</name>\n\
         <!-- <game data=\"1\"/> -->\n<game data='{}'/>\n<game data=\"12\"/>\n\
         <folder><game data=\"version: 1&#10;{saved}\"></game></folder></opensudoku>",
        zeros(SPARSE)
    );
    assert_reads(&text, &[SPARSE, "line 5: the puzzle has 2 cells", PUZZLE]);
    assert_reads(text.replace("</opensudoku>", ""), &[SPARSE, "line 5", PUZZLE, "cut off"]);
    assert_reads("<opensudoku><game data=\"&x;\"/></opensudoku>", &["not valid XML"]);
    assert_reads("<svg></svg>", &["not OpenSudoku"]);
}

#[test]
fn hodoku_lines_give_their_givens() {
    let played = format!("1+8+4{}", &PUZZLE[3..]);
    for line in [
        format!(":0000:x:{PUZZLE}:::"),
        format!(":0000:x:{played}:914 315::"),
        format!(":0603-1:8:{}::829:r1c2", zeros(&played)),
    ] {
        assert_eq!((only(&line).puzzle.to_string(), only(&line).name), (PUZZLE.into(), None));
    }
    assert_reads(format!(":0000:x:{}:::", &played[..66]), &["64 cells, not 81"]);
}

#[test]
fn printed_arrays_are_boards() {
    let printed = |board, end: &str| {
        format!("[[{}{end}]]", rows(board, "0", &format!("{end}, ")).join(&format!("{end}],\n  [")))
    };
    let flat = rows(PUZZLE, "0", ", ").chunks(2).map(|rows| rows.join(", ")).join(",\n  ");
    for text in [
        format!("array({})", printed(PUZZLE, "")),
        format!("Out[3]: array({},\n      dtype=float32)", printed(PUZZLE, ".")),
        format!(">>> x\ntensor({}, device='cuda:0')", printed(PUZZLE, "")),
        format!("board = np.array({})", printed(PUZZLE, "")),
        format!("array([{flat}], shape=(81,))"),
        format!("array(['{PUZZLE}'],\n dtype='<U81')"),
    ] {
        assert_reads(text, &[PUZZLE]);
    }
    let (first, second) = (printed(PUZZLE, ""), printed(SPARSE, ""));
    assert_reads(format!("tensor([{first},\n\n {second}])"), &[PUZZLE, SPARSE]);
    assert_reads(format!("[array({first}, dtype=int8), array({second})]"), &[PUZZLE, SPARSE]);
    assert_reads(format!("array([{first},\n ...,\n {second}])"), &["leaves cells out"]);
    let both = format!("x = array({first})\nsolution = array({})", printed(GRID, ""));
    assert_eq!(stated(both), [format!("{PUZZLE} {GRID}")]);
}

#[test]
fn solo_ids_give_their_boxes_diagonals_and_pieces() {
    for (id, rules) in [
        ("2x2:b1a3e3_2d", "4x4"),
        ("2X2XDB:B1A3E3_2D", "4x4 x"),
        ("https://example.org/solo.html#2x2%3Ab1a3e3_2d", "4x4"),
    ] {
        let record = only(id);
        assert_eq!(
            (record.puzzle.to_string().as_str(), record.puzzle.rules().to_string().as_str()),
            (SMALL, rules)
        );
    }
    assert_eq!(only("2x3:1zi").puzzle.rules().to_string(), "6x6");
    assert_eq!(only("3x2:1zi").puzzle.rules().to_string(), "6x6 with 3x2 boxes");
    assert!(only("3x4:12_10zzzzzl").puzzle.to_string().starts_with("CA.."));
    let jigsaw = only("4j:b1a3e3_2d,b__b__caa__c_").puzzle;
    assert_eq!(jigsaw.rules().spec().jigsaw, ["AAAB", "ACBB", "CCDB", "CDDD"]);
    for (id, cause) in [
        ("2x2k:p,aaa,3", "damaged"),
        ("2x2:b1a3e3_2c", "15 cells, not 16"),
        ("2x2:b1a3e32e", "32 in r3c3"),
        ("4j:p,b", "damaged"),
        ("3x3db#12345", "random seed"),
        ("999x999:a", "limits on board size"),
    ] {
        assert_reads(id, &[cause]);
    }
    assert_reads(format!("9x9:{PUZZLE}"), &[PUZZLE]);
}

fn fpuzzle(extra: Value) -> Value {
    let square = |symbol: char| match symbol.to_digit(10) {
        Some(value) => json!({ "value": value, "given": true }),
        None => json!({ "value": 4, "centerPencilMarks": [1] }),
    };
    let grid =
        rows(SMALL, ".", "").iter().map(|row| row.chars().map(square).collect_vec()).collect_vec();
    let mut document = json!({ "size": 4, "title": "Tiny", "grid": grid });
    document.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    document
}

#[test]
fn fpuzzles_reads_alike_as_json_and_as_a_link() {
    let text =
        fpuzzle(json!({ "antiking": true, "antiknight": false, "killercage": [] })).to_string();
    let record = only(&text);
    assert_eq!((record.puzzle.to_string().as_str(), record.name.as_deref()), (SMALL, Some("Tiny")));
    assert_eq!(record.puzzle.rules().to_string(), "4x4 anti-king");
    let packed = lz_str::compress_to_base64(text.as_str());
    for link in [
        format!("https://example.org/?load={packed}"),
        format!("?load={}&x=1", packed.replace('+', "%2B").replace('/', "%2F").replace('=', "")),
        format!("https://example.org/fpuzzles{}", packed.replace('+', " ")),
        packed.clone(),
    ] {
        assert_eq!(only(link), record);
    }
    assert_reads(format!("?load={}", &packed[..40]), &["damaged or cut off"]);
}

#[test]
fn fpuzzles_rules_are_applied_or_refused() {
    let spec = |document: Value| only(document.to_string()).puzzle.rules().spec().clone();
    assert_eq!(
        spec(fpuzzle(json!({ "diagonal+": true }))).regions,
        [["r1c4", "r2c3", "r3c2", "r4c1"]]
    );
    assert_eq!(
        spec(fpuzzle(json!({ "diagonal-": true }))).regions,
        [["r1c1", "r2c2", "r3c3", "r4c4"]]
    );
    let all = json!({ "diagonal-": true, "diagonal+": true, "disjointgroups": true, "extraregion": [{ "cells": ["R1C1", "R3C2"] }] });
    assert_eq!(
        only(fpuzzle(all).to_string()).puzzle.rules().to_string(),
        "4x4 x,disjoint with 1 listed regions"
    );

    let mut jigsaw = fpuzzle(json!({}));
    jigsaw["grid"][0][2]["region"] = json!(0);
    jigsaw["grid"][1][1]["region"] = json!(1);
    assert_eq!(spec(jigsaw.clone()).jigsaw, ["AAAB", "ABBB", "CCDD", "CCDD"]);
    jigsaw["grid"][0][0]["givenPencilMarks"] = json!([2, 4]);
    assert!(only(jigsaw.to_string()).puzzle.to_string().starts_with(".2.412341..."));

    let skipping = |names: &str| ReadOptions {
        skip_fields: names.split(',').map(String::from).collect(),
        ..ReadOptions::default()
    };
    for (extra, names) in [
        (json!({ "newfangled": [{ "cells": ["R1C1"] }] }), "newfangled"),
        (json!({ "circle": [{ "cells": ["R1C1"] }] }), "drawings"),
        (
            json!({ "line": [{ "lines": [["R1C1", "R1C2"]], "fromConstraint": "Renban" }] }),
            "drawings",
        ),
        (json!({ "ruleset": "Normal sudoku rules do not apply." }), "ruleset"),
        (json!({ "ruleset": "No 5 in row 1, column 2 or box 3." }), "ruleset"),
        (json!({ "ruleset": "Shaded cells are even.", "cage": [{}] }), "ruleset,drawings"),
    ] {
        let text = fpuzzle(extra).to_string();
        assert_reads(&text, &[&format!("--skip-fields {names} ")]);
        assert_eq!(shown_with(text, &skipping(names)), [SMALL]);
    }
    for (extra, cause) in [
        (json!({ "killercage": [{ "cells": ["R1C1"], "sum": 4 }] }), "\"sum\""),
        (json!({ "arrow": [{ "cells": ["R1C1"], "lines": [["R1C2", "R1C3"]] }] }), "its bulb"),
    ] {
        assert_reads(fpuzzle(extra).to_string(), &[cause]);
    }
    for stock in [
        "Standard Sudoku rules apply!",
        "Place the digits 1 to 4 once in each row, column and 2x2 box.",
    ] {
        assert_reads(fpuzzle(json!({ "ruleset": stock })).to_string(), &[SMALL]);
    }
    assert_reads(fpuzzle(json!({ "size": 6 })).to_string(), &["6 rows"]);
}

#[test]
fn a_rules_file_is_checked_and_its_faults_are_placed() {
    let read = |text: &'static str| {
        read_rules(text.as_bytes(), "rules").map_err(|error| error.to_string())
    };
    assert_eq!(read("\u{feff}{\"box\": \"3x2\"}\r\n").unwrap().implied_size(), Some(6));
    for (text, cause) in [
        ("{\n\"size\": 9,\n\"cages\": []}", "rules, line 3, column 7: unknown field `cages`"),
        ("{\"version\": 3, \"cages\": []}", "format version 3"),
        ("{\"jigsaw\": [\"AAAA\", \"ABBB\", \"CCDD\", \"CCDD\"]}", "piece \"A\" has 5 cells"),
        ("{\"size\": 100000}", "limits on board size"),
        ("[]", "one JSON object"),
        ("", "one JSON object"),
    ] {
        assert!(read(text).unwrap_err().contains(cause), "{:?}", read(text));
    }
}

#[test]
fn f_puzzles_cells_of_a_prime_size_are_in_their_row_unless_they_are_moved() {
    let mut grid = vec![vec![json!({}); 5]; 5];
    (grid[0][0], grid[1][4]) = (json!({ "region": 1 }), json!({ "region": 0 }));
    let record = only(json!({ "size": 5, "grid": grid }).to_string());
    assert_eq!(record.puzzle.rules().spec().jigsaw[..2], ["ABBBB", "AAAAB"]);
}
