//! Literals, and the reasons for which they hold.

use std::ops::Not;

use crate::engine::native::cover::Way;

/// That a way is taken, or that it is ruled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Literal(u32);

impl Literal {
    pub(super) fn taken(way: Way) -> Self {
        Self(2 * way)
    }

    pub(super) fn ruled_out(way: Way) -> Self {
        Self(2 * way + 1)
    }

    pub(super) fn is_taken(self) -> bool {
        self.0.is_multiple_of(2)
    }

    pub(super) fn way(self) -> usize {
        self.index() / 2
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// Why a literal holds, or what is in conflict.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reason {
    Decision,
    /// This way was taken, and excludes it.
    Rival(Way),
    /// This need has no other way.
    Need(u32),
    /// All other literals of this learnt clause are false.
    Clause(ClauseRef),
    /// A propagator found it, and can say why.
    Propagator(Inference),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Inference {
    pub propagator: u32,
    /// How much of the trail the propagator knew.
    pub known: u32,
}

/// Where a learnt clause's literals lie. Watches and reasons hold it, which saves them a look-up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ClauseRef {
    pub start: u32,
    pub len: u32,
}
