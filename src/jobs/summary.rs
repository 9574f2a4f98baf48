//! How a search has ended.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::symmetry::Count;

/// A search's figures, as `summary.json` holds them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Summary(pub(super) Value);

/// The results with one number of clues.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClueCount {
    /// All the puzzles that they stand for.
    pub puzzles: Count,
    /// Their classes.
    pub classes: u64,
}

impl Summary {
    /// Whether nothing was cut short and every input was searched. Only then does an empty result
    /// mean that none exists.
    pub fn is_complete(&self) -> bool {
        self.0["complete"] == true
    }

    /// The number of results, stored ones included.
    pub fn results(&self) -> u64 {
        self.0["results"].as_u64().unwrap_or_default()
    }

    /// The seed of a search that has one.
    pub fn seed(&self) -> Option<u64> {
        self.0["seed"].as_u64()
    }

    /// The results by their number of clues.
    pub fn by_clues(&self) -> BTreeMap<usize, ClueCount> {
        let entry = |(clues, figures): (&String, &Value)| {
            let puzzles = Count(figures["puzzles"].as_str()?.parse().ok()?);
            Some((
                clues.parse().ok()?,
                ClueCount { puzzles, classes: figures["classes"].as_u64()? },
            ))
        };
        self.0["by_clues"].as_object().into_iter().flatten().filter_map(entry).collect()
    }

    /// Every field, those of one kind of search included.
    pub fn as_json(&self) -> &Value {
        &self.0
    }
}
