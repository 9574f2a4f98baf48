//! One of several equal shares of a search.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Part I of N of a search, counted from 0 and written `I/N`. The default is the whole search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The shard that has just one of so many pieces.
    pub(super) fn of_one_piece(index: u64, count: u64) -> Self {
        Self { index, count }
    }

    /// I.
    pub fn index(self) -> u64 {
        self.index
    }

    /// N.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Whether the piece of work with this number falls to this shard. Pieces are dealt in turn.
    pub fn owns(self, piece: u64) -> bool {
        piece % self.count == self.index
    }

    /// Whether dealing out this many pieces keeps every shard about equally busy.
    pub fn is_balanced_by(self, pieces: u64) -> bool {
        self.count == 1 || pieces / 16 >= self.count
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = |(index, count): (&str, &str)| index.parse().ok().zip(count.parse().ok());
        match text.split_once('/').and_then(numbers) {
            Some((index, count)) if index < count => Ok(Self { index, count }),
            Some(_) => Err("shards are counted from 0, so I must be less than N"),
            None => Err("expected I/N, such as 0/4"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}
