//! Streams.

mod attributes;
mod host;
mod words;

use std::sync::Arc;

pub use host::host_call;
use rosehip_runtime::stream::{PRIORITIES, Role};
use rosehip_runtime::{Event, Operation, Stream};
pub use words::word_operations;

use crate::prelude::*;

fn create_stream(
    created: Out<Handle<Stream>>,
    flags: c_uint,
    priority: c_int,
) -> HipResult<Arc<Stream>> {
    let created = created.required()?;
    let role = match flags {
        hipStreamDefault => Role::Blocking,
        hipStreamNonBlocking => Role::NonBlocking,
        _ => return Err(invalid("a flag is unknown")),
    };
    let stream = Stream::create(Context::current()?, role, priority)?;
    created.write(Handle::from_raw(stream.handle()));
    Ok(stream)
}

/// Creates a stream that is ordered with the null stream.
#[hip_api(hipStreamCreate)]
fn create(stream: Out<Handle<Stream>>) -> HipResult {
    create_with_flags(stream, hipStreamDefault)
}

/// Creates a blocking or non-blocking stream.
#[hip_api(hipStreamCreateWithFlags)]
fn create_with_flags(stream: Out<Handle<Stream>>, flags: c_uint) -> HipResult {
    create_with_priority(stream, flags, 0)
}

/// Creates a stream with a priority, which is clamped to the range.
#[hip_api(hipStreamCreateWithPriority)]
fn create_with_priority(stream: Out<Handle<Stream>>, flags: c_uint, priority: c_int) -> HipResult {
    create_stream(stream, flags, priority).map(drop)
}

/// Writes the least urgent priority and the most.
#[hip_api(hipDeviceGetStreamPriorityRange)]
fn priority_range(least: Out<c_int>, greatest: Out<c_int>) -> HipResult {
    least.write_if_wanted(*PRIORITIES.end());
    greatest.write_if_wanted(*PRIORITIES.start());
    Ok(())
}

/// Destroys a stream without waiting. Its work still runs.
#[hip_api(hipStreamDestroy)]
fn destroy(stream: StreamArg) -> HipResult {
    let is_default = stream.is_null_stream() || stream == StreamArg::PER_THREAD;
    require(!is_default, hipErrorInvalidHandle, "a default stream cannot be destroyed")?;
    Ok(Stream::destroy(stream.raw())?)
}

/// Says whether a stream's work has finished.
#[hip_api(hipStreamQuery, spt)]
fn query(stream: StreamArg) -> HipResult {
    require(stream.get()?.is_idle()?, hipErrorNotReady, "the stream has work left")
}

/// Waits for a stream's work.
#[hip_api(hipStreamSynchronize, spt)]
fn synchronize(stream: StreamArg) -> HipResult {
    Ok(stream.get()?.synchronize()?)
}

/// Holds a stream's later work until an event, as now recorded, is reached.
#[hip_api(hipStreamWaitEvent, spt)]
fn wait_for_event(stream: StreamArg, event: Handle<Event>, flags: c_uint) -> HipResult {
    let (event, stream) = (event.get()?, stream.get_or(hipErrorInvalidHandle)?);
    require(flags <= hipEventWaitExternal, hipErrorInvalidValue, "a flag is unknown")?;
    if flags == hipEventWaitExternal {
        return Ok(stream.submit_node(Operation::Wait(event), |work| work)?);
    }
    Ok(stream.submit(Operation::Wait(event))?)
}
