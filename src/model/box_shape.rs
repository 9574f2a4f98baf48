//! The shape of a box.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::rules_error::{RulesError, stored_as_text};

/// The height and width of a box, spelled `HxW`.
///
/// ```
/// use cluesat::model::BoxShape;
///
/// assert_eq!(BoxShape::squarest(12), Some(BoxShape { height: 3, width: 4 }));
/// assert_eq!("3x2".parse::<BoxShape>()?.size(), 6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct BoxShape {
    /// Rows in a box, which is also the number of stacks.
    pub height: usize,
    /// Columns in a box, which is also the number of bands.
    pub width: usize,
}

impl BoxShape {
    /// The squarest box of `size` cells with 2 ≤ height ≤ width, if there is one.
    pub fn squarest(size: usize) -> Option<Self> {
        let height = (2..=size.isqrt()).rev().find(|&height| size.is_multiple_of(height))?;
        Some(Self { height, width: size / height })
    }

    /// The cells in a box, which is the size of the board.
    pub fn size(self) -> usize {
        self.height.saturating_mul(self.width)
    }
}

impl fmt::Display for BoxShape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.height, self.width)
    }
}

impl FromStr for BoxShape {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Self, RulesError> {
        text.split_once(['x', 'X', '×'])
            .and_then(|(height, width)| {
                Some(Self {
                    height: height.trim().parse().ok()?,
                    width: width.trim().parse().ok()?,
                })
            })
            .ok_or_else(|| {
                RulesError(format!("{text:?} is not a box shape; write it as HxW, such as 2x3"))
            })
    }
}

stored_as_text!(BoxShape);
