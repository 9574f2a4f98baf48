//! Runs a program within a budget, and leaves none of its processes behind.
//!
//! Solvers are often started through scripts, so on Unix the program gets a process group of its
//! own, and the whole group is killed at the end.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use crate::model::Budget;

const SHORTEST_NAP: Duration = Duration::from_micros(100);
const LONGEST_NAP: Duration = Duration::from_millis(10);
/// Naps last this part of the time so far, so that they add little to a measured time.
const NAPS_PER_WAIT: u32 = 32;
/// A bound on the program code that a child touches between fork and exec.
const FORK_BYTES: u64 = 2 << 20;

/// What programs have used.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub cpu: Duration,
    /// The most resident memory, where the system can tell it.
    pub peak_bytes: Option<u64>,
}

/// Runs a command that prints at most `max_bytes` to each of `logs`, and adds to `usage`.
/// Gives `None` if the budget ends first.
pub(crate) fn run(
    mut command: Command,
    logs: &[File],
    max_bytes: u64,
    budget: &Budget,
    usage: &mut Usage,
) -> io::Result<Option<ExitStatus>> {
    isolate(&mut command);
    let (started, mut child) = (Instant::now(), command.spawn()?);
    // A child starts as a copy of us, and the system counts that into its peak.
    let inherited = status_bytes(Path::new("/proc/self"), "RssAnon");
    let ended = watch(&mut child, logs, max_bytes, budget);
    let (status, used) = end(child)?;
    usage.cpu += used.map_or_else(|| started.elapsed(), |used| used.cpu);
    let is_its_own = |peak: &u64| inherited.is_some_and(|ours| *peak > ours + FORK_BYTES);
    usage.peak_bytes =
        usage.peak_bytes.max(used.and_then(|used| used.peak_bytes).filter(is_its_own));
    Ok(ended?.then_some(status))
}

/// An amount of memory from the `status` file of a process's folder in Linux's `/proc`.
pub(crate) fn status_bytes(process: &Path, field: &str) -> Option<u64> {
    let status = fs::read_to_string(process.join("status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field)?.strip_prefix(':'))?;
    Some(value.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}

/// The last line of a log, which usually names what went wrong.
pub(crate) fn last_line(path: &Path) -> Option<String> {
    let text = fs::read(path).ok()?;
    let line = text.trim_ascii_end().rsplit(|&byte| byte == b'\n').next()?;
    (!line.is_empty()).then(|| String::from_utf8_lossy(&line[..line.len().min(200)]).into())
}

/// Whether the child ended by itself.
fn watch(child: &mut Child, logs: &[File], max_bytes: u64, budget: &Budget) -> io::Result<bool> {
    let started = Instant::now();
    while !has_ended(child)? {
        if budget.is_spent() {
            return Ok(false);
        }
        if logs.iter().any(|log| log.metadata().is_ok_and(|file| file.len() > max_bytes)) {
            return Err(io::Error::other(format!("it printed over {} MB", max_bytes >> 20)));
        }
        std::thread::sleep((started.elapsed() / NAPS_PER_WAIT).clamp(SHORTEST_NAP, LONGEST_NAP));
    }
    Ok(true)
}

#[cfg(unix)]
fn isolate(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    command.process_group(0);
    // If we are killed outright, so is the solver.
    #[cfg(target_os = "linux")]
    // SAFETY: the closure runs between fork and exec, where it may take no lock and allocate
    // nothing. It makes one system call, which is given no pointer.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
    }
}

/// Leaves the child unreaped, so that its id cannot pass to another process before [`end`].
#[cfg(unix)]
fn has_ended(child: &mut Child) -> io::Result<bool> {
    let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: all zeros are a valid `siginfo_t`, and `waitid` only writes to it.
    let (result, info) = unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        (libc::waitid(libc::P_PID, child.id() as libc::id_t, &mut info, flags), info)
    };
    if result == 0 { Ok(info.si_signo != 0) } else { Err(io::Error::last_os_error()) }
}

/// Kills whatever is left, and gives the child's status and what it used.
#[cfg(unix)]
fn end(mut child: Child) -> io::Result<(ExitStatus, Option<Usage>)> {
    use std::os::unix::process::ExitStatusExt;

    let (id, mut status) = (child.id() as libc::pid_t, 0);
    // The child may have left its group.
    let _ = child.kill();
    // SAFETY: the group is ours, since its leader is not yet reaped. All zeros are a valid
    // `rusage`, and `wait4` only writes through its pointers.
    let (result, usage) = unsafe {
        libc::killpg(id, libc::SIGKILL);
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(id, &mut status, 0, &mut usage), usage)
    };
    if result < 0 {
        return Err(io::Error::last_os_error());
    }
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = duration(usage.ru_utime) + duration(usage.ru_stime);
    let peak_bytes = cfg!(target_os = "linux").then_some((usage.ru_maxrss as u64) << 10);
    Ok((ExitStatus::from_raw(status), Some(Usage { cpu, peak_bytes })))
}

#[cfg(not(unix))]
fn isolate(_: &mut Command) {}

#[cfg(not(unix))]
fn has_ended(child: &mut Child) -> io::Result<bool> {
    Ok(child.try_wait()?.is_some())
}

#[cfg(not(unix))]
fn end(mut child: Child) -> io::Result<(ExitStatus, Option<Usage>)> {
    let _ = child.kill();
    Ok((child.wait()?, None))
}
