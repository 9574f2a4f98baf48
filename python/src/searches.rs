//! The searches, which can keep their results in a folder.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use cluesat::format::Alphabet;
use cluesat::jobs::{
    Census, CensusMethod, Estimate, Grids, Hunt, Inputs, JobError, Merge, Minimum, Near, Pattern,
    ResultRow, Scan, Search, Shard, Storage, Unavoidable, Unsat,
};
use cluesat::model::Puzzle;
use cluesat::search::hunt::Goal;
use serde::Deserialize;

use crate::fields::Fields;
use crate::reporter::Ending;
use crate::request::{Call, Named, Proof};

/// The fields of rows that hold a board.
const BOARDS: [&str; 6] = ["puzzle", "solution", "canonical", "image_of", "grid", "other"];

#[derive(Clone, Deserialize)]
pub struct Searching {
    kind: Kind,
    out: Option<PathBuf>,
    shard: Option<Named<Shard>>,
    max_formulas: Option<usize>,
    #[serde(default)]
    stats: bool,
    /// Whether a census or a scan is only sampled for its time.
    #[serde(default)]
    estimate: bool,
}

/// Rules come as an empty board. Known puzzles are the second input.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Census(CensusRequest),
    Scan { max_clues: Option<usize>, classes: bool, symmetry: bool },
    Minimum { symmetry: bool, certify: Option<Proof> },
    Hunt { has_starts: bool, most: bool, hardest: bool, target: Option<usize>, count: NonZeroUsize },
    Near { remove: usize, add: usize },
    Pattern { minimal: bool },
    Unavoidable { max_size: usize },
    Grids {},
    Unsat {},
    Merge { shards: Vec<PathBuf> },
}

#[derive(Clone, Deserialize)]
struct CensusRequest {
    max_clues: Option<usize>,
    symmetry: bool,
    method: Option<Named<CensusMethod>>,
    pool: Option<usize>,
    certify: Option<Proof>,
}

impl Searching {
    pub fn run(self, mut call: Call) -> Ending {
        let (mut storage, call) = (Storage::default(), &mut call);
        (storage.folder, storage.stats) = (self.out, self.stats);
        storage.shard = self.shard.map(|shard| shard.0).unwrap_or_default();
        storage.max_formulas = self.max_formulas.unwrap_or(storage.max_formulas);
        match self.kind {
            Kind::Census(CensusRequest { max_clues, symmetry, method, pool, certify }) => {
                let mut census = Census::new(call.record()?.puzzle.rules());
                (census.max_clues, census.symmetry) = (max_clues, symmetry);
                census.certify = certify.map(Into::into);
                (census.method, census.pool) = (method.map(|named| named.0), pool);
                if self.estimate {
                    let method = census.method_for(call.settings, &storage)?;
                    census.method = Some(method);
                    return estimated(&census.estimate(call.settings)?, Some(method), call);
                }
                run(&census, &storage, call)
            }
            Kind::Scan { max_clues, classes, symmetry } => {
                let mut scan = Scan::new(inputs(call)?);
                (scan.max_clues, scan.classes, scan.symmetry) = (max_clues, classes, symmetry);
                if self.estimate {
                    return estimated(&scan.estimate(call.settings)?, None, call);
                }
                run(&scan, &storage, call)
            }
            Kind::Minimum { symmetry, certify } => {
                let mut minimum = Minimum::new(inputs(call)?);
                (minimum.symmetry, minimum.certify) = (symmetry, certify.map(Into::into));
                run(&minimum, &storage, call)
            }
            Kind::Hunt { has_starts, most, hardest, target, count } => {
                let mut hunt = if has_starts {
                    Hunt::from_starts(inputs(call)?)
                } else {
                    Hunt::new(call.record()?.puzzle.rules())
                };
                hunt.goal = match (most, hardest) {
                    (true, _) => Goal::Most,
                    (_, true) => Goal::Hardest,
                    _ => Goal::Fewest,
                };
                (hunt.target, hunt.count, hunt.known) = (target, count, inputs(call)?);
                run(&hunt, &storage, call)
            }
            Kind::Near { remove, add } => {
                let mut near = Near::new(inputs(call)?, remove, add);
                near.known = inputs(call)?;
                run(&near, &storage, call)
            }
            Kind::Pattern { minimal } => {
                let mut pattern = Pattern::new(inputs(call)?);
                (pattern.minimal, pattern.known) = (minimal, inputs(call)?);
                run(&pattern, &storage, call)
            }
            Kind::Unavoidable { max_size } => {
                run(&Unavoidable::new(inputs(call)?, max_size), &storage, call)
            }
            Kind::Grids {} => run(&Grids::new(call.record()?.puzzle.rules()), &storage, call),
            Kind::Unsat {} => run(&Unsat::new(call.record()?.puzzle.rules()), &storage, call),
            Kind::Merge { shards } => run(&Merge::new(shards), &storage, call),
        }
    }
}

/// The next input, read whole. One that was not given is empty.
fn inputs(call: &mut Call) -> Result<Inputs, JobError> {
    let Some(mut source) = call.optional()? else { return Ok(Inputs::default()) };
    Ok(Inputs::read(&mut source, &call.settings.budget)?)
}

fn run(search: &impl Search, storage: &Storage, call: &Call) -> Ending {
    let observer =
        &mut call.reporter.observer(|row: ResultRow, alphabet| vec![fields(&row, alphabet)]);
    Ok(search.run_rows(call.settings, storage, observer)?.as_json().clone())
}

fn estimated(estimate: &Estimate, method: Option<CensusMethod>, call: &Call) -> Ending {
    let fields = Fields::default().json("seconds", estimate.seconds).json("low", estimate.low);
    let fields = fields.json("high", estimate.high).json("samples", estimate.samples);
    call.reporter.answer(fields.json("method", method.map(CensusMethod::name)))
}

fn fields(row: &ResultRow, alphabet: Alphabet) -> Fields {
    row.fields().iter().fold(Fields::new(alphabet), |fields, (key, value)| {
        let text = value.as_str().filter(|_| BOARDS.contains(&key.as_str()));
        match text.and_then(|text| Puzzle::parse(row.rules(), text).ok()) {
            Some(board) => fields.puzzle(key, board),
            None => fields.json(key, value),
        }
    })
}
