//! Linear sums: by bounds, and exactly once the sum is near enough to its least value.
//!
//! The exact test keeps the partial sums that can be reached as the bits of a word (Trick, 2003).

use super::propagator::Propagator;
use crate::engine::native::word::Word;

pub(super) struct SumPropagator {
    /// None is zero.
    weights: Vec<i64>,
    total: i64,
    /// Working space: the sums that some of the terms reach.
    reached: Vec<u64>,
}

impl SumPropagator {
    pub(super) fn new(weights: Vec<i64>, total: i64) -> Self {
        Self { reached: vec![0; weights.len() + 1], weights, total }
    }

    /// How far the total lies above the least sum, and below the greatest.
    #[inline]
    fn slack<W: Word>(&self, domains: &[W]) -> [i64; 2] {
        let (mut least, mut most) = (0, 0);
        for (&weight, &domain) in self.weights.iter().zip(domains) {
            least += weight * (cheapest(weight, domain) + 1);
            most += weight * (cheapest(-weight, domain) + 1);
        }
        [self.total - least, most - self.total]
    }

    /// Fills `reached[i]` with the amounts from which the terms from `i` on get to `slack`. Amounts
    /// count from the least that `floors` allow.
    #[inline]
    fn reach_back<W: Word>(&mut self, domains: &[W], floors: &[W], sign: i64, slack: i64) {
        self.reached[domains.len()] = 1 << slack;
        for (term, &domain) in domains.iter().enumerate().rev() {
            let (cost, later) =
                (costs(sign * self.weights[term], floors[term]), self.reached[term + 1]);
            self.reached[term] =
                domain.ones().fold(0, |all, digit| all | later.unbounded_shr(cost(digit)));
        }
    }

    /// Widens domains whose least sum, with the weights times `sign`, is `spare + 1` too high.
    fn widen_bounds<W: Word>(&self, domains: &mut [W], widest: &[W], sign: i64, mut spare: i64) {
        for ((&weight, domain), &widest) in self.weights.iter().zip(domains).zip(widest) {
            let weight = sign * weight;
            let (before, steps) = (cheapest(weight, *domain), spare / weight.abs());
            *domain = widest
                & between::<W>(if weight > 0 {
                    [before - steps, i64::MAX]
                } else {
                    [0, before + steps]
                });
            spare -= weight * (before - cheapest(weight, *domain));
        }
    }
}

impl<W: Word> Propagator<W> for SumPropagator {
    fn narrow(&mut self, domains: &mut [W]) -> bool {
        loop {
            let [above, below] = self.slack(domains);
            let (sign, slack) = if above <= below { (1, above) } else { (-1, below) };
            if slack < 0 {
                return false;
            }
            if slack < i64::from(u64::BITS) {
                self.reach_back(domains, domains, sign, slack);
                let mut sums = 1_u64;
                for (term, domain) in domains.iter_mut().enumerate() {
                    let cost = costs(sign * self.weights[term], *domain);
                    let (earlier, mut kept) = (std::mem::take(&mut sums), W::ZERO);
                    for digit in domain.ones() {
                        let good = earlier.unbounded_shl(cost(digit)) & self.reached[term + 1];
                        kept |= W::from_u128(u128::from(good != 0)) << digit;
                        sums |= good;
                    }
                    *domain = kept;
                }
                return self.reached[0] & 1 == 1;
            }
            let cut = self.weights.iter().zip(domains.iter_mut()).find_map(|(&weight, domain)| {
                let [up, down] = if weight > 0 { [above, below] } else { [below, above] };
                let (low, high) = (domain.lowest() as i64, domain.highest() as i64);
                let kept = *domain & between([high - down / weight.abs(), low + up / weight.abs()]);
                (kept != *domain).then(|| *domain = kept).map(|()| kept)
            });
            match cut {
                Some(kept) if kept == W::ZERO => return false,
                Some(_) => {}
                None => return true,
            }
        }
    }

    fn widen(&mut self, domains: &mut [W], widest: &[W]) {
        match self.slack(domains) {
            [above @ ..0, _] => return self.widen_bounds(domains, widest, 1, -above - 1),
            [_, below @ ..0] => return self.widen_bounds(domains, widest, -1, -below - 1),
            _ => {}
        }
        let [above, below] = self.slack(widest);
        let (sign, slack) = if above <= below { (1, above) } else { (-1, below) };
        if slack >= i64::from(u64::BITS) {
            return;
        }
        self.reach_back(domains, widest, sign, slack);
        let mut sums = 1_u64;
        for (term, domain) in domains.iter_mut().enumerate() {
            let cost = costs(sign * self.weights[term], widest[term]);
            let earlier = std::mem::take(&mut sums);
            for digit in widest[term].ones() {
                let next = earlier.unbounded_shl(cost(digit));
                if next & self.reached[term + 1] == 0 {
                    *domain |= W::bit(digit);
                    sums |= next;
                }
            }
        }
    }
}

/// The index of the digit that makes a term least.
#[inline]
fn cheapest<W: Word>(weight: i64, domain: W) -> i64 {
    (if weight > 0 { domain.lowest() } else { domain.highest() }) as i64
}

/// What each digit adds to the least value of a term, capped at a shift that clears a word.
#[inline]
fn costs<W: Word>(weight: i64, domain: W) -> impl Fn(usize) -> u32 + use<W> {
    let least = cheapest(weight, domain);
    move |digit| (weight * (digit as i64 - least)).min(i64::from(u64::BITS)) as u32
}

/// The digits whose indices lie in a closed range.
#[inline]
fn between<W: Word>(range: [i64; 2]) -> W {
    let [low, end] = [range[0], range[1].saturating_add(1)].map(|at| at.clamp(0, 128) as usize);
    W::low_bits(end) & !W::low_bits(low)
}
