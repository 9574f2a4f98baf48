//! Telling the first puzzle of each class in a stream.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::model::{Puzzle, Rules};

/// The canonical forms met so far.
#[derive(Clone, Debug, Default)]
pub struct SeenForms {
    /// Givens up to 9×9 at two cells a byte, as these come by the million.
    packed: FxHashMap<Rules, FxHashSet<[u8; 41]>>,
    others: FxHashSet<Puzzle>,
    puzzles: u64,
    classes: u64,
}

impl SeenForms {
    /// Takes a form, and tells whether it comes for the first time.
    pub fn is_new(&mut self, form: &Puzzle) -> bool {
        let is_new = match form.givens().filter(|_| form.rules().size() <= 9) {
            Some(givens) => {
                let mut key = [0; 41];
                for (byte, pair) in key.iter_mut().zip(givens.chunks(2)) {
                    *byte = pair.iter().fold(0, |byte, value| byte << 4 | value);
                }
                self.packed.entry(form.rules().clone()).or_default().insert(key)
            }
            None => self.others.insert(form.clone()),
        };
        self.puzzles += 1;
        self.classes += u64::from(is_new);
        is_new
    }

    /// How many forms were taken.
    pub fn puzzles(&self) -> u64 {
        self.puzzles
    }

    /// How many of them were new.
    pub fn classes(&self) -> u64 {
        self.classes
    }
}
