//! The `validate` command.

use std::io::read_to_string;
use std::path::PathBuf;

use itertools::Itertools;

use super::decode::{fault, is_stdin, open};
use crate::cli::context::Context;
use crate::cli::flags::{Input, InputArgs};
use crate::cli::page::Page;
use crate::cli::status::{Failure, Outcome, Status};
use cluesat::cnf::Formula;
use cluesat::encode::{Encoder, Numbering, VariableMap, read_formula};
use cluesat::model::{Puzzle, Rules, RulesSpec};
use cluesat::validate::{Finding, Propagation, Validation, validate, validate_export};

/// Prove a DIMACS formula right or wrong against the rules and clues
///
/// It is sound if every model, read on the cell variables, is a solution, and complete if every
/// solution extends to a model. A failure comes with a counterexample. With rules and no INPUT, the
/// board is empty. A formula that `encode` wrote needs neither, and no --map.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cluesat validate mine.cnf --size 9 --map rcd
  cluesat validate mine.cnf ..1.3.....32....")]
pub struct Args {
    /// A DIMACS file, or `-`
    #[arg(value_name = "FORMULA")]
    formula: PathBuf,

    /// Which variable is which cell and digit [default: as the header says, or standard]
    ///
    /// `standard` is 81(row-1) + 9(column-1) + digit, and likewise at other sizes. `rcd` is 111 to
    /// 999. A file has a line `ROW COLUMN DIGIT VARIABLE` for each.
    #[arg(long, value_name = "standard|rcd|FILE")]
    map: Option<PathBuf>,

    #[command(flatten)]
    input: InputArgs,
}

impl Args {
    /// The puzzle that the formula should state.
    fn puzzle(&self, header: Option<&Puzzle>) -> Result<Puzzle, Failure> {
        let (mut options, inputs) = (self.input.options()?, &self.input.inputs);
        let has_rules = options.rules != RulesSpec::default();
        match header {
            _ if inputs.is_empty() && has_rules => {
                let rules = self.input.rules.rules()?;
                let own = header.filter(|own| *own.rules() == rules);
                return Ok(own.cloned().unwrap_or_else(|| Puzzle::empty(&rules)));
            }
            Some(own) if inputs.is_empty() => return Ok(own.clone()),
            Some(own) if !has_rules => options.rules = own.rules().spec().clone(),
            None if inputs.is_empty() => {
                return Err(Failure::error(
                    "say what the formula should state: name a puzzle (`-` for standard input), \
                     or give --size or --rules for the empty board",
                ));
            }
            _ => {}
        }
        if is_stdin(&self.formula) && inputs.iter().any(|input| input == "-") {
            return Err(Failure::error("the formula and the puzzle cannot both be standard input"));
        }
        let records: Vec<_> = Input::new(inputs.clone(), options).take(2).try_collect()?;
        let only = records.into_iter().exactly_one().map(|record| record.puzzle);
        only.map_err(|_| {
            Failure::error("a formula states one puzzle, so the input must hold just one")
        })
    }

    fn map(&self, puzzle: &Puzzle, header: Option<&Encoder>) -> Result<VariableMap, Failure> {
        let Some(name) = &self.map else {
            return Ok(header
                .map_or_else(|| VariableMap::standard(puzzle.rules()), |own| own.map().clone()));
        };
        let numbering = match name.to_str() {
            Some("standard") => Numbering::Standard,
            Some("rcd") => Numbering::Rcd,
            _ => Numbering::Listed(
                read_to_string(open(name)?).map_err(|cause| fault(name, &cause.to_string()))?,
            ),
        };
        numbering.map(puzzle).map_err(|cause| fault(name, &cause.to_string()))
    }
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (formula, header) = read_formula(open(&args.formula)?)
        .map_err(|cause| fault(&args.formula, &cause.to_string()))?;
    let puzzle = args.puzzle(header.as_ref().map(Encoder::puzzle))?;
    let map = args.map(&puzzle, header.as_ref())?;
    let mut output = context.output()?;
    let found = match header.as_ref().filter(|own| (own.puzzle(), own.map()) == (&puzzle, &map)) {
        Some(own) => validate_export(&formula, own, &context.budget),
        None => validate(&formula, &map, &puzzle, &context.budget),
    };
    let found = found.map_err(|cause| {
        fault(&args.formula, &format!("{cause}; check --map, and the size and rules"))
    })?;
    output.print_with(|page| {
        if header.is_some_and(|own| own.breaks_symmetry()) {
            page.notes.push("the formula breaks symmetry, so it is meant to lose solutions".into());
        }
        page.raise(match found.is_right() {
            Some(true) => Status::Done,
            Some(false) => Status::Negative,
            None => Status::Stopped,
        });
        if page.json {
            page.object("result", &found.to_json(&formula, &puzzle))
        } else {
            as_text(&found, &formula, puzzle.rules(), page)
        }
    })?;
    output.finish()
}

fn as_text(found: &Validation, formula: &Formula, rules: &Rules, page: &mut Page) {
    let word =
        |holds: Option<bool>| holds.map_or("unknown", |holds| if holds { "yes" } else { "no" });
    page.text_line(format_args!("sound: {}", word(found.sound.holds())));
    if let Finding::Fails(model) = &found.sound {
        page.text_line(format_args!("  counterexample: {}\n  {}", model.board, model.breaks));
    }
    page.text_line(format_args!("complete: {}", word(found.complete.holds())));
    if let Finding::Fails(lost) = &found.complete {
        page.text_line(format_args!("  counterexample: {}", lost.grid));
        for &at in &lost.clauses {
            let literals =
                formula.clause(at).iter().map(|lit| lit.to_dimacs()).chain([0]).join(" ");
            page.text_line(format_args!("  shut out by clause {}: {literals}", at + 1));
        }
        if lost.clauses.is_empty() {
            page.text_line(format_args!("  the map has no variable for one of its digits"));
        }
    }
    for Propagation { deduction, miss, tried, is_proved, .. } in &found.propagates {
        let verdict = match miss {
            Some(miss) => format!(
                "no (proved)\n  from {} it misses {}",
                miss.premises.iter().map(|clue| clue.name(rules)).join(" "),
                miss.conclusion.name(rules)
            ),
            None if *is_proved => "yes (proved)".into(),
            None if *tried > 0 => format!("yes (only tested, on {tried} instances)"),
            None => "unknown".into(),
        };
        page.text_line(format_args!(
            "propagates {}: {verdict}",
            deduction.name().replace('_', " ")
        ));
    }
}
