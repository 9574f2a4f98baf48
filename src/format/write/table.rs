//! CSV that a spreadsheet can open without running anything.

use crate::format::table::needs_guard;
use crate::format::{Alphabet, Record, needs_header, printable};
use crate::model::Grid;

/// The first line of a table of [`csv_row`]s.
pub fn csv_header(with_solutions: bool) -> String {
    let solution = if with_solutions { ",solution" } else { "" };
    format!("puzzle,name,rules,alphabet{solution}\n")
}

/// A record as a line of CSV. The rules and the alphabet are left empty where the puzzle implies them.
///
/// `solution` is `None` for a table without that column, and `Some(None)` for a puzzle without one.
pub fn csv_row(record: &Record, solution: Option<Option<&Grid>>) -> String {
    let Record { puzzle, alphabet, .. } = record;
    let (rules, board) = (puzzle.rules(), alphabet.spell(puzzle));
    let is_plain =
        *alphabet == Alphabet::Standard && alphabet.is_evident(rules.size(), board.as_bytes());
    let name = printable(record.name.as_deref().unwrap_or_default());
    let fields = [
        Some(board),
        Some(if needs_guard(&name) { format!("'{name}") } else { name.into() }),
        Some(match needs_header(rules, puzzle.is_pencilmark()) {
            true => serde_json::json!(rules).to_string(),
            false => String::new(),
        }),
        Some(if is_plain { String::new() } else { alphabet.name(rules.size()) }),
        solution.map(|grid| grid.map(|grid| alphabet.spell(grid)).unwrap_or_default()),
    ];
    itertools::join(fields.into_iter().flatten().map(quoted), ",") + "\n"
}

/// Quotes a field that holds any usual separator, since a spreadsheet may split on another than ours.
fn quoted(field: String) -> String {
    if field.contains([',', ';', '|', '"', ' ']) {
        format!("\"{}\"", field.replace('"', "\"\""))
    } else {
        field
    }
}
