//! Solutions that are printed under their puzzles, and solutions that are damaged.

use super::*;
use crate::format::Format;

/// A grid that solves neither puzzle.
fn other_grid() -> String {
    GRID.chars().rev().collect()
}

#[test]
fn a_board_under_a_label_is_the_solution_of_the_puzzle_above() {
    let sheet = |board: &str| rows(board, "0", ",").join("\n");
    let other = other_grid();
    for write in [str::to_owned, plain, matrix, sheet] {
        for label in
            ["Solution:", "\nANSWER\n", "Solved grid", "# Solution", "[Solution]", "Solution 1"]
        {
            let text = [PUZZLE, &other, SPARSE].map(write);
            let text = format!("{}\n{label}\n{}\n\n{}", text[0], text[1], text[2]);
            assert_reads(&text, &[PUZZLE, SPARSE]);
            assert_eq!(stated(&text), [format!("{PUZZLE} {other}"), SPARSE.into()], "{text}");
        }
    }
    for line in [format!("Solution: {other}"), format!("# solution: {other}")] {
        let found = stated(format!("{SPARSE}\n{SPARSE}\n{PUZZLE}\n{line}\n{SPARSE}"));
        assert_eq!(found, [SPARSE, SPARSE, &format!("{PUZZLE} {other}"), SPARSE]);
    }
}

#[test]
fn a_label_takes_no_puzzle_away() {
    assert_reads(format!("Solution:\n{}", plain(GRID)), &[GRID]);
    assert_reads(format!("Solutions\n{GRID}\n{GRID}"), &[GRID, GRID]);
    assert_reads(format!("{PUZZLE}\nSolution:\n{SPARSE}"), &[PUZZLE, SPARSE]);
    assert_reads(
        format!("{}\nNo solution\n{}", plain(PUZZLE), plain(&other_grid())),
        &[PUZZLE, &other_grid()],
    );
    assert_reads(format!("{}\nSolution:\n{GRID}", &PUZZLE[1..]), &["80 cells"]);
}

#[test]
fn a_remark_about_solutions_is_no_label() {
    for remark in ["1 solution", "2 solutions", "solved", "unique solution"] {
        let boards = [PUZZLE, PUZZLE, GRID];
        assert_reads(boards.map(|board| format!("{board} # {remark}")).join("\n"), &boards);
        assert_reads(format!("# {remark}\n{PUZZLE}\n").repeat(2), &[PUZZLE, PUZZLE]);
    }
    assert_reads(format!("{PUZZLE}\n# 1 solution\n{GRID}"), &[PUZZLE, GRID]);
}

#[test]
fn no_stated_solution_goes_unseen() {
    let other = other_grid();
    assert_eq!(stated(format!("{PUZZLE} # solution: {other}")), [format!("{PUZZLE} {other}")]);
    let twice = format!("{PUZZLE}\nSolution 1:\n{GRID}\nSolution 2:\n{}", PUZZLE.replace('.', "1"));
    assert!(stated(twice)[1].contains("is its second"));
}

#[test]
fn solutions_at_the_end_are_given_to_no_puzzle() {
    for labels in [["Solutions\n", ""], ["Solution 1\n", "Solution 2\n"]] {
        let [first, second] = labels;
        let text = format!("{PUZZLE}\n{SPARSE}\n{first}{0}\n{second}{0}", other_grid());
        assert_reads(&text, &[PUZZLE, SPARSE]);
        let found = stated(text);
        assert_eq!(found[..2], [PUZZLE, SPARSE]);
        assert!(found.len() == 3 && found[2..].iter().all(|error| error.contains("stands apart")));
    }
}

