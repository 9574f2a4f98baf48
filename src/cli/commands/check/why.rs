//! `check --why`: the reason beside a verdict of `none` or `multiple`.

use itertools::Itertools;

use crate::cli::page::Line;
use crate::cli::status::Status;
use cluesat::jobs::NotUnique;
use cluesat::model::Rules;

pub fn add<'a>(reason: &NotUnique, line: Line<'a>, rules: &Rules) -> (Line<'a>, Status) {
    let listing = |line: Line<'a>, key: &str, names: Vec<String>| {
        names.iter().fold(line.field(key, &names).word(format!("{key}:")), Line::word)
    };
    let line = match reason {
        NotUnique::UnknownConflict => {
            return (line.field("conflict", ()).word("conflict=unknown"), Status::Stopped);
        }
        NotUnique::Conflict(clues) => {
            listing(line, "conflict", clues.iter().map(|clue| clue.name(rules)).collect())
        }
        NotUnique::Difference(cells, clue) => {
            let cells = cells.iter().map(|&cell| rules.cell_name(cell)).collect_vec();
            let clue = clue.name(rules);
            listing(line, "differ", cells).field("add", &clue).word("add:").word(clue)
        }
    };
    (line, Status::Negative)
}
