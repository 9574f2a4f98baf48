//! Puzzles as repositories, notebooks and programming contests have them.

use super::kinds::wrapped;
use super::*;

#[test]
fn objects_of_javascript_and_python_read_as_json_does() {
    let rows = wrapped(SPARSE, ["    [", "None", ", ", "],  # a row"]);
    for text in [
        format!(
            "// Levels\nexport const levels: Level[] = [\n  {{ id: 1, puzzle: \"{PUZZLE}\" }},\n  \
             /* next */ {{ id: 2, name: 'Tom\\'s \"best\"', puzzle: `{SPARSE}`, }},\n];\nrun(levels);"
        ),
        format!(
            "[{{'puzzle': '{PUZZLE}', 'diagonal': False}}, {{'puzzle': '{SPARSE}', 'by': None}}]"
        ),
        format!("{{'puzzle': '{PUZZLE}'}}\n{{'puzzle': '{SPARSE}'}}"),
        format!("{{'puzzle': {{0: '{PUZZLE}', 1: '{SPARSE}'}}, 'level': {{0: 1, 1: 2.5}}}}"),
        format!("BOARDS = {{\n  \"easy\": {},\n  \"hard\": (\n{rows}\n  ),\n}}", matrix(PUZZLE)),
        format!(
            "p = {{\n'n': 9, 'a': np.array({}),\n'b': np.array({})}}",
            matrix(PUZZLE),
            matrix(SPARSE)
        ),
        format!(
            "a = '{PUZZLE}'\nb = '{SPARSE}'\nseen = {{i: set() for i in a}}\nmoves = {{'down': (1, 0)}}\nrun(a)"
        ),
        format!("module.exports = {{ easy: ['{PUZZLE}'], hard: ['{SPARSE}'] }};"),
        format!("export default [{{ grid: '{PUZZLE}' }}, {{ grid: '{SPARSE}' }}]"),
        format!("{{\"puzzles\": [\"{PUZZLE}\", // easy\n \"{SPARSE}\",],}}"),
        format!("a = {}\ncolours = {{'ink': 'red'}}\nb = {}", matrix(PUZZLE), matrix(SPARSE)),
    ] {
        assert_reads(text, &[PUZZLE, SPARSE]);
    }
    let record = only(format!(
        "\nx = {{\nname: 'Tom\\'s \"1\"', puzzle: '{PUZZLE}', solution: '{GRID}', diagonal: True}}"
    ));
    assert_eq!((record.line, record.name.as_deref()), (2, Some("Tom's \"1\"")));
    assert_eq!(record.puzzle.rules().to_string(), "9x9 x");
    assert!(record.stated_solution().is_some());
}

#[test]
fn objects_in_code_lose_no_rule_and_no_puzzle() {
    let grid = format!("const grid = {};", matrix(PUZZLE));
    let pieces = (1..=9).map(|piece| piece.to_string().repeat(9)).join("");
    for (text, cause) in [
        (format!("x = {{ puzzle: '{PUZZLE}', cages: [{{ sum: 3 }}] }}"), "--skip-fields cages"),
        (format!("x = {{ puzzle: '{PUZZLE}', diagonal: isHard }}"), "--skip-fields diagonal"),
        (format!("x = {{ a: f(1), b: {{ grid: '{PUZZLE}' }}, diagonal: true }}"), "JSON"),
        (format!("{grid}\nconst options = {{ timer: false, diagonal: true }};"), "states a rule"),
        (format!("{grid}\nsolve(grid, {{ antiKnight: true }});"), "states a rule"),
        (format!("x = {}", "{a:\n".repeat(40)), "nesting"),
        (format!("x = [{0}, {0}]\ny = {{ maps: ['{pieces}'] }}", matrix(PUZZLE)), "jigsaw"),
        (format!("x = [{{ puzzle: '{PUZZLE}' }}]\ndiagonal = true"), "states a rule"),
    ] {
        assert_reads(text, &[cause]);
    }
    let text = format!("x = [\n{{puzzle: ''}},\n{{puzzle: '{PUZZLE}'}}]");
    assert_reads(text, &["line 2", PUZZLE]);
}

#[test]
fn arrays_of_r_yaml_numpy_and_latex_read() {
    let body = |shape| wrapped(SPARSE, shape);
    let flat = rows(SPARSE, "NA", ", ").join(",\n");
    let set = |(row, number): (&String, usize)| format!("\\setrow{{{number}}}{{{row}}}");
    let set = rows(SPARSE, "{}", ",").iter().zip((1..=9).rev()).map(set).collect_vec();
    for text in [
        format!("p <- matrix(c(\n{flat}), nrow=9, byrow=TRUE)"),
        format!("p <- matrix(c({flat}), 9, 9,\n  byrow = T)"),
        format!("p <- rbind({})", body(["c(", "0", ",", "),"]).trim_end_matches(',')),
        format!("<?php\n$b = array(\n{}\n);", body(["array(", "0", ", ", "),"])),
        body(["", "\\cdot", " & ", " \\\\"]),
        format!("val b = listOf(\n{}\n)", body(["listOf(", "null", ", ", "),"])),
        format!("array([{}])", body(["[", "nan", "., ", ".],"]).replace("nan.", "nan")),
        format!("grid:\n{}", body(["  - ", ".", "", ""])),
        format!("grid:\n{}", body(["  - \"", "0", " ", "\""])),
        format!("grid:\n{}", body(["- - ", "0", "\n  - ", ""])),
        format!("\\begin{{lpsudoku}}\n{}\n\\end{{lpsudoku}}", set.join("\n")),
        set.iter().rev().join("\n"),
        format!("[code]\n{}\n[/code]\nPosts: 12", plain(SPARSE)),
        plain(SPARSE).replacen("..", "+4+5", 1).replacen("8.9", "8+49", 1),
        body(["", ".", " ", ""]).replacen('.', "+4", 3),
        plain(SPARSE).replacen('\n', "   r3c1 <> 2\n", 1),
    ] {
        assert_reads(text, &[SPARSE]);
    }
    assert_reads(format!("p <- matrix(c({flat}), nrow=9)"), &["column by column"]);
    let numbers = rows(SPARSE, "0", ", ").join(",\n");
    assert_reads(format!("np.array([{numbers}]).reshape(9, 9, order='F')"), &["column by column"]);
    assert_reads(format!("p <- {}\ndiagonal <- TRUE", matrix(SPARSE)), &["states a rule"]);
    let record = |(id, board)| format!("- id: {id}\n  level: easy\n  puzzle: \"{board}\"");
    let records = [(1, PUZZLE), (2, SPARSE)].map(record).join("\n");
    assert_reads(&records, &[PUZZLE, SPARSE]);
    assert_reads(records + "\n  diagonal: true", &[PUZZLE, "states a rule"]);
}

#[test]
fn the_output_of_a_contest_is_the_solution_of_its_input() {
    let (puzzle, grid) = (matrix(PUZZLE), matrix(GRID));
    for text in [
        format!("Example 1:\nInput: board = {puzzle}\nOutput: {grid}"),
        format!("Input:\n{}\nOutput:\n{}", plain(PUZZLE), plain(GRID)),
        format!("vector<vector<int>> board = {puzzle};\nvector<vector<int>> solution = {grid};"),
    ] {
        assert_reads(&text, &[PUZZLE]);
        assert_eq!(stated(text), [format!("{PUZZLE} {GRID}")]);
    }
    assert_reads(format!("Input: board = {puzzle}\nOutput: true"), &[PUZZLE]);
}