#[test]
fn a_bare_grid_is_a_solution_if_it_keeps_the_clues_or_the_file_has_such_pairs() {
    let other = other_grid();
    for write in [str::to_owned, |board: &str| plain(board) + "\n"] {
        let text = [SPARSE, SPARSE, PUZZLE, GRID, SPARSE, &other, &other].map(write).join("\n");
        // Where nobody would look at a solution, no board is dropped for being one.
        assert_reads(&text, &[SPARSE, SPARSE, PUZZLE, GRID, SPARSE, &other, &other]);
        let pairs = [format!("{PUZZLE} {GRID}"), format!("{SPARSE} {other}")];
        assert_eq!(stated(text), [SPARSE, SPARSE, &pairs[0], &pairs[1], &other]);
    }
    assert_eq!(stated(format!("{PUZZLE}\n{other}\n{GRID}")), [PUZZLE, &other, GRID]);
    assert_eq!(stated(format!("{PUZZLE}\n{GRID} # full")), [PUZZLE, GRID]);
    let as_lines = ReadOptions { format: Format::Line, solutions: true, ..ReadOptions::default() };
    assert_eq!(shown_with(format!("{PUZZLE}\n{GRID}"), &as_lines), [PUZZLE, GRID]);
}

#[test]
fn the_remarks_of_qqwing_are_neither_puzzles_nor_names() {
    let remarks = "1. Round: 1 - Mark given (Row: 1 - Column: 1 - Value: 1)\n\n\
                   The solution to the puzzle is unique.\nTime: 9.5 milliseconds\n\
                   Number of Givens: 17\nNumber of Box/Line Intersections: 0\nDifficulty: Easy\n";
    for write in [str::to_owned, plain] {
        let text = format!("{}\n\n{}\n{remarks}", write(PUZZLE), write(GRID)).repeat(2)
            + &write(SPARSE)
            + "\nPuzzle has no solution.\n3 puzzles solved in 0.1 seconds.";
        let solved = format!("{PUZZLE} {GRID}");
        assert_eq!(stated(&text), [&solved, &solved, SPARSE]);
        let records = read_with(text, &ReadOptions::default());
        assert!(records.into_iter().all(|record| record.unwrap().name.is_none()));
    }
}

#[test]
fn a_damaged_solution_is_never_passed_over() {
    let damaged = [&GRID[..80], &GRID[..64], &GRID[..30], &GRID[..6], "4.3E+78", &GRID.repeat(2)];
    for solution in damaged {
        for text in [
            format!("{PUZZLE},{GRID}\n{PUZZLE},{solution}"),
            format!("puzzle,solution\n{PUZZLE},{GRID}\n{PUZZLE},{solution}"),
            format!("a,b\n{PUZZLE},{GRID}\n{PUZZLE},{solution}"),
            format!("{SPARSE}\n{PUZZLE}\nSolution:\n{solution}"),
            format!("{SPARSE}\n{PUZZLE}\nSolution: {solution}"),
            format!("{SPARSE}\n{}\nSolution (unique):\n{solution}", plain(PUZZLE)),
            format!("[\"{SPARSE}\"]\n{{\"puzzle\": \"{PUZZLE}\", \"solution\": \"{solution}\"}}"),
        ] {
            let found = stated(&text);
            assert!(
                found.len() == 2 && found[1].starts_with(&format!("{PUZZLE} ")),
                "{found:?} from {text}"
            );
            assert!(found[1].contains("cells") || found[1].contains("spreadsheet"), "{found:?}");
        }
    }
    for solution in [&GRID[..30], "4.3E+78"] {
        assert_ne!(stated(format!("{SPARSE}\n{SPARSE}\n{PUZZLE} {solution}"))[2], PUZZLE);
    }
    for solution in ["[[1, 8, 4], [5]]", "[1, 8, 4", "#NUM!"] {
        assert_ne!(stated(format!("puzzle,solution\n{PUZZLE},\"{solution}\"")), [PUZZLE]);
    }
    let cut = format!("{}\nSolution:\n{}", plain(PUZZLE), &plain(GRID)[..79]);
    assert!(stated(cut)[1].contains("8 rows"));
}
