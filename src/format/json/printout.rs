//! Arrays as NumPy and PyTorch print them, which are JSON but for their wrapping and their numbers.

use crate::format::error::Fault;
use crate::format::source::Source;

/// The place of the array's first bracket, in a line such as `x = array([[0, 3,`.
pub(in crate::format) fn printout_start(head: &[u8]) -> Option<usize> {
    let head = &head[..head.len().min(64)];
    let call = &head[..memchr::memmem::find(head, b"([")?];
    let is_call = [&b"array"[..], b"Array", b"tensor"].iter().any(|name| call.ends_with(name));
    let is_prose = call.trim_ascii_start().starts_with(b"#") || call.contains(&b'"');
    (is_call && !is_prose).then_some(call.len() + 1)
}

/// Turns `5.` into `5` and single quotes into double ones. Tells whether `...` leaves cells out.
pub(super) fn to_json(array: &mut [u8]) -> bool {
    let (mut in_string, mut is_abridged) = (false, false);
    for at in 1..array.len() {
        match array[at] {
            b'\'' | b'"' => (array[at], in_string) = (b'"', !in_string),
            b'.' if in_string || array.get(at + 1).is_some_and(u8::is_ascii_digit) => {}
            b'.' if array[at - 1].is_ascii_digit() => array[at] = b' ',
            b'.' => is_abridged = true,
            _ => {}
        }
    }
    is_abridged
}

/// Moves past what follows the array, such as `, dtype=int8)`, which may be on the next line.
pub(super) fn pass_arguments(source: &mut Source) -> Result<(), Fault> {
    let Some(mut end) = source.line_end(0)? else { return Ok(()) };
    if matches!(source.window()[..end].trim_ascii(), b"" | b",") {
        end = source.line_end(end + 1)?.unwrap_or(end);
    }
    let rest = &source.window()[..end];
    // Brackets belong to the next array, and are left.
    let rest = &rest[..memchr::memchr(b'[', rest).unwrap_or(end)];
    if let Some(close) = memchr::memrchr(b')', rest) {
        let closers = rest[close..].iter().take_while(|byte| b")],".contains(byte)).count();
        source.pass(close + closers);
    }
    Ok(())
}
