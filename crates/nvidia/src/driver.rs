//! The driver's handles and status codes, in Rust's terms.

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ptr::null;

pub use cudarc::driver::sys::*;
use rosehip_runtime::device::{DeviceError, DeviceResult, Fault};

/// A driver object. The driver lets any thread use any of them.
#[derive(Debug)]
pub struct Handle<T>(pub *mut T);

// SAFETY: the pointer is only ever given to the driver, which does its own locking.
unsafe impl<T> Send for Handle<T> {}
// SAFETY: as for `Send`.
unsafe impl<T> Sync for Handle<T> {}

#[inline]
pub fn check(status: CUresult) -> DeviceResult<()> {
    if status == CUresult::CUDA_SUCCESS { Ok(()) } else { Err(error(status)) }
}

/// Gives what a driver call writes through its first argument.
///
/// # Safety
/// `call` must write a valid value whenever it succeeds.
pub unsafe fn output<T>(call: impl FnOnce(*mut T) -> CUresult) -> DeviceResult<T> {
    let mut value = MaybeUninit::zeroed();
    check(call(value.as_mut_ptr()))?;
    // SAFETY: the call succeeded.
    Ok(unsafe { value.assume_init() })
}

#[cold]
fn error(status: CUresult) -> DeviceError {
    use cudaError_enum::*;
    match status {
        CUDA_ERROR_OUT_OF_MEMORY => DeviceError::OutOfMemory,
        CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES | CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE => {
            DeviceError::OutOfResources
        }
        CUDA_ERROR_ILLEGAL_ADDRESS
        | CUDA_ERROR_MISALIGNED_ADDRESS
        | CUDA_ERROR_INVALID_ADDRESS_SPACE => Fault::IllegalAddress.into(),
        CUDA_ERROR_HARDWARE_STACK_ERROR => Fault::StackOverflow.into(),
        CUDA_ERROR_ASSERT => Fault::Assertion.into(),
        CUDA_ERROR_LAUNCH_FAILED
        | CUDA_ERROR_ILLEGAL_INSTRUCTION
        | CUDA_ERROR_INVALID_PC
        | CUDA_ERROR_LAUNCH_TIMEOUT => Fault::Trap.into(),
        CUDA_ERROR_INVALID_VALUE => DeviceError::InvalidValue(describe(status)),
        CUDA_ERROR_NOT_SUPPORTED => DeviceError::Unsupported("NVIDIA's driver refuses it"),
        _ => DeviceError::System(describe(status)),
    }
}

pub fn describe(status: CUresult) -> String {
    let (mut text, code) = (null(), status as u32);
    // SAFETY: the driver gives a static string, or leaves null for a code that it does not know.
    let text = unsafe {
        cuGetErrorString(status, &mut text);
        if text.is_null() { c"unknown error" } else { CStr::from_ptr(text) }
    };
    format!("{} (CUDA error {code})", text.to_string_lossy())
}
