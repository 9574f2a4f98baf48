//! The `#` lines that carry what a board cannot say for itself.

use std::io::{self, Write};

use crate::format::{Alphabet, printable};
use crate::model::Rules;

/// The header that leaves the rules to the length of each line, as at the start of a file.
const DEFAULT_HEADER: &str = "# rules: default";

/// Whether a line alone would not read back as a puzzle of these rules and this kind.
pub fn needs_header(rules: &Rules, pencilmarks: bool) -> bool {
    // These are the lengths that are both a square and a cube, in their less usual meaning.
    !rules.is_default() || rules.size() == if pencilmarks { 4 } else { 27 }
}

/// The `#` line that states the rules for the lines after it, up to the next such line.
pub fn header_line(rules: &Rules, pencilmarks: bool) -> String {
    if !needs_header(rules, pencilmarks) {
        return DEFAULT_HEADER.into();
    }
    format!("# rules: {}", serde_json::json!(rules))
}

/// The `#` line that states the alphabet of the next board, for when it is not
/// [evident](Alphabet::is_evident).
pub fn alphabet_line(alphabet: Alphabet, size: usize) -> String {
    format!("# alphabet: {}", alphabet.name(size))
}

/// The `#` line that names the next board.
pub fn name_line(name: &str) -> String {
    format!("# name: {}", printable(name))
}

/// The rules of the last board that was written, and whether it was pencilmarks.
#[derive(Debug, Default)]
pub struct Standing(Option<(Rules, bool)>);

impl Standing {
    /// Writes a `# rules:` line if the next board needs one. A change of size alone does, since
    /// a shorter line could otherwise be one that was cut.
    pub fn announce(&mut self, mut out: impl Write, rules: &Rules, marks: bool) -> io::Result<()> {
        match self.0.replace((rules.clone(), marks)) {
            Some((last, were_marks)) if last == *rules && were_marks == marks => Ok(()),
            None if !needs_header(rules, marks) => Ok(()),
            _ => writeln!(out, "{}", header_line(rules, marks)),
        }
    }
}
