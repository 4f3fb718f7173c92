//! What the compiler and the runtime exchange: code objects, compile jobs and the CPU kernel ABI.
#![forbid(unsafe_code)]

mod contents;
pub mod cpu;
mod format;
mod job;
pub mod nvidia;

pub use contents::{Contents, Finished, Kernel, Parameter, Relocation, Variable};
pub use format::{CodeObject, FormatError};
pub use job::{CpuTarget, Isa, Job, NvidiaTarget, Target};
