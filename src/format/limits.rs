//! The limits that keep a hostile or mistaken input from exhausting time or memory.
//!
//! [`Rules`] holds the limits on board size and region count.

use crate::model::Rules;

/// The most bytes in a line of text.
pub(super) const LINE_LENGTH: usize = 16 << 20;
/// The most unpacked bytes in a record, counted with whatever was skipped on the way to it.
pub(super) const RECORD_SIZE: usize = 32 << 20;
/// The most lines, JSON values or XML tags that may be skipped on the way to a record.
pub(super) const SKIPPED_LINES: usize = 1_000_000;
/// The most levels of brackets in JSON, or of elements in XML.
pub(super) const NESTING: usize = 32;
/// The most fields in a row of a table, a JSON object or an XML tag.
pub(super) const FIELDS: usize = 1_000_000;
/// The most characters in the packed part of an f-puzzles link.
pub(super) const LINK_LENGTH: usize = 32 << 10;
/// The most records in a row that may be unreadable.
pub(super) const FAULTS_IN_A_ROW: usize = 10_000;

/// The lines of the largest grid with a rule between each two rows.
pub(super) const GRID_LINES: usize = 2 * Rules::MAX_SIZE + 1;

pub(super) fn line_too_long() -> String {
    format!("the line is over the limit on line length, {} MiB", LINE_LENGTH >> 20)
}

pub(super) fn record_too_large() -> String {
    format!("no record ends within the limit on unpacked record size, {} MiB", RECORD_SIZE >> 20)
}

pub(super) fn too_many_fields() -> String {
    format!("the record is over the limit on fields, {FIELDS}")
}

pub(super) fn nested_too_deeply() -> String {
    format!("the record is over the limit on nesting, {NESTING} levels")
}
