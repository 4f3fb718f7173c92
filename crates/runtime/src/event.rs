//! Events: points in a stream that the host and other streams can wait for.

use std::sync::Arc;

use crate::capture;
use crate::device::{Elapsed, Marker, MarkerOptions};
use crate::handle::{Kind, RawHandle, Resource};
use crate::{Context, Result, resource};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum EventError {
    #[error("an event was created with timing disabled")]
    Untimed,
    #[error("an event has never been recorded")]
    Unrecorded,
    #[error("an event has not been reached yet")]
    Pending,
    #[error("the event belongs to device {event}, not to device {other}")]
    OtherDevice { event: usize, other: usize },
}

pub struct Event {
    handle: RawHandle,
    context: &'static Context,
    options: MarkerOptions,
    marker: Box<dyn Marker>,
}

resource!(Event, Kind::Event);

impl Event {
    pub fn create(context: &'static Context, options: MarkerOptions) -> Result<Arc<Self>> {
        let marker = context.device().create_marker(options)?;
        Ok(Self::table().insert_with(|handle| Self { handle, context, options, marker }))
    }

    pub fn handle(&self) -> RawHandle {
        self.handle
    }

    pub fn context(&self) -> &'static Context {
        self.context
    }

    pub fn marker(&self) -> &dyn Marker {
        &*self.marker
    }

    pub fn is_reached(&self) -> Result<bool> {
        capture::check_event_wait(self)?;
        Ok(self.marker.is_reached()?)
    }

    pub fn synchronize(&self) -> Result<()> {
        capture::check_event_wait(self)?;
        Ok(self.marker.synchronize()?)
    }

    /// The seconds from `start` to this event, negative if this one came first.
    pub fn seconds_since(&self, start: &Self) -> Result<f64> {
        start.check_device(self.context)?;
        capture::check_event_wait(start)?;
        capture::check_event_wait(self)?;
        if !(self.options.timed && start.options.timed) {
            return Err(EventError::Untimed.into());
        }
        match self.marker.since(start.marker())? {
            Elapsed::Forward(time) => Ok(time.as_secs_f64()),
            Elapsed::Backward(time) => Ok(-time.as_secs_f64()),
            Elapsed::Pending => Err(EventError::Pending.into()),
            Elapsed::Unrecorded => Err(EventError::Unrecorded.into()),
        }
    }

    /// An event is recorded and timed on its own device only.
    pub fn check_device(&self, other: &Context) -> Result<(), EventError> {
        if self.context == other {
            return Ok(());
        }
        Err(EventError::OtherDevice { event: self.context.ordinal(), other: other.ordinal() })
    }
}
