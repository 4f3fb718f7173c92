//! A thin wrapper over LLVM's C API.
//!
//! Handles are plain copies of LLVM's pointers, all in one context that lives as long as the
//! thread. Two rules are left to the caller, as in LLVM itself: a handle is not used after its
//! object is erased or passes have run, and a method is called only on the kind of value it names.

/// Calls one function of the C API.
macro_rules! llvm {
    ($call:expr) => {{
        // SAFETY: the arguments are live handles of the right kind, by the rules of this module.
        unsafe { $call }
    }};
}

mod builder;
mod constant;
mod function;
mod instruction;
mod machine;
mod module;
mod types;
mod value;

use std::ffi::{CStr, CString, c_char};

pub use builder::Builder;
pub use function::{Block, Function};
use llvm_sys::core::{LLVMContextCreate, LLVMDisposeMessage};
use llvm_sys::prelude::LLVMContextRef;
pub use llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMAtomicRMWBinOp as AtomicOp,
    LLVMIntPredicate as IntPredicate, LLVMLinkage as Linkage, LLVMOpcode as Opcode,
    LLVMRealPredicate as FloatPredicate, LLVMTypeKind as TypeKind,
};
pub use machine::{Layout, Machine, Output, set_options};
pub use module::Module;
pub use types::Type;
pub use value::Value;

/// The numbers that amdgcn and NVPTX give their address spaces.
pub mod address_space {
    pub const FLAT: u32 = 0;
    pub const GLOBAL: u32 = 1;
    pub const SHARED: u32 = 3;
    pub const CONSTANT: u32 = 4;
    pub const PRIVATE: u32 = 5;
}

/// What LLVM said when it refused something.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LlvmError(pub String);

const NO_NAME: *const c_char = c"".as_ptr();

fn context() -> LLVMContextRef {
    thread_local!(static CONTEXT: LLVMContextRef = {
        let context = llvm!(LLVMContextCreate());
        module::collect_errors(context);
        context
    });
    CONTEXT.with(|context| *context)
}

fn c_string(text: &str) -> CString {
    CString::new(text).expect("LLVM's names hold no NUL")
}

/// Copies and frees a string that LLVM allocated.
fn take_message(message: *mut c_char) -> String {
    let text = llvm!(CStr::from_ptr(message)).to_string_lossy().into_owned();
    llvm!(LLVMDisposeMessage(message));
    text
}

/// Copies bytes that LLVM still owns.
fn copy_bytes(start: *const c_char, length: usize) -> Vec<u8> {
    if length == 0 {
        return Vec::new();
    }
    llvm!(std::slice::from_raw_parts(start.cast::<u8>(), length)).to_vec()
}

fn copy_text(start: *const c_char, length: usize) -> String {
    String::from_utf8_lossy(&copy_bytes(start, length)).into_owned()
}

/// Collects one of LLVM's linked lists, so that the caller may change it while iterating.
fn list<T>(first: *mut T, next: unsafe extern "C" fn(*mut T) -> *mut T) -> Vec<*mut T> {
    let present = |item: *mut T| (!item.is_null()).then_some(item);
    std::iter::successors(present(first), |&item| present(llvm!(next(item)))).collect()
}

/// A slice of handles as the array of pointers that the C API takes. LLVM only reads it.
fn array<Handle, Raw>(handles: &[Handle]) -> *mut *mut Raw {
    const { assert!(size_of::<Handle>() == size_of::<*mut Raw>()) };
    handles.as_ptr().cast_mut().cast()
}
