//! Quantiles and confidence intervals of run times. A run with no answer has an infinite time.

use itertools::Itertools;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

const RESAMPLES: usize = 1000;
/// With fewer, even the whole range of the times holds the median less than 95 times in 100.
const FEWEST_PUZZLES: usize = 6;

/// Interpolates between neighbours, and leaves `times` in another order.
pub fn quantile(times: &mut [f64], share: f64) -> f64 {
    let place = share * (times.len() - 1) as f64;
    let (_, &mut below, rest) = times.select_nth_unstable_by(place as usize, f64::total_cmp);
    if place.fract() == 0.0 || below.is_infinite() {
        return below;
    }
    let above = rest.iter().copied().fold(f64::INFINITY, f64::min);
    below + (above - below) * place.fract()
}

/// The mean, with twice the timeout for each run with no answer.
pub fn par2(times: &[f64], timeout: f64) -> f64 {
    times.iter().map(|time| time.min(2.0 * timeout)).sum::<f64>() / times.len() as f64
}

/// 95% intervals of the median and of PAR-2, by Efron's percentile bootstrap.
///
/// It draws whole puzzles, since the repeats of one are far from independent.
pub fn intervals(puzzles: &[Vec<f64>], timeout: f64, seed: u64) -> Option<[[f64; 2]; 2]> {
    if puzzles.len() < FEWEST_PUZZLES {
        return None;
    }
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let resample = |_| {
        let drawn = puzzles.iter().filter_map(|_| puzzles.choose(&mut rng));
        let mut times = drawn.flatten().copied().collect_vec();
        (quantile(&mut times, 0.5), par2(&times, timeout))
    };
    let (medians, scores): (Vec<_>, Vec<_>) = (0..RESAMPLES).map(resample).unzip();
    Some([medians, scores].map(|mut all| [0.025, 0.975].map(|share| quantile(&mut all, share))))
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    const UNSOLVED: f64 = f64::INFINITY;

    #[test]
    fn unsolved_runs_rank_last_and_cost_two_timeouts() {
        assert_eq!([0.25, 0.5, 0.75].map(|q| quantile(&mut [4.0, 1.0, 2.0], q)), [1.5, 2.0, 3.0]);
        assert_eq!(
            [0.5, 0.75].map(|q| quantile(&mut [UNSOLVED, 4.0, 1.0, 2.0], q)),
            [3.0, UNSOLVED]
        );
        assert_eq!(quantile(&mut [UNSOLVED; 2], 0.5), UNSOLVED);
        assert_eq!(par2(&[1.0, UNSOLVED], 10.0), 10.5);
    }

    #[test]
    fn intervals_hold_the_truth_about_as_often_as_they_claim_however_runs_repeat() {
        let (mut rng, mut held) = (crate::testing::rng(1), [0, 0]);
        for seed in 0..100 {
            let puzzles = (0..30).map(|_| vec![rng.random::<f64>(); 3]).collect_vec();
            for ([low, high], held) in intervals(&puzzles, 1.0, seed).unwrap().iter().zip(&mut held)
            {
                assert!(high - low < 0.7);
                *held += u32::from((low..=high).contains(&&0.5));
            }
        }
        assert!(held.iter().all(|held| (87..100).contains(held)), "{held:?}");
        assert_eq!(intervals(&vec![vec![1.0]; 5], 1.0, 0), None);
    }
}
