//! The third step: a parser for each format.

pub mod block;
pub mod clues;
pub mod comment;
pub mod data_frame;
pub mod json;
pub mod line;
pub mod table;
pub mod text;
pub mod xml;
