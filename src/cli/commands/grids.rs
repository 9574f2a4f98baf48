//! The `grids` command.

use std::ops::ControlFlow;

use crate::cli::context::Context;
use crate::cli::flags::RulesArgs;
use crate::cli::search::{RunArgs, Search};
use crate::cli::status::Outcome;
use cluesat::jobs::{Row, Task};
use cluesat::search::grids::GridClasses;
use cluesat::symmetry::Group;

/// List one grid of each class
///
/// Prints the canonical grids in ascending order. The summary counts the classes and all grids.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat grids --size 6")]
pub struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (rules, budget) = (args.rules.rules()?, &context.budget);
    let search =
        Search::new("grids").with_rules(&rules).with("grids_version", GridClasses::VERSION);
    search.sharded(args.run.shard).run(context, &args.run.folder, |run| {
        run.tally().big("grids", 0u8).count("classes", 0);
        if run.is_complete() {
            return Ok(());
        }
        let classes = GridClasses::new(&Group::of(&rules), budget)?;
        let (parts, shard) = (classes.parts(), run.shard());
        let tasks = (0..parts)
            .filter(|&part| shard.owns(part as u64))
            .map(|part| Ok(Task::new([part as u64, 0, 0], (part + 1) as f64 / parts as f64, part)));
        run.run_tasks(
            context.threads,
            budget,
            tasks,
            || Ok(()),
            |(), part, harvest| {
                Ok(classes.run_part(part, budget, &mut |class| {
                    let row = Row::of_grid(&class.grid)
                        .with("automorphisms", class.automorphisms.to_string())
                        .with("orbit", class.orbit.to_string());
                    harvest.tally.big("grids", class.orbit).count("classes", 1);
                    harvest.push(row)?;
                    // Past 9×9 a part may never end.
                    if rules.size() > 9 { harvest.show() } else { ControlFlow::Continue(()) }
                })?)
            },
        )?;
        Ok(())
    })
}
