//! The `search census` command.

mod grids;

use itertools::Itertools;
use num_bigint::BigUint;

use self::grids::{Share, every_grid, one_of_each};
use crate::cli::certify::{self, CertifyArgs};
use crate::cli::context::Context;
use crate::cli::flags::{EngineArgs, RulesArgs};
use crate::cli::search::scans::{Scanner, Subject, automorphisms, scan_all};
use crate::cli::search::{RunArgs, Search};
use crate::cli::status::Outcome;
use cluesat::certificate::Certifier;
use cluesat::engine::EngineError;
use cluesat::jobs::{Harvest, Row};
use cluesat::model::{Budget, Puzzle};
use cluesat::search::grids::GridClasses;
use cluesat::search::scan::{Scan, ScanOptions};
use cluesat::symmetry::Group;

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
        args.certify.around(&engine, |certifier| {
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
