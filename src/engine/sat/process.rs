//! Runs a program within a budget, and leaves none of its processes behind.
//!
//! Solvers are often started through scripts, so on Unix the program gets a process group of its
//! own, and the whole group is killed at the end.

use std::fs::File;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use crate::model::Budget;

const SHORTEST_NAP: Duration = Duration::from_micros(100);
const LONGEST_NAP: Duration = Duration::from_millis(10);
/// Naps last this part of the time so far, so that they add little to a measured time.
const NAPS_PER_WAIT: u32 = 32;
/// Far more than any model, and little enough not to fill a disk.
const MAX_LOG_BYTES: u64 = 1 << 28;

/// Runs a command that prints to `logs`, and adds the CPU time that it took to `spent`.
/// Gives `None` if the budget ends first.
pub(super) fn run(
    mut command: Command,
    logs: &[File],
    budget: &Budget,
    spent: &mut Duration,
) -> io::Result<Option<ExitStatus>> {
    isolate(&mut command);
    let (started, mut child) = (Instant::now(), command.spawn()?);
    let ended = watch(&mut child, logs, budget);
    let (status, cpu_time) = end(child)?;
    *spent += cpu_time.unwrap_or_else(|| started.elapsed());
    Ok(ended?.then_some(status))
}

/// Whether the child ended by itself.
fn watch(child: &mut Child, logs: &[File], budget: &Budget) -> io::Result<bool> {
    let started = Instant::now();
    while !has_ended(child)? {
        if budget.is_spent() {
            return Ok(false);
        }
        if logs.iter().any(|log| log.metadata().is_ok_and(|file| file.len() > MAX_LOG_BYTES)) {
            return Err(io::Error::other(format!("it printed over {} MB", MAX_LOG_BYTES >> 20)));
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

/// Kills whatever is left, and gives the child's status and CPU time.
#[cfg(unix)]
fn end(mut child: Child) -> io::Result<(ExitStatus, Option<Duration>)> {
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
    Ok((ExitStatus::from_raw(status), Some(duration(usage.ru_utime) + duration(usage.ru_stime))))
}

#[cfg(not(unix))]
fn isolate(_: &mut Command) {}

#[cfg(not(unix))]
fn has_ended(child: &mut Child) -> io::Result<bool> {
    Ok(child.try_wait()?.is_some())
}

#[cfg(not(unix))]
fn end(mut child: Child) -> io::Result<(ExitStatus, Option<Duration>)> {
    let _ = child.kill();
    Ok((child.wait()?, None))
}
