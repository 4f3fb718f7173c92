//! Threads for what may block for any length of time: host functions, and waits on memory.
//! There is one for each call in progress, so that no queue can hold up another.

use std::collections::VecDeque;
use std::sync::PoisonError;
use std::time::Duration;

use super::sync::{Condvar, Mutex, lock};
use super::workers::spawn;

/// How long a thread waits for another call before it ends.
const LINGER: Duration = Duration::from_secs(2);

type Call = Box<dyn FnOnce() + Send>;

#[derive(Default)]
pub struct BlockingThreads {
    state: Mutex<State>,
    has_call: Condvar,
}

#[derive(Default)]
struct State {
    calls: VecDeque<Call>,
    idle: usize,
}

impl BlockingThreads {
    pub fn run(&'static self, call: impl FnOnce() + Send + 'static) {
        let mut state = lock(&self.state);
        state.calls.push_back(Box::new(call));
        if state.calls.len() <= state.idle {
            drop(state);
            self.has_call.notify_one();
        } else if spawn(c"rosehip-host", || self.serve()) {
            state.idle += 1;
        } else if let Some(call) = state.calls.pop_back() {
            drop(state);
            call();
        }
    }

    fn serve(&self) {
        let mut state = lock(&self.state);
        loop {
            let waited = self.has_call.wait_timeout_while(state, LINGER, |it| it.calls.is_empty());
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
            state.idle -= 1;
            let Some(call) = state.calls.pop_front() else { return };
            drop(state);
            call();
            state = lock(&self.state);
            state.idle += 1;
        }
    }
}
