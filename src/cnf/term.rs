//! Literals that may have been decided already.

use std::ops::Not;

use super::Lit;

/// A literal, or the constant that has taken its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    True,
    False,
    Open(Lit),
}

impl Term {
    pub(crate) fn lit(self) -> Option<Lit> {
        match self {
            Self::Open(lit) => Some(lit),
            Self::True | Self::False => None,
        }
    }

    /// The term if `is_kept`, and otherwise its negation.
    pub(crate) fn signed(self, is_kept: bool) -> Self {
        if is_kept { self } else { !self }
    }

    /// "One of these holds", with each variable once and in order, unless that is always true.
    pub(crate) fn clause(terms: impl IntoIterator<Item = Self>) -> Option<Vec<Lit>> {
        let mut lits = Vec::new();
        for term in terms {
            if term == Self::True {
                return None;
            }
            lits.extend(term.lit());
        }
        lits.sort_unstable_by_key(|lit| (lit.variable(), lit.is_positive()));
        lits.dedup();
        lits.windows(2).all(|pair| pair[0] != !pair[1]).then_some(lits)
    }
}

impl Not for Term {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::True => Self::False,
            Self::False => Self::True,
            Self::Open(lit) => Self::Open(!lit),
        }
    }
}
