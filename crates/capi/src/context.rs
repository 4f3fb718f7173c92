//! Contexts.
//!
//! As in AMD's runtime, a device has one context, which lives as long as the process.

use std::cell::RefCell;

use rosehip_runtime::handle::{HandleError, Kind, RawHandle};

use crate::device::{flags_of, set_flags_of};
use crate::prelude::*;

/// A `hipCtx_t`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub struct CtxArg(RawHandle);

impl CtxArg {
    const NULL: Self = Self(0);
    const FIRST: RawHandle = (Kind::Context as RawHandle) << 56;

    pub fn of(context: &Context) -> Self {
        Self(Self::FIRST + context.ordinal() as RawHandle)
    }

    pub fn get(self) -> HipResult<&'static Context> {
        let ordinal = self.0.wrapping_sub(Self::FIRST).try_into().ok();
        let context = ordinal.and_then(|ordinal| Context::get(ordinal).ok());
        Ok(context.ok_or(HandleError::Dead(Kind::Context, self.0))?)
    }
}

thread_local! {
    static STACK: RefCell<Vec<CtxArg>> = const { RefCell::new(Vec::new()) };
}

/// Makes the context that the stack now ends with current again.
fn pop() -> HipResult<Option<CtxArg>> {
    let (popped, below) = STACK.with_borrow_mut(|stack| (stack.pop(), stack.last().copied()));
    if let Some(below) = below {
        below.get()?.make_current();
    }
    Ok(popped)
}

/// Pushes a device's context on the calling thread's stack.
#[hip_api(hipCtxCreate)]
fn create(created: Out<CtxArg>, flags: c_uint, device: hipDevice_t) -> HipResult {
    let (created, context) = (created.required()?, Context::get(device).map_err(invalid)?);
    set_flags_of(context, flags)?;
    created.write(CtxArg::of(context));
    push_current(CtxArg::of(context))
}

/// Pops a context if it is on top of the calling thread's stack.
#[hip_api(hipCtxDestroy)]
fn destroy(context: CtxArg) -> HipResult {
    require(context != CtxArg::NULL, hipErrorInvalidValue, "the context is null")?;
    context.get()?;
    if STACK.with_borrow(|stack| stack.last() == Some(&context)) {
        pop()?;
    }
    Ok(())
}

/// Pushes a context, and makes its device current.
#[hip_api(hipCtxPushCurrent)]
fn push_current(context: CtxArg) -> HipResult {
    context.get()?.make_current();
    STACK.with_borrow_mut(|stack| stack.push(context));
    Ok(())
}

/// Pops the calling thread's top context.
#[hip_api(hipCtxPopCurrent)]
fn pop_current(popped: Out<CtxArg>) -> HipResult {
    let empty = || Failure::new(hipErrorInvalidContext, "the thread's stack is empty");
    popped.write_if_wanted(pop()?.ok_or_else(empty)?);
    Ok(())
}

/// Replaces the calling thread's top context, or pops it for null.
#[hip_api(hipCtxSetCurrent)]
fn set_current(context: CtxArg) -> HipResult {
    if context == CtxArg::NULL {
        return pop().map(drop);
    }
    context.get()?;
    pop()?;
    push_current(context)
}

/// Writes the current device's context.
#[hip_api(hipCtxGetCurrent)]
fn current(context: Out<CtxArg>) -> HipResult {
    context.required()?.write(CtxArg::of(Context::current()?));
    Ok(())
}

/// Refused, as by AMD's runtime.
#[hip_api(hipCtxGetApiVersion, unsupported)]
fn api_version(_context: CtxArg, _version: Out<c_uint>) -> HipResult {
    Err(Failure::new(hipErrorNotSupported, "contexts have no version of their own"))
}

/// Writes a device's flags, and whether it is in use.
#[hip_api(hipDevicePrimaryCtxGetState)]
fn primary_state(device: hipDevice_t, flags: Out<c_uint>, active: Out<c_int>) -> HipResult {
    let context = Context::get(device)?;
    flags.write_if_wanted(flags_of(context));
    active.write_if_wanted(context.is_active().into());
    Ok(())
}

/// Writes a device's context.
#[hip_api(hipDevicePrimaryCtxRetain)]
fn retain_primary(retained: Out<CtxArg>, device: hipDevice_t) -> HipResult {
    let context = Context::get(device)?;
    retained.required()?.write(CtxArg::of(context));
    Ok(())
}

/// Gives up a use of a device's context, which the runtime itself goes on holding.
#[hip_api(hipDevicePrimaryCtxRelease)]
fn release_primary(device: hipDevice_t) -> HipResult {
    Ok(Context::get(device).map(drop)?)
}

/// Resets a device.
#[hip_api(hipDevicePrimaryCtxReset)]
fn reset_primary(device: hipDevice_t) -> HipResult {
    Ok(Context::get(device)?.reset()?)
}

/// Gives `hipErrorContextAlreadyInUse`, as AMD's runtime does: use `hipSetDeviceFlags`.
#[hip_api(hipDevicePrimaryCtxSetFlags)]
fn set_primary_flags(device: hipDevice_t, _flags: c_uint) -> HipResult {
    Context::get(device)?;
    Err(Failure::new(hipErrorContextAlreadyInUse, "the runtime holds the primary context"))
}
