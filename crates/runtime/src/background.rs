//! A thread for clean-up that must not run where it falls due: under a lock, on a device's worker
//! or in a driver's callback.

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::mpsc::{Sender, channel};

type Task = Box<dyn FnOnce() + Send>;

static TASKS: LazyLock<Sender<Task>> = LazyLock::new(|| {
    let (sender, receiver) = channel::<Task>();
    std::thread::Builder::new()
        .name("rosehip-cleanup".into())
        .spawn(move || {
            IS_CURRENT.set(true);
            receiver.into_iter().for_each(|task| task());
        })
        .expect("the clean-up thread starts");
    sender
});

/// Runs `task` soon, after those deferred before it, with no lock held.
pub fn defer(task: impl FnOnce() + Send + 'static) {
    TASKS.send(Box::new(task)).expect("the clean-up thread never ends");
}

thread_local!(static IS_CURRENT: Cell<bool> = const { Cell::new(false) });

/// Whether the caller is a deferred task.
pub fn is_current() -> bool {
    IS_CURRENT.get()
}
