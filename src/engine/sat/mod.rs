//! Engines that hand the encoder's formulas to a SAT solver.
//!
//! No model is believed until it has been decoded and checked against the puzzle.
//!
//! ```
//! use cluesat::cnf::Amo;
//! use cluesat::encode::Encoding;
//! use cluesat::engine::{EngineKind, EngineOptions};
//! use cluesat::model::{Budget, Puzzle, Rules};
//!
//! // Or `EngineKind::Command(vec!["kissat".into(), "-q".into()])`.
//! let mut options = EngineOptions::new(EngineKind::Varisat);
//! options.sat.encoding = Some(Encoding::Triad);
//! options.sat.amo = Some(Amo::Product);
//! let mut engine = options.build(&Budget::with_timeout(std::time::Duration::from_secs(60)))?;
//! let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
//! assert_eq!(engine.check(&puzzle)?.name(), "unique");
//! assert!(engine.take_effort().iter().any(|counter| counter == ("sat_calls", 2)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "cadical")]
mod cadical;
mod command;
mod confirm;
mod driver;
mod inference;
pub(crate) mod process;
mod varisat;

use std::rc::Rc;

pub(super) use self::command::digest;
pub(super) use self::varisat::VERSION as VARISAT_VERSION;
pub use self::varisat::Varisat;
use super::{Effort, Engine, EngineError};
use crate::cnf::{Amo, ClauseSink, Lit, Model};
use crate::encode::{ClueMode, EncodeOptions, Encoding, SharedEncode, SumEncoding, VariableMap};
use crate::model::Budget;
use command::{Outside, Program};
use confirm::Confirmed;
use driver::SatEngine;
use inference::Guessless;

type Built = Result<Box<dyn Engine>, EngineError>;

/// How a SAT engine encodes puzzles. What is `None` is left to the engine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SatOptions {
    /// Which constraints state the rules.
    pub encoding: Option<Encoding>,
    /// How "at most one" becomes clauses.
    pub amo: Option<Amo>,
    /// How clues enter. Unless they are to be reduced, many checks in one grid share a solver,
    /// with the clues as assumptions.
    pub clues: Option<ClueMode>,
    /// Whether pairwise clauses repeat for cells that share several regions.
    pub keep_duplicates: bool,
    /// How sums become clauses.
    pub sums: Option<SumEncoding>,
    /// An encoding of your own, in place of all the above. Each model is checked, but "no further
    /// solution" is only as true as the encoding is [complete](crate::validate).
    pub encoder: Option<SharedEncode>,
}

impl SatOptions {
    /// The options for the encoder, with `clues` and the defaults for whatever is left open.
    pub fn encode_options(&self, clues: ClueMode) -> EncodeOptions {
        EncodeOptions {
            encoding: self.encoding.unwrap_or_default(),
            amo: self.amo.unwrap_or_default(),
            clues: self.clues.unwrap_or(clues),
            keep_duplicates: self.keep_duplicates,
            sums: self.sums.unwrap_or_default(),
        }
    }
}

/// An incremental SAT solver.
trait Backend: ClauseSink {
    /// A model of the clauses so far in which the assumptions hold, if there is one.
    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Model>, EngineError>;

    /// Hears which are the cell variables, once the formula is loaded.
    fn learn_map(&mut self, _: &VariableMap) {}

    /// Adds the work done since the last call to `effort`.
    fn report(&mut self, effort: &mut Effort);
}

/// The name and version of the embedded CaDiCaL, if this build has it.
pub(super) fn cadical_version() -> Option<String> {
    #[cfg(feature = "cadical")]
    return Some(format!("CaDiCaL {}", cadical_sys::CaDiCal::version()));
    #[cfg(not(feature = "cadical"))]
    None
}

pub(super) fn on_varisat(options: &SatOptions, budget: &Budget) -> Box<dyn Engine> {
    let own = budget.clone();
    SatEngine::boxed(options, budget, move || Varisat::new(&own))
}

#[cfg(feature = "cadical")]
pub(super) fn on_cadical(options: &SatOptions, budget: &Budget) -> Built {
    let own = budget.clone();
    Ok(SatEngine::boxed(options, budget, move || cadical::Cadical::new(&own)))
}

#[cfg(not(feature = "cadical"))]
pub(super) fn on_cadical(_: &SatOptions, _: &Budget) -> Built {
    Err(EngineError::Failed(
        "this build has no CaDiCaL: build with `--features cadical`, which needs a C++ compiler, \
         or run an installed one with `--solver-cmd cadical`"
            .into(),
    ))
}

/// An outside solver, whose "unsatisfiable" is confirmed by `referee` if there is one.
pub(super) fn on_command(
    words: &[String],
    referee: Option<Box<dyn Engine>>,
    options: &SatOptions,
    budget: &Budget,
) -> Built {
    let (program, own) = (Rc::new(Program::new(words)?), budget.clone());
    let solver = SatEngine::boxed(options, budget, move || Outside::new(&program, &own));
    Ok(match referee {
        Some(referee) => Box::new(Confirmed { solver, referee }),
        None => solver,
    })
}

/// Unit propagation alone, or with failed literals if it `probes`.
pub(super) fn on_inference(probes: bool, options: &SatOptions, budget: &Budget) -> Box<dyn Engine> {
    let own = budget.clone();
    SatEngine::boxed(options, budget, move || Guessless::new(probes, &own))
}
