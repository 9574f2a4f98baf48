//! Explanations as JSON.

use itertools::Itertools;
use serde::Serialize;

use crate::cli::page::Line;
use cluesat::deduce::{Explanation, Outcome, Step, StepKind, Technique, region_name};
use cluesat::model::{Clue, Digit, Rules};

#[derive(Serialize)]
struct StepObject {
    rule: Technique,
    name: StepKind,
    premises: Vec<String>,
    regions: Vec<String>,
    effects: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    chain: Vec<String>,
    sentence: String,
}

impl StepObject {
    fn new(step: &Step, rules: &Rules) -> Self {
        let names = |facts: &[Clue]| facts.iter().map(|fact| fact.name(rules)).collect();
        let inference = step.inference();
        Self {
            rule: step.technique(),
            name: step.kind(),
            premises: names(&inference.premises),
            regions: inference.regions.iter().map(|&region| region_name(rules, region)).collect(),
            effects: names(&inference.effects),
            chain: names(&step.chain()),
            sentence: step.sentence(rules).to_string(),
        }
    }
}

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
    let steps = explanation.steps.iter().map(|step| StepObject::new(step, rules));
    let line = line.field("steps", steps.collect_vec());
    if !matches!(explanation.outcome, Outcome::Stuck | Outcome::Stopped) {
        return line;
    }
    let cells =
        explanation.candidates.iter().map(|digits| digits.iter().map(Digit::get).collect_vec());
    line.field("candidates", cells.collect_vec())
}
