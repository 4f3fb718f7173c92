//! The C boundary. Every pointer comes from the program, which promises that it is null or valid.
#![allow(non_snake_case)]

mod boundary;
mod link;
mod program;

use std::ffi::{CStr, c_char, c_int};

use boundary::{Failure, Out, Status, guard};
use rosehip_abi::hipDeviceProp_tR0600;

#[unsafe(no_mangle)]
extern "C" fn hiprtcGetErrorString(status: Status) -> *const c_char {
    let name = match status {
        0 => c"HIPRTC_SUCCESS",
        1 => c"HIPRTC_ERROR_OUT_OF_MEMORY",
        2 => c"HIPRTC_ERROR_PROGRAM_CREATION_FAILURE",
        3 => c"HIPRTC_ERROR_INVALID_INPUT",
        4 => c"HIPRTC_ERROR_INVALID_PROGRAM",
        5 => c"HIPRTC_ERROR_INVALID_OPTION",
        6 => c"HIPRTC_ERROR_COMPILATION",
        7 => c"HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE",
        8 => c"HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
        9 => c"HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
        10 => c"HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
        11 => c"HIPRTC_ERROR_INTERNAL_ERROR",
        100 => c"HIPRTC_ERROR_LINKING",
        _ => c"Invalid HIPRTC error code",
    };
    name.as_ptr()
}

/// AMD's library answers 9.0 in every release.
#[unsafe(no_mangle)]
extern "C" fn hiprtcVersion(major: Out<c_int>, minor: Out<c_int>) -> Status {
    guard(|| {
        let (major, minor) = major.zip(minor).ok_or(Failure::InvalidInput)?;
        major.write(9);
        minor.write(0);
        Ok(())
    })
}

/// The architecture that the runtime reports, if the program has loaded it: a kernel's warps must
/// be as wide as the host code is told.
fn device_architecture() -> Option<String> {
    type GetProperties = unsafe extern "C" fn(&mut hipDeviceProp_tR0600, c_int) -> c_int;
    let process = libloading::os::unix::Library::this();
    let mut properties = hipDeviceProp_tR0600::default();
    // SAFETY: this is the function's type in HIP's ABI.
    let status = unsafe {
        process.get::<GetProperties>(b"hipGetDevicePropertiesR0600").ok()?(&mut properties, 0)
    };
    let name = properties.gcnArchName.map(|byte| byte as u8);
    let name = CStr::from_bytes_until_nul(&name).ok()?.to_str().ok()?;
    (status == 0).then(|| name.into())
}
