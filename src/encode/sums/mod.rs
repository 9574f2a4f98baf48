//! Encodings of "these digits, each times its coefficient, add up to the total".

mod adder;
mod bdd;
mod equation;
mod sets;
mod totalizer;

pub(super) use self::equation::Equation;
pub(super) use self::totalizer::Ladders;
use super::SumEncoding;
use super::builder::Builder;
use crate::cnf::{Lit, Term};

/// The most clauses, roughly, that one sum may take. Only adders stay small whatever the coefficients.
const MAX_CLAUSES: u64 = 1 << 21;

impl Equation<'_> {
    /// States it in the builder's encoding, or in the nearest one that suits it.
    pub(in crate::encode) fn emit(&self, ladders: &mut Ladders, builder: &mut Builder<'_>) {
        if let Some(holds) = self.decided() {
            return builder.clause([Term::True.signed(holds)]);
        }
        let encoding = builder.options.sums;
        if encoding == SumEncoding::Sets
            && let Some(sets) = sets::of(self)
        {
            return sets::emit(self, &sets, builder);
        }
        match encoding {
            SumEncoding::Totalizer | SumEncoding::Sets if totalizer::cost(self) <= MAX_CLAUSES => {
                totalizer::emit(self, ladders, builder);
            }
            SumEncoding::Bdd if bdd::cost(self) <= MAX_CLAUSES => {
                bdd::of(self).emit(self.map, builder);
            }
            _ => adder::mismatches(self, builder).iter().for_each(|&bit| builder.clause([!bit])),
        }
    }

    /// Gives a literal that can hold exactly when it does not.
    pub(in crate::encode) fn emit_breach(&self, builder: &mut Builder<'_>) -> Lit {
        let mismatches = match self.decided() {
            Some(holds) => vec![Term::False.signed(holds)],
            None if bdd::cost(self) > MAX_CLAUSES => adder::mismatches(self, builder),
            None => return bdd::of(self).emit_breach(self.map, builder),
        };
        let breach = builder.pool.fresh();
        builder.clause(mismatches.into_iter().chain([Term::Open(!breach)]));
        breach
    }
}
