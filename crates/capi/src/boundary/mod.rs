//! What `#[hip_api]` wraps around every entry point, and the types of their parameters.

mod arguments;
mod failure;
pub mod log;
mod status;

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use arguments::{Handle, In, Out, StreamArg, Text};
pub use failure::{Failure, HipResult, Status, invalid, require};
use rosehip_abi::hipError_t;
use rosehip_runtime::Runtime;

use crate::errors::codes::*;

/// Every exported function, in no particular order.
#[linkme::distributed_slice]
pub static EXPORTS: [Export];

pub struct Export {
    pub name: &'static CStr,
    pub address: fn() -> *mut c_void,
    #[cfg(test)]
    pub description: Description,
}

/// What the API reference says of an export, and what the headers must agree with.
#[cfg(test)]
pub struct Description {
    pub module: &'static str,
    pub summary: &'static str,
    /// Whether it works on the CPU, and on NVIDIA GPUs.
    pub support: [bool; 2],
    pub parameter_sizes: &'static [usize],
}

thread_local! {
    /// The thread's latest failure, which later successes leave in place.
    pub static LAST_ERROR: Cell<hipError_t> = const { Cell::new(hipSuccess) };
}

#[inline]
pub fn start_runtime() -> HipResult<&'static Runtime> {
    Ok(Runtime::start(rosehip_devices::discover)?)
}

#[inline]
pub fn status_call(
    name: &str,
    needs_runtime: bool,
    body: impl FnOnce() -> HipResult,
) -> hipError_t {
    let guarded = AssertUnwindSafe(|| {
        if needs_runtime {
            start_runtime()?;
        }
        body()
    });
    match catch_unwind(guarded) {
        Ok(Ok(())) => hipSuccess,
        Ok(Err(failure)) => report(name, &failure),
        Err(_) => report(name, &Failure::new(hipErrorUnknown, "rosehip panicked")),
    }
}

/// Runs an entry point that has no status to return. A panic gives zero.
#[inline]
pub fn value_call<T: Default>(body: impl FnOnce() -> T) -> T {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or_default()
}

/// Logs a failure and makes it the thread's last error.
#[cold]
pub fn report(name: &str, failure: &Failure) -> hipError_t {
    if failure.status() != hipErrorNotReady {
        log::failure(name, failure);
        LAST_ERROR.set(failure.status());
    }
    failure.status()
}
