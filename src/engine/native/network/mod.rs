//! The constraints of some rules, and what follows from them before any puzzle is seen.

mod diagram;
mod groups;
mod machines;
mod parts;
mod stated;
mod sums;

pub(super) use diagram::Diagram;
pub(super) use groups::Group;
pub(super) use stated::Network;
