//! Adds the barrier that programs most often leave out.
//!
//! `total = shared[0]; shared[tid] = next;` is a race, which a GPU hides because all warps read at
//! about the same time. Here one gang may write before the next has begun, so the read is put in a
//! region of its own.
//!
//! Requires: the forms that [`Shapes`] takes.

use std::rc::Rc;

use crate::cpu::analysis::{MemoryMap, Shapes, barrier_blocks};
use crate::cpu::builtin::Builtin;
use crate::flow::Flow;
use crate::llvm::{Builder, Function, Layout, Opcode, Value, address_space};

pub fn run(kernel: Function, layout: Layout) {
    let flow = Rc::new(Flow::of(kernel));
    let barriers = barrier_blocks(&flow);
    if barriers.is_empty() {
        return;
    }
    let shapes = Shapes::of(kernel, &flow, None, &MemoryMap::of(kernel, layout));
    let is_broadcast = |load: &Value| {
        let block = flow.block_of(*load);
        let innermost = flow.loops_around(block).next_back();
        load.is(Opcode::LLVMLoad)
            && shapes.shape(load.operand(0)).is_uniform()
            && shapes.schedule.has_all_lanes(block)
            && innermost
                .is_none_or(|around| barriers.iter().any(|&barrier| around.contains(barrier)))
    };
    // From the last, so that one barrier serves the reads before it too.
    for load in flow.instructions().filter(is_broadcast).collect::<Vec<_>>().into_iter().rev() {
        if let Some(next) = load.next_instruction().filter(|_| is_overwritten(load, &flow)) {
            Builtin::Barrier.call(&Builder::before(next), &[Value::bool(false)]);
        }
    }
}

fn shared_array(access: Value) -> Option<Value> {
    let pointer = access.accessed_pointer()?.underlying_pointer();
    (pointer.ty().address_space() == Some(address_space::SHARED)).then_some(pointer)
}

/// Whether the array that `load` reads may be stored to before the next barrier.
fn is_overwritten(load: Value, flow: &Flow) -> bool {
    let Some(array) = shared_array(load) else { return false };
    let mut seen = vec![false; flow.blocks.len()];
    let mut pending = vec![load];
    while let Some(instruction) = pending.pop() {
        if instruction.is(Opcode::LLVMStore) && shared_array(instruction) == Some(array) {
            return true;
        }
        match instruction.next_instruction() {
            _ if Builtin::of(instruction) == Some(Builtin::Barrier) => {}
            Some(next) => pending.push(next),
            None => {
                let unseen = flow.successors[flow.block_of(instruction)]
                    .iter()
                    .filter(|&&to| !std::mem::replace(&mut seen[to], true));
                pending.extend(unseen.map(|&to| flow.blocks[to].instructions()[0]));
            }
        }
    }
    false
}
