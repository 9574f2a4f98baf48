//! Grids: plain, framed, numbered, from spreadsheets, and of pencilmarks.

use super::*;
use crate::format::Format;

#[test]
fn frames_spaces_and_brackets_change_nothing() {
    let banded = |row_frame: &str, rule: &str| {
        let row = |row: &String| {
            format!(
                "{row_frame}{} {row_frame} {} {row_frame} {}{row_frame}",
                &row[..3],
                &row[3..6],
                &row[6..]
            )
        };
        let bands = rows(SPARSE, ".", "");
        let bands = bands.chunks(3).map(|band| band.iter().map(row).join("\n"));
        format!("{rule}\n{}\n{rule}\n", { bands }.join(&format!("\n{rule}\n")))
    };
    let wrapped = |blank, between, open: &str, close: &str| {
        rows(SPARSE, blank, between).iter().map(|row| format!("{open}{row}{close}")).join("\n")
    };
    for text in [
        banded("", ""),
        banded("|", "*-----------*"),
        banded("!", "-----------"),
        banded("║", "╠═══╬═══╬═══╣"),
        banded(":", ".---.---.---."),
        format!("#AAnon\n[Puzzle]\n{}\n[State]\n{}", plain(SPARSE), plain(GRID)),
        format!("board = [\n{}\n]", wrapped("0", ", ", "  [", "],")),
        format!("[{}]", wrapped("0", " ", " [", "]").trim_start()),
        wrapped("0", ",", "{", "},"),
        wrapped(" ", " | ", "| ", " |"),
        wrapped("-", "", "", ""),
        wrapped("_", " ", "\t", " "),
        wrapped("-1", " ", "", ""),
        wrapped(".", "", "> ", ""),
        wrapped("0", ".000000000000000000e+00 ", "", ".000000000000000000e+00"),
        wrapped("·", "\u{a0}", "", ""),
        format!("9\n{}", wrapped("0", " ", "", "")),
        rows(SPARSE, ".", "").join("\n\n"),
    ] {
        assert_reads(text, &[SPARSE]);
    }
}

#[test]
fn grids_follow_each_other_with_or_without_a_gap() {
    for gap in ["\n", "\n\n", "\nGrid 02\n", "\n2\n", "\n=====\n", "\n---------\n", "\n# next\n"] {
        assert_reads(plain(PUZZLE) + gap + &plain(SPARSE), &[PUZZLE, SPARSE]);
    }
    assert_eq!(only(format!("Grid 01\n{}", plain(PUZZLE))).name.unwrap(), "Grid 01");
    assert_reads(format!("{PUZZLE}\nGrid 02\n{}", plain(SPARSE)), &[PUZZLE, SPARSE]);
    let titled = only(format!("Our puzzles\n\n{}", plain(PUZZLE)));
    assert_eq!((titled.name, titled.line), (None, 3));
    assert_reads(
        format!("{}\n{PUZZLE}\n{}", plain(SMALL), plain(SPARSE)),
        &[SMALL, PUZZLE, SPARSE],
    );
}

#[test]
fn a_broken_grid_never_borrows_rows_from_the_next() {
    let short = rows(PUZZLE, ".", "")[..8].join("\n");
    assert_reads(&short, &["line 1: the grid has 8 rows of 9 cells"]);
    assert_reads(format!("{short}\n\n{}", plain(SPARSE)), &["8 rows", SPARSE]);
    assert_reads(format!("{short}\n{}", plain(SPARSE)), &["17 rows"]);
    assert_reads(format!("123456789\n{}", plain(SPARSE)), &["10 rows"]);
    let banded = |rows: &[String]| rows.chunks(3).map(|band| band.join("\n")).join("\n\n");
    let text = banded(&rows(PUZZLE, ".", "")[1..]) + "\n\n" + &banded(&rows(SPARSE, ".", ""));
    assert_reads(text, &["8 rows", SPARSE]);
    assert_reads(
        plain(PUZZLE).replace("..274....", "..274..."),
        &["line 2: the row has 8 cells, not 9"],
    );
    assert_reads(plain(PUZZLE).replace("..274", "..27l"), &["line 2, column 5: the letter l"]);
}

#[test]
fn an_empty_row_of_a_sheet_is_cells_or_margin_as_the_count_demands() {
    for separator in [",", ";", "\t", ", "] {
        let sheet = |board| rows(board, "", separator).join("\n");
        let empty = separator.repeat(8);
        assert_reads(sheet(SPARSE), &[SPARSE]);
        assert_reads(
            format!("Title{empty}\n{empty}\n{}\n{empty}\n{empty}", sheet(SPARSE)),
            &[SPARSE],
        );
        assert_reads(format!("{}\n{empty}\n{}", sheet(SPARSE), sheet(PUZZLE)), &[SPARSE, PUZZLE]);
        assert_reads(sheet(PUZZLE).replacen('\n', &format!("\n{empty}\n"), 1), &[PUZZLE]);
        assert_reads(sheet(SPARSE).replace('\n', &format!("{separator}\n")) + separator, &[SPARSE]);
        let top_is_empty = format!("{}{}", ".".repeat(9), &PUZZLE[9..]);
        assert_reads(sheet(&top_is_empty), &[&top_is_empty]);
        assert_reads(format!("{}\n{empty}", sheet(&top_is_empty)), &["blank cells or a margin"]);
    }
    for stray in ["#DIV/0!", "#N/A", "12"] {
        let sheet = rows(PUZZLE, "", ",").join("\n").replacen(",4\n", &format!(",{stray}\n"), 1);
        assert_reads(sheet, &[&format!("line 3, column 10: \"{stray}\" is neither")]);
    }
    assert_reads(rows(PUZZLE, "", ",").join("\n").replacen(",4\n", ",NaN\n", 1), &["may be lost"]);
    let floats = rows(SPARSE, "0", ".0,").join(".0\n") + ".0";
    assert_reads(floats, &[SPARSE]);
    assert_reads(format!("\"{}\"", rows(SPARSE, "", "\",\"").join("\"\n\"")), &[SPARSE]);
    assert_reads(format!("A,B,C,D,E,F,G,H,I\n{}", rows(SPARSE, "", ",").join("\n")), &[SPARSE]);
}

