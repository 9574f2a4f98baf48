//! The trait of encodings, ours and yours.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use super::{ClueMode, EncodeOptions, Encoder, Encoding, SumEncoding, VariableMap};
use crate::cnf::{Amo, AtMostOne, ClauseSink};
use crate::model::{Budget, Puzzle, Rules, Stopped};

/// Why there is no formula.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EncodeError {
    /// The budget ran out.
    #[error("stopped before the formula was whole")]
    Stopped,
    /// The encoder cannot do it, or broke.
    #[error("{0}")]
    Failed(String),
}

impl From<Stopped> for EncodeError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// A way to turn puzzles into formulas.
///
/// [`EncodeOptions`] implements it, and so does each of its choices, with the defaults for the rest.
/// [`check_encoding`](crate::validate::check_encoding) proves one right, and every SAT engine takes
/// one through [`SatOptions`](crate::engine::sat::SatOptions).
///
/// ```
/// use cluesat::cnf::ClauseSink;
/// use cluesat::encode::{Encode, EncodeError, SharedEncode, VariableMap};
/// use cluesat::engine::{EngineKind, EngineOptions};
/// use cluesat::model::{Budget, Puzzle, Rules};
///
/// /// A cell has a digit, and no peer has the same.
/// struct Peers;
///
/// impl Encode for Peers {
///     fn supports(&self, rules: &Rules) -> bool {
///         rules.constraints().is_empty()
///     }
///
///     fn encode(&self, puzzle: &Puzzle, sink: &mut dyn ClauseSink, _: &Budget)
///     -> Result<VariableMap, EncodeError> {
///         let (rules, map) = (puzzle.rules(), VariableMap::standard(puzzle.rules()));
///         let lit = |cell, digit| map.lit(cell, digit).unwrap();
///         for cell in rules.cells() {
///             sink.add_clause(&Vec::from_iter(puzzle.allowed(cell).iter().map(|d| lit(cell, d))));
///             for &peer in rules.peers(cell) {
///                 rules.digits().for_each(|d| sink.add_clause(&[!lit(cell, d), !lit(peer, d)]));
///             }
///         }
///         Ok(map)
///     }
/// }
///
/// let budget = Budget::unlimited();
/// cluesat::validate::check_encoding(&Peers, &budget)?;
/// let mut options = EngineOptions::new(EngineKind::Varisat);
/// options.sat.encoder = Some(SharedEncode::new(Peers));
/// let puzzle = Puzzle::parse(&Rules::classic(4)?, "..1.3.....32....")?;
/// assert_eq!(options.build(&budget)?.check(&puzzle)?.name(), "unique");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Encode {
    /// Gives a sink clauses whose models, read through the map that it returns, are exactly the
    /// puzzle's solutions.
    ///
    /// # Errors
    /// If the budget runs out, or the encoder fails.
    fn encode(
        &self,
        puzzle: &Puzzle,
        sink: &mut dyn ClauseSink,
        budget: &Budget,
    ) -> Result<VariableMap, EncodeError>;

    /// Whether it knows these rules. It is not asked to encode others.
    fn supports(&self, _rules: &Rules) -> bool {
        true
    }
}

/// An [`Encode`] that threads can share. It is equal to its clones alone.
#[derive(Clone)]
pub struct SharedEncode(Arc<dyn Encode + Send + Sync>);

impl SharedEncode {
    /// Takes an encoding over.
    pub fn new(encoding: impl Encode + Send + Sync + 'static) -> Self {
        Self(Arc::new(encoding))
    }
}

impl Deref for SharedEncode {
    type Target = dyn Encode + Send + Sync;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl PartialEq for SharedEncode {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SharedEncode {}

impl fmt::Debug for SharedEncode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SharedEncode").finish_non_exhaustive()
    }
}

/// A built-in encoding with an at-most-one of your own, which takes the place of `options.amo`.
#[derive(Clone, Debug)]
pub struct WithAtMostOne<A> {
    /// The built-in encoding.
    pub options: EncodeOptions,
    /// The at-most-one.
    pub amo: A,
}

impl<A: AtMostOne> Encode for WithAtMostOne<A> {
    fn encode(
        &self,
        puzzle: &Puzzle,
        sink: &mut dyn ClauseSink,
        budget: &Budget,
    ) -> Result<VariableMap, EncodeError> {
        let encoder = Encoder::new(puzzle, &self.options);
        encoder.emit_families(Some(&self.amo), sink, &mut |_, _| {});
        Ok(budget.check().map(|()| encoder.into_map())?)
    }
}

impl Encode for EncodeOptions {
    fn encode(
        &self,
        puzzle: &Puzzle,
        sink: &mut dyn ClauseSink,
        budget: &Budget,
    ) -> Result<VariableMap, EncodeError> {
        let encoder = Encoder::new(puzzle, self);
        encoder.emit(sink);
        Ok(budget.check().map(|()| encoder.into_map())?)
    }
}

macro_rules! encode_with_defaults {
    ($($field:ident: $choice:ty),+) => {$(
        impl Encode for $choice {
            fn encode(
                &self,
                puzzle: &Puzzle,
                sink: &mut dyn ClauseSink,
                budget: &Budget,
            ) -> Result<VariableMap, EncodeError> {
                EncodeOptions { $field: *self, ..EncodeOptions::default() }.encode(puzzle, sink, budget)
            }
        }
    )+};
}

encode_with_defaults!(encoding: Encoding, amo: Amo, clues: ClueMode, sums: SumEncoding);
