//! Reads one kernel, and only what it uses, out of a module's bitcode.

use crate::CompileError;
use crate::llvm::{Linkage, Module};

pub fn run(bitcode: &[u8], kernel: &str) -> Result<Module, CompileError> {
    let whole = Module::from_bitcode_lazily(bitcode)?;
    let wanted = whole.function(kernel).ok_or_else(|| CompileError::Undefined(kernel.into()))?;
    for other in whole.definitions().into_iter().filter(|&function| function != wanted) {
        other.set_linkage(Linkage::LLVMInternalLinkage);
    }
    let module = Module::empty_like(&whole);
    module.link(whole)?;
    module.verify()?;
    Ok(module)
}
