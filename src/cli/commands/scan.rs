//! The `search scan` command.

use itertools::Itertools;

use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, InputArgs};
use crate::cli::search::inputs::{Inputs, Item};
use crate::cli::search::scans::{Scanner, Subject, automorphisms, scan_all};
use crate::cli::search::{RunArgs, Search};
use crate::cli::status::Outcome;
use cluesat::engine::EngineError;
use cluesat::jobs::{Harvest, Row};
use cluesat::model::{Budget, Cell, Grid, Puzzle};
use cluesat::search::scan::{Scan, ScanOptions};
use cluesat::symmetry::{Group, Groups};

/// Find every minimal puzzle of a grid
///
/// The search is exhaustive: if it is complete and prints nothing, there is no such puzzle.
/// A unique puzzle stands for its solution.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search scan --max-clues 4 1234341221434321")]
pub struct Args {
    /// Look only for puzzles of at most this many clues [default: no bound]
    #[arg(long, value_name = "K")]
    max_clues: Option<usize>,

    /// Print one puzzle of each class, leaving out its images under the grid's automorphisms
    #[arg(long)]
    classes: bool,

    /// Find the same puzzles without the help of automorphisms
    #[arg(long)]
    no_symmetry: bool,

    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let engine = args.engine.options()?;
    let inputs = Inputs::read(&args.input, context)?.grids(&engine, context)?;
    let search = Search::new("scan")
        .with_inputs(&inputs)
        .with("max_clues", args.max_clues)
        .with("classes", args.classes)
        .with("symmetry", !args.no_symmetry)
        .with("scan_version", Scan::VERSION);
    search.sharded(args.run.shard).run(context, &args.run.folder, |run| {
        run.tally().count("scans", 0).group("by_clues");
        run.tally().group("saved").big("puzzles", 0u8);
        let (shard, count) = (run.shard(), inputs.items.len());
        let is_shared = !shard.is_balanced_by(count as u64);
        let mut groups = Groups::default();
        let own = (0..).zip(&inputs.items).filter(|&(index, _)| is_shared || shard.owns(index));
        let subjects = own.map(|(index, item)| {
            let span = (index as f64 / count as f64, (index + 1) as f64 / count as f64);
            let group = groups.of(item.value.rules()).clone();
            let about = About { item, group, automorphisms: Vec::new() };
            Ok(Subject { id: [index, 0], span, is_shared, grid: item.value.clone(), about })
        });
        scan_all(run, context, &engine, &Puzzles { args: &args, budget: &context.budget }, subjects)
    })
}

struct About<'a> {
    item: &'a Item<Grid>,
    group: Group,
    automorphisms: Vec<Vec<Cell>>,
}

struct Puzzles<'a> {
    args: &'a Args,
    budget: &'a Budget,
}

impl<'a> Scanner for Puzzles<'a> {
    type About = About<'a>;

    fn options(&self, subject: &mut Subject<About>) -> Result<ScanOptions, EngineError> {
        let about = &mut subject.about;
        about.automorphisms = automorphisms(&about.group, &subject.grid, self.budget)?;
        let mut options = ScanOptions { max_clues: self.args.max_clues, ..ScanOptions::default() };
        if !self.args.no_symmetry {
            options.automorphisms = about.automorphisms.clone();
        }
        Ok(options)
    }

    fn count(&self, _: &Subject<About>, harvest: &mut Harvest) {
        harvest.tally.count("scans", 1);
    }

    /// The least puzzle of an orbit stands for its class, however the scan came upon it.
    fn rows(
        &self,
        Subject { grid, about, .. }: &Subject<About>,
        puzzle: Puzzle,
        harvest: &mut Harvest,
    ) -> Result<Vec<Row>, EngineError> {
        let image = |map: &Vec<Cell>| grid.puzzle_of(puzzle.clues().map(|c| map[c.cell().index()]));
        let orbit = about.automorphisms.iter().map(image).chain([puzzle.clone()]);
        let orbit = orbit.sorted().dedup().collect_vec();
        let least = &orbit[0];
        let found = if self.args.no_symmetry { std::slice::from_ref(&puzzle) } else { &orbit };
        harvest.tally.group("saved").big("puzzles", found.len() - 1);
        let rows = found.iter().filter_map(|puzzle| {
            let row = Row::of_puzzle(puzzle).with("solution", grid);
            match (puzzle == least, self.args.classes) {
                (true, true) => Some(row.with("orbit", orbit.len().to_string())),
                (true, false) => Some(row),
                (false, true) => None,
                (false, false) => Some(row.with("image_of", least)),
            }
        });
        Ok(rows.map(|row| about.item.label(row)).collect())
    }
}
