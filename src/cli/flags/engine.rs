//! Flags that choose an engine.

use super::encoding::{EncodingArgs, one_of};
use crate::cli::status::Failure;
use cluesat::engine::{EngineKind, EngineName, EngineOptions, command_words};

#[derive(clap::Args)]
#[command(next_help_heading = "Engine")]
pub struct SolverArgs {
    /// Which solver answers
    #[arg(long, value_name = "ENGINE", default_value = "auto", value_parser = one_of(EngineName::ALL, EngineName::name))]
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
        self.solver.options()?.encoding_with(self.encoding.sat_options()).ok_or_else(|| {
            Failure::error(
                "--encoding, --amo, --sums, --clues and --keep-duplicates need a SAT engine, \
                 such as --engine varisat",
            )
        })
    }
}
