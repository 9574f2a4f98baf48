//! The `search census` command.

use std::ops::ControlFlow;

use itertools::{Either, Itertools};
use num_bigint::BigUint;

use crate::certificate::Certifier;
use crate::cli::certify::{self, CertifyArgs};
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, RulesArgs};
use crate::cli::search::scans::{Scanner, Subject, automorphisms, scan_all};
use crate::cli::search::{RunArgs, Search};
use crate::cli::status::Outcome;
use crate::engine::{EngineError, EngineKind, EngineOptions};
use crate::model::{Budget, Grid, Puzzle, Rules};
use crate::run::{Harvest, Row, Shard};
use crate::search::grids::GridClasses;
use crate::search::scan::{Scan, ScanOptions};
use crate::symmetry::Group;

/// The most classes of grid that are listed ahead of their scans.
const BATCH: usize = 256;

/// Find every class of minimal puzzle of some rules
///
/// Scans one grid of each class, and prints the canonical form of each class of puzzle. The summary
/// counts the puzzles over all grids.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cluesat search census --size 6 --max-clues 8 --out results")]
#[command(mut_arg("certify", |arg| arg.requires("max_clues").conflicts_with("shard")))]
pub struct Args {
    /// Look only for puzzles of at most this many clues [default: no bound]
    #[arg(long, value_name = "K")]
    max_clues: Option<usize>,

    /// Find the same puzzles by scanning every grid whose first row is in order
    #[arg(long)]
    no_symmetry: bool,

    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    engine: EngineArgs,
    #[command(flatten)]
    certify: CertifyArgs,
}

pub fn run(args: Args, context: &Context) -> Outcome {
    let (rules, engine, budget) = (args.rules.rules()?, args.engine.options()?, &context.budget);
    engine.build(budget)?;
    if args.certify.is_wanted() {
        certify::unless_stopped(Certifier::allows_census(&rules, budget), "--certify")?;
    }
    let search = Search::new("census")
        .with_rules(&rules)
        .with("max_clues", args.max_clues)
        .with("symmetry", !args.no_symmetry)
        .with("scan_version", Scan::VERSION)
        .with("grids_version", GridClasses::VERSION);
    search.sharded(args.run.shard).run(context, &args.run.folder, |run| {
        run.tally().big("grids", 0u8).count("classes", 0).count("scans", 0).group("by_clues");
        run.tally().group("saved").big("scans", 0u8).big("puzzles", 0u8);
        let relabellings = (1..=rules.size()).map(BigUint::from).product();
        let census = Census { args: &args, group: Group::of(&rules), relabellings, budget };
        args.certify.around(|certifier| {
            if args.no_symmetry {
                let grids = every_grid(&rules, &census, run.shard());
                scan_all(run, context, &engine, &census, grids)?;
            } else if !run.is_complete() {
                let classes = GridClasses::new(&census.group, budget)?;
                let grids = one_of_each(&classes, run.next_task()[0], run.shard(), budget);
                scan_all(run, context, &engine, &census, grids)?;
            }
            certifier.zip(args.max_clues).map_or(Ok(()), |(certifier, max_clues)| {
                certify::census(certifier, run, &rules, max_clues, &engine, budget)
            })
        })
    })
}

/// What a scanned grid stands for.
struct Share {
    grids: BigUint,
    is_canonical: bool,
}

type Subjects = Result<Subject<Share>, EngineError>;

fn one_of_each(
    classes: &GridClasses,
    first_part: u64,
    shard: Shard,
    budget: &Budget,
) -> impl Iterator<Item = Subjects> + Send {
    let parts = classes.parts() as u64;
    let is_shared = !shard.is_balanced_by(parts);
    let own = (first_part..parts).filter(move |&part| is_shared || shard.owns(part));
    own.flat_map(move |part| {
        let mut listed = 0;
        classes.batches(part as usize, BATCH, budget).flat_map(move |batch| {
            let batch = match batch {
                Ok(batch) => batch,
                Err(stopped) => return Either::Left(std::iter::once(Err(stopped.into()))),
            };
            let first = listed;
            listed += batch.len() as u64;
            let done =
                move |index: u64| (part as f64 + index as f64 / listed as f64) / parts as f64;
            Either::Right((first..).zip(batch).map(move |(index, class)| {
                let about = Share { grids: class.orbit, is_canonical: true };
                let span = (done(index), done(index + 1));
                Ok(Subject { id: [part, index], span, is_shared, grid: class.grid, about })
            }))
        })
    })
}

