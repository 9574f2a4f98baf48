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
mod process;
mod varisat;

use std::rc::Rc;

pub use self::varisat::Varisat;
use super::{Effort, Engine, EngineError, EngineKind, EngineOptions};
use crate::cnf::{Amo, ClauseSink, Lit, Model};
use crate::encode::{ClueMode, EncodeOptions, Encoding};
use crate::model::Budget;
use command::{Outside, Program};
use confirm::Confirmed;
use driver::SatEngine;
use inference::Inference;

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
}

impl SatOptions {
    /// The options for the encoder, with `clues` and the defaults for whatever is left open.
    pub(crate) fn encode_options(&self, clues: ClueMode) -> EncodeOptions {
        EncodeOptions {
            encoding: self.encoding.unwrap_or_default(),
            amo: self.amo.unwrap_or_default(),
            clues: self.clues.unwrap_or(clues),
            keep_duplicates: self.keep_duplicates,
        }
    }
}

/// An incremental SAT solver.
trait Backend: ClauseSink {
    /// A model of the clauses so far in which the assumptions hold, if there is one.
    fn solve(&mut self, assumptions: &[Lit]) -> Result<Option<Model>, EngineError>;

    /// Adds the work done since the last call to `effort`.
    fn report(&mut self, effort: &mut Effort);
}

/// The version of a solver that is not our own.
pub(super) fn version(kind: &EngineKind) -> Option<String> {
    match kind {
        EngineKind::Varisat => Some(varisat::VERSION.into()),
        #[cfg(feature = "cadical")]
        EngineKind::Cadical => Some(format!("CaDiCaL {}", cadical_sys::CaDiCal::version())),
        EngineKind::Command(words) => Some(command::digest(words).unwrap_or("unknown".into())),
        _ => None,
    }
}

pub(super) fn build(
    options: &EngineOptions,
    budget: &Budget,
) -> Result<Box<dyn Engine>, EngineError> {
    let (sat, own) = (&options.sat, budget.clone());
    Ok(match &options.kind {
        #[cfg(feature = "cadical")]
        EngineKind::Cadical => SatEngine::boxed(sat, move |_| cadical::Cadical::new(&own)),
        #[cfg(not(feature = "cadical"))]
        EngineKind::Cadical => {
            return Err(EngineError::Failed(
                "this build has no CaDiCaL: build with `--features cadical`, which needs a C++ \
                 compiler, or run an installed one with `--solver-cmd cadical`"
                    .into(),
            ));
        }
        EngineKind::Command(words) => {
            let program = Rc::new(Program::new(words)?);
            let solver = SatEngine::boxed(sat, move |_| Outside::new(&program, &own));
            if options.trust_solver {
                return Ok(solver);
            }
            Box::new(Confirmed { solver, referee: EngineOptions::default().build(budget)? })
        }
        EngineKind::Propagation | EngineKind::Probing => {
            let probes = options.kind == EngineKind::Probing;
            SatEngine::boxed(sat, move |cell_variables| {
                Inference::new(cell_variables, probes, &own)
            })
        }
        _ => SatEngine::boxed(sat, move |_| Varisat::new(&own)),
    })
}
