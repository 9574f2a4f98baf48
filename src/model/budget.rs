//! How long a piece of work may go on.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Work was cut short by its [`Budget`], so it proves nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("stopped before the answer was known")]
pub struct Stopped;

impl Stopped {
    /// A visitor's break, for use with `?`.
    ///
    /// # Errors
    /// If it is a break.
    pub fn at_break(flow: ControlFlow<()>) -> Result<(), Self> {
        flow.continue_value().ok_or(Self)
    }
}

/// An optional deadline and a switch. Clones share both.
///
/// ```
/// use std::time::Duration;
/// use cluesat::model::{Budget, Stopped};
///
/// let whole = Budget::with_timeout(Duration::from_secs(3600));
/// let part = whole.child(Some(Duration::from_secs(60)));
/// assert!(part.remaining() <= Some(Duration::from_secs(60)) && !part.is_spent());
/// whole.cancel();
/// assert_eq!(part.check(), Err(Stopped));
/// assert_eq!(Budget::unlimited().remaining(), None);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Budget {
    deadline: Option<Instant>,
    cancelled: Arc<AtomicBool>,
    parent: Option<Arc<Budget>>,
}

impl Budget {
    /// A budget that ends only when it is cancelled.
    pub fn unlimited() -> Self {
        Self::default()
    }

    /// A budget that ends `timeout` from now.
    pub fn with_timeout(timeout: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(timeout), ..Self::default() }
    }

    /// A budget that ends with this one, but can also be cancelled or time out on its own.
    pub fn child(&self, timeout: Option<Duration>) -> Self {
        let own = timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        Self {
            deadline: own.into_iter().chain(self.deadline).min(),
            cancelled: Arc::default(),
            parent: Some(Arc::new(self.clone())),
        }
    }

    /// Ends the budget now, for every clone and child.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// The time left, if there is a deadline.
    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether work has to stop. This reads the clock, so hot loops ask only now and then.
    pub fn is_spent(&self) -> bool {
        self.is_cancelled() || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// [`Self::is_spent`], for use with `?`.
    pub fn check(&self) -> Result<(), Stopped> {
        if self.is_spent() { Err(Stopped) } else { Ok(()) }
    }

    /// Whether it was cancelled, rather than running out of time.
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
            || self.parent.as_ref().is_some_and(|parent| parent.is_cancelled())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_child_ends_with_its_parent_but_not_the_other_way() {
        let parent = Budget::unlimited();
        assert!(parent.child(Some(Duration::ZERO)).is_spent());
        parent.child(None).cancel();
        assert!(!parent.is_spent());
        let child = parent.child(None);
        parent.cancel();
        assert!(child.is_spent());
        assert!(Budget::with_timeout(Duration::ZERO).child(Some(Duration::MAX)).is_spent());
    }
}
