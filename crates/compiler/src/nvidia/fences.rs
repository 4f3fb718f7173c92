//! Drops the fences that a barrier next to them makes needless.
//!
//! AMD's barriers order no memory, so `__syncthreads` has a fence on each side. PTX's do.
//! This runs after the optimiser, which only a fence stops from moving `restrict` accesses.

use super::lock_step;
use crate::llvm::{Module, Opcode, Value};

pub fn run(module: &Module) {
    for block in module.definitions().into_iter().flat_map(|function| function.blocks()) {
        let instructions = block.instructions();
        for quiet in instructions.split(|&instruction| may_access_memory(instruction)) {
            let has = |test: fn(Value) -> bool| quiet.iter().copied().any(test);
            let (block_waits, warp_waits) = (has(is_block_barrier), has(is_warp_barrier));
            let is_covered = |fence: &&Value| {
                fence.is(Opcode::LLVMFence)
                    && (block_waits && has_scope(**fence, "workgroup")
                        || (block_waits || warp_waits) && has_scope(**fence, "wavefront"))
            };
            quiet.iter().filter(is_covered).for_each(|fence| fence.erase());
        }
    }
}

/// Takes a scope for one address space as the same scope for all.
pub fn has_scope(instruction: Value, scope: &str) -> bool {
    let one_space = if scope.is_empty() { "one-as".into() } else { format!("{scope}-one-as") };
    instruction.has_scope(scope) || instruction.has_scope(&one_space)
}

pub fn is_block_barrier(instruction: Value) -> bool {
    instruction.callee_name().is_some_and(|name| name.starts_with("llvm.nvvm.barrier.cta."))
}

fn is_warp_barrier(instruction: Value) -> bool {
    instruction.callee_name().is_some_and(|name| name == lock_step::WARP_BARRIER)
}

fn may_access_memory(instruction: Value) -> bool {
    let is_part_of_barrier = is_block_barrier(instruction)
        || is_warp_barrier(instruction)
        || instruction.callee_name().is_some_and(|name| name == lock_step::MEMBERS);
    instruction.accessed_pointer().is_some()
        || instruction.is(Opcode::LLVMCall) && !is_part_of_barrier
}
