//! Tells a solution that is printed under its puzzle from a puzzle of its own.
//!
//! A board is a solution if a label above or before it says so. Where solutions are wanted, so that
//! none goes unanswered, it is also one if it is full and keeps every clue of the puzzle right above
//! it. Once a file has shown such a pair, any full board under a puzzle is one.

use crate::format::Alphabet;
use crate::model::{Digit, Puzzle};
use crate::notation::{Board, Reading, pattern};

/// "Solution no. 3" is a label, and "no solution" and "3 solutions" are none.
const LABEL: &str = r"(?ix) ^\W* ((board|complete|correct|final|full|grid|here|is|its|puzzle|sudoku|the|unique|\d{1,7}) [^\w,;|\t]+)*?
    (solution|answer|solved)(s?) \d{0,7} ([_\W]+(board|for|found|grid|is|key|no|of|puzzles?|sudoku|the|to|unique|\d{1,7}))* \W*$";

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
        let is_short = (6..=40).contains(&text.len()) && !text.contains([',', ';', '\t', '|']);
        let may_be = is_short && text.contains(['s', 'S']) && !text.starts_with(char::is_numeric);
        let is_plural = !may_be.then(|| pattern!(LABEL).captures(text))??[4].is_empty();
        let one = if text.contains(char::is_numeric) { Self::Numbered } else { Self::Plain };
        Some(if is_plural { Self::Heading } else { one })
    }
}

/// What a board is to the puzzle above it, if it is no record of its own.
pub enum Relation {
    Solution,
    /// The solution of a record which could not be read.
    Spare,
    /// A solution whose puzzle stands somewhere else, or has one already.
    Astray,
}

#[derive(Default)]
pub struct Pairing {
    /// The last record, if a solution could follow it.
    above: Option<(Puzzle, Alphabet)>,
    /// Whether it may yet get one.
    pub is_waiting: bool,
    /// Whether the puzzle before it has had no solution either.
    has_rival: bool,
    /// Whether the last record could not be read.
    pub is_unreadable: bool,
    /// The label that stands since the last board.
    pub label: Option<Label>,
    /// Whether the last one-line puzzle had a solution beside it.
    pub has_pairs_on_lines: bool,
    /// Whether a solution has followed its puzzle without a label.
    has_bare_pairs: bool,
    /// Whether a labelled solution has stood under no puzzle, so that others may be above theirs.
    has_orphan: bool,
}

impl Pairing {
    /// Takes note of a puzzle that has no solution yet, or of anything that none follows.
    pub fn follow(&mut self, above: Option<(Puzzle, Alphabet)>) {
        (self.has_rival, self.is_waiting) = (self.is_waiting, above.is_some());
        (self.above, self.label, self.is_unreadable) = (above, None, false);
    }

    /// Takes note of a label, if a text is one.
    pub fn heed(&mut self, text: &str) -> bool {
        Label::of(text).inspect(|&label| self.label = Some(label)).is_some()
    }

    /// Judges the next board. Unless `may_be_bare`, only a label makes it a solution.
    pub fn relate(&mut self, board: &Board, may_be_bare: bool) -> Option<Relation> {
        let label = self.label;
        (label.is_some() || (may_be_bare && board.is_full())).then_some(())?;
        self.label = label.filter(|&label| label == Label::Heading);
        let Some((puzzle, alphabet)) = self.above.as_ref().filter(|_| !board.is_sparse()) else {
            let is_due = self.is_unreadable && (label.is_some() || self.has_bare_pairs);
            self.has_orphan |= label.is_some() && !is_due && !board.is_sparse();
            return (is_due && board.is_full()).then_some(Relation::Spare);
        };
        let is_next = match label {
            _ if keeps_clues(board, puzzle, *alphabet) => self.is_waiting,
            None => self.is_waiting && self.has_bare_pairs,
            Some(label) => {
                self.is_waiting && !self.has_orphan && (label == Label::Plain || !self.has_rival)
            }
        };
        let relation =
            if is_next { Some(Relation::Solution) } else { label.map(|_| Relation::Astray) }?;
        (self.is_waiting, self.has_bare_pairs) = (false, self.has_bare_pairs || label.is_none());
        Some(relation)
    }
}

/// Whether a board has every clue of a puzzle, and those are too many for that to be chance.
fn keeps_clues(board: &Board, puzzle: &Puzzle, alphabet: Alphabet) -> bool {
    let rules = puzzle.rules();
    let keeps =
        |(cell, value)| Digit::new(value).is_none_or(|it| puzzle.allowed(cell).contains(it));
    let digits = Reading::digits(rules, alphabet, board);
    puzzle.clue_count() >= rules.size() && digits.is_ok_and(|it| rules.cells().zip(it).all(keeps))
}
