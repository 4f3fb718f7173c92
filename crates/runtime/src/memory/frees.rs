//! Which stream-ordered frees a stream has come to follow through events.
//!
//! This only tells a pool which blocks it can reuse at no cost. The pool still makes the stream wait
//! for the free, so forgetting one, or believing in one too many, does no harm.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use smallvec::SmallVec;

use crate::Stream;

/// How many frees the process has queued.
static FREES: AtomicU64 = AtomicU64::new(0);

/// How many other streams one stream keeps track of.
const REMEMBERED: usize = 8;

/// The frees of one stream up to some moment.
#[derive(Clone, Copy)]
pub(super) struct FreePoint {
    pub stream: u64,
    number: u64,
}

impl FreePoint {
    /// Counts a new free.
    pub fn next(stream: &Stream) -> Self {
        Self { stream: stream.id(), number: FREES.fetch_add(1, Relaxed) + 1 }
    }
}

/// The frees that an event stands for, or that a stream has waited for.
#[derive(Default)]
pub(crate) struct FreesSeen(Mutex<SmallVec<[FreePoint; 1]>>);

impl FreesSeen {
    /// For an event that is being recorded in `stream`.
    #[inline]
    pub fn record(&self, stream: &Stream) {
        let number = FREES.load(Relaxed);
        if number != 0 {
            *self.0.lock() = SmallVec::from_buf([FreePoint { stream: stream.id(), number }]);
        }
    }

    /// For a stream that is about to wait for `event`.
    #[inline]
    pub fn follow(&self, event: &Self) {
        let Some(point) = event.0.lock().first().copied() else { return };
        let mut points = self.0.lock();
        points.retain(|known| known.stream != point.stream);
        points.truncate(REMEMBERED - 1);
        points.insert(0, point);
    }

    pub(super) fn includes(&self, free: FreePoint) -> bool {
        self.0.lock().iter().any(|seen| seen.stream == free.stream && seen.number >= free.number)
    }
}
