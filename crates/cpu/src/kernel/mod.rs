//! Runs a kernel's blocks on the calling thread.

mod block;
mod code;
mod fiber;
mod float_mode;
mod grid;
mod heap;
mod mapping;
mod resident;
mod services;
mod signals;

pub use code::Code;
pub use float_mode::DefaultFloatMode;
pub use grid::Grid;
pub use heap::Heap;
pub use mapping::Pool;
pub use resident::{Activity, ResidentBlocks};
pub use signals::{SignalStack, block_all_but_faults};

/// What one multiprocessor, which is one worker, holds at once. These are AMD's figures.
pub const THREADS_PER_MULTIPROCESSOR: u32 = 2048;
pub const BLOCKS_PER_MULTIPROCESSOR: u32 = 32;
pub const SHARED_BYTES: u32 = 64 << 10;

/// Why a kernel was abandoned.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("used the bad address {0:#x}")]
    Address(usize),
    #[error("freed {0:#x}, which is not a live allocation of device malloc")]
    Free(usize),
    #[error("failed an assertion")]
    Assertion,
    #[error("trapped or aborted")]
    Trap,
    #[error("ran an illegal instruction")]
    Instruction,
    #[error("overflowed its stack: raise hipLimitStackSize")]
    StackOverflow,
    #[error("found no memory for its stacks")]
    OutOfMemory,
}

impl From<Fault> for rosehip_runtime::device::Fault {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Address(_) | Fault::Free(_) => Self::IllegalAddress,
            Fault::Assertion => Self::Assertion,
            Fault::Trap | Fault::Instruction | Fault::OutOfMemory => Self::Trap,
            Fault::StackOverflow => Self::StackOverflow,
        }
    }
}
