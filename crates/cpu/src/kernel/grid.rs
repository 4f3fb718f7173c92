//! One launch in the form that its kernel takes, and the fast path's way to run it.

use std::arch::x86_64::_mm_sfence;
use std::ffi::c_void;
use std::ops::Range;
use std::ptr;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crossbeam_utils::CachePadded;
use rosehip_object::cpu;
use rosehip_runtime::device::{Limit, own};
use rosehip_runtime::operation::Launch;

use super::{Code, Fault, Pool, fiber, services};
use crate::state::DeviceState;

/// Stack for the services, and for the signal handlers of a host thread.
const SERVICE_STACK_BYTES: u64 = 64 << 10;

pub struct Grid<'a> {
    pub(super) abi: cpu::Launch,
    pub(super) launch: &'a Launch,
    pub code: &'a Code,
    pub device: &'static DeviceState,
    pub blocks: u64,
    pub(super) stack_bytes: usize,
    pub(super) block_bytes: usize,
    _cooperative_state: Option<Box<CachePadded<[AtomicU64; 5]>>>,
}

// SAFETY: the pointers in `abi` lead to `launch`, which is only read, and to atomics.
unsafe impl Send for Grid<'_> {}
// SAFETY: as above.
unsafe impl Sync for Grid<'_> {}

impl<'a> Grid<'a> {
    #[inline]
    pub fn new(launch: &'a Launch, device: &'static DeviceState) -> Self {
        let code = own::<Code>(&*launch.kernel.code);
        let (descriptor, shape) = (&code.descriptor, launch.shape);
        let cooperative_state = (launch.cooperative.as_ref())
            .map(|cooperative| Box::new(CachePadded::new(cooperative.state().map(AtomicU64::new))));
        let stack_limit = device.limit(Limit::Stack).load(Relaxed) as u64;
        let recursion_bytes = descriptor.stack_limit_factor * stack_limit;
        Self {
            abi: cpu::Launch {
                arguments: launch.arguments.bytes().as_ptr(),
                variables: launch.kernel.source.variables.as_ptr().cast(),
                services: &services::SERVICES,
                cooperative_state: (cooperative_state.as_ref())
                    .map_or(ptr::null_mut(), |state| state.as_ptr() as *mut c_void),
                grid: shape.grid,
                block: shape.block,
                dynamic_shared_bytes: shape.dynamic_shared_bytes,
            },
            launch,
            code,
            device,
            blocks: shape.blocks(),
            stack_bytes: (descriptor.stack_bytes + recursion_bytes + SERVICE_STACK_BYTES) as usize,
            block_bytes: descriptor.block_memory_bytes as usize
                + shape.dynamic_shared_bytes as usize,
            _cooperative_state: cooperative_state,
        }
    }

    /// Whether blocks run from start to end without waiting, and so may run in any order.
    #[inline]
    pub fn takes_fast_path(&self) -> bool {
        self.code.descriptor.run_blocks.is_some()
    }

    pub fn is_cooperative(&self) -> bool {
        self.launch.cooperative.is_some()
    }

    /// Runs each of these ranges of blocks on the fast path.
    #[inline]
    pub fn run_blocks(&self, ranges: impl IntoIterator<Item = Range<u64>>, pool: &mut Pool) {
        self.supervise(|| {
            let run = self.code.descriptor.run_blocks.expect("the kernel takes the fast path");
            let (memory, stack) =
                (pool.take_block(self.block_bytes)?, pool.take_stack(self.stack_bytes)?);
            // SAFETY: the kernel gets the memory and the stack that its descriptor asks for.
            let ending = unsafe {
                fiber::guarded(Some(&stack), || {
                    for blocks in ranges {
                        run(&self.abi, memory.start(), blocks.start, blocks.end - blocks.start);
                    }
                })
            };
            pool.return_stack(stack);
            pool.return_block(memory);
            ending
        });
    }

    /// Gives `run` the services, publishes what it wrote, and makes its fault the device's.
    #[inline]
    pub(super) fn supervise<T>(&self, run: impl FnOnce() -> Result<T, Fault>) -> Option<T> {
        let result = services::serve(self.device, run);
        // SAFETY: every x86-64 processor has this fence, which orders streaming stores.
        unsafe { _mm_sfence() };
        result.map_err(|fault| self.report(fault)).ok()
    }

    #[cold]
    fn report(&self, fault: Fault) {
        // A failed assertion has said more already.
        if self.device.record_fault(fault.into()) && fault != Fault::Assertion {
            let name = &self.launch.kernel.source.signature().name;
            rosehip_print::report(&format!("rosehip: kernel {} {fault}", name.escape_debug()));
        }
    }
}
