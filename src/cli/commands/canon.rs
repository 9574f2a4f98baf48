//! The `canon` command.

use std::sync::{Mutex, PoisonError};

use itertools::Itertools;

use crate::cli::batch::{self, Answers};
use crate::cli::context::Context;
use crate::cli::flags::InputArgs;
use crate::cli::status::{Outcome, Status, note};
use cluesat::format::Record;
use cluesat::model::{Budget, Puzzle, Stopped};
use cluesat::symmetry::{Canonical, Groups, SeenForms};

/// Print each puzzle's canonical form
///
/// The form is the least of a board's images under the symmetries of its rules, read row by row with
/// blank lowest. Two boards are essentially the same exactly when their forms are equal.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat canon --dedup puzzles.txt")]
pub struct Args {
    /// Answer only the first puzzle of each class
    #[arg(long)]
    dedup: bool,

    /// Also print the number of automorphisms, and where each digit and cell goes (--json always does)
    #[arg(long)]
    map: bool,

    #[command(flatten)]
    input: InputArgs,
}

enum Answer {
    Form(Puzzle),
    WithMap(Box<Canonical>),
}

impl Answer {
    fn find(
        groups: &mut Groups,
        puzzle: &Puzzle,
        with_map: bool,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        let group = groups.of(puzzle.rules());
        if with_map {
            group.canonical(puzzle, budget).map(Box::new).map(Self::WithMap)
        } else {
            group.form(puzzle, budget).map(Self::Form)
        }
    }

    fn form(&self) -> &Puzzle {
        match self {
            Self::Form(form) => form,
            Self::WithMap(canonical) => &canonical.form,
        }
    }
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let with_map = args.map || context.json;
    let seen = Mutex::new(SeenForms::default());
    let lock_seen = || seen.lock().unwrap_or_else(PoisonError::into_inner);
    let status =
        batch::run(context, args.input.open()?, Groups::default, |groups, records, page| {
            let in_time = context.budget.check();
            let answers = records.iter().map(|record| {
                in_time
                    .and_then(|()| Answer::find(groups, &record.puzzle, with_map, &context.budget))
            });
            if !args.dedup {
                records
                    .iter()
                    .zip(answers)
                    .for_each(|(record, answer)| report(record, &answer, page));
                return Ok(());
            }
            // Which puzzle of a class is the first must not depend on which thread is faster.
            let answers = answers.collect_vec();
            if page.take_turn().is_continue() {
                let mut seen = lock_seen();
                for (record, answer) in records.iter().zip(&answers) {
                    if answer.as_ref().map_or(true, |answer| seen.is_new(answer.form())) {
                        report(record, answer, page);
                    }
                }
            }
            Ok(())
        })?;
    if args.dedup && !context.json {
        let seen = lock_seen();
        note(format_args!("puzzles: {}, classes: {}", seen.puzzles(), seen.classes()));
    }
    Ok(status)
}

fn report(record: &Record, answer: &Result<Answer, Stopped>, page: &mut Answers) {
    let puzzle = &record.puzzle;
    match answer {
        Ok(Answer::Form(form)) => drop(page.result(record, "canonical", form)),
        Ok(Answer::WithMap(canonical)) if page.json => page
            .result(record, "puzzle", puzzle)
            .board("canonical", &canonical.form)
            .field("automorphisms", canonical.automorphisms.to_string())
            .field("map", &canonical.map)
            .end(Status::Done),
        Ok(Answer::WithMap(canonical)) => {
            let cells = canonical.map.cells().iter().map(|&cell| puzzle.rules().cell_name(cell));
            page.result(record, "canonical", &canonical.form)
                .word(format!("automorphisms={}", canonical.automorphisms))
                .word(format!("digits={}", canonical.map.digits().iter().format(",")))
                .word(format!("cells={}", cells.format(",")))
                .end(Status::Done);
        }
        Err(Stopped) if page.json => {
            page.result(record, "puzzle", puzzle).field("canonical", ()).end(Status::Stopped);
        }
        // A comment, so that nothing downstream takes the puzzle for a form.
        Err(Stopped) => {
            page.text_line(format_args!("# no form in time for line {}", record.line));
            page.raise(Status::Stopped);
        }
    }
}
