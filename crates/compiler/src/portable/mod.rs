//! The steps that every target takes, while the code is still amdgcn bitcode.

pub mod assembly;
pub mod contract;
pub mod expand_constants;
pub mod inline;
pub mod isolate;
pub mod library;
pub mod shared_memory;
pub mod uses;
pub mod variable_table;

use rosehip_object::{Contents, Kernel};

use crate::CompileError;
use crate::llvm::{Machine, Module, Value};

/// A module that holds `kernel` and what it calls, inlined where that is possible and wise, with
/// its multiply-adds formed. The kernel is the only external definition.
///
/// `target_library` is the bitcode of the target's own folder of the device library.
pub fn prepare(
    contents: &Contents,
    kernel: &Kernel,
    target_library: &[u8],
) -> Result<Module, CompileError> {
    let machine = Machine::portable()?;
    let module = isolate::run(&contents.bitcode, &kernel.name)?;
    library::link(&module, &[target_library, library::COMMON])?;
    for call in module.calls_to("llvm.amdgcn.wavefrontsize") {
        call.replace_with(Value::i32(contents.warp_size.into()));
    }
    inline::run(&module, &machine)?;
    assembly::run(&module)?;
    contract::run(&module);
    Ok(module)
}
