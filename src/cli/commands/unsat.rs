//! The `search unsat` command.

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, RulesArgs};
use crate::cli::search::{FolderArgs, Search};
use crate::cli::status::{Failure, Outcome};
use cluesat::engine::{EngineError, EngineOptions};
use cluesat::jobs::{Row, Run, Task};
use cluesat::model::{Budget, Puzzle, Rules};
use cluesat::search::unsat::{Level, unsolvable_extensions};
use cluesat::symmetry::Group;

/// Find the smallest clue sets that break no rule yet have no solution
///
/// Prints the canonical form of each class. The summary has their number of clues.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search unsat --size 6 --out results")]
pub struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    folder: FolderArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (rules, engine) = (args.rules.rules()?, args.engine.options()?);
    engine.build(&context.budget)?;
    let search = Search::new("unsat").with_rules(&rules).with("unsat_version", Level::VERSION);
    search.run(context, &args.folder, |run| {
        let outcome = if run.is_complete() { Ok(()) } else { climb(run, context, &rules, &engine) };
        let clues = clues_sought(run)?;
        run.remark("minimum", (run.rows() > 0).then_some(clues));
        run.remark("lower", clues);
        outcome
    })
}

/// The run's state: every set of fewer clues has a solution.
fn clues_sought(run: &Run) -> Result<u64, Failure> {
    Ok(run.state()?.unwrap_or(0))
}

fn climb(
    run: &mut Run,
    context: &Context,
    rules: &Rules,
    engine: &EngineOptions,
) -> Result<(), Failure> {
    let (group, budget) = (&Group::of(rules), &context.budget);
    let empty = Puzzle::empty(rules);
    if clues_sought(run)? == 0 && engine.build(budget)?.solve(&empty)?.is_none() {
        run.emit([0; 3], &row(group, &empty, budget)?)?;
        return Ok(());
    }
    // Levels are not stored: a resumed run lists them again, but solves nothing twice.
    let mut level = Level::first(rules);
    for clues in 1.. {
        if clues >= clues_sought(run)? {
            let count = level.classes().len();
            run.mark(run.next_task().max([clues, 0, 0]), &clues)?;
            run.message(&format!("{clues} clues, from {count} classes of one fewer"))?;
            // How many levels there will be is not known, and so neither is the share done.
            let tasks = (0..).zip(level.classes());
            run.run_tasks(
                context.threads,
                budget,
                tasks.map(|(index, class)| Ok(Task::new([clues, index, 0], 0.0, class))),
                || engine.build(budget),
                |engine, class, harvest| {
                    for puzzle in unsolvable_extensions(class, engine.as_mut())? {
                        if harvest.push(row(group, &puzzle, budget)?).is_break() {
                            return Err(EngineError::Stopped);
                        }
                    }
                    Ok(())
                },
            )?;
            if run.rows() > 0 {
                break;
            }
            run.mark([clues + 1, 0, 0], &(clues + 1))?;
            run.message(&format!("listing the classes of {clues} clues"))?;
        }
        level = level.next(group, budget)?;
    }
    Ok(())
}

fn row(group: &Group, puzzle: &Puzzle, budget: &Budget) -> Result<Row, EngineError> {
    let canonical = group.canonical(puzzle, budget)?;
    let row = Row::of_puzzle(&canonical.form).with("canonical", &canonical.form);
    Ok(row.with("orbit", group.orbit(&canonical).to_string()))
}
