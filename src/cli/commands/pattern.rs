//! The `search pattern` command.

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::search::classes::Classes;
use crate::cli::search::inputs::Inputs;
use crate::cli::search::{RunArgs, Search};
use crate::cli::status::Outcome;
use cluesat::jobs::Task;
use cluesat::search::pattern::{Pattern, PatternOptions};
use cluesat::symmetry::Groups;

/// Find the unique puzzles on given clue positions
///
/// Any digit in the input marks a clue's cell. Tries every way to fill those cells, beginning with
/// the input's own digits, and prints one puzzle of each class. At 9×9 few patterns can be searched
/// to the end, so give a --timeout.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search pattern --minimal ..1.1.....11....")]
pub struct Args {
    /// Print only minimal puzzles
    #[arg(long)]
    minimal: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (engine, budget) = (args.engine.options()?, &context.budget);
    let (mut options, mut groups) = (PatternOptions::default(), Groups::default());
    options.minimal = args.minimal;
    let inputs = Inputs::read(&args.input, context)?.map(|record| {
        let pattern = Pattern::new(&record.puzzle, &options);
        let group = groups.of(record.puzzle.rules()).clone();
        Ok(pattern.map(|pattern| (pattern, group)).map_err(|error| error.to_string()))
    })?;
    let search = Search::new("pattern").with_inputs(&inputs).with("minimal", args.minimal);
    let search = search.with("parts_version", Pattern::VERSION).sharded(args.run.shard);
    search.run(context, &args.run.folder, |run| {
        let (shard, count, [first, ..]) = (run.shard(), inputs.items.len() as f64, run.next_task());
        let left = (0..).zip(&inputs.items).filter(|&(index, _)| index >= first);
        let tasks = left.flat_map(|(index, item)| {
            let parts = (0..).zip(item.value.0.parts(budget));
            let own =
                parts.filter(move |(number, part)| part.is_err() || shard.owns(index + number));
            own.map(move |(number, part)| {
                let part = part?;
                Ok(Task::new(
                    [index, 0, number],
                    (index as f64 + part.done()) / count,
                    (item, part),
                ))
            })
        });
        let start = || engine.build(budget);
        run.run_tasks(context.threads, budget, tasks, start, |engine, (item, part), harvest| {
            let (pattern, group) = &item.value;
            Classes { item, group, except: None }.harvest(harvest, budget, |visit| {
                pattern.run_part(&part, &mut **engine, budget, visit)
            })
        })?;
        Ok(())
    })
}
