//! Puzzles as lines, framed grids, CSV and pictures, or as they were read.

pub mod grid;
pub mod header;
pub mod records;
pub mod rewrite;
