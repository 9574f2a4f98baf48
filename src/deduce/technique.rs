//! The techniques in order of difficulty, and the grades that they give.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::model::{Rules, UnknownName, named, names};

/// A rule of inference. Simpler ones compare as less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[derive(strum::VariantArray, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Technique {
    /// A cell with one candidate, or a digit with one place in a full region.
    Singles,
    /// A digit confined to the overlap of a full region with another leaves the rest of the other.
    Locked,
    /// Cells of a region that can hold only as many digits as there are cells keep those digits.
    Subsets,
    /// The subset rule on one digit's rows and columns.
    Fish,
    /// A candidate whose assumption leads to a contradiction by singles and inner chains is false.
    Chains,
}

names!(Technique parsed as "technique");

impl Technique {
    /// The grade of a puzzle that needs this technique and no harder one.
    pub fn grade(self) -> Grade {
        Grade::ALL[self as usize]
    }
}

/// A set of techniques. Singles are the subsets of one cell, so they come with subsets.
///
/// ```
/// use cluesat::deduce::{Technique, Techniques};
///
/// assert_eq!(Techniques::up_to(Technique::Chains), Techniques::all());
/// let chosen = Techniques::from_iter(["subsets".parse()?]);
/// assert!(chosen.iter().eq([Technique::Singles, Technique::Subsets]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Techniques {
    bits: u8,
    depth: Option<u32>,
}

impl Techniques {
    /// Every technique.
    pub fn all() -> Self {
        Technique::ALL.iter().copied().collect()
    }

    /// A technique and all simpler ones.
    pub fn up_to(hardest: Technique) -> Self {
        Self::all().iter().filter(|&technique| technique <= hardest).collect()
    }

    /// The techniques of the set, simplest first.
    pub fn iter(self) -> impl Iterator<Item = Technique> {
        Technique::ALL
            .iter()
            .copied()
            .filter(move |&technique| self.bits >> technique as u8 & 1 == 1)
    }

    /// Whether chains can nest, which takes singles too.
    pub fn can_nest(self) -> bool {
        [Technique::Singles, Technique::Chains]
            .iter()
            .all(|&needed| self.iter().any(|t| t == needed))
    }

    /// These techniques, with chains nested up to `depth` assumptions. At 1 they do not nest.
    ///
    /// Unless this is said, the depth is 3 up to 9×9, 2 up to 16×16 and 1 beyond: each level
    /// multiplies the work by the number of candidates.
    pub fn nested_to(self, depth: u32) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// How deep chains go. They nest only along with singles.
    pub(super) fn depth(self, rules: &Rules) -> u32 {
        let needed = Self::from_iter([Technique::Singles, Technique::Chains]).bits;
        match (self.depth, rules.size()) {
            _ if self.bits & needed != needed => 1,
            (Some(depth), _) => depth,
            (None, ..=9) => 3,
            (None, ..=16) => 2,
            (None, _) => 1,
        }
    }
}

impl fmt::Debug for Techniques {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

impl FromIterator<Technique> for Techniques {
    fn from_iter<I: IntoIterator<Item = Technique>>(techniques: I) -> Self {
        let bits = |technique| match technique {
            Technique::Subsets => 1 << Technique::Subsets as u8 | 1 << Technique::Singles as u8,
            _ => 1 << technique as u8,
        };
        Self { bits: techniques.into_iter().map(bits).fold(0, |set, bits| set | bits), depth: None }
    }
}

/// How hard a puzzle is: one grade for each [`Technique`] that can be the hardest one needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::VariantArray, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Grade {
    /// Singles are enough.
    Easy,
    /// Needs locked candidates.
    Medium,
    /// Needs subsets.
    Hard,
    /// Needs fish.
    Expert,
    /// Needs chains.
    Fiendish,
}

names!(Grade);

impl Grade {
    /// The hardest technique that a puzzle of this grade needs.
    pub fn technique(self) -> Technique {
        Technique::ALL[self as usize]
    }
}

/// Reads a grade's name, or the name of its technique.
impl FromStr for Grade {
    type Err = UnknownName;

    fn from_str(word: &str) -> Result<Self, UnknownName> {
        word.parse().map(Technique::grade).or_else(|_| named("grade", Self::ALL, word))
    }
}
