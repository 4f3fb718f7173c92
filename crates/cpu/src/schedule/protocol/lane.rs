//! A list of jobs that any thread adds to, and that one thread at a time works through.

use std::collections::VecDeque;
use std::{mem, ptr};

use super::sync::{Mutex, lock, prefetch_for_write};

/// A buffer that a backlog has grown past this many jobs is freed when the lane goes idle.
const KEPT_CAPACITY: usize = 1024;

pub struct Lane<J>(Mutex<Inbox<J>>);

struct Inbox<J> {
    jobs: VecDeque<J>,
    submitted: u64,
    /// Here while the lane is idle.
    turn: Option<Turn<J>>,
}

/// The right to run a lane's jobs. It holds a batch of them, never empty while it is out, so that
/// the lock is taken once for many jobs. Moving it does not move them.
pub struct Turn<J> {
    batch: VecDeque<J>,
    number: u64,
}

impl<J> Default for Lane<J> {
    fn default() -> Self {
        let turn = Some(Turn { batch: VecDeque::new(), number: 1 });
        Self(Mutex::new(Inbox { jobs: VecDeque::new(), submitted: 0, turn }))
    }
}

impl<J> Lane<J> {
    /// Gives the job's number, counting from 1, and the turn if the lane was idle.
    #[inline]
    pub fn push(&self, job: J) -> (u64, Option<Turn<J>>) {
        let mut inbox = lock(&self.0);
        let mut turn = inbox.turn.take();
        let jobs = turn.as_mut().map_or(&mut inbox.jobs, |turn| &mut turn.batch);
        let slot = ptr::from_ref(jobs.push_back_mut(job));
        // The thread that ran the last batch still has these lines, and unlocking waits for them.
        prefetch_for_write(slot.wrapping_add(2));
        inbox.submitted += 1;
        (inbox.submitted, turn)
    }

    #[inline]
    pub fn submitted(&self) -> u64 {
        lock(&self.0).submitted
    }

    /// Passes the current job to `retire`. Gives the turn back if there is another, else the lane is idle.
    #[inline]
    pub fn finish_job(&self, mut turn: Turn<J>, retire: impl FnOnce(J)) -> Option<Turn<J>> {
        retire(turn.batch.pop_front().expect("a turn has a job"));
        turn.number += 1;
        if !turn.batch.is_empty() {
            return Some(turn);
        }
        // This rewinds the buffer, so that a short queue keeps to the same few cache lines.
        turn.batch.clear();
        let mut inbox = lock(&self.0);
        if !inbox.jobs.is_empty() {
            mem::swap(&mut inbox.jobs, &mut turn.batch);
            return Some(turn);
        }
        inbox.jobs.shrink_to(KEPT_CAPACITY);
        turn.batch.shrink_to(KEPT_CAPACITY);
        inbox.turn = Some(turn);
        None
    }
}

impl<J> Turn<J> {
    #[inline]
    pub fn job(&self) -> &J {
        &self.batch[0]
    }

    /// Whether finishing this job will take the lane's lock.
    #[inline]
    pub fn ends_batch(&self) -> bool {
        self.batch.len() == 1
    }

    #[inline]
    pub fn number(&self) -> u64 {
        self.number
    }
}
