//! What printing needs to know of a board.

use cluesat::format::{Alphabet, Record};
use cluesat::model::{Grid, Puzzle, Rules};

/// A puzzle or a grid.
pub trait Printable {
    fn rules(&self) -> &Rules;
    fn is_pencilmark(&self) -> bool;
    fn spell_into(&self, out: &mut Vec<u8>);
}

impl Printable for Puzzle {
    fn rules(&self) -> &Rules {
        self.rules()
    }

    fn is_pencilmark(&self) -> bool {
        self.is_pencilmark()
    }

    fn spell_into(&self, out: &mut Vec<u8>) {
        self.spell_into(out);
    }
}

impl Printable for Grid {
    fn rules(&self) -> &Rules {
        self.rules()
    }

    fn is_pencilmark(&self) -> bool {
        false
    }

    fn spell_into(&self, out: &mut Vec<u8>) {
        self.spell_into(out);
    }
}

/// The range of a puzzle's symbols, unless they are the numbers that steps and the game show.
pub fn symbols_unlike_numbers(record: &Record) -> Option<String> {
    let size = record.puzzle.rules().size();
    let differ = (10..=35).contains(&size) || record.alphabet != Alphabet::Standard;
    differ.then(|| record.alphabet.name(size))
}
