//! How somebody else's formula numbers its cell variables.

use rustc_hash::FxHashMap;

use super::{MapError, VariableMap};
use crate::cnf::Lit;
use crate::model::{Cell, Digit, Puzzle, Rules};

/// A way to say which variable is which cell and digit.
///
/// ```
/// use cluesat::cnf::Lit;
/// use cluesat::encode::Numbering;
/// use cluesat::model::{Digit, Puzzle, Rules};
///
/// let puzzle = Puzzle::empty(&Rules::classic(9)?);
/// let (cell, digit) = (puzzle.rules().cell_at(1, 2), Digit::new(7).unwrap());
/// let variable = |numbering: Numbering| numbering.map(&puzzle).map(|map| map.lit(cell, digit));
/// assert_eq!(variable(Numbering::Standard)?, Some(Lit::positive(106)));
/// assert_eq!(variable(Numbering::Rcd)?, Some(Lit::positive(237)));
/// assert_eq!(variable(Numbering::Listed("2 3 7 50".into()))?, Some(Lit::positive(50)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Numbering {
    /// The encoder's own: N²(row − 1) + N(column − 1) + digit.
    #[default]
    Standard,
    /// Row, column and digit as a decimal number, from 111 to 999. Past 9×9 each has as many
    /// figures as the size.
    Rcd,
    /// The text of a map file. A line is `ROW COLUMN DIGIT LITERAL`, or as in our own headers a cell
    /// and its `DIGIT:LITERAL`s. A digit that is not listed is taken as [`VariableMap::from_fn`] says.
    Listed(String),
}

impl Numbering {
    /// The map for a puzzle's formula.
    ///
    /// # Errors
    /// If a list has a line that cannot be read or is off the board, or names a thing twice.
    pub fn map(&self, puzzle: &Puzzle) -> Result<VariableMap, MapError> {
        let rules = puzzle.rules();
        match self {
            Self::Standard => Ok(VariableMap::standard(rules)),
            Self::Rcd => VariableMap::from_fn(puzzle, |cell, digit| {
                let (base, (row, column)) =
                    (10_usize.pow(rules.size().ilog10() + 1), rules.position(cell));
                let number = ((row + 1) * base + column + 1) * base + digit.index() + 1;
                Some(Lit::positive(number as u32))
            }),
            Self::Listed(text) => {
                let listed = read_list(rules, text)?;
                VariableMap::from_fn(puzzle, |cell, digit| listed.get(&(cell, digit)).copied())
            }
        }
    }
}

fn read_list(rules: &Rules, text: &str) -> Result<FxHashMap<(Cell, Digit), Lit>, MapError> {
    let mut listed = FxHashMap::default();
    for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        let fault = |cause: String| MapError(format!("line {}: {cause}", index + 1));
        let line = line.split('#').next().unwrap_or_default().to_ascii_lowercase();
        let words = line.split([' ', '\t', ',', ';', ':']).map(|word| word.trim_matches('"'));
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        let (cell, entries) = match words[..] {
            [] | ["row", "column" | "col", "digit" | "value", _] => continue,
            [cell, ref entries @ ..] if cell.starts_with('r') => (cell.to_owned(), entries),
            [row, column, _, _] => (format!("r{row}c{column}"), &words[2..]),
            _ => return Err(fault("expected ROW COLUMN DIGIT VARIABLE".into())),
        };
        let off_board = |what: &str, word: &str| {
            fault(format!("{word:.20?} is not a {what} of {rules}, which counts from 1"))
        };
        let cell = rules.cell_named(&cell).ok_or_else(|| off_board("cell", &cell))?;
        for entry in entries.chunks(2) {
            let digit = entry[0].parse().ok().and_then(Digit::new);
            let digit = digit.filter(|digit| digit.index() < rules.size());
            let digit = digit.ok_or_else(|| off_board("digit", entry[0]))?;
            let lit = entry.get(1).and_then(|word| Lit::from_dimacs(word.parse().ok()?));
            let lit =
                lit.ok_or_else(|| fault(format!("digit {digit} has no variable after it")))?;
            if listed.insert((cell, digit), lit).is_some() {
                return Err(fault(format!("{}={digit} is listed twice", rules.cell_name(cell))));
            }
        }
    }
    if listed.is_empty() {
        return Err(MapError("it lists no variable".into()));
    }
    Ok(listed)
}
