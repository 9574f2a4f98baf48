//! Puzzles to and from text.
//!
//! A [`Reader`] takes three steps with no way back: bytes to text, one decision on the format, and
//! one parser for that format. Every part of an input is used, known to be harmless, or reported.
//! Where it can be read in two ways, the error names the option that settles it.
//! [`write_lines`], [`write_grids`] and [`write_csv`] write what it reads back, a [`RecordWriter`]
//! writes records as they were read, and [`svg_sheet`] draws.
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

mod detect;
mod draft;
mod error;
mod escape;
mod options;
mod parse;
mod reader;
mod record;
mod rules_file;
#[cfg(test)]
mod tests;
mod write;

pub use crate::model::alphabet::Alphabet;
pub use error::ReadError;
pub use escape::{printable, write_json};
pub use options::{Format, ReadOptions};
pub use reader::Reader;
pub use record::Record;
pub use rules_file::{read_rules, read_rules_file, read_rules_file_skipping};
pub use write::*;
