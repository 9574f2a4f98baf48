//! The limits that keep a mistaken input from exhausting time or memory.

/// The most bytes in a line of text.
pub const LINE_LENGTH: usize = 16 << 20;
/// The most unpacked bytes in a record, counted with whatever was skipped on the way to it.
pub const RECORD_SIZE: usize = 32 << 20;
/// The most lines, JSON values or XML tags that may be skipped on the way to a record.
pub const SKIPPED_LINES: usize = 1_000_000;
/// The most levels of brackets, or of elements in XML.
pub const NESTING: usize = 32;
/// The most fields in a row of a table, a JSON value or an XML tag.
pub const FIELDS: usize = 1_000_000;
/// The most records in a row that may be unreadable.
pub const FAULTS_IN_A_ROW: usize = 10_000;

pub fn record_too_large() -> String {
    let limit = format!("{} MiB or {SKIPPED_LINES} lines", RECORD_SIZE >> 20);
    format!("no record ends within the limit on unpacked record size, {limit}")
}

pub fn too_many_fields() -> String {
    format!("the record is over the limit on fields, {FIELDS}")
}

pub fn nested_too_deeply() -> String {
    format!("the record is over the limit on nesting, {NESTING} levels")
}
