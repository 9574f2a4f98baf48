//! From what a parser finds to a record: the choice among fields, the rules and the solution.

pub mod columns;
pub mod entries;
pub mod fields;
pub mod imported;
pub mod keys;
pub mod pairing;
pub mod sink;
pub mod stated;
