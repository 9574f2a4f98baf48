//! The `search unavoidable` command.

use itertools::Itertools;

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::search::inputs::{Inputs, Item};
use crate::cli::search::{RunArgs, Search};
use crate::cli::status::Outcome;
use cluesat::jobs::{Row, Task};
use cluesat::model::Grid;
use cluesat::search::unavoidable::minimal_sets;

/// List a grid's minimal unavoidable sets
///
/// An unavoidable set is the cells in which another grid differs, so every unique puzzle has a clue
/// in it. The sets come smallest first. A unique puzzle stands for its solution.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search unavoidable --max-size 4 1234341221434321")]
pub struct Args {
    /// List the sets of at most this many cells
    #[arg(long, value_name = "K", default_value_t = 12)]
    max_size: usize,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let inputs = Inputs::read(&args.input, context)?.grids(&args.engine.options()?, context)?;
    let search = Search::new("unavoidable").with_inputs(&inputs).with("max_size", args.max_size);
    search.sharded(args.run.shard).run(context, &args.run.folder, |run| {
        run.tally().greatest("max_size", args.max_size as u64).group("by_size");
        let (shard, count, budget) = (run.shard(), inputs.items.len() as f64, &context.budget);
        let own = (0..).zip(&inputs.items).filter(|&(index, _)| shard.owns(index));
        let tasks = own.map(|(n, item)| Ok(Task::new([n, 0, 0], (n + 1) as f64 / count, item)));
        run.run_tasks(
            context.threads,
            budget,
            tasks,
            || Ok(()),
            |(), item: &Item<Grid>, harvest| {
                let grid = &item.value;
                for set in minimal_sets(grid, args.max_size, budget)? {
                    let cells =
                        set.cells.iter().map(|cell| grid.rules().cell_name(cell)).collect_vec();
                    harvest.tally.group("by_size").count(&cells.len().to_string(), 1);
                    let row = Row::of_grid(grid).with("cells", &cells).with("size", cells.len());
                    if harvest.push(item.label(row.with("other", &set.other))).is_break() {
                        break;
                    }
                }
                Ok(())
            },
        )?;
        Ok(())
    })
}
