//! What a program may not do while streams are capturing. A breach invalidates the capture.

use std::cell::Cell;

use super::recording::Recording;
use super::{CaptureError, RECORDINGS, any_in_progress};
use crate::graph::Graph;
use crate::stream::Role;
use crate::{Context, Event, Result, Stream};

/// Which threads a capture forbids to make unsafe calls, and which captures a thread heeds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    Global,
    ThreadLocal,
    Relaxed,
}

thread_local! {
    static THREAD_MODE: Cell<Mode> = const { Cell::new(Mode::Global) };
}

/// Sets the calling thread's mode, and gives the one that it had.
pub fn exchange_mode(mode: Mode) -> Mode {
    THREAD_MODE.replace(mode)
}

/// Fails with `error` if any capture `objects`, and invalidates each that does.
#[inline]
fn refuse(error: CaptureError, objects: impl Fn(&Recording) -> bool) -> Result<()> {
    if !any_in_progress() {
        return Ok(());
    }
    let mut recordings = RECORDINGS.lock();
    let objections = recordings.iter_mut().filter(|one| objects(one)).map(Recording::invalidate);
    if objections.count() == 0 { Ok(()) } else { Err(error.into()) }
}

/// Called before what a graph could not replay, such as `hipMalloc` or `hipFree`.
#[inline]
pub fn check_unsafe_call() -> Result<()> {
    refuse(CaptureError::Unsupported("this call"), |one| one.restricts(THREAD_MODE.get()))
}

fn holds_up_null_stream(recording: &Recording, context: &Context) -> bool {
    recording.streams().any(|stream| stream.role() == Role::Blocking && stream.context() == context)
}

pub(super) fn blocks_null_stream(context: &Context) -> bool {
    any_in_progress() && RECORDINGS.lock().iter().any(|one| holds_up_null_stream(one, context))
}

/// Called before a synchronous copy or fill through `stream`, such as `hipMemcpy`.
#[inline]
pub fn check_synchronous_work(stream: &Stream) -> Result<()> {
    refuse(CaptureError::Implicit, |one| match stream.role() {
        Role::Null => holds_up_null_stream(one, stream.context()),
        _ => one.includes(stream),
    })
}

/// Called before giving a stream something that no node can stand for.
#[inline]
pub fn check_not_capturing(stream: &Stream) -> Result<()> {
    if !stream.capture.is_capturing() {
        return Ok(());
    }
    refuse(CaptureError::Unsupported("this use of the stream"), |one| one.includes(stream))
}

/// Called before the host waits on or queries a stream.
#[inline]
pub(crate) fn check_stream_wait(stream: &Stream) -> Result<()> {
    check_not_capturing(stream)?;
    if stream.role() == Role::Null { Ok(()) } else { check_unsafe_call() }
}

/// Called before the host waits on, queries or times an event.
#[inline]
pub(crate) fn check_event_wait(event: &Event) -> Result<()> {
    refuse(CaptureError::CapturedEvent, |one| one.has_marked(event))
}

/// Called before the program asks to wait for a whole device.
pub fn check_device_wait(context: &Context) -> Result<()> {
    refuse(CaptureError::Unsupported("waiting for the device"), |one| {
        one.streams().any(|stream| stream.context() == context)
    })
}

pub(crate) fn check_not_target(graph: &Graph) -> Result<(), CaptureError> {
    let in_use = any_in_progress() && RECORDINGS.lock().iter().any(|one| one.targets(graph));
    if in_use { Err(CaptureError::GraphInUse) } else { Ok(()) }
}
