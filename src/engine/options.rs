//! Choosing an engine.

use serde::{Deserialize, Serialize};

use super::backtrack::Backtracker;
use super::sat::{self, SatOptions};
use super::{Engine, EngineError, native};
use crate::model::{Budget, names};

/// Which engine answers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// The fastest for each puzzle, which is a native solver at every size.
    #[default]
    Auto,
    /// The solvers that need no formula: bit-parallel on small boards, learning on large ones.
    Native,
    /// The plain backtracker.
    Backtrack,
    /// The embedded varisat.
    Varisat,
    /// The embedded CaDiCaL, in builds with the `cadical` feature.
    Cadical,
    /// Any DIMACS solver: a program and its arguments. The formula's path is appended, or takes the
    /// place of `{input}`. `{result}` stands for a file that the solver writes its answer to.
    Command(Vec<String>),
    /// Unit propagation alone. Where it gets stuck, it returns [`EngineError::Stopped`].
    Propagation,
    /// Unit propagation and failed literals alone. It can get stuck in the same way.
    Probing,
}

impl EngineKind {
    /// Whether it answers from the encoder's formulas, and so follows [`SatOptions`].
    pub fn uses_encoder(&self) -> bool {
        !matches!(self, Self::Auto | Self::Native | Self::Backtrack)
    }

    /// The solver's name and version, for the record of a measurement. Outside solvers have no
    /// common way to tell theirs, so they get the SHA-256 of their program.
    pub fn version(&self) -> String {
        let version = match self {
            Self::Varisat => Some(sat::VARISAT_VERSION.into()),
            Self::Cadical => sat::cadical_version(),
            Self::Command(words) => Some(sat::digest(words).unwrap_or("unknown".into())),
            _ => None,
        };
        version.unwrap_or_else(|| format!("cluesat {}", env!("CARGO_PKG_VERSION")))
    }
}

/// The kinds of engine that have a name in flags and specs: all but an outside solver.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[derive(strum::EnumMessage, strum::VariantArray, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "kebab-case")]
pub enum EngineName {
    /// The fastest for each puzzle; varisat if an encoding flag is given.
    Auto,
    /// The solvers that need no formula.
    Native,
    /// The plain backtracker.
    Backtrack,
    /// The embedded SAT solver varisat.
    Varisat,
    /// The embedded SAT solver CaDiCaL, in builds with `--features cadical`.
    Cadical,
    /// Unit propagation alone, which gives `unknown` where it gets stuck.
    Propagation,
    /// Unit propagation and failed literals alone.
    Probing,
}

names!(EngineName parsed as "engine");

impl From<EngineName> for EngineKind {
    fn from(name: EngineName) -> Self {
        match name {
            EngineName::Auto => Self::Auto,
            EngineName::Native => Self::Native,
            EngineName::Backtrack => Self::Backtrack,
            EngineName::Varisat => Self::Varisat,
            EngineName::Cadical => Self::Cadical,
            EngineName::Propagation => Self::Propagation,
            EngineName::Probing => Self::Probing,
        }
    }
}

/// A command line as a program and its arguments, split as a shell would but with nothing expanded.
///
/// # Errors
/// If a quote is not closed, or there is no word.
pub fn command_words(command: &str) -> Result<Vec<String>, String> {
    match shell_words::split(command) {
        Ok(words) if words.is_empty() => Err("the command names no program".into()),
        words => words.map_err(|cause| cause.to_string()),
    }
}

/// A recipe for an engine. Threads share the recipe, and each builds its own engine.
///
/// ```
/// use cluesat::engine::{EngineKind, EngineOptions};
/// use cluesat::model::{Budget, Puzzle, Rules};
///
/// let options = EngineOptions::new(EngineKind::Backtrack);
/// assert!(options.kind.version().starts_with("cluesat "));
/// let empty = Puzzle::empty(&Rules::classic(4)?);
/// let worker = std::thread::spawn(move || options.build(&Budget::unlimited())?.solve(&empty));
/// assert!(worker.join().unwrap()?.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EngineOptions {
    /// Which engine.
    pub kind: EngineKind,
    /// How a SAT engine encodes puzzles.
    pub sat: SatOptions,
    /// Whether an outside solver's "unsatisfiable" is believed without [`EngineKind::Auto`] confirming it.
    pub trust_solver: bool,
}

impl EngineOptions {
    /// The default options for one kind of engine.
    pub fn new(kind: EngineKind) -> Self {
        Self { kind, ..Self::default() }
    }

    /// These options with some choices of encoding. Any choice turns [`EngineKind::Auto`] into varisat,
    /// and gives `None` for another engine that has no formulas.
    pub fn encoding_with(self, sat: SatOptions) -> Option<Self> {
        let kind = match self.kind {
            kind if sat == SatOptions::default() || kind.uses_encoder() => kind,
            EngineKind::Auto => EngineKind::Varisat,
            _ => return None,
        };
        Some(Self { kind, sat, ..self })
    }

    /// Builds an engine that stops when `budget` is spent.
    ///
    /// # Errors
    /// If the program of an outside solver is not found, or this build has no CaDiCaL.
    pub fn build(&self, budget: &Budget) -> Result<Box<dyn Engine>, EngineError> {
        match &self.kind {
            EngineKind::Auto | EngineKind::Native => Ok(native::build(budget)),
            EngineKind::Backtrack => Ok(Box::new(Backtracker::new(budget))),
            EngineKind::Varisat => Ok(sat::on_varisat(&self.sat, budget)),
            EngineKind::Cadical => sat::on_cadical(&self.sat, budget),
            EngineKind::Command(words) => {
                let referee = (!self.trust_solver).then(|| Self::default().build(budget));
                sat::on_command(words, referee.transpose()?, &self.sat, budget)
            }
            EngineKind::Propagation => Ok(sat::on_inference(false, &self.sat, budget)),
            EngineKind::Probing => Ok(sat::on_inference(true, &self.sat, budget)),
        }
    }
}
