//! Records with named fields: CSV and JSON.

use super::*;

#[test]
fn a_table_reads_alike_with_any_separator_header_and_padding() {
    for separator in [",", ";", "\t", "|", " , "] {
        for header in
            ["id,solution,puzzle", "\"No\",Answers ,QUIZZES", "Nr,Lösung,Rätsel", "#,target,grid"]
        {
            let table = format!(
                "Report,,\n,,\n{header}\n7,{GRID},\"{PUZZLE}\"\n,,\n\n8,,'{}\n",
                zeros(SPARSE)
            );
            assert_reads(table.replace(',', separator), &[PUZZLE, SPARSE]);
        }
    }
    let padded = format!("id,puzzle,note,score\n,-,,\n1,{PUZZLE},a,3\n,,b,\nTotal,,,3");
    assert_reads(padded, &[PUZZLE]);
    let header = "id,puzzle\n";
    assert_reads(
        format!("{header}1,{PUZZLE}\n{header}#2,{SPARSE}\n# 3,{SPARSE}"),
        &[PUZZLE, SPARSE],
    );
    assert_reads(
        format!("Puzzle,Givens,\n{PUZZLE},17,\n1 puzzle generated in 0.1 seconds.\n"),
        &[PUZZLE],
    );
    assert_reads(format!("| id | puzzle |\n|---|:--|\n| 1 | {PUZZLE} |"), &[PUZZLE]);
    assert_reads(format!("puzzle\n{PUZZLE}\n{SPARSE}"), &[PUZZLE, SPARSE]);
}

#[test]
fn a_field_may_hold_lines_or_an_array() {
    let record =
        only(format!("name,puzzle\n\"a, \"\"b\"\"\nc\",\"{}\"", rows(SPARSE, ".", " ").join("\n")));
    assert_eq!(
        (record.puzzle.to_string().as_str(), record.name.unwrap().as_str()),
        (SPARSE, "a, \"b\"\nc")
    );
    assert_reads(format!("id,board\n1,\"{}\"", matrix(PUZZLE)), &[PUZZLE]);
    assert_reads(format!("id,board\n1,\"=\"\"{}\"\"\"", zeros(PUZZLE)), &[PUZZLE]);
}

#[test]
fn a_solution_never_stands_in_for_a_damaged_puzzle() {
    for header in ["puzzle,solution", "puzzle,grid", "a,b"] {
        for (bad, cause) in [
            ("", "is empty"),
            ("4.3E+78", "spreadsheet"),
            (&PUZZLE[1..], "80 cells"),
            ("n/a", "not a puzzle"),
        ] {
            let table = format!("{header}\n{PUZZLE},{GRID}\n{bad},{GRID}\n{SPARSE},{GRID}");
            assert_reads(table, &[PUZZLE, cause, SPARSE]);
        }
    }
    assert_reads(format!("id,puzzle\n1,oops\n2,{PUZZLE}"), &["line 2", PUZZLE]);
    assert_reads(format!("id,puzzle\n1,{:0<81}", &zeros(PUZZLE)[..15]), &["rounded the board"]);
    assert_reads(format!("id;puzzle\n1;4,3E+78\n2;{PUZZLE}"), &["line 2: a spreadsheet", PUZZLE]);
    assert_reads(format!("id,puzzle\n\"1,{PUZZLE}\n2,{SPARSE}"), &["line 2: a quote", SPARSE]);
    assert_reads(format!("{{\"task\": 5, \"grid\": \"{GRID}\"}}"), &["1 cells"]);
}

