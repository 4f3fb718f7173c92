//! Drives clang and the kernel compiler as child processes, and caches compiled kernels.
#![forbid(unsafe_code)]

mod architecture;
mod cache;
mod compiler;
mod error;
mod front_end;
mod install;
mod kernel;
mod libdevice;

pub use architecture::{Architectures, DEFAULT_ARCHITECTURE};
pub use compiler::Compiler;
pub use error::Error;
pub use front_end::{FrontEnd, HIP_VERSION, Pass};
pub use install::Install;
pub use kernel::kernel_file;
pub use libdevice::libdevice;
