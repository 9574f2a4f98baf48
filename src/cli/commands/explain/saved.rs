//! `--verify --steps`: checks explanations that were written earlier, or by something else.

use std::collections::HashMap;
use std::io::{BufRead, Cursor};
use std::path::Path;

use itertools::Itertools;
use serde::Deserialize;

use super::conclusion::Conclusion;
use crate::cli::commands::decode::open;
use crate::cli::context::Context;
use crate::cli::status::{Failure, Outcome};
use cluesat::certificate::steps::StepChecker;
use cluesat::deduce::{Inference, region_name};
use cluesat::format::{Alphabet, ReadError, ReadOptions, Reader, Record};
use cluesat::model::{Clue, Digit, Rules, RulesSpec};
use cluesat::store::FileError;

#[derive(Deserialize)]
struct SavedResult {
    puzzle: String,
    alphabet: Option<String>,
    rules: Option<RulesSpec>,
    steps: Vec<SavedStep>,
    #[serde(flatten)]
    conclusion: Conclusion,
}

/// The part of a step that is checked.
#[derive(Deserialize)]
struct SavedStep {
    premises: Vec<String>,
    regions: Vec<String>,
    effects: Vec<String>,
}

/// Checks each line of a file. `options` settle what a line does not state.
pub fn verify(path: &Path, options: &ReadOptions, context: &Context) -> Outcome {
    let source = open(path)?;
    let mut output = context.output()?;
    let mut checker = StepChecker::new(&context.budget);
    let mut is_empty = true;
    for (text, line) in source.split(b'\n').zip(1..) {
        let text = text.map_err(FileError::at(path))?;
        if text.trim_ascii().is_empty() {
            continue;
        }
        is_empty = false;
        output.print_with(|page| match read_result(&text, options) {
            Ok((mut record, steps, conclusion)) => {
                record.line = line;
                let flaw = conclusion.flaw(&record, &steps);
                let result = page.result(&record, "puzzle", &record.puzzle);
                super::add_verification(result, &mut checker, &record.puzzle, &steps, flaw);
            }
            Err(cause) => {
                let source_name = path.display().to_string();
                page.error(&ReadError::new(&source_name, Some(line), cause));
            }
        })?;
    }
    if is_empty {
        return Err(Failure::error(format_args!("{} holds no explanation", path.display())));
    }
    output.finish()
}

fn read_result(
    text: &[u8],
    options: &ReadOptions,
) -> Result<(Record, Vec<Inference>, Conclusion), String> {
    let saved: SavedResult = serde_json::from_slice(text)
        .map_err(|cause| format!("not a result of `explain --json`: {cause}"))?;
    let mut options = options.clone();
    options.rules = saved.rules.unwrap_or(options.rules);
    let alphabet = saved.alphabet.map(|name| name.parse::<Alphabet>()).transpose();
    options.alphabet = alphabet.map_err(|cause| cause.to_string())?.or(options.alphabet);
    let record = Reader::new(Cursor::new(saved.puzzle), "puzzle", &options).next();
    let record = record.ok_or("the puzzle is empty")?.map_err(|error| error.cause)?;

    let rules = record.puzzle.rules();
    let regions: HashMap<String, usize> =
        (0..rules.regions().len()).map(|region| (region_name(rules, region), region)).collect();
    let read_step = |step: &SavedStep| -> Result<Inference, String> {
        let facts = |names: &[String]| -> Result<Vec<Clue>, String> {
            let fact = |name: &String| {
                fact_named(rules, name).ok_or_else(|| {
                    format!("{name:?} is no fact of this board, as r1c2=3 or r1c2!=3 is")
                })
            };
            names.iter().map(fact).collect()
        };
        let region =
            |name| regions.get(name).copied().ok_or_else(|| format!("no region is named {name:?}"));
        let mut inference = Inference::default();
        inference.premises = facts(&step.premises)?;
        inference.regions = step.regions.iter().map(region).try_collect()?;
        inference.effects = facts(&step.effects)?;
        Ok(inference)
    };
    let steps = (saved.steps.iter().zip(1..))
        .map(|(step, number)| read_step(step).map_err(|cause| format!("step {number}: {cause}")))
        .try_collect()?;
    Ok((record, steps, saved.conclusion))
}

/// The inverse of [`Clue::name`].
fn fact_named(rules: &Rules, name: &str) -> Option<Clue> {
    let (cell, digit) = name.split_once('=')?;
    let digit = Digit::new(digit.parse().ok()?).filter(|digit| digit.index() < rules.size())?;
    Some(match cell.strip_suffix('!') {
        Some(cell) => Clue::RuledOut(rules.cell_named(cell)?, digit),
        None => Clue::Given(rules.cell_named(cell)?, digit),
    })
}
