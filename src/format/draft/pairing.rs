//! Tells a solution that is printed under its puzzle from a puzzle of its own.
//!
//! A board is a solution if a label above or before it says so. Where solutions are wanted, so that
//! none goes unanswered, it is also one if it is full and keeps every clue of the puzzle right above
//! it. Once a file has shown such a pair, any full board under a puzzle is one.

use crate::format::alphabet::Alphabet;
use crate::format::cells::board::{Board, is_number};
use crate::format::cells::values::{Reading, Values};
use crate::model::Puzzle;

/// The words that may stand beside "solution" in a label.
const FILLERS: &[&str] = &[
    "board", "complete", "correct", "final", "for", "found", "full", "grid", "here", "is", "its",
    "key", "no", "of", "puzzle", "puzzles", "sudoku", "the", "to", "unique",
];

/// Words that announce a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// `Solution:`
    Plain,
    /// `Solution 2`, which may be that of an earlier puzzle.
    Numbered,
    /// `Solutions`, which holds for every full board up to the next puzzle.
    Heading,
}

impl Label {
    pub fn of(text: &str) -> Option<Self> {
        let text = text.trim_matches(|c: char| !c.is_alphanumeric());
        // With a separator it is the header of a table.
        if text.len() > 40 || text.contains([',', ';', '\t', '|']) {
            return None;
        }
        let text = text.to_ascii_lowercase();
        let (mut label, mut is_numbered) = (None, false);
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        for (index, word) in words.enumerate() {
            match word {
                "solution" | "answer" | "solved" => label = Some(Self::Plain),
                "solutions" | "answers" => label = Some(Self::Heading),
                // "Solution no. 3" is a label, and "no solution" and "3 solutions" are none.
                _ if index == 0 && is_number(word) => return None,
                "no" if label.is_none() => return None,
                _ if is_number(word) && word.len() < 8 => is_numbered = true,
                _ if FILLERS.contains(&word) => {}
                _ => return None,
            }
        }
        label.map(|label| if is_numbered && label == Self::Plain { Self::Numbered } else { label })
    }
}

/// What a board is to the puzzle above it.
pub enum Relation {
    /// A record of its own.
    None,
    Solution,
    /// The solution of a record which could not be read.
    Spare,
    /// A solution whose puzzle stands somewhere else, or has one already.
    Astray,
}

/// The last record, as far as a solution could follow it.
#[derive(Default)]
enum Above {
    #[default]
    Nothing,
    Unreadable,
    Puzzle {
        puzzle: Puzzle,
        alphabet: Alphabet,
        is_answered: bool,
        /// Whether the puzzle before it has had no solution either.
        has_rival: bool,
    },
}

#[derive(Default)]
pub struct Pairing {
    above: Above,
    /// The label that stands since the last board.
    pub label: Option<Label>,
    /// Whether a solution has followed its puzzle without a label.
    has_bare_pairs: bool,
    /// Whether a labelled solution has stood under no puzzle, so that others may be above theirs.
    has_orphan: bool,
}

impl Pairing {
    /// Whether the last record may yet get a solution.
    pub fn is_waiting(&self) -> bool {
        matches!(self.above, Above::Puzzle { is_answered: false, .. })
    }

    /// Takes note of a puzzle that has no solution yet.
    pub fn open(&mut self, puzzle: Puzzle, alphabet: Alphabet) {
        let has_rival = self.is_waiting();
        self.above = Above::Puzzle { puzzle, alphabet, is_answered: false, has_rival };
        self.label = None;
    }

    /// Takes note of anything that no solution follows.
    pub fn close(&mut self) {
        (self.above, self.label) = (Above::Nothing, None);
    }

    pub fn note_unreadable(&mut self) {
        (self.above, self.label) = (Above::Unreadable, None);
    }

    /// Judges the next board. Unless `may_be_bare`, only a label makes it a solution.
    pub fn relate(&mut self, board: &Board, may_be_bare: bool) -> Relation {
        let label = self.label;
        if label.is_none() && !(may_be_bare && board.is_full()) {
            return Relation::None;
        }
        self.label = label.filter(|&label| label == Label::Heading);
        let Above::Puzzle { puzzle, alphabet, is_answered, has_rival } = &mut self.above else {
            let is_spare = matches!(self.above, Above::Unreadable)
                && (label.is_some() || self.has_bare_pairs)
                && board.is_full();
            self.has_orphan |= label.is_some() && !is_spare && !board.is_sparse();
            return if is_spare { Relation::Spare } else { Relation::None };
        };
        let fits = keeps_clues(board, puzzle, *alphabet);
        let is_next = !*is_answered;
        let relation = match label {
            None if is_next && (self.has_bare_pairs || fits) => Relation::Solution,
            None => Relation::None,
            Some(_) if board.is_sparse() => Relation::None,
            Some(_) if fits && is_next => Relation::Solution,
            Some(_) if self.has_orphan => Relation::Astray,
            Some(label) if is_next && (label == Label::Plain || !*has_rival) => Relation::Solution,
            Some(_) => Relation::Astray,
        };
        if !matches!(relation, Relation::None) {
            *is_answered = true;
            self.has_bare_pairs |= label.is_none();
        }
        relation
    }
}

/// Whether a board has every clue of a puzzle, and those are too many for that to be chance.
fn keeps_clues(board: &Board, puzzle: &Puzzle, alphabet: Alphabet) -> bool {
    let rules = puzzle.rules();
    if board.cell_count != rules.cell_count() || puzzle.clue_count() < rules.size() {
        return false;
    }
    let reading = Reading::known(rules.size(), alphabet);
    let Ok((Values::Givens(digits), _)) = reading.read(board) else { return false };
    rules.cells().zip(digits).all(|(cell, value)| {
        let allowed = puzzle.allowed(cell);
        allowed == rules.all_digits() || allowed.iter().any(|digit| digit.get() == value)
    })
}
