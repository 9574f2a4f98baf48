//! Encodings of "at most one of these literals holds".
//!
//! In each, an assignment of the inputs extends to the auxiliary variables exactly when at most one
//! input holds, and unit propagation from one true input makes all the others false. The auxiliary
//! variables are not always determined by the inputs.

mod bimander;
mod bitwise;
mod commander;
mod pairwise;
mod product;
mod sequential;

use serde::{Deserialize, Serialize};
use strum::EnumMessage;

use super::{ClauseSink, Lit, VariablePool};
use crate::model::names;

/// A way to say that at most one of some literals holds.
///
/// [`WithAtMostOne`](crate::encode::WithAtMostOne) puts one into a built-in encoding, and
/// [`check_at_most_one`](crate::validate::check_at_most_one) holds it to its contract.
///
/// ```
/// use cluesat::cnf::{AtMostOne, ClauseSink, Lit, VariablePool};
/// use cluesat::model::Budget;
///
/// /// Forgets all but neighbours.
/// struct Hasty;
///
/// impl AtMostOne for Hasty {
///     fn encode(&self, lits: &[Lit], _: &mut VariablePool, sink: &mut dyn ClauseSink) {
///         lits.windows(2).for_each(|pair| sink.add_clause(&[!pair[0], !pair[1]]));
///     }
/// }
///
/// let fault = cluesat::validate::check_at_most_one(&Hasty, &Budget::unlimited()).unwrap_err();
/// assert_eq!(fault.to_string(), "of 3 inputs, it allows just these to hold: [1, 3]");
/// ```
pub trait AtMostOne {
    /// Writes clauses that can be satisfied, by the variables that it takes from `pool`, exactly
    /// when at most one of `lits` holds. There may be any number of them, of either sign.
    fn encode(&self, lits: &[Lit], pool: &mut VariablePool, sink: &mut dyn ClauseSink);
}

impl<A: AtMostOne + ?Sized> AtMostOne for &A {
    fn encode(&self, lits: &[Lit], pool: &mut VariablePool, sink: &mut dyn ClauseSink) {
        A::encode(self, lits, pool, sink);
    }
}

impl AtMostOne for Amo {
    fn encode(&self, lits: &[Lit], pool: &mut VariablePool, sink: &mut dyn ClauseSink) {
        Self::encode(*self, lits, pool, sink);
    }
}

/// The built-in ways to say that at most one of n literals holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, EnumMessage)]
#[derive(strum::VariantArray, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[strum(serialize_all = "kebab-case")]
pub enum Amo {
    /// A clause for each pair, and no new variable.
    #[default]
    Pairwise,
    /// Sinz's sequential counter.
    Sequential,
    /// Klieber and Kwon's commander variables, over groups of three.
    Commander,
    /// Chen's recursive 2-product.
    Product,
    /// Nguyen and Mai's bimander, over groups of two.
    Bimander,
    /// A binary number that names the true literal.
    Bitwise,
}

names!(Amo parsed as "at-most-one");

impl Amo {
    /// Says that at most one of `lits` holds, with auxiliary variables from `pool`.
    ///
    /// ```
    /// use cluesat::cnf::{Amo, Formula, VariablePool};
    ///
    /// let (mut pool, mut formula) = (VariablePool::default(), Formula::default());
    /// let lits: Vec<_> = (0..9).map(|_| pool.fresh()).collect();
    /// Amo::Sequential.encode(&lits, &mut pool, &mut formula);
    /// assert_eq!((pool.used(), formula.clause_count()), (17, 23));
    /// ```
    pub fn encode(self, lits: &[Lit], pool: &mut VariablePool, sink: &mut dyn ClauseSink) {
        match self {
            // One clause at most, which no auxiliary variable can improve on.
            _ if lits.len() <= 2 => pairwise::encode(lits, sink),
            Self::Pairwise => pairwise::encode(lits, sink),
            Self::Sequential => sequential::encode(lits, pool, sink),
            Self::Commander => commander::encode(lits, pool, sink),
            Self::Product => product::encode(lits, pool, sink),
            Self::Bimander => bimander::encode(lits, pool, sink),
            Self::Bitwise => bitwise::encode(lits, pool, sink),
        }
    }
}
