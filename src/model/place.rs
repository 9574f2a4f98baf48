//! Cells by name, as rules state them before the size of the board is known.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::Cell;
use super::rules_error::{RulesError, stored_as_text};

/// A row and a column, counted from 1 and spelled `r1c1`. Row or column 0, and the one after the
/// last, are the margin where outside clues stand.
///
/// ```
/// use cluesat::model::{Cell, Place};
///
/// let place: Place = "R2C3".parse()?;
/// assert_eq!((place, place.cell(4)), (Place::new(2, 3), Some(Cell::new(6))));
/// assert_eq!(Place::new(0, 3).cell(4), None);
/// # Ok::<(), cluesat::model::RulesError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Place {
    /// The row.
    pub row: usize,
    /// The column.
    pub column: usize,
}

impl Place {
    /// The place in a row and column, both counted from 1.
    pub fn new(row: usize, column: usize) -> Self {
        Self { row, column }
    }

    /// Where a cell of a board of this size is.
    pub fn of(size: usize, cell: Cell) -> Self {
        Self::new(cell.index() / size + 1, cell.index() % size + 1)
    }

    /// The cell here, if a board of this size has one.
    pub fn cell(self, size: usize) -> Option<Cell> {
        let index = |number: usize| number.checked_sub(1).filter(|&index| index < size);
        Some(Cell::new(index(self.row)? * size + index(self.column)?))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "r{}c{}", self.row, self.column)
    }
}

impl FromStr for Place {
    type Err = RulesError;

    fn from_str(name: &str) -> Result<Self, RulesError> {
        let numbers = name.trim().strip_prefix(['r', 'R']).and_then(|n| n.split_once(['c', 'C']));
        numbers
            .and_then(|(row, column)| Some(Self::new(row.parse().ok()?, column.parse().ok()?)))
            .ok_or_else(|| RulesError(format!("{name:?} is not the name of a cell, such as r1c1")))
    }
}

stored_as_text!(Place);

/// Places in order. A rules file has them as one string, `"r1c1 r1c2"`, or as a list of names.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Places(pub Vec<Place>);

impl std::ops::Deref for Places {
    type Target = [Place];

    fn deref(&self) -> &[Place] {
        &self.0
    }
}

impl FromIterator<Place> for Places {
    fn from_iter<I: IntoIterator<Item = Place>>(places: I) -> Self {
        Self(places.into_iter().collect())
    }
}

impl fmt::Display for Places {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().format(" ").fmt(f)
    }
}

impl FromStr for Places {
    type Err = RulesError;

    fn from_str(names: &str) -> Result<Self, RulesError> {
        let names = names.split(|symbol: char| symbol == ',' || symbol.is_whitespace());
        names.filter(|name| !name.is_empty()).map(str::parse).collect()
    }
}

impl Serialize for Places {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Places {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = r#"cells are written as "r1c1 r1c2" or ["r1c1", "r1c2"]"#)]
        enum Names {
            Text(String),
            List(Vec<String>),
        }
        match Names::deserialize(deserializer)? {
            Names::Text(text) => text.parse(),
            Names::List(names) => names.iter().map(|name| name.parse()).collect(),
        }
        .map_err(de::Error::custom)
    }
}
