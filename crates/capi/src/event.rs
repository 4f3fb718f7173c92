//! Events.

use rosehip_runtime::device::MarkerOptions;
use rosehip_runtime::{Event, Operation};

use crate::prelude::*;

/// Creates a timed event on the current device.
#[hip_api(hipEventCreate)]
fn create(event: Out<Handle<Event>>) -> HipResult {
    create_with_flags(event, hipEventDefault)
}

/// Creates an event on the current device.
#[hip_api(hipEventCreateWithFlags)]
fn create_with_flags(event: Out<Handle<Event>>, flags: c_uint) -> HipResult {
    // Every record releases to the whole system, which satisfies any of these.
    const SCOPES: c_uint =
        hipEventReleaseToDevice | hipEventReleaseToSystem | hipEventDisableSystemFence;
    const KNOWN: c_uint =
        SCOPES | hipEventBlockingSync | hipEventDisableTiming | hipEventInterprocess;
    let event = event.required()?;
    let (timed, shared) = (flags & hipEventDisableTiming == 0, flags & hipEventInterprocess != 0);
    require(flags & !KNOWN == 0, hipErrorInvalidValue, "a flag is unknown")?;
    require((flags & SCOPES).count_ones() <= 1, hipErrorInvalidValue, "release scopes conflict")?;
    require(!(shared && timed), hipErrorInvalidValue, "an interprocess event cannot be timed")?;
    let options = MarkerOptions { timed, sleeps: flags & hipEventBlockingSync != 0 };
    event.write(Handle::from_raw(Event::create(Context::current()?, options)?.handle()));
    Ok(())
}

/// Destroys an event without waiting for it.
#[hip_api(hipEventDestroy)]
fn destroy(event: Handle<Event>) -> HipResult {
    require(!event.is_null(), hipErrorInvalidHandle, "the event is null")?;
    event.remove().map_err(|failure| failure.with_status(hipErrorContextIsDestroyed))?;
    Ok(())
}

/// Makes an event stand for a stream's work so far.
#[hip_api(hipEventRecord, spt)]
fn record(event: Handle<Event>, stream: StreamArg) -> HipResult {
    let (event, stream) = (event.get()?, stream.get()?);
    event.check_device(stream.context())?;
    Ok(stream.submit(Operation::Record(event))?)
}

/// Waits for an event.
#[hip_api(hipEventSynchronize)]
fn synchronize(event: Handle<Event>) -> HipResult {
    Ok(event.get()?.synchronize()?)
}

/// Says whether an event has been reached.
#[hip_api(hipEventQuery)]
fn query(event: Handle<Event>) -> HipResult {
    require(event.get()?.is_reached()?, hipErrorNotReady, "the event has not been reached")
}

/// Writes the milliseconds between two completed events.
#[hip_api(hipEventElapsedTime)]
fn elapsed_time(ms: Out<f32>, start: Handle<Event>, stop: Handle<Event>) -> HipResult {
    let ms = ms.required()?;
    let (start, stop) = (start.get()?, stop.get()?);
    ms.write((stop.seconds_since(&start)? * 1e3) as f32);
    Ok(())
}
