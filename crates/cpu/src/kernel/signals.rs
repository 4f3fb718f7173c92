//! Turns a kernel's bad address or bad instruction into a [`Fault`], and leaves the program's own
//! faults to whatever handled them before.

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;
use std::{mem, ptr};

use super::mapping::{GUARD_BYTES, Mapping};
use super::{Fault, fiber};

const SIGNALS: [c_int; 4] = [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE];

static EARLIER_ACTIONS: OnceLock<[libc::sigaction; SIGNALS.len()]> = OnceLock::new();

/// Installs the handler, the first time that it is called.
pub fn install() {
    let mut is_first = false;
    EARLIER_ACTIONS.get_or_init(|| {
        is_first = true;
        SIGNALS.map(|signal| exchange_action(signal, None))
    });
    if is_first {
        let mut action = default_action();
        action.sa_sigaction = handle as *const () as usize;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_NODEFER;
        for signal in SIGNALS {
            exchange_action(signal, Some(&action));
        }
    }
}

fn default_action() -> libc::sigaction {
    // SAFETY: all zeros is `SIG_DFL`, with no flags and an empty mask.
    unsafe { mem::zeroed() }
}

fn exchange_action(signal: c_int, action: Option<&libc::sigaction>) -> libc::sigaction {
    let mut earlier = default_action();
    // SAFETY: both pointers are valid or null.
    unsafe { libc::sigaction(signal, action.map_or(ptr::null(), ptr::from_ref), &mut earlier) };
    earlier
}

unsafe extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: with `SA_SIGINFO`, the system passes these two structures.
    let (details, registers) =
        unsafe { (&*info, &mut (*context.cast::<libc::ucontext_t>()).uc_mcontext.gregs) };
    let was_sent = details.si_code <= 0;
    // SAFETY: each of `SIGNALS` carries an address when the processor raises it.
    let address = unsafe { details.si_addr() }.addr();
    let way_out = fiber::RUNNING.with(|running| {
        let below_stack = running.stack_floor.get().wrapping_sub(address);
        let fault = match signal {
            libc::SIGSEGV if (1..=GUARD_BYTES).contains(&below_stack) => Fault::StackOverflow,
            libc::SIGSEGV | libc::SIGBUS => Fault::Address(address),
            _ => Fault::Instruction,
        };
        if was_sent { None } else { running.leave(Some(fault)) }
    });
    match way_out {
        Some(switch) => {
            registers[libc::REG_RIP as usize] = fiber::resume as *const () as i64;
            registers[libc::REG_RDI as usize] = switch.to.address() as i64;
        }
        // SAFETY: these are the arguments that the system gave.
        None => unsafe { forward(signal, info, context, was_sent) },
    }
}

/// Does what the system would have done had our handler never been installed.
unsafe fn forward(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void, was_sent: bool) {
    type Plain = unsafe extern "C" fn(c_int);
    type Detailed = unsafe extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

    let index = SIGNALS.iter().position(|&it| it == signal);
    let earlier = EARLIER_ACTIONS.get().zip(index).map_or_else(default_action, |(all, at)| all[at]);
    // SAFETY: the handler is called as its flags say, under the mask that it asked for.
    unsafe {
        match earlier.sa_sigaction {
            libc::SIG_IGN if was_sent => {}
            libc::SIG_DFL | libc::SIG_IGN => {
                // A fault happens again on return, and the core dump then shows where.
                exchange_action(signal, Some(&default_action()));
                if was_sent {
                    libc::raise(signal);
                }
            }
            handler => {
                if earlier.sa_flags & libc::SA_RESETHAND != 0 {
                    exchange_action(signal, Some(&default_action()));
                }
                let mut mask = earlier.sa_mask;
                if earlier.sa_flags & libc::SA_NODEFER == 0 {
                    libc::sigaddset(&mut mask, signal);
                }
                libc::pthread_sigmask(libc::SIG_BLOCK, &mask, ptr::null_mut());
                if earlier.sa_flags & libc::SA_SIGINFO != 0 {
                    mem::transmute::<usize, Detailed>(handler)(signal, info, context);
                } else {
                    mem::transmute::<usize, Plain>(handler)(signal);
                }
            }
        }
    }
}

/// Leaves the program's signals to the program's own threads.
pub fn block_all_but_faults() {
    // SAFETY: the set is filled before it is read.
    unsafe {
        let mut blocked = mem::zeroed();
        libc::sigfillset(&mut blocked);
        for signal in SIGNALS.into_iter().chain([libc::SIGTRAP, libc::SIGPROF]) {
            libc::sigdelset(&mut blocked, signal);
        }
        libc::pthread_sigmask(libc::SIG_SETMASK, &blocked, ptr::null_mut());
    }
}

/// Where this thread's handler runs, since an overflowed stack has no room for it.
pub struct SignalStack(Mapping);

impl SignalStack {
    const DISABLED: libc::stack_t =
        libc::stack_t { ss_sp: ptr::null_mut(), ss_flags: libc::SS_DISABLE, ss_size: 0 };

    /// Gives the thread a signal stack, unless it has its own.
    pub fn install() -> Option<Self> {
        if Self::current().ss_flags & libc::SS_DISABLE == 0 {
            return None;
        }
        // The program's own handlers may come to run here too.
        let mapping = Mapping::new(1 << 20).ok()?;
        let stack =
            libc::stack_t { ss_sp: mapping.start().cast(), ss_flags: 0, ss_size: mapping.bytes() };
        // SAFETY: the mapping lives until `drop` has withdrawn it.
        unsafe { libc::sigaltstack(&stack, ptr::null_mut()) };
        Some(Self(mapping))
    }

    fn current() -> libc::stack_t {
        let mut current = Self::DISABLED;
        // SAFETY: this only writes `current`.
        unsafe { libc::sigaltstack(ptr::null(), &mut current) };
        current
    }
}

impl Drop for SignalStack {
    fn drop(&mut self) {
        if Self::current().ss_sp == self.0.start().cast() {
            // SAFETY: disabling the stack hands the system no memory.
            unsafe { libc::sigaltstack(&Self::DISABLED, ptr::null_mut()) };
        }
    }
}
