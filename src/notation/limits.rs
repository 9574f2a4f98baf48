//! What keeps a mistaken input from exhausting memory, or from flooding a message.

use std::borrow::Cow;

/// The most levels of brackets, or of elements in XML.
pub const NESTING: usize = 32;
pub const TOO_DEEP: &str = "the record is over the limit on nesting, 32 levels";
/// The most fields in a row of a table, a JSON value or an XML tag.
pub const FIELDS: usize = 1_000_000;
pub const TOO_WIDE: &str = "the record is over the limit on fields, 1000000";

/// The start of a text from a file, in quotes, for a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clipped(text, 40))
}

pub fn clipped(text: &str, length: usize) -> Cow<'_, str> {
    match text.char_indices().nth(length) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}
