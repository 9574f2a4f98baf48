//! The `search minimum` command.

use crate::cli::certify::{BoundProofs, CertifyArgs};
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::search::inputs::{Inputs, Item};
use crate::cli::search::scans::count_effort;
use crate::cli::search::{RunArgs, Search};
use crate::cli::status::{Failure, Outcome};
use cluesat::certificate::Certifier;
use cluesat::engine::EngineOptions;
use cluesat::jobs::{Row, Run};
use cluesat::model::{Budget, Cell, Grid, Stopped};
use cluesat::search::minimum::{Minimum, Progress, minimum};
use cluesat::search::scan::Scan;
use cluesat::symmetry::Groups;

/// Find the fewest clues that a grid needs, with a witness
///
/// A quick heuristic gives an upper bound, and exhaustive scans raise the lower bound to meet it.
/// If time runs out, both bounds are reported. A unique puzzle stands for its solution.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search minimum --timeout 600 grids.txt")]
pub struct Args {
    /// Scan without the help of automorphisms
    #[arg(long)]
    no_symmetry: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    certify: CertifyArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let engine = args.engine.options()?;
    let inputs = Inputs::read(&args.input, context)?.grids(&engine, context)?;
    let search = Search::new("minimum")
        .with_inputs(&inputs)
        .with("symmetry", !args.no_symmetry)
        .with("scan_version", Scan::VERSION);
    search.sharded(args.run.shard).run(context, &args.run.folder, |run| {
        args.certify.around(&engine, |certifier| {
            each_grid(run, context, &args, &inputs, &engine, certifier)
        })
    })
}

fn each_grid(
    run: &mut Run,
    context: &Context,
    args: &Args,
    inputs: &Inputs<Grid>,
    engine: &EngineOptions,
    certifier: Option<&Certifier>,
) -> Result<(), Failure> {
    let (first, shard) = (run.next_task()[0], run.shard());
    let mut groups = Groups::default();
    let mut outcome = Ok(());
    let own = || (0..).zip(&inputs.items).filter(|(index, _)| shard.owns(*index));
    let mut proofs = certifier.map(|to| BoundProofs::new(to, engine, context, own().count()));
    for (index, item) in own() {
        let grid = &item.value;
        if index < first {
            proofs.iter_mut().try_for_each(|proofs| proofs.again(run, index, grid))?;
            continue;
        }
        // Automorphisms only save work, so a grid whose time is up still gets its bounds.
        let automorphisms = (!args.no_symmetry)
            .then(|| groups.of(grid.rules()).automorphisms(grid, &context.budget).ok());
        let automorphisms = automorphisms.flatten().unwrap_or_default();
        let place = Place { index, count: inputs.items.len(), is_resumable: outcome.is_ok() };
        let budget = proofs.as_ref().map_or(context.budget.clone(), BoundProofs::search_budget);
        let mut found = bounds(run, &budget, engine, grid, &automorphisms, place)?;
        let certified = proofs.as_mut().map(|proofs| proofs.add(run, index, grid, &mut found));
        run.emit([index, 0, 0], &row(item, &found, certified.transpose()?))?;
        if found.exact().is_none() {
            outcome = Err(Stopped);
        }
        if outcome.is_ok() {
            count_effort(run.tally().group("stats"), found.stats);
            run.mark([index + 1, 0, 0], &())?;
            run.progress((index + 1) as f64 / inputs.items.len() as f64)?;
        }
    }
    Ok(outcome.and(proofs.map_or(Ok(()), |proofs| proofs.outcome))?)
}

/// Where a grid stands in the run.
#[derive(Clone, Copy)]
struct Place {
    index: u64,
    count: usize,
    /// Whether every grid before it is settled, so that the checkpoint is about this one.
    is_resumable: bool,
}

fn bounds(
    run: &mut Run,
    budget: &Budget,
    engine: &EngineOptions,
    grid: &Grid,
    automorphisms: &[Vec<Cell>],
    Place { index, count, is_resumable }: Place,
) -> Result<Minimum, Failure> {
    let resume = if is_resumable { run.state()?.unwrap_or_default() } else { Progress::default() };
    let mut recorded = Ok(());
    let found = minimum(grid, automorphisms, engine, budget, resume, &mut |progress| {
        if recorded.is_ok() && is_resumable {
            let Progress { lower, parts_done, parts, .. } = progress;
            let upper = progress.witness.as_ref().map_or(grid.rules().cell_count(), Vec::len);
            let text = format!(
                "grid {} of {count}: {lower} to {upper} clues, part {parts_done} of {parts}",
                index + 1
            );
            recorded = run.mark([index, 0, 0], progress).and_then(|()| run.message(&text));
            if recorded.is_err() {
                budget.cancel();
            }
        }
    });
    recorded?;
    Ok(found?)
}

fn row(item: &Item<Grid>, found: &Minimum, certified: Option<usize>) -> Row {
    let Minimum { lower, upper, witness, .. } = found;
    let row = Row::of_puzzle(witness).with("grid", &item.value).with("lower", lower);
    let row = row.with("upper", upper).with("minimum", found.exact());
    item.label(row.with("certified", certified))
}
