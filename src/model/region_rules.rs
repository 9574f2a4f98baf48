//! Rules that are made of regions alone, as a type.

use std::ops::Deref;

use super::{Grid, Rules};

/// Rules with no [`Constraint`](super::Constraint): all that they say is that some cells differ.
///
/// Only under such rules can digits be relabelled at will, so only then does swapping two digits
/// give an unavoidable set, and a puzzle need a clue of all digits but one. Whatever rests on
/// that takes this type, as do the solvers that know nothing but regions.
///
/// ```
/// use cluesat::model::{Rules, rule::Sum};
///
/// let classic = Rules::classic(9)?;
/// assert_eq!(classic.regions_only()?.least_clues(), 8);
/// let sum = Sum { cells: "r1c1 r1c2".parse()?, sum: 3, coefficients: vec![] };
/// assert!(classic.with([sum.into()])?.regions_only().is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct RegionRules(Rules);

/// Something that is defined for regions alone was asked of other rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this needs rules made of regions alone, and these are {0}")]
pub struct BeyondRegions(Rules);

impl Rules {
    /// These rules, as ones that are known to be made of regions alone.
    ///
    /// # Errors
    /// If they have a constraint.
    pub fn regions_only(&self) -> Result<RegionRules, BeyondRegions> {
        match self.constraints() {
            [] => Ok(RegionRules(self.clone())),
            _ => Err(BeyondRegions(self.clone())),
        }
    }
}

/// A grid of [`RegionRules`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegionGrid<'a>(&'a Grid);

impl Grid {
    /// This grid, as one whose rules are known to be made of regions alone.
    ///
    /// # Errors
    /// If they have a constraint.
    pub fn regions_only(&self) -> Result<RegionGrid<'_>, BeyondRegions> {
        self.rules().regions_only().map(|_| RegionGrid(self))
    }
}

impl Deref for RegionGrid<'_> {
    type Target = Grid;

    #[inline]
    fn deref(&self) -> &Grid {
        self.0
    }
}

impl RegionRules {
    /// No puzzle with fewer givens is unique: two digits that no clue has can be swapped.
    pub fn least_clues(&self) -> usize {
        self.size() - 1
    }
}

impl Deref for RegionRules {
    type Target = Rules;

    #[inline]
    fn deref(&self) -> &Rules {
        &self.0
    }
}
