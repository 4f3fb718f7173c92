//! Every HIP rule, once: memory, streams, events, modules, launches and graphs.
//!
//! Work is validated here into an [`Operation`] and given to a [`device::Device`], which only
//! executes it. Addresses are integers, so nothing in this crate touches a program's memory.
#![forbid(unsafe_code)]

pub mod background;
pub mod capture;
pub mod context;
pub mod device;
mod error;
pub mod event;
pub mod graph;
pub mod handle;
pub mod memory;
pub mod module;
pub mod operation;
mod plan;
mod process;
pub mod stream;
pub mod texture;

pub use context::Context;
pub use error::{Error, Result};
pub use event::Event;
pub use operation::Operation;
pub use plan::Plan;
pub use process::{Runtime, StartError};
pub use stream::Stream;

/// A place in the one address space that the host and all devices share.
pub type Address = usize;
