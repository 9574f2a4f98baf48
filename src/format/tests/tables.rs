//! Tables with a column for each cell, and data frames as JSON.

use super::*;

fn cells(board: &str) -> String {
    rows(board, "0", ",").join(",")
}

fn names(prefix: &str) -> String {
    (0..81).map(|cell| format!("{prefix}{cell}")).join(",")
}

#[test]
fn a_header_tells_the_cells_from_ids_and_labels() {
    let (puzzle, grid) = (cells(PUZZLE), cells(GRID));
    for separator in [",", ";", "\t"] {
        for text in [
            format!("id,{}\n7,{puzzle}", names("c")),
            format!(",{}\n7,{puzzle}", names("")),
            format!("{},level,Name\n{puzzle},3,7", names("cell_")),
        ] {
            let record = only(text.replace(',', separator));
            assert_eq!((record.puzzle.to_string(), record.name), (PUZZLE.into(), Some("7".into())));
        }
    }
    for text in [
        format!("{},{}\n{puzzle},{grid}", names("p"), names("s")),
        format!("{},{}\n{grid},{puzzle}", names("y"), names("x")),
        format!("{}\n{puzzle},{grid}", (0..162).join(",")),
        format!("id,{},{}\n1,{puzzle},{grid}", names("p"), names("s")),
        format!("{puzzle},{grid}"),
        format!("12,{puzzle},{grid}"),
    ] {
        assert_eq!(stated(text), [format!("{PUZZLE} {GRID}")]);
    }
    let header = format!("id,{}", names("c"));
    assert_reads(
        format!("{header}\n1,{puzzle}\n2,{}", &puzzle[..29]),
        &[PUZZLE, "16 fields, not 82"],
    );
    let short = format!("id,{}\n1,{}", names("c").replace(",c80", ""), &puzzle[..159]);
    assert_reads(short, &["80 cells"]);
    assert_reads(format!("{header},variant\n1,{puzzle},killer"), &["not supported"]);
    assert_reads(
        format!("{}\n1,{puzzle}", header.split(',').sorted().join(",")),
        &["out of order"],
    );
}

#[test]
fn the_other_columns_count_however_the_cells_are_found() {
    let (header, puzzle) = (names("c"), cells(PUZZLE));
    assert_reads(format!("md5,variant,{header}\nab,killer,{puzzle}"), &["not supported"]);
    let chosen = shown_with(format!("variant,{header}\nkiller,{puzzle}"), &column("c0"));
    assert!(chosen[0].contains("not supported"), "{chosen:?}");
    for header in [String::new(), format!("{header},solution\n")] {
        assert_eq!(stated(format!("{header}{puzzle},{GRID}")), [format!("{PUZZLE} {GRID}")]);
    }
    assert_reads(format!("puzzle,{header}\n{PUZZLE},{}", cells(GRID)), &[PUZZLE]);
}

#[test]
fn columns_that_run_down_the_board_are_never_transposed() {
    let header =
        |name: fn((u8, u8)) -> String| (1..=9).cartesian_product(1..=9).map(name).join(",");
    let table = |name| format!("{}\n{}", header(name), cells(PUZZLE));
    assert_reads(table(|(row, column)| format!("c{column}r{row}")), &[PUZZLE]);
    assert_reads(table(|(column, row)| format!("c{column}r{row}")), &["out of order"]);
}

#[test]
fn without_a_header_the_rows_tell_where_the_cells_start() {
    let boards = [PUZZLE, SPARSE, PUZZLE, SPARSE];
    let table = |row: fn(usize, String) -> String| {
        boards.iter().enumerate().map(|(index, board)| row(index, cells(board))).join("\n")
    };
    assert_reads(table(|index, cells| format!("{index},{cells}")), &boards);
    assert_reads(table(|index, cells| format!("p-{index},{cells}")), &boards);
    assert_reads(table(|index, cells| format!("#{index},{cells}")), &boards);
    assert_reads(table(|_, cells| format!("{cells},easy")), &boards);
    assert_reads(table(|index, cells| format!("{cells},{}", index * 5)), &boards);
    assert_reads(table(|_, cells| format!("{cells},")), &boards);

    let lone = format!("3,{}", cells(PUZZLE));
    assert_reads(&lone, &["--column"]);
    assert_eq!(shown_with(lone, &column("2")), [PUZZLE]);
    let two = format!("{},{}", cells(PUZZLE), cells(SPARSE));
    assert_reads(&two, &["both column 1 and column 82"]);
    assert_eq!(shown_with(two, &column("82")), [SPARSE]);
}

#[test]
fn a_data_frame_reads_alike_in_every_orient() {
    for text in [
        format!(
            r#"{{"columns": ["solution", "puzzle"], "index": [4, 5],
                "data": [["{GRID}", "{PUZZLE}"], [null, "{SPARSE}"]]}}"#
        ),
        format!(
            r#"{{"solution": {{"4": "{GRID}", "5": null}}, "puzzle": {{"4": "{PUZZLE}", "5": "{SPARSE}"}}}}"#
        ),
        format!(
            r#"{{"4": {{"solution": "{GRID}", "puzzle": "{PUZZLE}"}}, "5": {{"puzzle": "{SPARSE}"}}}}"#
        ),
        format!(r#"{{"puzzle": ["{PUZZLE}", "{SPARSE}"], "solution": ["{GRID}", null]}}"#),
        format!(r#"[["{PUZZLE}", "{GRID}"], ["{SPARSE}"]]"#),
        format!(
            r#"{{"schema": {{"fields": [{{"name": "puzzle"}}]}},
                "data": [{{"puzzle": "{PUZZLE}", "solution": "{GRID}"}}, {{"puzzle": "{SPARSE}"}}]}}"#
        ),
    ] {
        assert_eq!(stated(text), [format!("{PUZZLE} {GRID}"), SPARSE.into()]);
    }
    let keyed = |value: fn(char) -> String| {
        let entry = |(cell, digit)| format!("\"c{cell}\": {}", value(digit));
        format!("{{{}}}", zeros(PUZZLE).chars().enumerate().map(entry).join(", "))
    };
    assert_reads(format!("[{}]", keyed(String::from)), &[PUZZLE]);
    assert_reads(keyed(|digit| format!(r#"{{"0": {digit}, "1": {digit}}}"#)), &[PUZZLE; 2]);
    let by_cells = format!(
        r#"{{"columns": ["id", "{}"], "data": [[1, {}]]}}"#,
        names("c").replace(',', "\",\""),
        cells(PUZZLE)
    );
    assert_reads(by_cells, &[PUZZLE]);
    assert_reads(
        format!(r#"{{"columns": [0,1,2,3,4,5,6,7,8], "data": {}}}"#, matrix(PUZZLE)),
        &[PUZZLE],
    );
    let killer = format!(r#"{{"puzzle": {{"0": "{PUZZLE}"}}, "variant": {{"0": "killer"}}}}"#);
    assert_reads(killer, &["not supported"]);
}
