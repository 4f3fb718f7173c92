//! What all the objects of one GPU share: its context, and what is made once within that.

use std::ptr::null_mut;
use std::sync::OnceLock;

use parking_lot::Mutex;
use rosehip_runtime::Address;
use rosehip_runtime::device::{DeviceError, DeviceResult, Fault, Properties};

use crate::builtin::Builtins;
use crate::driver::*;
use crate::mailbox::Mailbox;
use crate::queue::Stream;
use crate::release::Releases;

pub struct Gpu {
    pub device: CUdevice,
    pub properties: Properties,
    context: Lazy<Handle<CUctx_st>>,
    /// For transfers that must not wait for any queue.
    side_stream: Lazy<Stream>,
    builtins: Lazy<Builtins>,
    mailbox: Lazy<Mailbox>,
    fault: OnceLock<Fault>,
    pub releases: Releases,
    /// Device memory that [`crate::builtin::Scratch`] has given back.
    pub spare_scratch: Mutex<Vec<Address>>,
}

impl Gpu {
    /// A GPU lasts as long as the process.
    pub fn leak(device: CUdevice, properties: Properties) -> &'static Self {
        Box::leak(Box::new(Self {
            device,
            properties,
            context: Lazy::default(),
            side_stream: Lazy::default(),
            builtins: Lazy::default(),
            mailbox: Lazy::default(),
            fault: OnceLock::new(),
            releases: Releases::default(),
            spare_scratch: Mutex::default(),
        }))
    }

    /// The primary context, which CUDA libraries in the same process use too.
    #[inline]
    pub fn context(&self) -> DeviceResult<CUcontext> {
        // SAFETY: the call writes its one output.
        let retain = || unsafe { output(|out| cuDevicePrimaryCtxRetain(out, self.device)) };
        Ok(self.context.get_or_make(|| retain().map(Handle))?.0)
    }

    pub fn is_started(&self) -> bool {
        self.context.get().is_some()
    }

    /// Whether this GPU can use the memory of `owner`, which may be itself.
    pub fn can_reach(&self, owner: &Self) -> bool {
        // SAFETY: the call writes its one output.
        let is_peer =
            || unsafe { output(|out| cuDeviceCanAccessPeer(out, self.device, owner.device)) };
        self.device == owner.device || is_peer() == Ok(1)
    }

    /// Runs driver calls with this GPU current on the calling thread.
    #[inline]
    pub fn run<T>(&self, calls: impl FnOnce() -> DeviceResult<T>) -> DeviceResult<T> {
        let (context, mut current) = (self.context()?, null_mut());
        // SAFETY: the context is never released.
        unsafe {
            check(cuCtxGetCurrent(&mut current))?;
            if current != context {
                check(cuCtxSetCurrent(context))?;
            }
        }
        calls().map_err(|error| self.explain(error))
    }

    /// Runs one driver call.
    #[inline]
    pub fn call(&self, call: impl FnOnce() -> CUresult) -> DeviceResult<()> {
        self.run(|| check(call()))
    }

    /// Runs a driver call that says whether some work has finished.
    pub fn query(&self, call: impl FnOnce() -> CUresult) -> DeviceResult<bool> {
        self.run(|| match call() {
            CUresult::CUDA_ERROR_NOT_READY => Ok(false),
            status => check(status).map(|()| true),
        })
    }

    /// Reports a fault the first time that it is seen, and tells an assertion from other traps.
    #[cold]
    fn explain(&self, error: DeviceError) -> DeviceError {
        let DeviceError::Fault(fault) = error else { return error };
        DeviceError::Fault(*self.fault.get_or_init(|| {
            if self.mailbox.get().is_some_and(Mailbox::report_assertion) {
                return Fault::Assertion;
            }
            rosehip_print::report(&format!("rosehip: {fault} on the {}", self.properties.name));
            fault
        }))
    }

    /// Copies between any two addresses, and waits for nothing else.
    ///
    /// # Safety
    /// Both ranges must be valid.
    pub unsafe fn copy_now(&'static self, to: u64, from: u64, bytes: usize) -> DeviceResult<()> {
        let stream = self.side_stream.get_or_make(|| Stream::new(self, 0))?;
        // SAFETY: the caller's ranges stay valid, since this waits for the copy.
        self.call(|| unsafe { cuMemcpyAsync(to, from, bytes, stream.raw()) })?;
        stream.synchronize()
    }

    pub fn builtins(&'static self) -> DeviceResult<&'static Builtins> {
        self.builtins.get_or_make(|| Builtins::load(self))
    }

    pub fn mailbox(&'static self) -> DeviceResult<&'static Mailbox> {
        self.mailbox.get_or_make(|| Mailbox::open(self))
    }
}

/// A value that is made at its first use, and again at the next if that failed.
pub struct Lazy<T> {
    value: OnceLock<T>,
    making: Mutex<()>,
}

impl<T> Default for Lazy<T> {
    fn default() -> Self {
        Self { value: OnceLock::new(), making: Mutex::new(()) }
    }
}

impl<T> Lazy<T> {
    pub fn get(&self) -> Option<&T> {
        self.value.get()
    }

    pub fn take(&mut self) -> Option<T> {
        self.value.take()
    }

    #[inline]
    pub fn get_or_make(&self, make: impl FnOnce() -> DeviceResult<T>) -> DeviceResult<&T> {
        if let Some(value) = self.get() {
            return Ok(value);
        }
        let _making = self.making.lock();
        match self.get() {
            Some(value) => Ok(value),
            None => make().map(|value| self.value.get_or_init(|| value)),
        }
    }
}
