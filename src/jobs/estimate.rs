//! The CPU time that a search will take, from random samples of its work.

use std::time::Duration;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

use super::{JobError, Settings};
use crate::engine::EngineError;
use crate::model::Budget;

/// Sampling ends once it has so many samples and has taken so many CPU seconds, for any of these.
const ENOUGH: [(usize, f64); 3] = [(2000, 0.0), (32, 10.0), (4, 40.0)];
/// It also ends with so many samples, if their mean has at most this relative error.
const PRECISE: (usize, f64) = (100, 0.05);
/// The longest that one sample is waited for.
const PATIENCE: Duration = Duration::from_secs(30);

/// The CPU time that a search is expected to take on this machine, over all its threads and shards.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The time to expect. Without a `high`, it is a lower bound.
    pub seconds: f64,
    /// Two standard errors less, on a logarithmic scale.
    pub low: f64,
    /// Two more. There is none if a sample was too long to wait for.
    pub high: Option<f64>,
    /// The number of samples.
    pub samples: usize,
}

/// What the whole would take if all of it were like one random piece.
#[derive(Default)]
pub(super) struct Sample {
    pub seconds: f64,
}

impl Sample {
    /// Times a piece of work that stands for `weight` such.
    pub(super) fn time<T>(&mut self, weight: f64, work: impl FnOnce() -> T) -> T {
        let (clock, outcome) = (CpuClock::start(), work());
        self.seconds += clock.seconds() * weight;
        outcome
    }
}

impl Estimate {
    /// With work that is done once.
    pub(super) fn plus(self, once: f64) -> Self {
        let (seconds, low) = (self.seconds + once, self.low + once);
        Self { seconds, low, high: self.high.map(|high| high + once), ..self }
    }

    /// The mean of the samples that `draw` fills in, each under a budget of its own. If the job's
    /// budget ends first there is none, as the sample that it cuts is likely a long one.
    pub(super) fn sample(
        settings: &Settings,
        mut draw: impl FnMut(&mut ChaCha8Rng, &Budget, &mut Sample) -> Result<(), EngineError>,
    ) -> Result<Self, JobError> {
        let mut rng = ChaCha8Rng::seed_from_u64(settings.seed.unwrap_or_default());
        let (mut times, mut is_cut, clock) = (Vec::new(), false, CpuClock::start());
        let is_enough = |times: &[f64]| {
            ENOUGH
                .iter()
                .any(|&(count, seconds)| times.len() >= count && clock.seconds() >= seconds)
                || times.len() >= PRECISE.0 && mean_and_error(times).1 <= PRECISE.1
        };
        while !is_cut && !is_enough(&times) {
            let (mut sample, own) = (Sample::default(), CpuClock::start());
            match draw(&mut rng, &settings.budget.child(Some(PATIENCE)), &mut sample) {
                _ if settings.budget.is_spent() => return Err(JobError::Stopped(None)),
                Ok(()) => {}
                Err(EngineError::Stopped) => is_cut = true,
                Err(error) => return Err(error.into()),
            }
            times.push(if is_cut { sample.seconds.max(own.seconds()) } else { sample.seconds });
        }
        let (mean, error) = mean_and_error(&times);
        let spread = (2.0 * error).exp();
        let high = (!is_cut).then_some(mean * spread);
        Ok(Self { seconds: mean, low: mean / spread, high, samples: times.len() })
    }
}

/// The mean, and its standard error as a share of it.
fn mean_and_error(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value / mean - 1.0).powi(2)).sum();
    (mean, if mean > 0.0 { (squares / count / (count - 1.0).max(1.0)).sqrt() } else { 0.0 })
}

/// Measures the CPU time of this process, or where there is no such clock the time that passes.
pub(super) struct CpuClock(f64);

impl CpuClock {
    pub(super) fn start() -> Self {
        Self(Self::now())
    }

    pub(super) fn seconds(&self) -> f64 {
        Self::now() - self.0
    }

    #[cfg(unix)]
    fn now() -> f64 {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call only writes to `time`.
        unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
    }

    #[cfg(not(unix))]
    fn now() -> f64 {
        std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs_f64()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_interval_holds_the_true_mean_and_a_cut_sample_leaves_it_open() {
        let settings = Settings::default();
        let uniform = |rng: &mut ChaCha8Rng, _: &Budget, sample: &mut Sample| {
            sample.seconds = rng.random_range(0.0..200.0);
            Ok(())
        };
        let Estimate { low, high, .. } = Estimate::sample(&settings, uniform).unwrap().plus(50.0);
        assert!(130.0 < low && low < 150.0 && high.is_some_and(|it| 150.0 < it && it < 170.0));

        let cut = |_: &mut ChaCha8Rng, _: &Budget, sample: &mut Sample| {
            sample.seconds = 7000.0;
            Err(EngineError::Stopped)
        };
        let estimate = Estimate::sample(&settings, cut).unwrap();
        assert_eq!((estimate.seconds, estimate.high), (7000.0, None));

        settings.budget.cancel();
        assert!(matches!(Estimate::sample(&settings, cut), Err(JobError::Stopped(None))));
    }
}
