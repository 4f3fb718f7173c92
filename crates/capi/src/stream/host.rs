//! Host functions.

use std::sync::Arc;

use rosehip_runtime::Operation;

use crate::prelude::*;

pub fn host_call(function: hipHostFn_t, data: *mut c_void) -> HipResult<Operation> {
    let (function, data) =
        (function.ok_or_else(|| invalid("the function is null"))?, data as usize);
    // SAFETY: the program asked for this call, on a thread of the runtime's.
    Ok(Operation::HostCall(Arc::new(move || unsafe { function(data as *mut c_void) })))
}

/// Calls a host function in a stream's order.
#[hip_api(hipLaunchHostFunc, spt)]
fn launch(stream: StreamArg, function: hipHostFn_t, data: *mut c_void) -> HipResult {
    let call = host_call(function, data)?;
    let given = hipHostNodeParams { fn_: function, userData: data };
    Ok(stream.get()?.submit_node(call, |work| work.described(crate::graph::Kept(given)))?)
}

/// Calls a host function in a stream's order, and tells it the stream.
#[hip_api(hipStreamAddCallback, spt)]
fn add_callback(
    stream: StreamArg,
    callback: hipStreamCallback_t,
    data: *mut c_void,
    flags: c_uint,
) -> HipResult {
    let (callback, data) =
        (callback.ok_or_else(|| invalid("the callback is null"))?, data as usize);
    require(flags == 0, hipErrorInvalidValue, "the flags must be zero")?;
    let handle = stream.raw();
    // SAFETY: the program asked for this call, on a thread of the runtime's.
    let call = move || unsafe { callback(handle as hipStream_t, hipSuccess, data as *mut c_void) };
    let stream = stream.get()?;
    rosehip_runtime::capture::check_not_capturing(&stream)?;
    Ok(stream.execute(Operation::HostCall(Arc::new(call)))?)
}
