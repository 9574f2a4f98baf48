//! The time that a game has taken.

use std::fmt;
use std::time::{Duration, Instant};

#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    banked: Duration,
    running_since: Option<Instant>,
}

impl Clock {
    pub fn stopped_at(elapsed: Duration) -> Self {
        Self { banked: elapsed, running_since: None }
    }

    /// Runs or stops it, and keeps the time so far.
    pub fn run(&mut self, is_running: bool) {
        *self = Self { banked: self.elapsed(), running_since: is_running.then(Instant::now) };
    }

    pub fn elapsed(self) -> Duration {
        self.banked + self.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = self.elapsed().as_secs();
        match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
            (0, minutes, seconds) => write!(f, "{minutes}:{seconds:02}"),
            (hours, minutes, seconds) => write!(f, "{hours}:{minutes:02}:{seconds:02}"),
        }
    }
}
