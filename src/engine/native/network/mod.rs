//! The constraints of some rules, and what follows from them before any puzzle is seen.

mod diagram;
mod diagrams;
mod extremes;
mod groups;
mod machines;
mod parts;
mod stated;
mod sums;

pub(super) use diagram::Diagram;
pub(super) use diagrams::Diagrams;
pub(super) use groups::Group;
pub(super) use parts::PlacedDiagram;
pub(super) use stated::Network;
