//! Records that keep their fields are written back as they were read.

use serde_json::Value;

use super::*;
use crate::format::RecordWriter;
use crate::model::{Grid, Puzzle};

const SOLVED: &str = "4213312414322341";

fn rewritten(text: &str, added: &[(&str, Value)], change: impl Fn(&mut Record)) -> String {
    let mut writer = RecordWriter::new(Vec::new());
    for record in read_with(text, &ReadOptions { keep_fields: true, ..ReadOptions::default() }) {
        let mut record = record.unwrap();
        change(&mut record);
        writer.write(&record, added).unwrap();
    }
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

/// Files in the form in which they are written, with `P` for a puzzle and `S` for its solution.
const FILES: &[&str] = &[
    "id;solution;puzzle;note\n7;S;P;\"a; \"\"b\"\"\"\n8;S;P;=1+1\n",
    "# rules: {\"version\":1,\"size\":4,\"box\":\"2x2\",\"variants\":[\"x\"]}\npuzzle\nP\n",
    "{\"puzzle\":\"P\",\"meta\":{\"by\": \"A\"},\"solution\":\"S\"}\n",
    "[\n{\"quiz\":\"P\",\"rating\":7.10},\n{\"quiz\":\"P\"}\n]\n",
    "<opensudoku>\n  <game data=\"P\" name=\"A &amp; B\"/>\n</opensudoku>\n",
    "a1f3 P,S 1.2 # Monday\nP ED=7.2\n# solution: S\n",
];

#[test]
fn every_other_field_stays_whether_or_not_the_boards_change() {
    let (other, solved) = ("1.2.....3....4..", "1324423131422413");
    for (file, blank) in FILES.iter().cartesian_product([".", "0"]) {
        let with =
            |puzzle: &str, grid| file.replace('P', &puzzle.replace('.', blank)).replace('S', grid);
        let text = with(SMALL, SOLVED);
        assert_eq!(rewritten(&text, &[], |_| {}), text);
        let replace = |record: &mut Record| {
            let rules = record.puzzle.rules().clone();
            let grid = record.stated_solution().map(|_| Grid::parse(&rules, solved).unwrap());
            record.replace(Puzzle::parse(&rules, other).unwrap(), grid);
        };
        assert_eq!(rewritten(&text, &[], replace), with(other, solved));
    }
}

#[test]
fn added_fields_read_back_in_every_format() {
    let cells = format!("c{}\n{}", (0..16).join(",c"), zeros(SMALL).chars().join(","));
    let others = [
        cells,
        plain(SMALL),
        matrix(SMALL),
        format!("#1 {SMALL} # first"),
        "2x2x:b1a3e3_2d".into(),
        format!("{{\"variant\": \"x\", \"set\": [\"{SMALL}\"]}}"),
    ];
    let files = FILES.iter().map(|file| file.replace('P', SMALL).replace('S', SOLVED));
    for text in files.chain(others) {
        let again = rewritten(&text, &[("braid", 3.into()), ("grade", "easy".into())], |_| {});
        let puzzles = |text: &str| {
            read_with(text, &ReadOptions::default())
                .into_iter()
                .map(|it| it.unwrap().puzzle)
                .collect_vec()
        };
        assert_eq!(puzzles(&again), puzzles(&text), "{again}");
        assert!(again.contains("braid") && again.contains("easy"), "{again}");
    }
}

#[test]
fn a_field_is_found_by_name_or_number_and_tables_do_not_mix() {
    let options = ReadOptions { keep_fields: true, ..ReadOptions::default() };
    let first = |text: String| read_with(text, &options).remove(0).unwrap();
    let (one, other) =
        (first(format!("puzzle,Level\n{SMALL},3")), first(format!("puzzle\n{SMALL}")));
    assert_eq!((one.field("level"), one.field("2"), one.field("x")), (Some("3"), Some("3"), None));
    assert_eq!(RecordWriter::new(Vec::new()).finish_like(&one).unwrap(), b"puzzle,Level\n");
    let mut writer = RecordWriter::new(Vec::new());
    assert!(writer.write(&one, &[]).is_ok() && writer.write(&other, &[]).is_err());
}
