//! Puzzles to and from text.
//!
//! [`Reader`] tells the format from the content. Where an input can be read in two ways, or states
//! a rule that regions cannot express, it gives an error and never a guess.
//! [`write_lines`], [`write_grids`] and [`write_csv`] write what it reads back, and [`svg_sheet`] draws.
//!
//! ```
//! use cluesat::format::{ReadOptions, Reader, write_lines};
//!
//! let json = r#"{"title": "Tiny", "board": [[0,0,1,0], [3,0,0,0], [0,0,3,2], [0,0,0,0]]}"#;
//! let reader = Reader::new(json.as_bytes(), "tiny.json", &ReadOptions::default());
//! let records = reader.collect::<Result<Vec<_>, _>>()?;
//! let mut text = Vec::new();
//! write_lines(&mut text, &records)?;
//! assert_eq!(text, b"..1.3.....32.... # Tiny\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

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
mod limits;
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
pub use write::{as_givens, csv_header, csv_row, framed_grid};
pub use write::{svg_sheet, write_csv, write_grids, write_lines};
