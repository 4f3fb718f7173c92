//! The process's devices, and each thread's choice among them.

use std::cell::Cell;
use std::sync::OnceLock;

use crate::Result;
use crate::context::{Context, ContextError};
use crate::device::Device;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum StartError {
    #[error("there is no device: {0}")]
    NoDevice(String),
    #[error("{0}")]
    BadSetting(String),
    #[error("the runtime has not been started")]
    NotStarted,
}

pub struct Runtime {
    contexts: Vec<Context>,
}

static RUNTIME: OnceLock<Result<Runtime, StartError>> = OnceLock::new();

thread_local! {
    /// The device that the thread has chosen, and the one that it uses until it does.
    static CHOSEN: Cell<Option<usize>> = const { Cell::new(None) };
    static PREFERRED: Cell<usize> = const { Cell::new(0) };
}

impl Runtime {
    /// Starts the runtime on the devices that `discover` finds. Only the first call looks.
    #[inline]
    pub fn start(
        discover: impl FnOnce() -> Result<Vec<Box<dyn Device>>, StartError>,
    ) -> Result<&'static Self> {
        RUNTIME.get_or_init(|| {
            let devices = discover()?.into_iter().enumerate();
            let contexts = devices.map(|(ordinal, device)| Context::new(ordinal, device)).collect();
            Ok(Self { contexts })
        });
        Self::get()
    }

    #[inline]
    pub fn get() -> Result<&'static Self> {
        let started = RUNTIME.get().ok_or(StartError::NotStarted)?;
        Ok(started.as_ref().map_err(StartError::clone)?)
    }

    /// One for each device, by ordinal.
    pub fn contexts(&self) -> &[Context] {
        &self.contexts
    }
}

impl Context {
    /// The device with the ordinal that a program gave.
    #[inline]
    pub fn get(ordinal: i32) -> Result<&'static Self> {
        let contexts = Runtime::get()?.contexts();
        let found = usize::try_from(ordinal).ok().and_then(|index| contexts.get(index));
        Ok(found.ok_or(ContextError::NoSuchDevice { ordinal, count: contexts.len() })?)
    }

    /// The calling thread's device.
    #[inline]
    pub fn current() -> Result<&'static Self> {
        Self::get(CHOSEN.get().unwrap_or_else(|| PREFERRED.get()) as i32)
    }

    pub fn make_current(&self) {
        CHOSEN.set(Some(self.ordinal()));
    }

    /// Makes this the calling thread's device, unless the thread has chosen one or goes on to.
    pub fn prefer(&self) {
        PREFERRED.set(self.ordinal());
    }
}
