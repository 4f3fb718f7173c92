//! All that the runtime keeps for one device.

use parking_lot::Mutex;

use crate::device::{Device, Properties};
use crate::stream::Streams;
use crate::{Result, Stream};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ContextError {
    #[error("there is no device {ordinal}: the process has {count}")]
    NoSuchDevice { ordinal: i32, count: usize },
}

/// How a host thread should wait for the device.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum WaitStyle {
    #[default]
    Automatic,
    Spin,
    Yield,
    Sleep,
}

pub struct Context {
    ordinal: usize,
    device: Box<dyn Device>,
    pub(crate) streams: Streams,
    pub(crate) memory: crate::memory::State,
    pub wait_style: Mutex<WaitStyle>,
}

impl Context {
    pub(crate) fn new(ordinal: usize, device: Box<dyn Device>) -> Self {
        Self {
            ordinal,
            device,
            streams: Streams::default(),
            memory: Default::default(),
            wait_style: Mutex::default(),
        }
    }

    pub fn ordinal(&self) -> usize {
        self.ordinal
    }

    pub fn device(&self) -> &dyn Device {
        &*self.device
    }

    pub fn properties(&self) -> &Properties {
        self.device.properties()
    }

    /// Waits for all the work of every stream.
    pub fn synchronize(&self) -> Result<()> {
        if *self.wait_style.lock() == WaitStyle::Sleep {
            self.live_streams().try_for_each(|stream| stream.wait_for_queue(WaitStyle::Sleep))?;
        }
        self.device.synchronize()?;
        self.release_idle_memory();
        Ok(())
    }

    /// Waits for the device, then discards its streams, memory, variables, settings and any fault.
    pub fn reset(&'static self) -> Result<()> {
        // A fault is what a reset is for.
        self.synchronize().ok();
        for stream in self.created_streams() {
            // A thread that is exiting may destroy its own first.
            Stream::destroy(stream.handle()).ok();
        }
        crate::texture::reset(self);
        crate::module::reset(self);
        self.device.reset()?;
        *self.wait_style.lock() = WaitStyle::default();
        self.reset_memory()
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        self.ordinal == other.ordinal
    }
}
