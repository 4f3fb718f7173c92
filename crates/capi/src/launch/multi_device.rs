//! Launches on several devices.

use std::sync::Arc;

use rosehip_runtime::module::{Function, GridLaunch, Joins, launch_on_devices};
use rosehip_runtime::operation::Shape;

use super::{Request, pack_arguments, shape};
use crate::boundary::start_runtime;
use crate::prelude::*;

/// One device's entry in the program's list.
struct Entry {
    function: Arc<Function>,
    shape: Shape,
    stream: hipStream_t,
    arguments: *mut *mut c_void,
}

fn launch_all(entries: Vec<Entry>, flags: c_uint, cooperative: bool) -> HipResult {
    const NO_JOIN_BEFORE: c_uint = hipCooperativeLaunchMultiDeviceNoPreSync;
    const NO_JOIN_AFTER: c_uint = hipCooperativeLaunchMultiDeviceNoPostSync;
    require(!entries.is_empty(), hipErrorInvalidValue, "the list is empty")?;
    require(flags <= NO_JOIN_BEFORE | NO_JOIN_AFTER, hipErrorInvalidValue, "a flag is unknown")?;
    let prepare = |Entry { function, shape, stream, arguments }| {
        let stream = StreamArg::from_pointer(stream).get_or(hipErrorInvalidValue)?;
        // SAFETY: each entry points at its arguments.
        let arguments = pack_arguments(&function, unsafe { In::new(arguments) }, In::NULL);
        let request = Request { function, stream, shape, cooperative };
        Ok(GridLaunch { launch: request.prepare(arguments)?, stream: request.stream })
    };
    let grids = entries.into_iter().map(prepare).collect::<HipResult<_>>()?;
    let joins = Joins { before: flags & NO_JOIN_BEFORE == 0, after: flags & NO_JOIN_AFTER == 0 };
    Ok(launch_on_devices(grids, joins)?)
}

fn by_host_function(list: In<hipLaunchParams>, count: c_int) -> HipResult<Vec<Entry>> {
    list.required()?;
    let available = start_runtime()?.contexts().len();
    require(count as usize <= available, hipErrorInvalidDevice, "there are not so many devices")?;
    let convert = |entry: &hipLaunchParams| {
        Ok(Entry {
            function: Function::find(entry.func as usize)?,
            shape: shape(entry.gridDim, entry.blockDim, entry.sharedMem),
            stream: entry.stream,
            arguments: entry.args,
        })
    };
    list.slice(count as usize)?.iter().map(convert).collect()
}

/// Launches a kernel on each of several devices, as one multi-grid group.
#[hip_api(hipLaunchCooperativeKernelMultiDevice)]
fn launch_cooperative(list: In<hipLaunchParams>, count: c_int, flags: c_uint) -> HipResult {
    launch_all(by_host_function(list, count)?, flags, true)
}

/// Launches a kernel on each of several devices.
#[hip_api(hipExtLaunchMultiKernelMultiDevice)]
fn launch_independent(list: In<hipLaunchParams>, count: c_int, flags: c_uint) -> HipResult {
    launch_all(by_host_function(list, count)?, flags, false)
}

/// Launches modules' kernels on several devices, as one multi-grid group.
#[hip_api(hipModuleLaunchCooperativeKernelMultiDevice)]
fn launch_by_handle(list: In<hipFunctionLaunchParams>, count: c_uint, flags: c_uint) -> HipResult {
    let available = start_runtime()?.contexts().len();
    require(count as usize <= available, hipErrorInvalidValue, "there are not so many devices")?;
    let convert = |entry: &hipFunctionLaunchParams| {
        Ok(Entry {
            function: Handle::from_pointer(entry.function).get()?,
            shape: Shape {
                grid: [entry.gridDimX, entry.gridDimY, entry.gridDimZ],
                block: [entry.blockDimX, entry.blockDimY, entry.blockDimZ],
                dynamic_shared_bytes: entry.sharedMemBytes,
            },
            stream: entry.hStream,
            arguments: entry.kernelParams,
        })
    };
    let entries = list.slice(count as usize)?.iter().map(convert).collect::<HipResult<_>>()?;
    launch_all(entries, flags, true)
}
