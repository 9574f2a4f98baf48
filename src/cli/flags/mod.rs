//! Groups of flags that several commands share, and the settings that they become.

mod certify;
mod common;
mod encoding;
mod engine;
pub mod input;
mod stats;
pub mod unused;

pub use certify::CertifyArgs;
pub use common::CommonArgs;
pub use encoding::{EncodingArgs, one_of};
pub use engine::{EngineArgs, SolverArgs};
pub use input::{Input, InputArgs, RulesArgs};
pub use stats::StatsArgs;