#[test]
fn two_puzzles_in_a_record_need_the_column_flag() {
    let table = format!("easy,hard\n{PUZZLE},{SPARSE}");
    let json = format!("{{\"easy\": \"{PUZZLE}\", \"hard\": \"{SPARSE}\"}}");
    for text in [&table, &json] {
        assert_reads(
            text,
            &["both \"easy\" and \"hard\" could be the puzzle; choose one with --column"],
        );
        assert_eq!(shown_with(text, &column("Hard")), [SPARSE]);
        assert_eq!(shown_with(text, &column("1")), [PUZZLE]);
        assert!(shown_with(text, &column("medium"))[0].contains("\"medium\""));
    }
    assert_eq!(shown_with(format!("{PUZZLE}  {SPARSE}\n").repeat(2), &column("2")), [SPARSE; 2]);
    assert_eq!(
        shown_with(format!("puzzle,solution\n{PUZZLE},{GRID}"), &column("solution")),
        [GRID]
    );
}

#[test]
fn stated_solutions_are_kept_sound_or_not() {
    let stated =
        |text: String| only(text).solution.map(|solution| solution.map(|grid| grid.to_string()));
    for text in [
        format!("{PUZZLE} {GRID}"),
        format!("puzzle,solution\n{PUZZLE},{GRID}.0"),
        format!(
            "puzzle;solution\n{PUZZLE};{}",
            GRID.as_bytes().chunks(3).map(String::from_utf8_lossy).join(",")
        ),
        format!("answer;question\n{GRID};{PUZZLE}"),
        format!("{{\"grid\": {}, \"task\": {}}}", matrix(GRID), matrix(PUZZLE)),
    ] {
        assert_eq!(stated(text), Some(Ok(GRID.into())));
    }
    assert!(
        stated(format!("puzzle,solution\n{PUZZLE},{}", &GRID[1..]))
            .unwrap()
            .unwrap_err()
            .contains("80 cells")
    );
    assert!(
        stated(format!("{PUZZLE},{}", GRID.replacen('1', "8", 1)))
            .unwrap()
            .unwrap_err()
            .contains("twice")
    );
    assert!(
        stated(format!("puzzle,solution\n{PUZZLE},{SPARSE}"))
            .unwrap()
            .unwrap_err()
            .contains("blank")
    );
    assert!(stated(format!("puzzle,solution\n{PUZZLE},{}", &GRID[..15])).unwrap().is_err());
    assert!(stated(format!("{PUZZLE} {}", GRID.replacen('8', "0", 1))).unwrap().is_err());
    assert_eq!(stated(format!("puzzle,solutions\n{PUZZLE},1")), None);
}

#[test]
fn json_holds_boards_in_any_shape_and_wrapping() {
    let strings = format!("[\"{}\"]", rows(PUZZLE, ".", "").join("\",\n\""));
    for text in [
        matrix(PUZZLE),
        matrix(PUZZLE).replace('0', "null").replace(' ', "\n  "),
        matrix(PUZZLE).replace("], [", ", "),
        matrix(PUZZLE).replace("], [", ", ").replace("[[", "[\n").replace("]]", "]"),
        format!("[[\"{}\"]]", rows(PUZZLE, "", "\",\"").join("\"],[\"")),
        format!("{{\"board\": {strings}}}"),
        format!("// note\n```json\n{{\"id\": 1,\n \"Puzzle\": {}}}\n```", zeros(PUZZLE)),
        format!(
            "{{\"tags\": [\"a\"], \"new\": {{\"grids\": [{{\"value\": {}}}]}}}}",
            matrix(PUZZLE)
        ),
        format!("{{\"puzzle\": \"{}\"}}", rows(PUZZLE, "0", " ").join("\\n")),
        format!(
            "{{\"type\":\"result\",\"grid\":\"{GRID}\",\"puzzle\":\"{PUZZLE}\"}}\n{{\"type\":\"summary\"}}"
        ),
        strings,
    ] {
        assert_reads(text, &[PUZZLE]);
    }
    let object = |board| format!("{{\"puzzle\": \"{board}\"}}");
    for text in [
        format!("[\"{PUZZLE}\", \"{SPARSE}\"]"),
        format!(
            r#"{{"puzzle": {{"0": "{PUZZLE}", "1": "{SPARSE}"}}, "solution": {{"0": "{GRID}"}}}}"#
        ),
        format!("[{}, {}]", matrix(PUZZLE), matrix(SPARSE)),
        format!(
            "{{\"puzzles\":[\n{},\n{}\n], \"solutions\": [\"{GRID}\"]}}",
            object(PUZZLE),
            object(SPARSE)
        ),
        format!("{}{}", object(PUZZLE), object(SPARSE)),
    ] {
        assert_reads(text, &[PUZZLE, SPARSE]);
    }
    let open = large().replace('G', ".");
    assert_reads(format!("{{\"type\":\"result\",\"puzzle\":\"{open}\"}}"), &[&open]);
    assert_reads(format!("[\"{}\"]", [SMALL; 16].join("\",\"")), &[SMALL; 16]);
}

