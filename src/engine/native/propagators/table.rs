//! Tables on two cells.

use super::propagator::Propagator;
use crate::engine::native::word::Word;

pub(super) struct TablePropagator<W> {
    /// For each digit of the first cell, the digits that it allows in the second.
    partners: Vec<W>,
}

impl<W: Word> TablePropagator<W> {
    pub(super) fn new(partners: &[u128]) -> Self {
        Self { partners: partners.iter().map(|&digits| W::from_u128(digits)).collect() }
    }

    /// Those of `firsts` that have a partner among `seconds`, and all partners of `firsts`.
    #[inline]
    fn supported(&self, firsts: W, seconds: W) -> [W; 2] {
        firsts.ones().fold([W::ZERO; 2], |[kept, reached], digit| {
            let partners = self.partners[digit];
            let is_kept = partners & seconds != W::ZERO;
            [kept | W::from_u128(u128::from(is_kept)) << digit, reached | partners]
        })
    }
}

impl<W: Word> Propagator<W> for TablePropagator<W> {
    fn narrow(&mut self, domains: &mut [W]) -> bool {
        let [kept, reached] = self.supported(domains[0], domains[1]);
        domains[0] = kept;
        domains[1] &= reached;
        kept != W::ZERO
    }

    fn widen(&mut self, domains: &mut [W], widest: &[W]) {
        domains[0] = widest[0] & !self.supported(widest[0], domains[1])[0];
        domains[1] = widest[1] & !self.supported(domains[0], W::ZERO)[1];
    }
}
