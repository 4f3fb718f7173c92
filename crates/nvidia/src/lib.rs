//! The NVIDIA device: executes what the runtime has validated, through the CUDA driver API.
//!
//! The driver is loaded at run time, so building needs nothing of NVIDIA's.

mod builtin;
mod command;
mod device;
mod discover;
mod driver;
mod gpu;
mod graph;
mod kernel;
mod mailbox;
mod mapping;
mod marker;
mod module;
mod queue;
mod release;
mod retire;
mod template;
mod transfer;

pub use discover::{Unusable, devices};
