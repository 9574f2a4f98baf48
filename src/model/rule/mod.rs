//! Named rules: cages, lines, dots and outside clues, as setters state them.
//!
//! A rule keeps its name and its cells for files, pictures and messages. [`Rules::new`](super::Rules::new)
//! checks it and lowers it to regions and [`Constraint`](super::Constraint)s.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Place;

/// What a named rule means.
trait Lower {
    fn lower(&self, to: &mut Lowering) -> Lowered;
}

/// Where a named rule is.
trait Placed {
    fn places(&self) -> Vec<Place>;
}

/// Declares a rule's struct, which has `cells` before the fields that are given. A rule `outside`
/// has that place instead, and a rule `everywhere` has neither.
macro_rules! rule {
    ($(#[$doc:meta])* $name:ident { $($fields:tt)* }) => {
        rule!(@ $(#[$doc])* $name, |rule| rule.cells.to_vec(),
            /// Its cells, in order.
            cells: Places, $($fields)*);
    };
    ($(#[$doc:meta])* $name:ident outside { $($fields:tt)* }) => {
        rule!(@ $(#[$doc])* $name, |rule| vec![rule.outside],
            /// Where the clue stands, in the margin of the board.
            outside: Place, $($fields)*);
    };
    ($(#[$doc:meta])* $name:ident everywhere) => {
        rule!(@ $(#[$doc])* $name, |_rule| Vec::new(),);
    };
    (@ $(#[$doc:meta])* $name:ident, |$rule:ident| $places:expr,
        $($(#[$about:meta])* $field:ident: $type:ty,)*) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name { $($(#[$about])* pub $field: $type),* }

        impl Placed for $name {
            fn places(&self) -> Vec<Place> {
                let $rule = self;
                $places
            }
        }
    };
}

/// The error of a rule that has no meaning.
macro_rules! malformed {
    ($($message:tt)*) => { Err(RulesError(format!($($message)*))) };
}

/// What each rule's file needs.
mod prelude {
    pub(super) use super::geometry::*;
    pub(super) use super::lowering::{Lowered, Lowering, times};
    pub(super) use super::{Lower, Placed, Rule};
    pub(super) use crate::model::{Cell, Digit, Place, Places, RegionKind, RulesError};

    /// The default of a number in a rules file.
    pub(super) fn number<const VALUE: i64>() -> i64 {
        VALUE
    }

    /// A number that has no meaning below `least`.
    pub(super) fn at_least(name: &str, value: i64, least: i64) -> Result<i64, RulesError> {
        if value < least {
            return malformed!("its {name} must be {least} or more, not {value}");
        }
        Ok(value)
    }
}

mod arrow;
mod between;
mod cage;
mod clone;
mod cycle;
mod dots;
mod extremes;
mod geometry;
mod indexing;
mod little_killer;
mod lowering;
mod palindrome;
mod parity;
mod primitives;
mod quadruple;
mod region_sum;
mod renban;
mod sandwich;
mod skyscraper;
mod sum_line;
mod thermometer;
mod whisper;
mod x_sum;
mod zipper;

pub(super) use geometry::edges;
pub use geometry::line_from;
pub use little_killer::Direction;
pub(super) use lowering::{Lowered, Lowering};

/// Declares [`Rule`] from the list of files and their rules.
macro_rules! rules {
    ($($file:ident: $($name:ident),+;)+) => {
        $(pub use $file::{$($name),+};)+

        /// Any named rule. In a rules file it is an object with the name under the key `rule`.
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[derive(strum::IntoStaticStr, strum::VariantNames)]
        #[serde(tag = "rule", rename_all = "kebab-case")]
        #[strum(serialize_all = "kebab-case")]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[doc = concat!("See [`struct@", stringify!($name), "`].")] $name($name),)+)+
        }

        $($(impl From<$name> for Rule {
            fn from(rule: $name) -> Self {
                Self::$name(rule)
            }
        })+)+

        impl Rule {
            /// Its `cells`, or the place of its outside clue. A rule of the whole board has none.
            pub fn places(&self) -> Vec<Place> {
                match self {
                    $($(Self::$name(rule) => rule.places(),)+)+
                }
            }

            pub(super) fn lower(&self, to: &mut Lowering) -> Lowered {
                match self {
                    $($(Self::$name(rule) => rule.lower(to),)+)+
                }
            }
        }
    };
}

rules! {
    cage: Cage;
    parity: Odd, Even;
    extremes: Minimum, Maximum;
    quadruple: Quadruple;
    clone: Clone, SameValues;
    dots: Difference, Ratio, X, V, GreaterThan, NegativeDifference, NegativeRatio, NegativeXv;
    thermometer: Thermometer, SlowThermometer;
    arrow: Arrow, DoubleArrow;
    palindrome: Palindrome;
    renban: Renban, Nabner;
    whisper: Whisper;
    cycle: Entropic, Modular;
    region_sum: RegionSum;
    zipper: Zipper;
    between: Between, Lockout;
    sum_line: SumLine;
    little_killer: LittleKiller;
    sandwich: Sandwich, Lunchbox;
    x_sum: XSum;
    skyscraper: Skyscraper;
    indexing: NumberedRoom, RowIndexer, ColumnIndexer, BoxIndexer;
    primitives: Allowed, Sum, Table, Required, Automaton;
}

impl Rule {
    /// Its name in rules files, such as `little-killer`.
    pub fn name(&self) -> &'static str {
        self.into()
    }
}

/// Its name and where it starts, such as `cage at r1c1`.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.places().first().map_or(Ok(()), |place| write!(f, " at {place}"))
    }
}
