//! Keeps text from a file mere text in what we write.

use std::borrow::Cow;
use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// Control codes, line breaks, marks that reorder text, and what XML cannot hold.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Makes text from a file safe for one line of a terminal or of a comment. Control codes, line
/// breaks and marks that reorder text are shown as escapes.
///
/// ```
/// assert_eq!(cluesat::format::printable("a\n\x1b[2J"), r"a\n\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let safe = |c: char| if is_unsafe(c) { c.escape_default().to_string() } else { c.into() };
    text.chars().map(safe).collect()
}

/// Writes compact JSON that is safe on a terminal: it also escapes the control codes that JSON
/// allows as they are.
pub fn write_json(out: impl Write, value: &(impl Serialize + ?Sized)) -> io::Result<()> {
    Ok(value.serialize(&mut Serializer::with_formatter(out, TerminalSafe))?)
}

struct TerminalSafe;

impl Formatter for TerminalSafe {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (at, c) in text.char_indices().filter(|&(_, c)| c > '~' && is_unsafe(c)) {
            write!(out, "{}\\u{:04x}", &text[written..at], u32::from(c))?;
            written = at + c.len_utf8();
        }
        out.write_all(&text.as_bytes()[written..])
    }
}

/// A field with a leading `'` if a spreadsheet would take it for a formula, or for such a guard.
pub(super) fn guarded(field: &str) -> String {
    if needs_guard(field) { format!("'{field}") } else { field.into() }
}

pub(super) fn unguarded(field: &str) -> &str {
    field.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(field)
}

fn needs_guard(field: &str) -> bool {
    field.trim_start_matches('\'').trim_start().starts_with(['=', '+', '-', '@'])
}
