//! Flags that choose an engine.

use serde::{Deserialize, Serialize};

use super::encoding::EncodingArgs;
use crate::cli::status::Failure;
use cluesat::engine::sat::SatOptions;
use cluesat::engine::{EngineKind, EngineOptions};

#[derive(Clone, Copy, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum EngineName {
    /// The fastest for each puzzle; varisat if an encoding flag is given
    Auto,
    /// The solvers that need no formula
    Native,
    /// The plain backtracker
    Backtrack,
    /// The embedded SAT solver varisat
    Varisat,
    /// The embedded SAT solver CaDiCaL, in builds with `--features cadical`
    Cadical,
    /// Unit propagation alone, which gives `unknown` where it gets stuck
    Propagation,
    /// Unit propagation and failed literals alone
    Probing,
}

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

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct SolverArgs {
    /// Which solver answers
    #[arg(long, value_name = "ENGINE", default_value = "auto")]
    engine: EngineName,

    /// Use any DIMACS solver. The command is split into words; no shell sees it
    ///
    /// The formula's path is appended, or takes the place of {input}. A solver that writes its
    /// answer to a file, as MiniSat does, gets that path in place of {result}.
    #[arg(long, value_name = "'PROGRAM ARGS'", conflicts_with = "engine")]
    solver_cmd: Option<String>,

    /// Take the solver's word for "unsatisfiable", instead of confirming it with the auto engine
    #[arg(long, requires = "solver_cmd")]
    trust_solver: bool,
}

impl SolverArgs {
    pub fn options(&self) -> Result<EngineOptions, Failure> {
        let mut options = EngineOptions::new(match &self.solver_cmd {
            Some(command) => EngineKind::Command(
                command_words(command)
                    .map_err(|cause| Failure::error(format_args!("--solver-cmd: {cause}")))?,
            ),
            None => self.engine.into(),
        });
        options.trust_solver = self.trust_solver;
        Ok(options)
    }
}

#[derive(clap::Args)]
pub struct EngineArgs {
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    encoding: EncodingArgs,
}

impl EngineArgs {
    pub fn options(&self) -> Result<EngineOptions, Failure> {
        let mut options = self.solver.options()?;
        options.sat = self.encoding.sat_options();
        if options.sat != SatOptions::default() && !options.kind.uses_encoder() {
            if options.kind != EngineKind::Auto {
                return Err(Failure::error(
                    "--encoding, --amo, --sums, --clues and --keep-duplicates need a SAT engine, \
                     such as --engine varisat",
                ));
            }
            options.kind = EngineKind::Varisat;
        }
        Ok(options)
    }
}

/// A solver's command line as a program and its arguments.
pub fn command_words(command: &str) -> Result<Vec<String>, String> {
    match shell_words::split(command) {
        Ok(words) if words.is_empty() => Err("the command names no program".into()),
        words => words.map_err(|cause| cause.to_string()),
    }
}
