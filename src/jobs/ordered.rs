//! Work on all cores, with the results delivered in the order of the tasks.
//!
//! Each worker takes the next task, and whichever worker finishes the oldest open task delivers
//! everything that is ready. No thread only waits or only copies, so one thread costs nothing extra.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::settings::{STACK_BYTES, Settings};

type Deliver<'a, P> = dyn FnMut(P) -> ControlFlow<()> + Send + 'a;

struct Queue<'a, P> {
    /// The task whose pieces are delivered next.
    oldest: usize,
    ready: BTreeMap<usize, P>,
    halted: bool,
    deliver: &'a mut Deliver<'a, P>,
}

impl<P> Queue<'_, P> {
    fn deliver(&mut self, piece: P) {
        self.halted = self.halted || (self.deliver)(piece).is_break();
    }

    fn flow(&self) -> ControlFlow<()> {
        if self.halted { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

struct Shared<'a, P> {
    queue: Mutex<Queue<'a, P>>,
    advanced: Condvar,
}

impl<'a, P> Shared<'a, P> {
    /// Locks the queue once task `index` is fewer than `window` places from the front.
    fn within(&self, index: usize, window: usize) -> MutexGuard<'_, Queue<'a, P>> {
        let queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let far = |queue: &mut Queue<P>| !queue.halted && index - queue.oldest >= window;
        self.advanced.wait_while(queue, far).unwrap_or_else(PoisonError::into_inner)
    }

    fn deliver_early(&self, index: usize, piece: P) -> ControlFlow<()> {
        let mut queue = self.within(index, 1);
        queue.deliver(piece);
        queue.flow()
    }

    fn finish(&self, index: usize, piece: P, window: usize) -> ControlFlow<()> {
        let queue = &mut *self.within(index, window);
        queue.ready.insert(index, piece);
        while let Some(piece) = queue.ready.remove(&queue.oldest) {
            queue.deliver(piece);
            queue.oldest += 1;
        }
        self.advanced.notify_all();
        queue.flow()
    }
}

/// Releases the other workers if this one panics, so that the panic is reported instead of a hang.
struct HaltOnPanic<'a, 'b, P>(&'a Shared<'b, P>);

impl<P> Drop for HaltOnPanic<'_, '_, P> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.queue.lock().unwrap_or_else(PoisonError::into_inner).halted = true;
            self.0.advanced.notify_all();
        }
    }
}

/// Runs `tasks` on the threads of `settings`, and hands their results to `deliver` in order.
///
/// Each thread gets its own state from `start`. `work` returns a task's last piece; a task with much
/// to say passes earlier pieces to its third argument, which waits for the task's turn. At most
/// `window` finished tasks wait behind an unfinished one.
///
/// # Errors
/// The first that `deliver` gives. That cancels the budget, to call off the other threads, so pass
/// [`Settings::with_own_budget`].
pub fn in_order<T, S, P: Send, E: Send>(
    tasks: impl Iterator<Item = T> + Send,
    settings: &Settings,
    window: usize,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T, &mut dyn FnMut(P) -> ControlFlow<()>) -> P + Sync,
    mut deliver: impl FnMut(P) -> Result<(), E> + Send,
) -> Result<(), E> {
    let mut ended = Ok(());
    let mut deliver = |piece| {
        ended = deliver(piece).inspect_err(|_| settings.budget.cancel());
        if ended.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let tasks = Mutex::new(tasks.fuse().enumerate());
    let queue = Queue { oldest: 0, ready: BTreeMap::new(), halted: false, deliver: &mut deliver };
    let shared = Shared { queue: Mutex::new(queue), advanced: Condvar::new() };
    let next = || tasks.lock().ok()?.next();
    let worker = || {
        let _guard = HaltOnPanic(&shared);
        let mut state = None;
        while let Some((index, task)) = next() {
            let last = work(state.get_or_insert_with(&start), task, &mut |piece| {
                shared.deliver_early(index, piece)
            });
            if shared.finish(index, last, window.max(1)).is_break() {
                break;
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..settings.threads {
            // If the system has no more threads to give, those that started do all the work.
            if std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, worker)
                .is_err()
            {
                break;
            }
        }
        worker();
    });
    ended
}

#[cfg(test)]
mod tests {
    use super::*;

    fn delivered(threads: usize, window: usize, limit: usize) -> Vec<usize> {
        let mut seen = Vec::new();
        let work = |(): &mut (), task: usize, early: &mut dyn FnMut(usize) -> ControlFlow<()>| {
            if task.is_multiple_of(7) {
                std::thread::sleep(std::time::Duration::from_micros(200));
            }
            if task.is_multiple_of(5) {
                let _ = early(2 * task);
            }
            2 * task + 1
        };
        let settings = Settings { threads, ..Settings::default() };
        let ended = in_order(
            0..200,
            &settings,
            window,
            || (),
            work,
            |piece| {
                seen.push(piece);
                if seen.len() < limit { Ok(()) } else { Err(piece) }
            },
        );
        assert_eq!(ended.err(), seen.get(limit - 1).copied());
        assert_eq!(settings.budget.is_spent(), ended.is_err());
        seen
    }

    #[test]
    fn pieces_arrive_in_order_and_stop_at_an_error() {
        let expected: Vec<usize> =
            (0..400).filter(|piece| piece % 2 == 1 || piece % 10 == 0).collect();
        for (threads, window) in [(1, 1), (4, 1), (4, 3), (9, 1000)] {
            assert_eq!(delivered(threads, window, usize::MAX), expected);
            assert_eq!(delivered(threads, window, 13), expected[..13]);
        }
    }

    #[test]
    #[should_panic]
    fn a_panic_in_one_worker_does_not_hang_the_others() {
        let settings = Settings { threads: 3, ..Settings::default() };
        let _ =
            in_order(0..100, &settings, 2, || (), |(), task, _| assert_ne!(task, 10), Ok::<(), ()>);
    }
}
