//! A run's CPU time and memory, and the limits on them.
//!
//! A busy machine distorts a thread's CPU time far less than the time of day, which stands in where the
//! system cannot tell it. Memory is resident memory, as Linux shows it in `/proc`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::engine::sat::process::status_bytes;
use crate::model::Budget;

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

    /// This thread's CPU time plus that of the programs which it waited for.
    pub fn with(&self, others: Duration) -> Duration {
        let own = self.clock.and_then(|(clock, before)| clock.read()?.checked_sub(before));
        own.map_or(self.wall(), |own| own + others)
    }
}

const MEMORY_POLL: Duration = Duration::from_millis(2);

pub struct Limits {
    /// Of this thread's CPU.
    pub time: Duration,
    /// In bytes. Without it, memory is not looked at.
    pub memory: Option<u64>,
    /// Whether this process counts, besides the programs that this thread starts.
    pub counts_own_memory: bool,
}

impl Limits {
    /// Does some work, and cancels `budget` if that passes a limit. Gives the peak of memory too.
    pub fn enforce<T>(&self, budget: &Budget, work: impl FnOnce() -> T) -> (T, Option<u64>) {
        let thread = self.memory.and_then(|_| Path::new("/proc/thread-self").canonicalize().ok());
        if thread.is_some() && self.counts_own_memory {
            forget_own_peak();
        }
        let used = || {
            let children = peak_of_children(thread.as_ref()?);
            let own = self.counts_own_memory.then(|| peak_of(Path::new("/proc/self"))).flatten();
            own.max(children)
        };
        let (stopwatch, (running, ended)) = (Stopwatch::start(), mpsc::channel::<()>());
        let watch = move || {
            let mut peak = None;
            // A thread cannot use more CPU time than passes, so sleeping for what is left is safe.
            while let Some(left) = self.time.checked_sub(stopwatch.with(Duration::ZERO)) {
                let nap = self.memory.map_or(left, |_| left.min(MEMORY_POLL));
                let is_over = ended.recv_timeout(nap) != Err(RecvTimeoutError::Timeout);
                peak = peak.max(used());
                if is_over {
                    return peak;
                }
                if peak > self.memory {
                    break;
                }
            }
            budget.cancel();
            peak
        };
        std::thread::scope(|scope| {
            let (watcher, running) = (scope.spawn(watch), running);
            let done = work();
            drop(running);
            (done, watcher.join().expect("the watcher does not panic"))
        })
    }
}

/// Gives back what earlier runs freed, and starts the count of the peak afresh.
fn forget_own_peak() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: the call takes no pointer, and releases only memory that is free.
    unsafe {
        libc::malloc_trim(0)
    };
    const RESET_PEAK: &str = "5";
    let _ = fs::write("/proc/self/clear_refs", RESET_PEAK);
}

fn peak_of(process: &Path) -> Option<u64> {
    status_bytes(process, "VmHWM")
}

/// The sum over all that a thread has started, since a solver often sits behind a script.
fn peak_of_children(thread: &Path) -> Option<u64> {
    let children = fs::read_to_string(thread.join("children")).ok()?;
    let peaks = children.split_whitespace().flat_map(|id| {
        let child = PathBuf::from_iter(["/proc", id]);
        let threads = fs::read_dir(child.join("task")).into_iter().flatten().flatten();
        threads.filter_map(|thread| peak_of_children(&thread.path())).chain(peak_of(&child))
    });
    peaks.reduce(|sum, peak| sum + peak)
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
