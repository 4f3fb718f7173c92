//! What a kernel calls. Each runs on the kernel's fiber, so a bad pointer here is the kernel's
//! fault like any other: none is followed while a lock is held.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};
use std::hint::black_box;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use rosehip_object::cpu::Services;

use super::block::{barrier, pause};
use super::fiber::abandon;
use super::{Fault, Heap};
use crate::state::DeviceState;

pub static SERVICES: Services =
    Services { barrier, pause, allocate, free, print, assert_failed, trap };

struct Serving {
    device: Cell<Option<&'static DeviceState>>,
    has_printed: Cell<bool>,
}

thread_local! {
    static SERVING: Serving =
        const { Serving { device: Cell::new(None), has_printed: Cell::new(false) } };
}

/// Runs kernel code of `device`.
#[inline]
pub fn serve<T>(device: &'static DeviceState, run: impl FnOnce() -> T) -> T {
    SERVING.with(|serving| {
        serving.device.set(Some(device));
        let result = run();
        if serving.has_printed.replace(false) {
            rosehip_print::flush_stdout();
        }
        result
    })
}

fn heap() -> &'static Heap {
    reserve_stack();
    &SERVING.with(|serving| serving.device.get()).expect("kernels run inside `serve`").heap
}

/// Makes a stack that is about to overflow do so now, before a lock has been taken.
#[inline(never)]
fn reserve_stack() {
    black_box(&mut MaybeUninit::<[u8; 32 << 10]>::uninit());
}

unsafe extern "C" fn trap() -> ! {
    // SAFETY: a kernel is calling.
    unsafe { abandon(Fault::Trap) }
}

unsafe extern "C" fn allocate(size: u64) -> *mut c_void {
    heap().allocate(size as usize).cast()
}

unsafe extern "C" fn free(memory: *mut c_void) {
    if !memory.is_null() && !heap().free(memory.cast()) {
        // SAFETY: a kernel is calling.
        unsafe { abandon(Fault::Free(memory.addr())) }
    }
}

unsafe extern "C" fn print(format: *const c_char, arguments: *const u64, count: u32) -> i32 {
    reserve_stack();
    if format.is_null() {
        return -1;
    }
    // SAFETY: the kernel passes a string and `count` arguments.
    let (format, arguments) = unsafe {
        let arguments = if count == 0 { &[] } else { slice::from_raw_parts(arguments, count as _) };
        (CStr::from_ptr(format), arguments)
    };
    let text = rosehip_print::format(format.to_bytes(), arguments, |address, limit| {
        let start = ptr::with_exposed_provenance::<u8>(address as usize);
        // SAFETY: `%s` promises a string, or at least `limit` bytes.
        let bytes = (0..limit).map(|offset| unsafe { start.wrapping_add(offset).read() });
        bytes.take_while(|&byte| byte != 0).collect()
    });
    rosehip_print::write_to_stdout(&text);
    SERVING.with(|serving| serving.has_printed.set(true));
    text.len().try_into().unwrap_or(i32::MAX)
}

unsafe extern "C" fn assert_failed(
    condition: *const c_char,
    file: *const c_char,
    line: u32,
    function: *const c_char,
) -> ! {
    reserve_stack();
    {
        // SAFETY: `assert` passes three strings.
        let [condition, file, function] =
            [condition, file, function].map(|it| unsafe { CStr::from_ptr(it) }.to_string_lossy());
        rosehip_print::report_failed_assertion(&condition, &file, line, &function);
    }
    // SAFETY: a kernel is calling.
    unsafe { abandon(Fault::Assertion) }
}
