//! The one tolerant parser of boards: cells among spaces, commas, frames and brackets.

pub mod board;
pub mod field;
pub mod grid;
pub mod literal;
pub mod row;
pub mod tidy;
pub mod values;
