//! Explanations as text.

use itertools::Itertools;

use crate::cli::page::{Page, symbols_unlike_numbers};
use cluesat::deduce::{Explanation, Outcome};
use cluesat::format::Record;
use cluesat::model::{DigitSet, Rules};

/// Adds the steps, the totals and the ending, below a puzzle's result line.
pub fn describe(page: &mut Page, record: &Record, explanation: &Explanation) {
    let rules = record.puzzle.rules();
    if let Some(symbols) = symbols_unlike_numbers(record) {
        let size = rules.size();
        page.text_line(format_args!("The digits 1 to {size} below are the symbols {symbols}."));
    }
    for (step, number) in explanation.steps.iter().zip(1..) {
        page.text_line(format_args!("{number:>4}. {}: {:#6}", step.kind(), step.sentence(rules)));
    }
    if !explanation.steps.is_empty() {
        let totals =
            explanation.totals().into_iter().map(|(kind, count)| format!("{kind} {count}"));
        page.text_line(format_args!("Totals: {}.", totals.format(", ")));
    }
    match (&explanation.outcome, explanation.grade()) {
        (Outcome::Solved(grid), Some(grade)) => {
            let solution = record.alphabet.spell(grid);
            page.text_line(format_args!("Solved with no guess: {solution}"));
            page.text_line(format_args!("Grade: {grade} (needs {}).", grade.technique()));
        }
        (Outcome::NoSolution, _) => page.text_line("The puzzle has no solution."),
        (outcome, _) => {
            page.text_line(match outcome {
                Outcome::Stuck => "Stuck: no chosen technique applies. The candidates are:",
                _ => "The time ran out. The candidates are:",
            });
            candidate_table(page, rules, &explanation.candidates);
        }
    }
    page.text_line("");
}

fn candidate_table(page: &mut Page, rules: &Rules, candidates: &[DigitSet]) {
    let size = rules.size();
    let (height, width) =
        rules.box_shape().map_or((size, size), |shape| (shape.height, shape.width));
    let between = if size > 9 { "," } else { "" };
    let cells = candidates.iter().map(|digits| digits.iter().join(between)).collect_vec();
    let widths = (0..size)
        .map(|column| cells[column..].iter().step_by(size).map(String::len).fold(1, usize::max))
        .collect_vec();
    let stacks =
        |texts: Vec<String>, gap, edge| texts.chunks(width).map(|stack| stack.join(gap)).join(edge);
    for (index, row) in cells.chunks(size).enumerate() {
        if index > 0 && index % height == 0 {
            let dashes = widths.iter().map(|&width| "-".repeat(width)).collect();
            page.text_line(format_args!("  {}", stacks(dashes, "-", "-+-")));
        }
        let padded =
            row.iter().zip(&widths).map(|(text, &width)| format!("{text:width$}")).collect();
        page.text_line(format_args!("  {}", stacks(padded, " ", " | ").trim_end()));
    }
}