/// The grids whose first row is in order, as the plain backtracker lists them on its own thread.
fn every_grid(
    rules: &Rules,
    census: &Census,
    shard: Shard,
) -> impl Iterator<Item = Subjects> + Send {
    let mut first_row = Puzzle::empty(rules);
    let clues = rules.cells().zip(rules.digits());
    clues.for_each(|(cell, digit)| first_row.add(crate::model::Clue::Given(cell, digit)));
    let (sender, receiver) = std::sync::mpsc::sync_channel(64);
    let budget = census.budget.clone();
    std::thread::spawn(move || {
        let send = |item| sender.send(item).map_or(ControlFlow::Break(()), ControlFlow::Continue);
        let engine = EngineOptions::new(EngineKind::Backtrack).build(&budget);
        let listed =
            engine.and_then(|mut e| e.enumerate(&first_row, &mut |grid| send(Ok(Some(grid)))));
        let _ = send(listed.map(|()| None));
    });
    // Only the lister's own word ends the list, so that its death is never taken for the end.
    let next = move || {
        receiver
            .recv()
            .unwrap_or(Err(EngineError::Failed("the grid lister died".into())))
            .transpose()
    };
    let own = (0..).zip(std::iter::from_fn(next));
    own.filter(move |(index, grid)| grid.is_err() || shard.owns(*index)).map(|(index, grid)| {
        let grid: Grid = grid?;
        let is_canonical = census.group.grid_form(&grid, census.budget)? == grid;
        let about = Share { grids: census.relabellings.clone(), is_canonical };
        Ok(Subject { id: [index, 0], span: (0.0, 0.0), is_shared: false, grid, about })
    })
}

struct Census<'a> {
    args: &'a Args,
    group: Group,
    relabellings: BigUint,
    budget: &'a Budget,
}

impl Census<'_> {
    /// How many boards of an orbit the slow way would have met, but the one that we did.
    fn saved(&self, orbit: &BigUint) -> BigUint {
        if self.args.no_symmetry { BigUint::ZERO } else { orbit / &self.relabellings - 1u8 }
    }
}

impl Scanner for Census<'_> {
    type About = Share;

    fn options(&self, subject: &mut Subject<Share>) -> Result<ScanOptions, EngineError> {
        let mut options = ScanOptions { max_clues: self.args.max_clues, ..ScanOptions::default() };
        if !self.args.no_symmetry {
            options.automorphisms = automorphisms(&self.group, &subject.grid, self.budget)?;
        }
        Ok(options)
    }

    fn count(&self, Subject { about, .. }: &Subject<Share>, Harvest { tally, .. }: &mut Harvest) {
        tally.big("grids", about.grids.clone()).count("classes", about.is_canonical.into());
        tally.count("scans", 1).group("saved").big("scans", self.saved(&about.grids));
    }

    fn rows(
        &self,
        subject: &Subject<Share>,
        puzzle: Puzzle,
        harvest: &mut Harvest,
    ) -> Result<Vec<Row>, EngineError> {
        let canonical = self.group.canonical(&puzzle, self.budget)?;
        // The slow way meets a class many times, but its form, up to relabelling, just once.
        if self.args.no_symmetry && !is_relabelling(&puzzle, &canonical.form) {
            return Ok(Vec::new());
        }
        let orbit = self.group.orbit(&canonical);
        harvest.tally.group("saved").big("puzzles", self.saved(&orbit));
        let solution = canonical.map.apply_to_grid(&subject.grid);
        let row = Row::of_puzzle(&canonical.form).with("solution", solution);
        Ok(vec![row.with("orbit", orbit.to_string())])
    }
}

fn is_relabelling(a: &Puzzle, b: &Puzzle) -> bool {
    let pairs =
        a.clues().zip(b.clues()).map(|(a, b)| (a.digit(), b.digit())).unique().collect_vec();
    a.clue_cells() == b.clue_cells()
        && pairs.iter().map(|pair| pair.0).all_unique()
        && pairs.iter().map(|pair| pair.1).all_unique()
}
