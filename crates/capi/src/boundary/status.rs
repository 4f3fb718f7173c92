//! The status code of each of the runtime's errors. Larger areas keep theirs with their calls.

use rosehip_runtime::context::ContextError;
use rosehip_runtime::device::{DeviceError, Fault};
use rosehip_runtime::event::EventError;
use rosehip_runtime::handle::{HandleError, Kind};
use rosehip_runtime::{Error, StartError};

use crate::prelude::*;

fn area(error: &Error) -> &dyn Status {
    match error {
        Error::Capture(error) => error,
        Error::Context(error) => error,
        Error::Device(error) => error,
        Error::Event(error) => error,
        Error::Graph(error) => error,
        Error::Handle(error) => error,
        Error::Memory(error) => error,
        Error::Launch(error) => error,
        Error::Module(error) => error,
        Error::Start(error) => error,
        Error::Texture(error) => error,
    }
}

impl Status for Error {
    fn status(&self) -> hipError_t {
        area(self).status()
    }

    fn needs_explaining(&self) -> bool {
        area(self).needs_explaining()
    }
}

impl Status for ContextError {
    fn status(&self) -> hipError_t {
        match self {
            Self::NoSuchDevice { .. } => hipErrorInvalidDevice,
        }
    }
}

impl Status for DeviceError {
    fn status(&self) -> hipError_t {
        match self {
            Self::OutOfMemory => hipErrorOutOfMemory,
            Self::Compile(_) => hipErrorNoBinaryForGpu,
            Self::Load(_) => hipErrorSharedObjectInitFailed,
            Self::OutOfResources => hipErrorLaunchOutOfResources,
            Self::InvalidValue(_) => hipErrorInvalidValue,
            Self::Unsupported(_) => hipErrorNotSupported,
            Self::Fault(Fault::IllegalAddress) => hipErrorIllegalAddress,
            Self::Fault(Fault::Assertion) => hipErrorAssert,
            Self::Fault(Fault::Trap | Fault::StackOverflow) => hipErrorLaunchFailure,
            Self::System(_) => hipErrorOperatingSystem,
        }
    }

    /// `<<<>>>` returns nothing, so a kernel that cannot run would otherwise go unnoticed.
    fn needs_explaining(&self) -> bool {
        matches!(self, Self::Compile(_) | Self::Load(_))
    }
}

impl Status for EventError {
    fn status(&self) -> hipError_t {
        match self {
            Self::Untimed | Self::Unrecorded | Self::OtherDevice { .. } => hipErrorInvalidHandle,
            Self::Pending => hipErrorNotReady,
            Self::Private => hipErrorInvalidConfiguration,
            Self::OwnProcess => hipErrorInvalidContext,
            Self::Sharing(_) => hipErrorInvalidValue,
        }
    }
}

impl Status for HandleError {
    fn status(&self) -> hipError_t {
        let (Self::Null(kind) | Self::Dead(kind, _)) = self;
        match kind {
            Kind::Stream if matches!(self, Self::Dead(..)) => hipErrorContextIsDestroyed,
            Kind::Context => hipErrorInvalidContext,
            Kind::Stream | Kind::Event | Kind::Module | Kind::Function | Kind::Link => {
                hipErrorInvalidHandle
            }
            Kind::Library
            | Kind::Array
            | Kind::MipmappedArray
            | Kind::MemoryPool
            | Kind::PhysicalMemory
            | Kind::Graph
            | Kind::GraphNode
            | Kind::GraphExec
            | Kind::UserObject => hipErrorInvalidValue,
        }
    }
}

impl Status for StartError {
    fn status(&self) -> hipError_t {
        match self {
            Self::NoDevice(_) | Self::BadSetting(_) => hipErrorNoDevice,
            Self::NotStarted => hipErrorNotInitialized,
        }
    }
}
