//! Launches made in steps.

use std::cell::{Cell, RefCell};

use rosehip_runtime::Operation;

use super::arguments::from_buffer;
use super::{Request, shape};
use crate::prelude::*;

/// Far more than any kernel takes.
const MAX_ARGUMENT_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Configuration {
    grid: dim3,
    block: dim3,
    shared_bytes: usize,
    stream: StreamArg,
}

thread_local! {
    /// This has no destructor, so launches still work in the destructors of a thread or program.
    static INNERMOST: Cell<Option<Configuration>> = const { Cell::new(None) };
    /// Launches whose arguments are being evaluated, by code that itself launches.
    static OUTER: RefCell<Vec<Configuration>> = const { RefCell::new(Vec::new()) };
    static OUTER_COUNT: Cell<usize> = const { Cell::new(0) };
    static ARGUMENTS: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[inline]
fn pop() -> HipResult<Configuration> {
    let outer = OUTER_COUNT.get().checked_sub(1).and_then(|left| {
        OUTER_COUNT.set(left);
        OUTER.with_borrow_mut(Vec::pop)
    });
    let missing = || Failure::new(hipErrorMissingConfiguration, "no launch has been configured");
    INNERMOST.replace(outer).ok_or_else(missing)
}

/// Starts a launch by giving its shape and stream.
#[hip_api(hipConfigureCall, __hipPushCallConfiguration, without_runtime)]
fn push(grid: dim3, block: dim3, shared_bytes: usize, stream: StreamArg) -> HipResult {
    if let Some(outer) =
        INNERMOST.replace(Some(Configuration { grid, block, shared_bytes, stream }))
    {
        OUTER.with_borrow_mut(|configurations| configurations.push(outer));
        OUTER_COUNT.set(OUTER_COUNT.get() + 1);
    }
    Ok(())
}

/// Hands a kernel's host function the configuration of its `<<<>>>`.
#[hip_api(__hipPopCallConfiguration, without_runtime)]
fn pop_into(
    grid: Out<dim3>,
    block: Out<dim3>,
    shared_bytes: Out<usize>,
    stream: Out<StreamArg>,
) -> HipResult {
    // A host function called without `<<<>>>` launches whatever it finds here.
    let empty = dim3 { x: 0, y: 0, z: 0 };
    let unconfigured =
        Configuration { grid: empty, block: empty, shared_bytes: 0, stream: StreamArg::NULL };
    let popped = pop();
    let configuration = popped.as_ref().unwrap_or(&unconfigured);
    grid.write_if_wanted(configuration.grid);
    block.write_if_wanted(configuration.block);
    shared_bytes.write_if_wanted(configuration.shared_bytes);
    stream.write_if_wanted(configuration.stream);
    popped.map(drop)
}

/// Places one argument of the configured launch.
#[hip_api(hipSetupArgument, without_runtime)]
fn set_argument(value: In<u8>, size: usize, offset: usize) -> HipResult {
    let configured = INNERMOST.get().is_some();
    require(configured, hipErrorMissingConfiguration, "no launch has been configured")?;
    let end = offset.saturating_add(size);
    require(end <= MAX_ARGUMENT_BYTES, hipErrorInvalidValue, "the arguments exceed 1 MiB")?;
    let value = value.slice(size)?;
    ARGUMENTS.with_borrow_mut(|buffer| {
        buffer.resize(buffer.len().max(end), 0);
        buffer[offset..end].copy_from_slice(value);
    });
    Ok(())
}

/// Launches a kernel as configured.
#[hip_api(hipLaunchByPtr)]
fn launch(function: *const c_void) -> HipResult {
    let (Configuration { grid, block, shared_bytes, stream }, buffer) = (pop()?, ARGUMENTS.take());
    let request = Request::by_host_function(function, stream, shape(grid, block, shared_bytes))?;
    let launch = request.prepare(from_buffer(&request.function, &buffer))?;
    Ok(request.stream.submit(Operation::Kernel(launch))?)
}
