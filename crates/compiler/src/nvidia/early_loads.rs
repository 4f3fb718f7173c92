//! Starts loads from global memory ahead of divisions and maths functions.
//!
//! Those become branches, and the assembler moves no load across a branch: each load behind one
//! would wait out the memory's latency alone.
//!
//! Requires: libdevice is not linked yet, so that a maths function is still one instruction.

use std::collections::HashSet;

use crate::llvm::{Block, Builder, Module, Opcode, Value, address_space};

/// For each obstacle, since every early load holds registers until it is used.
const MOST_LOADS: usize = 8;

pub fn run(module: &Module) {
    module.definitions().into_iter().flat_map(|function| function.blocks()).for_each(hoist_in);
}

fn hoist_in(block: Block) {
    let instructions = block.instructions();
    for run in instructions.split(|&it| !is_harmless(it)) {
        let Some(first) = run.iter().position(|&it| branches(it)) else { continue };
        let (obstacle, behind) = (run[first], &run[first..]);
        let mut unmoved: HashSet<Value> = behind.iter().copied().collect();
        let mut moved = 0;
        for &load in behind.iter().filter(|&&it| is_global_load(it)) {
            let Some(needed) = address_computation(load, &unmoved) else { continue };
            let builder = Builder::before(obstacle);
            for &instruction in behind.iter().filter(|it| needed.contains(it)) {
                builder.move_here(instruction);
                unmoved.remove(&instruction);
            }
            moved += 1;
            if moved == MOST_LOADS {
                break;
            }
        }
    }
}

/// The load and what it needs of `unmoved`, unless that includes an obstacle or another load.
fn address_computation(load: Value, unmoved: &HashSet<Value>) -> Option<HashSet<Value>> {
    let (mut needed, mut pending) = (HashSet::from([load]), load.operands());
    while let Some(value) = pending.pop() {
        if unmoved.contains(&value) && needed.insert(value) {
            if branches(value) || value.is(Opcode::LLVMLoad) {
                return None;
            }
            pending.extend(value.operands());
        }
    }
    Some(needed)
}

fn is_global_load(instruction: Value) -> bool {
    instruction.is(Opcode::LLVMLoad)
        && instruction.operand(0).ty().address_space() == Some(address_space::GLOBAL)
}

fn branches(instruction: Value) -> bool {
    let is_maths = |name: String| name.starts_with("__nv_") || name.starts_with("llvm.sqrt.");
    instruction.is(Opcode::LLVMFDiv) || instruction.callee_name().is_some_and(is_maths)
}

/// Whether a load from global memory may move above this.
fn is_harmless(instruction: Value) -> bool {
    if let Some(pointer) = instruction.accessed_pointer() {
        let space = pointer.ty().address_space();
        let is_elsewhere = matches!(space, Some(address_space::SHARED | address_space::PRIVATE));
        let is_plain = !instruction.is_atomic() && !instruction.is_volatile();
        return is_plain && (instruction.is(Opcode::LLVMLoad) || is_elsewhere);
    }
    if !instruction.is(Opcode::LLVMCall) {
        return !instruction.is(Opcode::LLVMFence);
    }
    let takes_no_pointer = instruction.arguments().iter().all(|it| !it.ty().is_pointer());
    instruction.callee().is_some_and(|callee| {
        callee.has_attribute("speculatable") || branches(instruction) && takes_no_pointer
    })
}
