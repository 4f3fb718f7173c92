//! Events.

use rosehip_runtime::device::MarkerOptions;
use rosehip_runtime::event::Ticket;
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
    let context = Context::current()?;
    let created =
        if shared { Event::create_shared(context) } else { Event::create(context, options) };
    event.write(Handle::from_raw(created?.handle()));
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

/// As `hipEventRecord`. During capture, the external flag makes it a node.
#[hip_api(hipEventRecordWithFlags)]
fn record_with_flags(event: Handle<Event>, stream: StreamArg, flags: c_uint) -> HipResult {
    require(flags <= hipEventRecordExternal, hipErrorInvalidValue, "a flag is unknown")?;
    if flags == hipEventRecordDefault {
        return record(event, stream);
    }
    let (event, stream) = (event.get()?, stream.get()?);
    event.check_device(stream.context())?;
    Ok(stream.submit_node(Operation::Record(event), |work| work)?)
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

/// Writes a handle by which other processes open an interprocess event, while it lives.
#[hip_api(hipIpcGetEventHandle)]
fn share(handle: Out<hipIpcEventHandle_t>, event: Handle<Event>) -> HipResult {
    let handle = handle.required()?;
    let Ticket { process, descriptor, token } = event.get().map_err(invalid)?.ticket()?;
    let mut bytes = [process, descriptor, token].into_iter().flat_map(u64::to_le_bytes);
    let reserved = std::array::from_fn(|_| bytes.next().unwrap_or(0) as c_char);
    handle.write(hipIpcEventHandle_t { reserved });
    Ok(())
}

/// Opens another process's event.
#[hip_api(hipIpcOpenEventHandle)]
fn open(event: Out<Handle<Event>>, handle: hipIpcEventHandle_t) -> HipResult {
    let event = event.required()?;
    let bytes = handle.reserved.map(|byte| byte as u8);
    let word = |index: usize| u64::from_le_bytes(bytes.as_chunks().0[index]);
    let ticket = Ticket { process: word(0), descriptor: word(1), token: word(2) };
    event.write(Handle::from_raw(Event::open(Context::current()?, ticket)?.handle()));
    Ok(())
}
