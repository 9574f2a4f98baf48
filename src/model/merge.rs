//! Rules from two places at once, such as the flags and a file.

use std::fmt::Display;

use rustc_hash::FxHashSet;

use super::{Rules, RulesSpec};

impl RulesSpec {
    /// These rules and those that an input states. Variants, regions and named rules add up; the
    /// rest has to agree.
    pub(crate) fn merged(mut self, stated: &Self) -> Result<Self, String> {
        agree("size", self.implied_size(), stated.implied_size())?;
        agree("boxes of", self.box_shape, stated.box_shape)?;
        if !stated.jigsaw.is_empty() {
            let pieces =
                |spec: &Self| Rules::new(&Self { jigsaw: spec.jigsaw.clone(), ..Self::default() });
            if !self.jigsaw.is_empty() && pieces(&self) != pieces(stated) {
                agree("one", Some("another"), Some("jigsaw"))?;
            }
            self.jigsaw.clone_from(&stated.jigsaw);
        }
        self.version = self.version.max(stated.version);
        self.size = self.size.or(stated.size);
        self.box_shape = self.box_shape.or(stated.box_shape);
        self.variants.extend(&stated.variants);
        self.regions.extend_from_slice(&stated.regions);
        // A header line repeats the rules of a flag when output is piped to a like command.
        let known: FxHashSet<_> = self.rules.iter().cloned().collect();
        self.rules.extend(stated.rules.iter().filter(|rule| !known.contains(rule)).cloned());
        Ok(self)
    }
}

fn agree<T: PartialEq + Display>(
    what: &str,
    known: Option<T>,
    stated: Option<T>,
) -> Result<(), String> {
    match known.zip(stated) {
        Some((known, stated)) if known != stated => Err(format!(
            "the input states {what} {stated}, but a flag or an earlier line says {known}"
        )),
        _ => Ok(()),
    }
}
