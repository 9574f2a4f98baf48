//! Digits that some cells must hold, each at least so many times.

use super::propagator::Propagator;
use crate::engine::native::word::Word;

pub(super) struct RequiredPropagator {
    /// The index of each digit, and how often it is required.
    pub counts: Vec<(usize, usize)>,
}

fn places<W: Word>(domains: &[W], digit: usize) -> usize {
    domains.iter().filter(|&&domain| domain & W::bit(digit) != W::ZERO).count()
}

impl RequiredPropagator {
    /// How many of `cells` are left over when each required digit has its own.
    fn spare_cells(&self, cells: usize) -> Option<usize> {
        cells.checked_sub(self.counts.iter().map(|&(_, count)| count).sum())
    }

    fn digits<W: Word>(&self) -> W {
        self.counts.iter().fold(W::ZERO, |all, &(digit, _)| all | W::bit(digit))
    }
}

impl<W: Word> Propagator<W> for RequiredPropagator {
    fn narrow(&mut self, domains: &mut [W]) -> bool {
        let required: W = self.digits();
        loop {
            let idle = domains.iter().filter(|&&domain| domain & required == W::ZERO).count();
            let Some(spare) = self.spare_cells(domains.len() - idle) else { return false };
            let mut has_changed = false;
            let mut confine = |domains: &mut [W], digits: W| {
                for domain in domains.iter_mut().filter(|domain| **domain & digits != W::ZERO) {
                    has_changed |= *domain & !digits != W::ZERO;
                    *domain &= digits;
                }
            };
            if spare == 0 {
                confine(domains, required);
            }
            for &(digit, count) in &self.counts {
                match places(domains, digit).checked_sub(count) {
                    None => return false,
                    Some(0) => confine(domains, W::bit(digit)),
                    Some(_) => {}
                }
            }
            if !has_changed {
                return true;
            }
        }
    }

    fn widen(&mut self, domains: &mut [W], widest: &[W]) {
        let required: W = self.digits();
        let useful = domains.iter().filter(|&&domain| domain & required != W::ZERO).count();
        let short = match self.counts.iter().find(|&&(digit, count)| places(domains, digit) < count)
        {
            Some(&(digit, _)) => W::bit(digit),
            None if self.spare_cells(useful).is_none() => required,
            None => return,
        };
        for (domain, &widest) in domains.iter_mut().zip(widest) {
            *domain = if *domain & short == W::ZERO { widest & !short } else { widest };
        }
    }
}
