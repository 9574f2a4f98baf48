//! From what a parser finds to a record: the choice among fields, the rules and the solution.

mod columns;
pub mod entries;
mod fields;
mod keys;
mod pairing;
mod sink;
mod stated;

pub use columns::Columns;
pub use fields::{imported, rank};
pub use keys::{Role, names_a_rule};
pub use pairing::Label;
pub use sink::{Draft, Drafted, JIGSAW_MAP, Sink};
pub use stated::{rules_in, rules_of};
