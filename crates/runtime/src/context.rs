//! All that the runtime keeps for one device.

use crate::Result;
use crate::device::{Device, Properties};
use crate::stream::Streams;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ContextError {
    #[error("there is no device {ordinal}: the process has {count}")]
    NoSuchDevice { ordinal: i32, count: usize },
}

pub struct Context {
    ordinal: usize,
    device: Box<dyn Device>,
    pub(crate) streams: Streams,
    pub(crate) memory: crate::memory::State,
}

impl Context {
    pub(crate) fn new(ordinal: usize, device: Box<dyn Device>) -> Self {
        Self { ordinal, device, streams: Streams::default(), memory: Default::default() }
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
        Ok(self.device.synchronize()?)
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        self.ordinal == other.ordinal
    }
}
