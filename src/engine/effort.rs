//! How much work an engine has done.

use serde::Serialize;

/// Counters of the work that an engine has done. Each engine fills in those that it can tell.
///
/// ```
/// let mut effort = cluesat::engine::Effort::default();
/// effort.add("guesses", 2);
/// effort.add("guesses", 3);
/// assert!(effort.iter().eq([("guesses", 5)]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effort(pub(super) Vec<(&'static str, u64)>);

impl Effort {
    /// Adds to the counter with this name.
    pub fn add(&mut self, name: &'static str, amount: u64) {
        match self.0.iter_mut().find(|(known, _)| *known == name) {
            Some((_, total)) => *total += amount,
            None => self.0.push((name, amount)),
        }
    }

    /// Each counter's name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, u64)> + '_ {
        self.0.iter().copied()
    }
}

impl Serialize for Effort {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}
