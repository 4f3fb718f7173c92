//! Drives clang and the kernel compiler as child processes, and caches compiled kernels.
#![forbid(unsafe_code)]

mod architecture;
mod cache;
mod compiler;
mod error;
pub mod flags;
mod front_end;
mod install;
mod kernel;
mod libdevice;
mod linker;
mod unit;

pub use architecture::{Architectures, DEFAULT_ARCHITECTURE};
pub use compiler::Compiler;
pub use error::Error;
pub use front_end::{FrontEnd, HIP_VERSION, Pass, string_literal};
pub use install::Install;
pub use kernel::kernel_file;
pub use libdevice::libdevice;
pub use linker::Linker;
pub use unit::Unit;
