//! Named rules: cages, lines, dots and outside clues, as setters state them.
//!
//! A rule keeps its name and its cells for files, pictures and messages. [`Rules::new`](super::Rules::new)
//! checks it and lowers it to regions and [`Constraint`](super::Constraint)s.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Place;
use super::lowering::{Lowered, Lowering};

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
    use itertools::Itertools;

    pub(super) use super::{Lower, Placed, Rule};
    pub(super) use crate::model::lowering::{Lowered, Lowering};
    pub(super) use crate::model::{Cell, Place, Places, RulesError};

    /// Each cell with the next.
    pub(super) fn steps(cells: &[Cell]) -> Vec<(Cell, Cell)> {
        cells.iter().copied().tuple_windows().collect()
    }

    /// Each cell with every later one.
    pub(super) fn all_pairs(cells: &[Cell]) -> Vec<(Cell, Cell)> {
        cells.iter().copied().array_combinations().map(|[a, b]| (a, b)).collect()
    }
}

mod primitives;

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
            $($(#[doc = concat!("See [`", stringify!($name), "`].")] $name($name),)+)+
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
