//! Splits with no leak.

use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rustc_hash::FxHashMap;

use super::{Parts, each_record};
use crate::engine::{Engine, Verdict};
use crate::format::{Alphabet, Record};
use crate::jobs::observer::stop_if;
use crate::jobs::{Chunk, JobError, Observer, Settings, Source, fresh_seed, unfit_record};
use crate::model::{Budget, Puzzle, Stopped};
use crate::search::audit::{Fingerprint, Fingerprinter, Ledger};
use crate::search::rate::{RateOptions, Rated, rate_batch};

/// Deals the records of a set to parts, so that no class is in two. It reads the set once.
///
/// ```
/// use std::ops::ControlFlow;
/// use cluesat::jobs::{self, Settings, Split};
/// use cluesat::model::{Puzzle, Rules};
///
/// let rules = Rules::classic(4)?;
/// let set = ["..1.3.....32....", "..2.3.....31....", "1234341221......"];
/// let mut set = jobs::puzzles(set.map(|text| Puzzle::parse(&rules, text).unwrap()));
/// let mut parts = Vec::new();
/// Split::new("train=0.5,test=0.5".parse()?).run(&mut set, &Settings::default(), &mut |(_, part)| {
///     parts.push(part);
///     ControlFlow::Continue(())
/// })?;
/// assert!(parts[0] == parts[1] && parts[1] != parts[2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Split {
    /// The parts.
    pub parts: Parts,
    /// Whether unique puzzles whose solutions are of one class stay together too.
    pub by_grid: bool,
    /// What each part is to have its share of every value of.
    pub strata: Option<Strata>,
}

/// What a split is stratified by. Puzzles that are not unique are a stratum for each verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strata {
    /// A [field](Record::field) of the records.
    Column(String),
    /// The depth.
    Depth,
    /// The depth and the braid rating.
    Braid,
    /// The size of the backdoor.
    Backdoor,
}

impl Split {
    /// A split that keeps classes together, and nothing else.
    pub fn new(parts: Parts) -> Self {
        Self { parts, by_grid: false, strata: None }
    }

    /// Shows every record in order, with the place of its part among the [names](Parts::names).
    ///
    /// # Errors
    /// If a record cannot be read or has no stratum, the engine fails, or the job is stopped.
    pub fn run(
        &self,
        set: &mut dyn Source,
        settings: &Settings,
        observer: &mut dyn Observer<(Record, usize)>,
    ) -> Result<(), JobError> {
        let seed = settings.seed.unwrap_or_else(fresh_seed);
        observer.begin(Some(seed), Alphabet::default());
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let mut groups = Ledger::<u32>::default();
        let mut strata = FxHashMap::<String, Vec<u64>>::default();
        each_record(
            set,
            settings,
            |own| Ok((own.build_engine()?, Fingerprinter::of_classes())),
            |(engine, prints), chunk, own| {
                let groups = self.groups(engine.as_mut(), prints, chunk, &own.budget)?;
                let strata = self.strata(engine.as_mut(), chunk, &own.budget)?;
                Ok(groups.into_iter().zip(strata).collect())
            },
            |record, (group, stratum)| {
                let counts =
                    strata.entry(stratum).or_insert_with(|| vec![0; self.parts.names().len()]);
                let part = groups.find(group).map(|met| met.of as usize).unwrap_or_else(|| {
                    let part = self.parts.deal(counts, &mut rng);
                    groups.enter(group, part as u32);
                    part
                });
                counts[part] += 1;
                stop_if(observer.result((record, part)))
            },
        )
    }

    /// Isomorphs have isomorphic solutions, so the class of a grid holds whole classes of puzzles.
    fn groups(
        &self,
        engine: &mut dyn Engine,
        prints: &mut Fingerprinter,
        chunk: &Chunk,
        budget: &Budget,
    ) -> Result<Vec<Fingerprint>, JobError> {
        let puzzles = puzzles(chunk);
        let mut verdicts = self.by_grid.then(|| engine.check_batch(&puzzles)).into_iter().flatten();
        let group = |puzzle| match verdicts.next().transpose()? {
            Some(Verdict::Unique(grid)) => Ok(prints.of(&grid.to_puzzle(), budget)?),
            _ => Ok(prints.of(puzzle, budget)?),
        };
        puzzles.iter().copied().map(group).collect()
    }

    fn strata(
        &self,
        engine: &mut dyn Engine,
        chunk: &Chunk,
        budget: &Budget,
    ) -> Result<Vec<String>, JobError> {
        let unfit = |record, cause: String| unfit_record(&chunk.source, record, cause).into();
        let options = match &self.strata {
            None => return Ok(vec![String::new(); chunk.records.len()]),
            Some(Strata::Column(name)) => {
                let value = |record| match Record::field(record, name) {
                    Some(value) => Ok(value.trim().to_owned()),
                    None => {
                        Err(unfit(record, format!("there is no column {name:?} to stratify by")))
                    }
                };
                return chunk.records.iter().map(value).collect();
            }
            Some(by) => {
                RateOptions { braid: *by == Strata::Braid, backdoor: *by == Strata::Backdoor }
            }
        };
        let stratum = |(record, rated)| match rated? {
            Rated::Unique(rating) if !rating.is_complete => Err(Stopped.into()),
            Rated::Unique(rating) if options.backdoor => Ok(format!("{:?}", rating.backdoor)),
            Rated::Unique(rating) => Ok(format!("{} {:?}", rating.depth, rating.braid)),
            Rated::NotUnique(verdict) => Ok(verdict.name().to_owned()),
            Rated::Refused(cause) => Err(unfit(record, format!("it cannot be rated: {cause}"))),
        };
        let rated = rate_batch(engine, &puzzles(chunk), options, budget).into_iter();
        chunk.records.iter().zip(rated.map(|it| it.map_err(JobError::from))).map(stratum).collect()
    }
}

fn puzzles(chunk: &Chunk) -> Vec<&Puzzle> {
    chunk.records.iter().map(|record| &record.puzzle).collect_vec()
}
