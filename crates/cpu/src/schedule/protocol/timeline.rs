//! A count of finished jobs, and those who wait for it to reach some number.

use std::collections::VecDeque;

use super::sync::Ordering::{AcqRel, Acquire};
use super::sync::{AtomicU64, Mutex, lock};

/// The flag shares a word with the count, so that neither side can miss the other's change.
const HAS_WAITERS: u64 = 1;
const ONE_JOB: u64 = 2;

pub struct Timeline<W> {
    word: AtomicU64,
    /// In order of the count that each waits for.
    waiters: Mutex<VecDeque<(u64, W)>>,
}

impl<W> Default for Timeline<W> {
    fn default() -> Self {
        Self { word: AtomicU64::new(0), waiters: Mutex::default() }
    }
}

impl<W> Timeline<W> {
    #[inline]
    pub fn finished(&self) -> u64 {
        self.word.load(Acquire) / ONE_JOB
    }

    /// Counts one more job, and passes `wake` each waiter whose time has come.
    #[inline]
    pub fn advance(&self, wake: impl FnMut(W)) {
        let before = self.word.fetch_add(ONE_JOB, AcqRel);
        if before & HAS_WAITERS != 0 {
            self.take_due(before / ONE_JOB + 1).into_iter().for_each(wake);
        }
    }

    fn take_due(&self, finished: u64) -> Vec<W> {
        let mut waiters = lock(&self.waiters);
        let count = waiters.partition_point(|(awaited, _)| *awaited <= finished);
        let due = waiters.drain(..count).map(|(_, waiter)| waiter).collect();
        if waiters.is_empty() {
            self.word.fetch_and(!HAS_WAITERS, AcqRel);
        }
        due
    }

    /// Keeps `waiter` until `count` jobs have finished, or gives it back if they have already.
    #[must_use]
    pub fn enlist(&self, count: u64, waiter: W) -> Option<W> {
        let mut waiters = lock(&self.waiters);
        if self.word.fetch_or(HAS_WAITERS, AcqRel) / ONE_JOB >= count {
            return Some(waiter);
        }
        let at = waiters.partition_point(|(awaited, _)| *awaited <= count);
        waiters.insert(at, (count, waiter));
        None
    }
}
