//! SIGINT and SIGTERM end the budget, so that work stops where it can be resumed.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};
use std::time::Duration;

use cluesat::model::Budget;

static RECEIVED: AtomicU8 = AtomicU8::new(0);

/// How long work gets to wind up. A run that waits for input never looks at its budget.
static GRACE_MILLIS: AtomicU64 = AtomicU64::new(500);

/// The exit code for the signal that has arrived, if one has.
pub fn exit_code() -> Option<u8> {
    Some(RECEIVED.load(Ordering::SeqCst)).filter(|&signal| signal != 0).map(|signal| 128 + signal)
}

/// Allows more time between a signal and the end, for commands that have something to save.
pub fn allow_to_wind_up(grace: Duration) {
    GRACE_MILLIS.fetch_max(grace.as_millis() as u64, Ordering::SeqCst);
}

#[cfg(unix)]
pub fn watch(budget: &Budget) -> std::io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // With a handler in place, a file size limit is a failed write instead of sudden death.
    signal_hook::flag::register(
        SIGXFSZ,
        std::sync::Arc::<std::sync::atomic::AtomicBool>::default(),
    )?;
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    let budget = budget.clone();
    std::thread::Builder::new().spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        RECEIVED.store(signal as u8, Ordering::SeqCst);
        budget.cancel();
        std::thread::sleep(Duration::from_millis(GRACE_MILLIS.load(Ordering::SeqCst)));
        super::output::exit_now(128 + signal as u8)
    })?;
    Ok(())
}

#[cfg(not(unix))]
pub fn watch(_: &Budget) -> std::io::Result<()> {
    Ok(())
}
