//! Devices.

mod attributes;
mod identity;
mod properties;
mod settings;

pub use settings::{check_cache_config, check_shared_config, flags_of, set_flags_of};

use crate::boundary::start_runtime;
use crate::prelude::*;

pub const VERSION: c_int =
    (HIP_VERSION_MAJOR * 10_000_000 + HIP_VERSION_MINOR * 100_000 + HIP_VERSION_PATCH) as c_int;

/// Starts the runtime, as any other call would.
#[hip_api(hipInit)]
fn init(flags: c_uint) -> HipResult {
    require(flags == 0, hipErrorInvalidValue, "the flags must be zero")
}

/// Writes the version of HIP that rosehip implements.
#[hip_api(hipRuntimeGetVersion, hipDriverGetVersion, without_runtime)]
fn version(version: Out<c_int>) -> HipResult {
    version.required()?.write(VERSION);
    Ok(())
}

/// Writes the number of devices.
#[hip_api(hipGetDeviceCount, without_runtime)]
fn count(count: Out<c_int>) -> HipResult {
    let count = count.required()?;
    count.write(0);
    count.write(start_runtime()?.contexts().len() as c_int);
    Ok(())
}

/// Writes the device that has an ordinal.
#[hip_api(hipDeviceGet)]
fn get(device: Out<hipDevice_t>, ordinal: c_int) -> HipResult {
    device.required()?.write(Context::get(ordinal)?.ordinal() as hipDevice_t);
    Ok(())
}

/// Writes the calling thread's device.
#[hip_api(hipGetDevice, hipCtxGetDevice)]
fn current(device: Out<c_int>) -> HipResult {
    device.required()?.write(Context::current()?.ordinal() as c_int);
    Ok(())
}

/// Chooses the calling thread's device.
#[hip_api(hipSetDevice)]
fn set_current(device: c_int) -> HipResult {
    Context::get(device)?.make_current();
    Ok(())
}

/// Lists the devices to use, in order of preference, until the thread chooses one.
#[hip_api(hipSetValidDevices)]
fn set_valid_devices(devices: In<c_int>, count: c_int) -> HipResult {
    let count = usize::try_from(count).map_err(|_| invalid("the count is negative"))?;
    let available = start_runtime()?.contexts().len();
    require(count <= available, hipErrorInvalidValue, "there are not so many devices")?;
    let devices = devices.slice(count)?;
    devices.iter().try_for_each(|&device| Context::get(device).map(drop))?;
    Context::get(devices.first().copied().unwrap_or(0))?.prefer();
    Ok(())
}

/// Waits for all the work of the current device.
#[hip_api(hipDeviceSynchronize, hipCtxSynchronize)]
fn synchronize() -> HipResult {
    let context = Context::current()?;
    rosehip_runtime::capture::check_device_wait(context)?;
    Ok(context.synchronize()?)
}

/// Discards the current device's streams, memory, variables, settings and any kernel fault.
#[hip_api(hipDeviceReset)]
fn reset() -> HipResult {
    Ok(Context::current()?.reset()?)
}
