//! The union of every area's errors. Each area defines its own beside the code that raises them.

use crate::StartError;
use crate::capture::CaptureError;
use crate::context::ContextError;
use crate::device::DeviceError;
use crate::event::EventError;
use crate::graph::GraphError;
use crate::handle::HandleError;
use crate::memory::MemoryError;
use crate::module::{LaunchError, ModuleError};
use crate::texture::TextureError;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Capture(#[from] CaptureError),
    #[error(transparent)]
    Context(#[from] ContextError),
    #[error(transparent)]
    Device(#[from] DeviceError),
    #[error(transparent)]
    Event(#[from] EventError),
    #[error(transparent)]
    Graph(#[from] GraphError),
    #[error(transparent)]
    Handle(#[from] HandleError),
    #[error(transparent)]
    Memory(#[from] MemoryError),
    #[error(transparent)]
    Launch(#[from] LaunchError),
    #[error(transparent)]
    Module(#[from] ModuleError),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Texture(#[from] TextureError),
}
