//! Refuses inline assembly, which is written for one GPU.
//!
//! Assembly with no instructions is only a hint to the optimiser, and `s_waitcnt` only waits for
//! memory, so both become a fence within the warp.

use crate::CompileError;
use crate::llvm::{Builder, Module, Opcode, Ordering};

pub fn run(module: &Module) -> Result<(), CompileError> {
    for call in module.instructions() {
        if !call.is(Opcode::LLVMCall) || !call.called_value().is_inline_assembly() {
            continue;
        }
        let text = call.called_value().assembly_text();
        let is_inert = |line: &str| {
            line.is_empty()
                || [";", "//", "s_waitcnt", "s_nop"].iter().any(|start| line.starts_with(start))
        };
        let passed_through = call.arguments().into_iter().rfind(|input| input.ty() == call.ty());
        if !text.lines().map(str::trim).all(is_inert)
            || (call.is_used() && passed_through.is_none())
        {
            let construct = format!("GPU assembly ({:?})", text.trim());
            return Err(CompileError::unsupported(construct, Some(call)));
        }
        let fence = Builder::before(call).fence(Ordering::LLVMAtomicOrderingAcquireRelease);
        fence.set_scope("wavefront");
        call.replace_with(passed_through.unwrap_or(call));
    }
    Ok(())
}
