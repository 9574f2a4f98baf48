//! Explanations as JSON.

use itertools::Itertools;

use crate::cli::page::Line;
use cluesat::deduce::{Explanation, Outcome};
use cluesat::model::{Digit, Rules};

/// Adds the fields of an explanation to its result.
pub fn describe<'a>(
    line: Line<'a>,
    rules: &Rules,
    explanation: &Explanation,
    brief: bool,
) -> Line<'a> {
    let line = match &explanation.outcome {
        Outcome::Solved(grid) => line.field("solved", true).board("solution", grid),
        _ => line.field("solved", false),
    };
    let line = line.field("grade", explanation.grade()).field("totals", explanation.totals());
    if brief {
        return line;
    }
    let steps = explanation.steps.iter().map(|step| step.spelled(rules));
    let line = line.field("steps", steps.collect_vec());
    if !matches!(explanation.outcome, Outcome::Stuck | Outcome::Stopped) {
        return line;
    }
    let cells =
        explanation.candidates.iter().map(|digits| digits.iter().map(Digit::get).collect_vec());
    line.field("candidates", cells.collect_vec())
}
