//! Runs kernel code on stacks of its own, where it can be suspended or abandoned.
//!
//! A warp switches straight to the next, and arrives by a jump rather than a return. Going through
//! a scheduler's stack, as coroutine libraries do, mispredicts two returns at every switch, which
//! made barriers several times dearer.

use std::arch::naked_asm;
use std::cell::Cell;
use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr;

use super::Fault;
use super::mapping::Stack;

/// Suspended code: its stack pointer, at six saved registers and the address to go on from.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Context(*mut usize);

/// Where to go on, and what the call that was suspended there returns.
#[repr(C)]
pub struct Switch {
    pub to: Context,
    pub reply: u32,
}

/// What this thread is running.
pub struct Running {
    /// Where [`guarded`] goes on. Null outside it.
    home: Cell<Context>,
    fault: Cell<Option<Fault>>,
    /// The lowest byte of the stack in use.
    pub stack_floor: Cell<usize>,
    /// The block of the general path, if that is what is running.
    pub block: Cell<*mut c_void>,
}

thread_local! {
    pub static RUNNING: Running = const {
        Running {
            home: Cell::new(Context::NONE),
            fault: Cell::new(None),
            stack_floor: Cell::new(0),
            block: Cell::new(ptr::null_mut()),
        }
    };
}

macro_rules! save_registers {
    () => {
        "push rbp; push rbx; push r12; push r13; push r14; push r15"
    };
}
macro_rules! restore_registers {
    () => {
        "pop r15; pop r14; pop r13; pop r12; pop rbx; pop rbp"
    };
}
pub(super) use save_registers;

impl Context {
    const NONE: Self = Self(ptr::null_mut());

    /// A context that calls `entry` at the top of `stack`, which nothing else may be using.
    #[inline]
    pub fn fresh(stack: &Stack, entry: unsafe extern "C" fn() -> !) -> Self {
        let frame = stack.top().cast::<[usize; 7]>().wrapping_sub(1);
        // SAFETY: these are the top bytes of the stack. `begin` finds the entry in rbx.
        unsafe { frame.write([0, 0, 0, 0, entry as usize, 0, begin as *const () as usize]) };
        Self(frame.cast())
    }

    pub fn address(self) -> usize {
        self.0.addr()
    }
}

impl Running {
    /// The switch that ends [`guarded`], or `None` outside it.
    #[inline]
    pub fn leave(&self, fault: Option<Fault>) -> Option<Switch> {
        let to = Some(self.home.get()).filter(|home| !home.0.is_null())?;
        self.fault.set(fault);
        Some(Switch { to, reply: 0 })
    }
}

/// Runs `body`, on `stack` if one is given, until it returns or something takes [`Running::leave`].
///
/// # Safety
/// The frames above `body` may be discarded at any point, so they must hold no lock.
#[inline]
pub unsafe fn guarded<F: FnOnce()>(stack: Option<&Stack>, body: F) -> Result<(), Fault> {
    unsafe extern "C" fn call<F: FnOnce()>(body: *mut c_void) {
        // SAFETY: `guarded` passes its body once, and does not drop it.
        unsafe { body.cast::<F>().read()() }
    }
    let mut body = ManuallyDrop::new(body);
    RUNNING.with(|running| {
        let top = stack.map_or(ptr::null_mut(), Stack::top);
        running.stack_floor.set(stack.map_or(0, Stack::floor));
        // SAFETY: the stack is mapped and aligned, and `home` outlives the call.
        unsafe { enter((&raw mut body).cast(), call::<F>, top, running.home.as_ptr()) };
        running.home.set(Context::NONE);
        running.fault.take().map_or(Ok(()), Err)
    })
}

/// Ends the kernel code that is running.
///
/// # Safety
/// The caller must be inside [`guarded`].
pub unsafe fn abandon(fault: Fault) -> ! {
    let switch = RUNNING.with(|running| running.leave(Some(fault))).expect("a kernel is running");
    // SAFETY: the context is that of the call to `guarded` that is under way.
    unsafe { resume(switch) }
}

/// Saves a context in `home`, and calls `function` at `top`, or on this stack if that is null.
/// Debuggers' backtraces end here.
#[unsafe(naked)]
unsafe extern "C" fn enter(
    argument: *mut c_void,
    function: unsafe extern "C" fn(*mut c_void),
    top: *mut u8,
    home: *mut Context,
) {
    naked_asm!(
        ".cfi_startproc; .cfi_undefined rip",
        save_registers!(),
        "mov [rcx], rsp",
        "mov rbx, rsp",
        "test rdx, rdx",
        "cmovnz rsp, rdx",
        "and rsp, -16",
        "call rsi",
        "mov rsp, rbx",
        restore_registers!(),
        "ret",
        ".cfi_endproc",
    )
}

/// # Safety
/// The context must be suspended on a live stack of this thread's. The caller's frames are lost.
#[unsafe(naked)]
pub unsafe extern "C" fn resume(switch: Switch) -> ! {
    naked_asm!("mov rsp, rdi", "mov eax, esi", restore_registers!(), "pop rcx", "jmp rcx")
}

#[unsafe(naked)]
unsafe extern "C" fn begin() -> ! {
    naked_asm!(".cfi_startproc; .cfi_undefined rip", "call rbx", "ud2", ".cfi_endproc")
}

/// The body of a naked function that suspends its caller. It calls `$choose`, an `extern "C"`
/// function, with the caller's [`Context`] and first argument, and takes the [`Switch`] it gives.
macro_rules! suspend_and {
    ($choose:path) => {
        std::arch::naked_asm!(
            $crate::kernel::fiber::save_registers!(),
            "mov esi, edi",
            "mov rdi, rsp",
            "push rax",
            "call {choose}",
            "mov rdi, rax",
            "mov esi, edx",
            "jmp {resume}",
            choose = sym $choose,
            resume = sym $crate::kernel::fiber::resume,
        )
    };
}
pub(super) use suspend_and;