#[test]
fn labels_of_rows_and_columns_are_not_cells() {
    let indexed = |labels: &str, blank, between: &str| {
        let rows = labels.chars().zip(rows(SPARSE, blank, between));
        rows.map(|(label, row)| format!("{label}{between}{row}")).join("\n")
    };
    for text in [
        format!(",0,1,2,3,4,5,6,7,8\n{}", indexed("012345678", "0", ",")),
        format!(",A,B,C,D,E,F,G,H,I\n{}", indexed("123456789", "", ",")),
        format!("  1 2 3 4 5 6 7 8 9\n{}", indexed("ABCDEFGHI", ".", " ")),
        format!("1,2,3,4,5,6,7,8,9\n{}", rows(SPARSE, "", ",").join("\n")),
        format!("{}\n{}", (0..81).join(","), rows(SPARSE, "0", ",").join(",")),
        format!("c{}\n{}", (0..81).join(",c"), rows(SPARSE, "0", ",").join(",")),
    ] {
        assert_reads(text, &[SPARSE]);
    }
    let reduced = "1234214334124321";
    assert_reads(rows(reduced, "", ",").join("\n"), &[reduced]);
}

#[test]
fn a_margin_that_could_make_a_larger_board_is_asked_about() {
    let sheet = format!(",,,,,,,,,\n{},", rows(PUZZLE, "", ",").join(",\n"));
    assert_reads(&sheet, &["9x9 or 10x10; say which with --size"]);
    assert_eq!(shown_with(&sheet, &sized(9)), [PUZZLE]);
}

#[test]
fn large_boards_may_be_numbered() {
    let large = large();
    let numbered = |blank: &str, width: usize, between: &str, from: u32| {
        let cell =
            |symbol: char| symbol.to_digit(36).map_or(blank.into(), |n| (n - 1 + from).to_string());
        let cells = large.chars().map(|symbol| format!("{:>width$}", cell(symbol))).collect_vec();
        cells.chunks(16).map(|row| row.join(between)).join("\n")
    };
    assert_reads(numbered(".", 3, "", 1), &[&large]);
    assert_reads(numbered("0", 1, ",", 1), &[&large]);
    assert_reads(numbered("", 0, ";", 1), &[&large]);
    assert_reads(numbered(".", 2, " ", 0), &[&large]);
    assert_reads(numbered("..", 2, " ", 1).replace("  ", " 0"), &[&large]);
    assert_reads(
        format!("4\n1\n{}\t\n", numbered("-1", 1, "\t", 1).replace('\n', "\t\n")),
        &[&large],
    );
    assert_reads(numbered(".", 3, "", 1).replacen(" . 12", " .12", 1), &[&large]);
    assert_reads(
        numbered(".", 3, "", 1).replacen("16", "17", 1),
        &["\"17\" is neither a number up to 16"],
    );
    assert_reads(numbered(".", 1, ",", 1).replace('\n', ","), &[&large]);
}

#[test]
fn sixteen_lines_of_sixteen_are_told_by_their_content() {
    assert_reads(format!("{SMALL}\n").repeat(16), &[SMALL; 16]);
    let mut slipped = [SMALL; 16];
    slipped[0] = "..7.3......2....";
    let found = shown(slipped.join("\n"));
    assert!(found[0].contains("the digit 7") && found[1..] == [SMALL; 15]);
    assert_reads(rows(&large(), ".", "")[..15].join("\n"), &["15 rows of 16 cells"]);

    let either = "1.2.............\n".repeat(16);
    assert_reads(&either, &["16 puzzles of 4x4 or one of 16x16"]);
    assert_eq!(shown_with(&either, &sized(4)).len(), 16);
    let options = ReadOptions {
        format: Format::Grid,
        alphabet: "1-G".parse().ok(),
        ..ReadOptions::default()
    };
    assert_eq!(shown_with(&either, &options), [either.replace('\n', "")]);
    assert_eq!(shown(either.repeat(2)).len(), 32);
}

#[test]
fn a_grid_of_digit_groups_is_a_pencilmark_puzzle() {
    let groups = GRID.chars().enumerate().map(|(cell, digit)| match cell % 5 {
        _ if cell < 9 => "123456789".into(),
        0 => "137".into(),
        1 => "92".into(),
        _ => digit.to_string(),
    });
    let groups = groups.collect_vec();
    let marks = |group: &String| {
        ('1'..='9').map(|digit| if group.contains(digit) { digit } else { '.' }).join("")
    };
    let expected = groups.iter().map(marks).join("");
    let row =
        |row: &[String]| format!("| {} |", row.chunks(3).map(|stack| stack.join("  ")).join(" | "));
    let framed =
        groups.chunks(27).map(|band| band.chunks(9).map(row).join("\n")).join("\n:---+---+---:\n");
    assert_reads(format!(".---.---.---.\n{framed}\n'---'---'---'"), &[&expected]);
    assert_reads(groups.join(" "), &[&expected]);
    assert_reads(groups.chunks(9).map(|row| row.join(",")).join("\n"), &[&expected]);
}
