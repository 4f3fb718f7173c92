//! Streams: a device's queues, with HIP's ordering between them.

mod implicit;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};

pub(crate) use implicit::Streams;
use parking_lot::Mutex;

use crate::capture::{self, StreamCapture};
use crate::context::WaitStyle;
use crate::device::{MarkerOptions, Queue};
use crate::handle::{Kind, RawHandle, Resource};
use crate::memory::FreesSeen;
use crate::{Context, Operation, Result, resource};

/// The most urgent priority, and the least.
pub const PRIORITIES: std::ops::RangeInclusive<i32> = -1..=1;

static LAUNCHES_BLOCK: LazyLock<bool> = LazyLock::new(|| {
    std::env::var("HIP_LAUNCH_BLOCKING").is_ok_and(|value| value.parse().is_ok_and(|n: i32| n != 0))
});

/// How a stream is ordered with its device's null stream.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The null stream itself, whose work waits for all earlier work of blocking streams.
    Null,
    /// Its work waits for all earlier work of the null stream.
    Blocking,
    NonBlocking,
}

/// What a program has asked of a stream that changes no result. Devices schedule as they see fit.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The multiprocessors to use, a bit for each. Empty for all.
    pub multiprocessors: Vec<u32>,
    /// How the host should wait.
    pub wait: WaitStyle,
}

pub struct Stream {
    handle: RawHandle,
    id: u64,
    context: &'static Context,
    role: Role,
    priority: i32,
    queue: Box<dyn Queue>,
    order: implicit::Order,
    pub(crate) frees: FreesSeen,
    pub hints: Mutex<Hints>,
    pub capture: StreamCapture,
}

resource!(Stream, Kind::Stream);

impl Stream {
    /// Makes a stream with a handle. `priority` is clamped to [`PRIORITIES`].
    pub fn create(context: &'static Context, role: Role, priority: i32) -> Result<Arc<Self>> {
        let stream = Self::new(context, role, priority)?;
        Ok(Self::table().insert_with(|handle| Self { handle, ..stream }))
    }

    fn new(context: &'static Context, role: Role, priority: i32) -> Result<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(1);
        let priority = priority.clamp(*PRIORITIES.start(), *PRIORITIES.end());
        Ok(Self {
            handle: 0,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            context,
            role,
            priority,
            queue: context.device().create_queue(priority)?,
            order: implicit::Order::default(),
            frees: FreesSeen::default(),
            hints: Mutex::default(),
            capture: StreamCapture::default(),
        })
    }

    /// Ends the handle's life at once. Queued work still runs.
    pub fn destroy(handle: RawHandle) -> Result<()> {
        let stream = Self::table().remove(handle)?;
        capture::forget_stream(&stream);
        stream.retire();
        Ok(())
    }

    /// Zero for a null stream.
    pub fn handle(&self) -> RawHandle {
        self.handle
    }

    /// Unique in the process.
    pub fn id(&self) -> u64 {
        self.id
    }

    pub fn context(&self) -> &'static Context {
        self.context
    }

    pub fn role(&self) -> Role {
        self.role
    }

    pub fn priority(&self) -> i32 {
        self.priority
    }

    pub fn queue(&self) -> &dyn Queue {
        &*self.queue
    }

    /// Queues an operation, or records it if the stream is capturing.
    #[inline]
    pub fn submit(self: &Arc<Self>, operation: Operation) -> Result<()> {
        match capture::intercept(self, operation)? {
            Some(operation) => self.execute(operation),
            None => Ok(()),
        }
    }

    /// Queues an operation whether or not the stream is capturing.
    #[inline]
    pub fn execute(self: &Arc<Self>, operation: Operation) -> Result<()> {
        let is_launch = matches!(operation, Operation::Kernel(_));
        self.enqueue(operation)?;
        if is_launch { self.block_if_launches_do() } else { Ok(()) }
    }

    #[inline]
    pub(crate) fn enqueue(self: &Arc<Self>, operation: Operation) -> Result<()> {
        self.join_implicitly()?;
        let for_other_processes = match &operation {
            Operation::Record(event) => {
                event.frees.record(self);
                event.announcement()?
            }
            Operation::Wait(event) => {
                self.frees.follow(&event.frees);
                event.outside_wait()?
            }
            _ => None,
        };
        if let Some(call) = for_other_processes {
            self.queue.submit(call)?;
        }
        self.queue.submit(operation)?;
        self.note_work();
        Ok(())
    }

    /// Waits for the stream under `HIP_LAUNCH_BLOCKING`.
    #[inline]
    pub(crate) fn block_if_launches_do(&self) -> Result<()> {
        if *LAUNCHES_BLOCK {
            self.queue.synchronize()?;
        }
        Ok(())
    }

    /// Whether all work has finished, and for a null stream that of blocking streams too.
    pub fn is_idle(&self) -> Result<bool> {
        capture::check_stream_wait(self)?;
        for other in self.awaited_streams() {
            if !other.queue.is_idle()? {
                return Ok(false);
            }
        }
        Ok(self.queue.is_idle()?)
    }

    /// Waits until [`Stream::is_idle`] would be true of the work submitted so far.
    pub fn synchronize(&self) -> Result<()> {
        capture::check_stream_wait(self)?;
        let style = match self.hints.lock().wait {
            WaitStyle::Automatic => *self.context.wait_style.lock(),
            own => own,
        };
        for other in self.awaited_streams() {
            other.wait_for_queue(style)?;
        }
        self.wait_for_queue(style)?;
        self.context.release_idle_memory();
        Ok(())
    }

    /// A queue waits as it likes, but a marker can be asked to sleep.
    pub(crate) fn wait_for_queue(&self, style: WaitStyle) -> Result<()> {
        if style == WaitStyle::Sleep && !self.queue.is_idle()? {
            let options = MarkerOptions { timed: false, sleeps: true };
            let marker = self.context.device().create_marker(options)?;
            self.queue.record(&*marker)?;
            return Ok(marker.synchronize()?);
        }
        Ok(self.queue.synchronize()?)
    }
}
