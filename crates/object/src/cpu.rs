//! How the CPU device calls a compiled kernel, and how the kernel calls back.
//!
//! A kernel is a shared object that exports one [`Descriptor`]. It has no state of its own, so one
//! loaded copy serves every module, device and worker.

use std::ffi::{c_char, c_void};

/// The name under which a kernel exports its [`Descriptor`].
pub const DESCRIPTOR_SYMBOL: &str = "rosehip_kernel";

/// The alignment of a block's memory.
pub const BLOCK_MEMORY_ALIGNMENT: usize = 4096;

#[repr(C)]
pub struct Descriptor {
    /// The fast path: runs `count` whole blocks, from block `first` on, and never suspends.
    /// Blocks are numbered with x fastest. Null when the kernel takes the general path.
    pub run_blocks:
        Option<unsafe extern "C" fn(launch: &Launch, memory: *mut u8, first: u64, count: u64)>,
    /// The general path: runs one warp of one block, on a fiber of its own, since it may call
    /// [`Services::barrier`] and [`Services::pause`]. A block's warps share its memory.
    pub run_warp:
        Option<unsafe extern "C" fn(launch: &Launch, memory: *mut u8, block: u64, warp: u64)>,
    /// The memory that a running block needs, in any state. Dynamic shared memory follows it.
    pub block_memory_bytes: u64,
    /// The stack that one call needs, not counting recursion or services.
    pub stack_bytes: u64,
    /// The further stack that a call needs for each byte of a thread's stack limit: zero unless
    /// the kernel recurses or allocates on the stack at run time.
    pub stack_limit_factor: u64,
}

/// What all the blocks of one launch share.
#[repr(C)]
pub struct Launch {
    /// The argument buffer, aligned to 16 bytes.
    pub arguments: *const u8,
    /// The address of each of the module's variables.
    pub variables: *const *mut u8,
    pub services: &'static Services,
    /// What `__rosehip_cooperative_state` returns.
    pub cooperative_state: *mut c_void,
    pub grid: [u32; 3],
    pub block: [u32; 3],
    pub dynamic_shared_bytes: u32,
}

/// What a kernel asks of the device. Calls are made for one thread at a time, except `barrier` and
/// `pause`, which are made for a warp.
#[repr(C)]
pub struct Services {
    /// Suspends until every warp of the block has arrived or returned. Gives the sum of `votes`.
    pub barrier: unsafe extern "C" fn(votes: u32) -> u32,
    /// Lets other warps, blocks and streams run: this warp is waiting for one of them.
    pub pause: unsafe extern "C" fn(),
    /// Device `malloc`. Null when the heap is exhausted.
    pub allocate: unsafe extern "C" fn(size: u64) -> *mut c_void,
    pub free: unsafe extern "C" fn(memory: *mut c_void),
    /// Device `printf`. Each argument is widened to 64 bits: an integer, a double or a pointer.
    pub print:
        unsafe extern "C" fn(format: *const c_char, arguments: *const u64, count: u32) -> i32,
    /// Reports a failed `assert` and abandons the launch.
    pub assert_failed: unsafe extern "C" fn(
        condition: *const c_char,
        file: *const c_char,
        line: u32,
        function: *const c_char,
    ) -> !,
    /// Abandons the launch, for `abort` and `__builtin_trap`.
    pub trap: unsafe extern "C" fn() -> !,
}
