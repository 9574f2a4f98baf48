//! Puzzles to and from text.
//!
//! [`Reader`] tells the format from the content. Where an input can be read in two ways, or states
//! a rule that regions cannot express, it gives an error and never a guess.

mod alphabet;
mod board;
mod error;
mod escape;
mod fields;
mod fpuzzles;
mod header;
mod hodoku;
mod json;
mod keys;
pub mod limits;
mod pairing;
mod reader;
mod record;
mod rules_file;
mod sink;
mod solo;
mod source;
mod stated;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod unpack;
mod values;
mod write;
mod xml;

pub use alphabet::Alphabet;
pub use error::ReadError;
pub use escape::{printable, write_json};
pub use header::{alphabet_line, header_line, needs_header};
pub use reader::Reader;
pub use record::{Format, ReadOptions, Record};
pub use rules_file::{read_rules, read_rules_file};
pub use write::{as_givens, csv_header, csv_row, framed_grid, svg_sheet};