#[test]
fn a_broken_json_record_costs_only_itself() {
    let good = format!("{{\"puzzle\": \"{PUZZLE}\"}}");
    for bad in [
        "{\"puzzle\": \"12",
        "{\"puzzle\":",
        "{\"id\": 1,",
        "{\"id\": 1}",
        "{puzzle: 1}",
        "{\"puzzle\": null}",
        "oops",
    ] {
        assert_reads(format!("{good}\n{bad}\n{good}\n"), &[PUZZLE, "line 2", PUZZLE]);
    }
    assert_reads(format!("[\n{good},\n{{\"id\": 2}},\n{good}]"), &[PUZZLE, "line 3", PUZZLE]);
    assert_reads(
        format!("{{\"board\": {}}}", matrix(PUZZLE).replacen("1, ", "", 1)),
        &["row 1 has 8 cells, not 9"],
    );
    assert_reads(matrix(PUZZLE).replacen('1', "10", 1), &["\"10\""]);
    assert_reads(
        "{\"type\":\"error\",\"message\":\"bad\"}",
        &["an error stands in place of a puzzle: bad"],
    );
}

#[test]
fn a_long_json_array_is_read_in_parts_with_its_lines_counted() {
    let item = format!("{{\"puzzle\": \"{SMALL}\", \"note\": \"{}\"}}", "n".repeat(5000));
    let records = read_with(format!("[{}]", vec![item; 500].join(",\n")), &ReadOptions::default());
    assert!(records.into_iter().map(|record| record.unwrap().line).eq(1..=500));
}

#[test]
fn rules_in_fields_are_applied_or_refused() {
    let json = |fields: &str| format!("{{\"puzzle\": \"{SMALL}\", {fields}}}");
    for (text, rules) in [
        (json(r#""rules": {"size": 4, "variants": ["x"]}"#), "4x4 x"),
        (json(r#""variants": ["diagonal", "anti-king"], "cages": []"#), "4x4 x,anti-king"),
        (json(r#""type": "Sudoku X", "antiknight": false"#), "4x4 x"),
        (json(r#""type": "daily", "variant": "classic""#), "4x4"),
        (
            json(r#""type": "jigsaw", "regions": [[0,0,0,1],[0,2,1,1],[2,2,3,1],[2,3,3,3]]"#),
            "4x4 jigsaw",
        ),
        (json(r#""regions": [["r1c1", "r4c4"]]"#), "4x4 with 1 listed regions"),
        (format!("{{\"variant\": \"latin\", \"puzzles\": [\"{SMALL}\"]}}"), "4x4 latin"),
        (format!("puzzle,variant\n{SMALL},x"), "4x4 x"),
    ] {
        assert_eq!(only(text).puzzle.rules().to_string(), rules);
    }
    for text in [
        json(r#""cages": [{"sum": 3}]"#),
        json(r#""variant": "thermo""#),
        json(r#""type": "killer""#),
        json(r#""type": "jigsaw""#),
        json(r#""rules": "Digits along an arrow add up.""#),
        format!("{{\"killer\": true, \"puzzles\": [\"{SMALL}\"]}}"),
        format!("puzzle,cages\n{SMALL},r1c1+r1c2=3"),
    ] {
        assert_reads(text, &["is not supported"]);
    }
}
