//! Undoes what editors, web pages and terminals do to text.

use std::borrow::Cow;

/// A text with the ASCII symbol in place of each look-alike, and without invisible characters.
pub fn tidy(text: &str) -> Cow<'_, str> {
    if text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~' | b'\t' | b'\n')) {
        return text.into();
    }
    let mut tidied = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\x1b' if chars.next_if_eq(&'[').is_some() => {
                while chars.next_if(|c| matches!(c, '0'..='9' | ';')).is_some() {}
                chars.next_if(char::is_ascii_alphabetic);
            }
            '\0' | '\x1a' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => {}
            '…' => tidied.push_str("..."),
            _ => tidied.push(plain(c)),
        }
    }
    tidied.into()
}

/// Whether a line starts with cells that have `#` for a blank, as a banner or a comment does not.
pub fn has_hash_blanks(text: &str) -> bool {
    let end = text.find(|c| !matches!(c, '1'..='9' | '#' | ' ' | '|')).unwrap_or(text.len());
    let (cells, rest) = text.split_at(end);
    let words = cells.split([' ', '|']).filter(|word| !word.is_empty());
    let first = words.clone().next().unwrap_or_default();
    let is_row = rest.is_empty() && words.clone().all(|word| word.len() == first.len());
    let cells = if is_row { cells } else { first };
    let (blanks, digits) = (cells.matches('#').count(), cells.matches(char::is_numeric).count());
    blanks > 1
        && match blanks + digits {
            9 => is_row && digits > 0,
            count => count >= 16 && digits >= 4 && cells.trim_matches(['#', ' ']).contains('#'),
        }
}

fn plain(c: char) -> char {
    match c {
        '\t' | '\n' => c,
        '·' | '•' | '∙' | '⋅' | '‧' | '・' | '□' | '◦' => '.',
        '‐'..='―' | '−' => '-',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '│' | '┃' | '║' | '¦' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' => '|',
        // The rest of the box-drawing block: horizontal lines, corners and crossings.
        '\u{2500}'..='\u{257f}' => '=',
        // Full-width forms are ASCII at a fixed distance.
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}
