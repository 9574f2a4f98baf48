//! The CPU time of one thread, which a busy machine distorts far less than the time of day.
//! Where the system cannot tell it, the time of day stands in.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use cluesat::model::Budget;

/// Times the thread that started it. Any thread can read it.
pub struct Stopwatch {
    started: Instant,
    clock: Option<(ThreadClock, Duration)>,
}

impl Stopwatch {
    pub fn start() -> Self {
        let clock = ThreadClock::current().and_then(|clock| Some((clock, clock.read()?)));
        Self { started: Instant::now(), clock }
    }

    pub fn wall(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn cpu(&self) -> Option<Duration> {
        self.clock.and_then(|(clock, before)| clock.read()?.checked_sub(before))
    }
}

/// Does some work, and cancels `budget` if the work takes `limit` of this thread's CPU time.
pub fn with_cpu_limit<T>(limit: Duration, budget: &Budget, work: impl FnOnce() -> T) -> T {
    let (stopwatch, (running, ended)) = (Stopwatch::start(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            // A thread cannot use more CPU time than passes, so sleeping for what is left is safe.
            while let Some(left) = limit.checked_sub(stopwatch.cpu().unwrap_or(stopwatch.wall())) {
                if ended.recv_timeout(left) != Err(RecvTimeoutError::Timeout) {
                    return;
                }
            }
            budget.cancel();
        });
        let _running = running;
        work()
    })
}

#[derive(Clone, Copy)]
struct ThreadClock(#[cfg(target_os = "linux")] libc::clockid_t);

#[cfg(target_os = "linux")]
impl ThreadClock {
    fn current() -> Option<Self> {
        let mut clock = 0;
        // SAFETY: the thread is alive, since it is this one, and the call only writes to `clock`.
        let result = unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) };
        (result == 0).then_some(Self(clock))
    }

    fn read(self) -> Option<Duration> {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call only writes to `time`, and fails if the clock's thread has ended.
        let result = unsafe { libc::clock_gettime(self.0, &mut time) };
        (result == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}

#[cfg(not(target_os = "linux"))]
impl ThreadClock {
    fn current() -> Option<Self> {
        None
    }

    fn read(self) -> Option<Duration> {
        None
    }
}
