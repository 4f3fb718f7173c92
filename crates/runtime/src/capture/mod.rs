//! Stream capture: the points at which streams and events ask whether work is being recorded.

use std::sync::Arc;

use crate::{Context, Event, Operation, Result, Stream};

/// A stream's part in a capture.
#[derive(Default)]
pub struct StreamCapture {}

/// The captured work that an event stands for.
#[derive(Default)]
pub struct EventCapture {}

/// Takes `operation` into the stream's capture, or gives it back to be run.
#[inline]
pub(crate) fn intercept(_stream: &Arc<Stream>, operation: Operation) -> Result<Option<Operation>> {
    Ok(Some(operation))
}

/// Called before the host waits on or queries a stream.
pub(crate) fn check_stream_wait(_stream: &Stream) -> Result<()> {
    Ok(())
}

/// Called before the host waits on, queries or times an event.
pub(crate) fn check_event_wait(_event: &Event) -> Result<()> {
    Ok(())
}

/// Called before the program asks to wait for a whole device.
pub fn check_device_wait(_context: &Context) -> Result<()> {
    Ok(())
}

/// Called as a stream's handle is destroyed.
pub(crate) fn forget_stream(_stream: &Stream) {}
