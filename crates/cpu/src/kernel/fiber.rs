//! Runs kernel code on a stack of its own, where it can be suspended or abandoned.

use std::arch::asm;
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::ptr;

use corosensei::trap::CoroutineTrapHandler;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::Fault;
use super::mapping::FiberStack;

/// Why a fiber gave control back before its end.
#[derive(Clone, Copy)]
pub enum Suspension {
    Barrier { votes: u32 },
    Pause,
    Fault(Fault),
}

type Ending = Result<(), Fault>;

struct Running {
    yielder: Cell<*const Yielder<u32, Suspension>>,
    trap_handler: Cell<Option<CoroutineTrapHandler<Ending>>>,
}

thread_local! {
    static RUNNING: Running =
        const { Running { yielder: Cell::new(ptr::null()), trap_handler: Cell::new(None) } };
}

/// Kernel frames own nothing, so a fiber that is dropped half-way is discarded without unwinding.
pub struct Fiber(ManuallyDrop<Coroutine<u32, Suspension, Ending, FiberStack>>);

impl Fiber {
    /// # Safety
    /// What `body` borrows must outlive the fiber's last resumption. What it owns may be leaked.
    #[inline]
    pub unsafe fn new(stack: FiberStack, body: impl FnOnce()) -> Self {
        let start = move |yielder: &Yielder<u32, Suspension>, _| {
            RUNNING.with(|running| running.yielder.set(yielder));
            body();
            Ok(())
        };
        // SAFETY: the caller vouches for the borrows.
        Self(ManuallyDrop::new(unsafe { Coroutine::with_stack_unchecked(stack, start) }))
    }

    /// Runs until the fiber suspends, or to its end, which gives `None`. A barrier returns `reply`.
    #[inline]
    pub fn resume(&mut self, reply: u32) -> Option<Suspension> {
        let outcome = RUNNING.with(|running| {
            running.trap_handler.set(Some(self.0.trap_handler()));
            let outcome = self.0.resume(reply);
            running.trap_handler.set(None);
            outcome
        });
        match outcome {
            CoroutineResult::Yield(suspension) => Some(suspension),
            CoroutineResult::Return(ending) => ending.err().map(Suspension::Fault),
        }
    }

    #[inline]
    pub fn into_stack(self) -> FiberStack {
        let mut fiber = ManuallyDrop::new(self);
        // SAFETY: no frame on the stack needs dropping, and `fiber` is not used again.
        unsafe {
            fiber.0.force_reset();
            ManuallyDrop::take(&mut fiber.0).into_stack()
        }
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        // SAFETY: no frame on the stack needs dropping, and the coroutine is not used again.
        unsafe {
            self.0.force_reset();
            ManuallyDrop::drop(&mut self.0);
        }
    }
}

/// # Safety
/// The caller must be running on a [`Fiber`].
#[inline]
pub unsafe fn suspend(suspension: Suspension) -> u32 {
    RUNNING.with(|running| {
        let yielder = running.yielder.get();
        // SAFETY: the running fiber stored its yielder, which lives on its stack.
        let reply = unsafe { &*yielder }.suspend(suspension);
        running.yielder.set(yielder);
        reply
    })
}

/// The means to end the fiber that this thread is running, if any, from a signal handler.
pub fn running_trap_handler() -> Option<CoroutineTrapHandler<Ending>> {
    RUNNING.with(|running| running.trap_handler.get())
}

/// Gives kernels IEEE arithmetic, whatever rounding, flushing or trapping the thread has chosen.
pub struct DefaultFloatMode {
    saved: u32,
}

impl DefaultFloatMode {
    const MXCSR: u32 = 0x1f80;

    #[inline]
    pub fn enter() -> Self {
        let mut saved = 0;
        // SAFETY: this stores four bytes to `saved`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut saved, options(nostack, preserves_flags)) };
        const STATUS_FLAGS: u32 = 0x3f;
        if saved & !STATUS_FLAGS != Self::MXCSR {
            Self::load(Self::MXCSR);
        }
        Self { saved }
    }

    #[inline]
    fn load(mxcsr: u32) {
        // SAFETY: the value is the default, or one that this thread had before.
        unsafe {
            asm!("ldmxcsr [{}]", in(reg) &raw const mxcsr, options(nostack, preserves_flags))
        };
    }
}

impl Drop for DefaultFloatMode {
    #[inline]
    fn drop(&mut self) {
        Self::load(self.saved);
    }
}
