//! The parts of a split, and dealing records to them.

use std::str::FromStr;

use itertools::Itertools;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

/// How far a sum of shares may be off, so that three thirds can be written down.
const TOLERANCE: f64 = 2e-3;
/// The most records in a hand.
const LARGEST_HAND: u64 = 1000;

/// Named parts with their shares, as in `train=0.8,test=0.2`.
#[derive(Clone, Debug, PartialEq)]
pub struct Parts {
    names: Vec<String>,
    shares: Vec<f64>,
    /// The fewest records that can be shared out exactly.
    hand: u64,
}

/// Why some parts cannot be.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct PartsError(String);

impl Parts {
    /// Parts with these names and shares.
    ///
    /// # Errors
    /// Unless the names differ and suit files, and the shares are positive and add up to 1.
    pub fn new(parts: impl IntoIterator<Item = (String, f64)>) -> Result<Self, PartsError> {
        let (names, shares): (Vec<String>, Vec<f64>) = parts.into_iter().unzip();
        let is_plain = |c: char| c.is_alphanumeric() || "-_".contains(c);
        let sum: f64 = shares.iter().sum();
        let cause = if let Some(name) =
            names.iter().find(|n| n.is_empty() || !n.chars().all(is_plain))
        {
            format!("a part is named with letters, digits, - and _, not {name:?}")
        } else if let Some(name) = names.iter().duplicates_by(|name| name.to_lowercase()).next() {
            format!("two parts are named {name}")
        } else if !shares.iter().all(|&share| share > 0.0) {
            "each share must be above 0".into()
        } else if (sum - 1.0).abs() > TOLERANCE {
            format!("the shares add up to {}, not 1", sum as f32)
        } else {
            let shares = shares.iter().map(|share| share / sum).collect_vec();
            let is_whole = |count: f64| (count - count.round()).abs() < 1e-6;
            let fits = |&hand: &u64| shares.iter().all(|share| is_whole(share * hand as f64));
            let hand = (1..LARGEST_HAND).find(fits).unwrap_or(LARGEST_HAND);
            return Ok(Self { names, shares, hand });
        };
        Err(PartsError(cause))
    }

    /// The names, in order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The part for the next record, when each has so many.
    ///
    /// It is drawn from what the parts are owed by the end of the present hand, as from a shuffled
    /// pack. So each record has the same chances, the shares are exact after every hand, and a part
    /// that got a large group waits until the others have caught up.
    pub(super) fn deal(&self, counts: &[u64], rng: &mut ChaCha8Rng) -> usize {
        let end = (counts.iter().sum::<u64>() + 1).next_multiple_of(self.hand) as f64;
        let owed = |part: usize| (self.shares[part] * end - counts[part] as f64).max(0.0);
        let parts = 0..counts.len();
        let mut drawn = rng.random_range(0.0..parts.clone().map(owed).sum());
        let reaches = |&part: &usize| {
            drawn -= owed(part);
            drawn < 0.0
        };
        parts.into_iter().find(reaches).unwrap_or(0)
    }
}

impl FromStr for Parts {
    type Err = PartsError;

    fn from_str(text: &str) -> Result<Self, PartsError> {
        let part = |text: &str| {
            let read = text.split_once('=').and_then(|(name, share)| {
                Some((name.trim().to_owned(), share.trim().parse().ok()?))
            });
            read.ok_or_else(|| PartsError(format!("{text:?} is not a part, as train=0.8 is")))
        };
        Self::new(text.split(',').map(part).try_collect::<_, Vec<_>, _>()?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::rng;

    #[test]
    fn shares_are_exact_after_each_hand_and_every_place_has_the_same_chances() {
        let (parts, rng) = ("a=0.7,b=0.2,c=0.1".parse::<Parts>().unwrap(), &mut rng(1));
        let (mut counts, mut in_last) = ([0; 3], [0; 10]);
        for hands in 1..=2000 {
            for place in &mut in_last {
                let part = parts.deal(&counts, rng);
                counts[part] += 1;
                *place += usize::from(part == 2);
            }
            assert_eq!(counts, [7 * hands, 2 * hands, hands]);
        }
        assert!(in_last.iter().all(|count| (150..250).contains(count)), "{in_last:?}");
    }

    #[test]
    fn bad_parts_are_refused() {
        for text in
            ["", "a", "a=0.8,b=0.1", "a=1,b=0", "a=NaN", "a=inf", "a=.5,A=.5", "../a=1", "=1"]
        {
            assert!(text.parse::<Parts>().is_err(), "{text}");
        }
        assert_eq!("a=0.333, b=0.333, c=0.333".parse::<Parts>().unwrap().hand, 3);
    }
}
