//! The `search near` command.

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::search::classes::Classes;
use crate::cli::search::inputs::Inputs;
use crate::cli::search::{RunArgs, Search};
use crate::cli::status::Outcome;
use cluesat::jobs::Task;
use cluesat::search::near::Neighbourhood;
use cluesat::symmetry::Groups;

/// Find the minimal puzzles some clues away
///
/// Removes R clues of each puzzle in every way, adds A clues in every way, and prints one minimal
/// puzzle of each class. A removed clue may come back, but a puzzle's own class is not its
/// neighbour. The input need not be unique.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search near --remove 2 --add 1 puzzles.txt")]
pub struct Args {
    /// Remove this many clues
    #[arg(long, value_name = "R", default_value_t = 1)]
    remove: usize,

    /// Then add this many
    #[arg(long, value_name = "A", default_value_t = 1)]
    add: usize,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (engine, budget) = (args.engine.options()?, &context.budget);
    let mut groups = Groups::default();
    let inputs = Inputs::read(&args.input, context)?.map(|record| {
        let near = Neighbourhood::new(&record.puzzle, args.remove, args.add);
        let group = groups.of(record.puzzle.rules()).clone();
        Ok(near.map(|near| (near, group)).map_err(|error| error.to_string()))
    })?;
    let search = Search::new("near").with_inputs(&inputs).with("remove", args.remove);
    let search = search.with("add", args.add).with("parts_version", Neighbourhood::VERSION);
    search.sharded(args.run.shard).run(context, &args.run.folder, |run| {
        let (shard, count) = (run.shard(), inputs.items.len() as f64);
        let tasks = (0..).zip(&inputs.items).flat_map(|(index, item)| {
            let parts = item.value.0.parts();
            (0..parts).filter(move |&part| shard.owns(index + part as u64)).map(move |part| {
                let done = (index as f64 + (part + 1) as f64 / parts as f64) / count;
                Ok(Task::new([index, 0, part as u64], done, (item, part)))
            })
        });
        let start = || engine.build(budget);
        run.run_tasks(context.threads, budget, tasks, start, |engine, (item, part), harvest| {
            let (near, group) = &item.value;
            Classes { item, group, except: Some(near.start()) }
                .harvest(harvest, budget, |visit| near.run_part(part, &mut **engine, budget, visit))
        })?;
        Ok(())
    })
}
