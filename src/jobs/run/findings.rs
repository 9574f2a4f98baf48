//! What a run knows from its rows alone. A resumed or merged run learns it again from them.

use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tally;
use crate::jobs::ResultRow;
use crate::model::Rules;

pub(super) struct Findings {
    pub rows: u64,
    pub tally: Tally,
    /// The first rows that each stand for a class of puzzles.
    pub first_classes: Vec<ResultRow>,
    max_classes: usize,
    forms: FxHashMap<Rules, FxHashSet<Box<str>>>,
}

impl Findings {
    pub fn new(max_classes: usize) -> Self {
        let (tally, forms) = Default::default();
        Self { rows: 0, tally, first_classes: Vec::new(), max_classes, forms }
    }

    /// The canonical forms of the rows that have one.
    pub fn forms(&self) -> impl Iterator<Item = &str> {
        self.forms.values().flatten().map(|form| &**form)
    }

    /// Counts a row, unless an earlier one had its canonical form.
    pub fn admit(&mut self, row: &ResultRow) -> bool {
        if let Some(form) = row.text("canonical")
            && !self.forms.entry(row.rules().clone()).or_default().insert(form.into())
        {
            return false;
        }
        self.rows += 1;
        let is_class = row.text("image_of").is_none();
        if let Some(clues) = row.fields().get("clues") {
            let orbit = row.text("orbit").and_then(|orbit| orbit.parse::<BigUint>().ok());
            let same_clues = self.tally.group("by_clues").group(&clues.to_string());
            same_clues
                .big("puzzles", orbit.unwrap_or(1u8.into()))
                .count("classes", is_class.into());
        }
        if let Some(size) = row.fields().get("size") {
            self.tally.group("by_size").count(&size.to_string(), 1);
        }
        if is_class && self.first_classes.len() < self.max_classes && row.text("puzzle").is_some() {
            self.first_classes.push(row.clone());
        }
        true
    }
}
