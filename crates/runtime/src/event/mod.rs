//! Events: points in a stream that the host and other streams can wait for.

mod shared;

use std::sync::Arc;

use shared::SharedState;
pub use shared::Ticket;

use crate::capture;
use crate::device::{Elapsed, Marker, MarkerOptions};
use crate::handle::{Kind, RawHandle, Resource};
use crate::memory::FreesSeen;
use crate::{Context, Operation, Result, resource};

#[derive(Debug, thiserror::Error)]
pub enum EventError {
    #[error("an event was created with timing disabled")]
    Untimed,
    #[error("an event has never been recorded")]
    Unrecorded,
    #[error("an event has not been reached yet")]
    Pending,
    #[error("the event belongs to device {event}, not to device {other}")]
    OtherDevice { event: usize, other: usize },
    #[error("the event was not created for sharing between processes")]
    Private,
    #[error("an event's handle is opened by other processes, not by its own")]
    OwnProcess,
    #[error("the event cannot be shared: {0}")]
    Sharing(#[from] std::io::Error),
}

pub struct Event {
    handle: RawHandle,
    context: &'static Context,
    options: MarkerOptions,
    marker: Box<dyn Marker>,
    shared: Option<Arc<SharedState>>,
    pub(crate) frees: FreesSeen,
}

resource!(Event, Kind::Event);

impl Event {
    pub fn create(context: &'static Context, options: MarkerOptions) -> Result<Arc<Self>> {
        Self::with_state(context, options, None)
    }

    /// Makes an untimed event that other processes can open.
    pub fn create_shared(context: &'static Context) -> Result<Arc<Self>> {
        let state = SharedState::create().map_err(EventError::Sharing)?;
        Self::with_state(context, MarkerOptions::default(), Some(Arc::new(state)))
    }

    /// Opens another process's event.
    pub fn open(context: &'static Context, ticket: Ticket) -> Result<Arc<Self>> {
        if ticket.process == u64::from(std::process::id()) {
            return Err(EventError::OwnProcess.into());
        }
        let state = SharedState::open(ticket).map_err(EventError::Sharing)?;
        Self::with_state(context, MarkerOptions::default(), Some(Arc::new(state)))
    }

    fn with_state(
        context: &'static Context,
        options: MarkerOptions,
        shared: Option<Arc<SharedState>>,
    ) -> Result<Arc<Self>> {
        let marker = context.device().create_marker(options)?;
        let frees = FreesSeen::default();
        let make = |handle| Self { handle, context, options, marker, shared, frees };
        Ok(Self::table().insert_with(make))
    }

    pub fn ticket(&self) -> Result<Ticket> {
        Ok(self.shared.as_ref().ok_or(EventError::Private)?.ticket())
    }

    /// What a stream runs, besides [`Operation::Record`], to tell other processes.
    pub(crate) fn announcement(&self) -> Result<Option<Operation>, EventError> {
        let Some(shared) = self.shared.clone() else { return Ok(None) };
        let recording = shared.begin()?;
        let finish = move || shared.finish(recording).expect("the file's memory is in place");
        Ok(Some(Operation::HostCall(Arc::new(finish))))
    }

    /// What a stream runs, besides [`Operation::Wait`], to wait for other processes.
    pub(crate) fn outside_wait(&self) -> Result<Option<Operation>, EventError> {
        let Some(shared) = self.shared.clone() else { return Ok(None) };
        let recording = shared.latest()?;
        // A device may have one thread for host calls, which must be free to announce our own.
        if !shared.is_foreign(recording) || shared.is_finished(recording)? {
            return Ok(None);
        }
        let wait = move || shared.wait(recording).expect("the file's memory is in place");
        Ok(Some(Operation::HostCall(Arc::new(wait))))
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
        if let Some(shared) = &self.shared {
            let finished = shared.latest().and_then(|recording| shared.is_finished(recording));
            return Ok(finished.map_err(EventError::Sharing)?);
        }
        Ok(self.marker.is_reached()?)
    }

    pub fn synchronize(&self) -> Result<()> {
        capture::check_event_wait(self)?;
        self.marker.synchronize()?;
        if let Some(shared) = &self.shared {
            let waited = shared.latest().and_then(|recording| shared.wait(recording));
            waited.map_err(EventError::Sharing)?;
        }
        self.context.release_idle_memory();
        Ok(())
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
