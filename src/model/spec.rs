//! The description of rules that flags, rules files and stored results share.

use serde::{Deserialize, Serialize};

use super::{BoxShape, Rule, Variant};

/// Rules as a user states them. This is the JSON of a rules file; [`Rules::new`](super::Rules::new) checks it.
///
/// ```
/// use cluesat::model::{Rules, RulesSpec};
///
/// let mut spec = RulesSpec::default();
/// spec.jigsaw = ["aaab", "cabb", "ccdb", "cddd"].map(String::from).into();
/// spec.regions.push(vec!["r1c1".into(), "r4c4".into()]);
/// assert_eq!(spec.implied_size(), Some(4));
/// assert_eq!(Rules::new(&spec)?.regions().len(), 4 + 4 + 4 + 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RulesSpec {
    /// The format's version; absent means the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<u32>,
    /// The number of digits. It may be left out where `box_shape` or `jigsaw` implies it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
    /// The boxes; the default is the squarest.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub box_shape: Option<BoxShape>,
    /// Named variants.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Variant>,
    /// Pieces that take the place of the boxes: one string a row, with a label for each cell.
    /// Labels are single characters, or words with spaces between them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub jigsaw: Vec<String>,
    /// Further regions, each a list of cell names such as `r1c1`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<Vec<String>>,
    /// Cages, lines, dots, outside clues and primitives.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
}

impl RulesSpec {
    /// The newest version that this release reads. It writes version 1 where that states the rules.
    pub const VERSION: u32 = 2;

    /// Classic rules of this size.
    pub fn of_size(size: usize) -> Self {
        Self { size: Some(size), ..Self::default() }
    }

    /// The size that the description states or implies.
    pub fn implied_size(&self) -> Option<usize> {
        let jigsaw = (!self.jigsaw.is_empty()).then_some(self.jigsaw.len());
        self.size.or(self.box_shape.map(BoxShape::size)).or(jigsaw)
    }
}
