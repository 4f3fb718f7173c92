//! The streams that a program never creates, and the order that the null stream imposes.
//!
//! A program that keeps to the null stream, or away from it, pays two atomic operations a launch
//! at most: queues are joined only when work has crossed from one side to the other.

use std::cell::RefCell;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::{Role, Stream};
use crate::device::{Marker, MarkerOptions};
use crate::handle::Resource;
use crate::{Context, Result};

/// One device's share of the ordering.
#[derive(Default)]
pub(crate) struct Streams {
    null: OnceLock<Arc<Stream>>,
    /// How many operations the null stream has been given.
    null_work: AtomicU64,
    /// The blocking streams with work that the null stream has not waited for.
    ahead: Mutex<Vec<Arc<Stream>>>,
    any_ahead: AtomicBool,
}

/// One stream's share of the ordering.
#[derive(Default)]
pub(super) struct Order {
    /// The value of [`Streams::null_work`] that this stream has waited for.
    null_work_joined: AtomicU64,
    is_ahead: AtomicBool,
    is_retired: AtomicBool,
    /// What others wait on to follow this stream.
    tail: OnceLock<Box<dyn Marker>>,
}

/// A thread's own stream on each device, by ordinal.
struct PerThread(Vec<Option<Arc<Stream>>>);

impl Drop for PerThread {
    fn drop(&mut self) {
        for stream in self.0.iter().flatten() {
            // A device reset may have destroyed it already.
            Stream::destroy(stream.handle).ok();
        }
    }
}

thread_local! {
    static PER_THREAD: RefCell<PerThread> = const { RefCell::new(PerThread(Vec::new())) };
}

impl Context {
    #[inline]
    pub fn null_stream(&'static self) -> Result<&'static Arc<Stream>> {
        if let Some(stream) = self.streams.null.get() {
            return Ok(stream);
        }
        let stream = Arc::new(Stream::new(self, Role::Null, 0)?);
        Ok(self.streams.null.get_or_init(|| stream))
    }

    /// The calling thread's default stream.
    pub fn per_thread_stream(&'static self) -> Result<Arc<Stream>> {
        let own = PER_THREAD.try_with(|streams| {
            let streams = &mut streams.borrow_mut().0;
            streams.resize(streams.len().max(self.ordinal() + 1), None);
            let slot = &mut streams[self.ordinal()];
            match slot {
                Some(stream) if !stream.order.is_retired.load(SeqCst) => Ok(stream.clone()),
                _ => Ok(slot.insert(Stream::create(self, Role::Blocking, 0)?).clone()),
            }
        });
        // An exiting thread has lost its stream, and the null stream follows all that it held.
        own.unwrap_or_else(|_| self.null_stream().cloned())
    }

    /// Whether the device has been given a stream.
    pub fn is_active(&self) -> bool {
        self.live_streams().next().is_some()
    }

    /// Whether any live stream has work left.
    pub(crate) fn is_busy(&self) -> bool {
        self.live_streams().any(|stream| stream.queue.is_idle() == Ok(false))
    }

    pub(crate) fn live_streams(&self) -> impl Iterator<Item = Arc<Stream>> {
        self.created_streams().into_iter().chain(self.streams.null.get().cloned())
    }

    /// The streams with a live handle.
    pub fn created_streams(&self) -> Vec<Arc<Stream>> {
        let streams = Stream::table().entries().into_iter().map(|(_, stream)| stream);
        streams.filter(|stream| stream.context == self).collect()
    }
}

impl Stream {
    /// Makes the next operation wait for what the null stream's rule puts before it.
    #[inline]
    pub fn join_implicitly(&self) -> Result<()> {
        let streams = &self.context.streams;
        match self.role {
            Role::Null if streams.any_ahead.load(SeqCst) => self.join_blocking_streams(),
            Role::Blocking => {
                let work = streams.null_work.load(SeqCst);
                if self.order.null_work_joined.load(SeqCst) < work {
                    self.follow(self.context.null_stream()?)?;
                    self.order.null_work_joined.fetch_max(work, SeqCst);
                }
                Ok(())
            }
            Role::Null | Role::NonBlocking => Ok(()),
        }
    }

    fn join_blocking_streams(&self) -> Result<()> {
        let streams = &self.context.streams;
        let mut ahead = streams.ahead.lock();
        while let Some(other) = ahead.pop() {
            other.order.is_ahead.store(false, SeqCst);
            self.follow(&other)?;
        }
        streams.any_ahead.store(false, SeqCst);
        Ok(())
    }

    /// Holds later work until all that `other` has been given so far has finished.
    pub fn follow(&self, other: &Self) -> Result<()> {
        if other.queue.is_idle()? {
            return Ok(());
        }
        if other.order.tail.get().is_none() {
            let marker = other.context.device().create_marker(MarkerOptions::default())?;
            other.order.tail.get_or_init(|| marker);
        }
        let tail = &**other.order.tail.wait();
        other.queue.record(tail)?;
        Ok(self.queue.wait(tail)?)
    }

    #[inline]
    pub(super) fn note_work(self: &Arc<Self>) {
        let streams = &self.context.streams;
        match self.role {
            Role::Null => _ = streams.null_work.fetch_add(1, SeqCst),
            Role::Blocking if !self.order.is_ahead.load(SeqCst) => {
                let mut ahead = streams.ahead.lock();
                streams.any_ahead.store(true, SeqCst);
                if !self.order.is_ahead.swap(true, SeqCst) {
                    ahead.push(self.clone());
                }
            }
            Role::Blocking | Role::NonBlocking => {}
        }
    }

    /// The other streams that waiting for this one includes.
    #[inline]
    pub(super) fn awaited_streams(&self) -> Vec<Arc<Self>> {
        let streams = &self.context.streams;
        if self.role == Role::Null && streams.any_ahead.load(SeqCst) {
            return streams.ahead.lock().clone();
        }
        Vec::new()
    }

    /// Lets go of destroyed streams that the null stream no longer has to wait for.
    pub(super) fn retire(&self) {
        self.order.is_retired.store(true, SeqCst);
        self.context.streams.ahead.lock().retain(|stream| {
            !stream.order.is_retired.load(SeqCst) || stream.queue.is_idle() == Ok(false)
        });
    }
}
