//! The CPU as a HIP device.
//!
//! [`schedule`] decides which thread runs which operation and when. [`kernel`] runs a kernel's
//! blocks on the thread that it is given. The rest presents them through the runtime's traits.

mod device;
mod kernel;
mod marker;
mod memory;
mod processor;
mod queue;
mod schedule;
mod state;
mod transfer;

pub use device::devices;
pub use processor::{SettingError, Settings};
