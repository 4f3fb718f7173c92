//! Drives clang and the kernel compiler as child processes, and caches compiled kernels.
#![forbid(unsafe_code)]

mod cache;
mod compiler;
mod error;
mod install;
mod kernel;
mod libdevice;

pub use compiler::Compiler;
pub use error::Error;
pub use install::Install;
pub use kernel::kernel_file;
pub use libdevice::libdevice;
