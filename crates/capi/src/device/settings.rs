//! Device flags, limits and preferences.

use rosehip_runtime::context::WaitStyle;
use rosehip_runtime::device::Limit;

use crate::prelude::*;

const SCHEDULES: [(c_uint, WaitStyle); 4] = [
    (hipDeviceScheduleAuto, WaitStyle::Automatic),
    (hipDeviceScheduleSpin, WaitStyle::Spin),
    (hipDeviceScheduleYield, WaitStyle::Yield),
    (hipDeviceScheduleBlockingSync, WaitStyle::Sleep),
];

pub fn flags_of(context: &Context) -> c_uint {
    let style = *context.wait_style.lock();
    SCHEDULES.iter().find(|schedule| schedule.1 == style).map_or(0, |schedule| schedule.0)
}

pub fn set_flags_of(context: &Context, flags: c_uint) -> HipResult {
    // Host memory is always mapped, and local memory never shrinks.
    let wanted = flags & !(hipDeviceMapHost | hipDeviceLmemResizeToMax);
    let schedule = SCHEDULES.iter().find(|schedule| schedule.0 == wanted);
    *context.wait_style.lock() = schedule.ok_or_else(|| invalid("the flags are not valid"))?.1;
    Ok(())
}

/// Writes the current device's scheduling flag.
#[hip_api(hipGetDeviceFlags, hipCtxGetFlags)]
fn flags(flags: Out<c_uint>) -> HipResult {
    flags.required()?.write(flags_of(Context::current()?));
    Ok(())
}

/// Sets the current device's scheduling flag. Blocking sync makes waiting threads sleep.
#[hip_api(hipSetDeviceFlags)]
fn set_flags(flags: c_uint) -> HipResult {
    set_flags_of(Context::current()?, flags)
}

fn known_limit(limit: hipLimit_t) -> HipResult<Limit> {
    match limit {
        hipLimit_t::hipLimitStackSize => Ok(Limit::Stack),
        hipLimit_t::hipLimitMallocHeapSize => Ok(Limit::Heap),
        _ if limit.0 as c_int >= hipLimit_t::hipLimitRange.0 as c_int => {
            Err(invalid("there is no such limit"))
        }
        _ => Err(Failure::new(hipErrorUnsupportedLimit, "only the stack and heap have limits")),
    }
}

/// Writes the size of a thread's stack, or of the heap behind device `malloc`.
#[hip_api(hipDeviceGetLimit)]
fn limit(value: Out<usize>, limit: hipLimit_t) -> HipResult {
    value.required()?.write(Context::current()?.device().limit(known_limit(limit)?)?);
    Ok(())
}

/// Sets the size of a thread's stack, or of the heap behind device `malloc`.
#[hip_api(hipDeviceSetLimit)]
fn set_limit(limit: hipLimit_t, value: usize) -> HipResult {
    Ok(Context::current()?.device().set_limit(known_limit(limit)?, value)?)
}

/// Accepts a preference between cache and shared memory, which as on AMD hardware has no effect.
#[hip_api(hipDeviceSetCacheConfig, hipCtxSetCacheConfig)]
pub fn check_cache_config(config: hipFuncCache_t) -> HipResult {
    let known = config.0 <= hipFuncCache_t::hipFuncCachePreferEqual.0;
    require(known, hipErrorInvalidValue, "there is no such cache configuration")
}

/// Writes that there is no preference between cache and shared memory.
#[hip_api(hipDeviceGetCacheConfig, hipCtxGetCacheConfig)]
fn cache_config(config: Out<hipFuncCache_t>) -> HipResult {
    config.required()?.write(hipFuncCache_t::hipFuncCachePreferNone);
    Ok(())
}

/// Accepts a preferred bank size for shared memory, which as on AMD hardware has no effect.
#[hip_api(hipDeviceSetSharedMemConfig, hipCtxSetSharedMemConfig)]
pub fn check_shared_config(config: hipSharedMemConfig) -> HipResult {
    let known = config.0 <= hipSharedMemConfig::hipSharedMemBankSizeEightByte.0;
    require(known, hipErrorInvalidValue, "there is no such bank size")
}

/// Writes that shared memory has banks of four bytes.
#[hip_api(hipDeviceGetSharedMemConfig, hipCtxGetSharedMemConfig)]
fn shared_config(config: Out<hipSharedMemConfig>) -> HipResult {
    config.required()?.write(hipSharedMemConfig::hipSharedMemBankSizeFourByte);
    Ok(())
}
