//! The third step: a parser for each format.

mod block;
pub mod code;
pub mod comment;
mod data_frame;
pub mod json;
mod line;
pub mod table;
pub mod text;
pub mod whole;
pub mod words;
pub mod xml;

use super::draft::Sink;
use crate::store::Text;

/// Whether the input goes on. An error ends it.
pub type Step = std::io::Result<bool>;

pub trait Parser: Send {
    /// Reads a line, a row, a value or a tag.
    fn step(&mut self, sink: &mut Sink) -> Step;

    fn source(&mut self) -> &mut Text;

    /// Hands in what is still held.
    fn finish(&mut self, _: &mut Sink) {}
}
