//! The `#` lines that carry what a board cannot say for itself.

use super::board::{Board, is_number};
use super::error::Fault;
use super::fields::board_in;
use super::sink::{Draft, Sink};
use super::stated::rules_in;
use super::{Alphabet, printable};
use crate::model::Rules;

/// The header that leaves the rules to the length of each line, as at the start of a file.
pub(super) const DEFAULT_HEADER: &str = "# rules: default";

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
pub(super) fn name_line(name: &str) -> String {
    format!("# name: {}", printable(name))
}

/// A comment that says something about the boards around it.
pub(super) enum Header<'a> {
    Rules(&'a str),
    Alphabet(&'a str),
    Name(&'a str),
    /// The solution of the board before it.
    Solution(&'a str),
}

impl<'a> Header<'a> {
    pub fn of(comment: &'a str) -> Option<Self> {
        Self::after_hash(comment.split_once('#')?.1)
    }

    pub fn after_hash(text: &'a str) -> Option<Self> {
        let (key, value) = text.split_once(':')?;
        let is = |name: &str| key.trim().eq_ignore_ascii_case(name);
        match value.trim() {
            value if is("rules") || is("variant") => Some(Self::Rules(value)),
            value if is("alphabet") => Some(Self::Alphabet(value)),
            value if is("name") => Some(Self::Name(value)),
            value if is("solution") && (is_number(value) || board_in(value).is_some()) => {
                Some(Self::Solution(value))
            }
            _ => None,
        }
    }

    pub fn apply(self, line: u64, sink: &mut Sink) {
        match self {
            Self::Rules(text) => {
                sink.set_rules(line, rules_in(text, !sink.options.rules.jigsaw.is_empty()))
            }
            Self::Alphabet(text) => match text.parse() {
                Ok(alphabet) => sink.next_alphabet = Some(alphabet),
                Err(cause) => sink.reject(Fault::at(line, cause)),
            },
            Self::Solution(text) => {
                sink.take_as_solution(
                    &Draft::new(line, stated_board(text)).named(Some("solution")),
                );
            }
            Self::Name(name) => sink.next_name = Some(name.into()).filter(|_| !name.is_empty()),
        }
    }
}

/// The board of a [`Header::Solution`], sound or damaged.
pub(super) fn stated_board(text: &str) -> Board {
    board_in(text).unwrap_or_else(|| Board::of_symbols(text))
}
