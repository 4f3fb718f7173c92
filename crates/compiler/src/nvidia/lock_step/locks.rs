//! Finds where a lane must not wait for the rest of its warp, because they may be waiting for it.
//!
//! That is from any loop whose exit depends on what another thread writes, up to the next place
//! where the program itself gathers the lanes.

use std::collections::HashSet;

use super::{Need, own_need};
use crate::flow::{Flow, Loop};
use crate::llvm::Value;
use crate::nvidia::fences::is_block_barrier;

pub fn instructions_that_may_hold_one(flow: &Flow) -> HashSet<Value> {
    let mut found = HashSet::new();
    let mut pending = Vec::new();
    for around in flow.loops.iter().filter(|&&around| is_waiting(around, flow)) {
        pending.push(around.header);
    }
    let gathers = |it: Value| is_block_barrier(it) || own_need(it) == Some(Need::Members);
    while let Some(block) = pending.pop() {
        let mut instructions = flow.blocks[block].instructions().into_iter();
        if instructions.all(|it| !gathers(it) && found.insert(it)) {
            pending.extend(&flow.successors[block]);
        }
    }
    found
}

/// Whether a branch that leaves the loop, or picks an input of its condition, reads shared state.
fn is_waiting(around: Loop, flow: &Flow) -> bool {
    let terminator = |block: usize| flow.blocks[block].terminator();
    let exits = |&block: &usize| flow.successors[block].iter().any(|&to| !around.contains(to));
    let mut pending: Vec<Value> = around.blocks().filter(exits).map(terminator).collect();
    let mut seen = HashSet::new();
    while let Some(value) = pending.pop() {
        let block = value.is_instruction().then(|| flow.position(value.block())).flatten();
        let Some(block) = block.filter(|&block| around.contains(block) && seen.insert(value))
        else {
            continue;
        };
        if value.accessed_pointer().is_some() && (value.is_atomic() || value.is_volatile()) {
            return true;
        }
        pending.extend(value.operands());
        if flow.blocks[block].phis().contains(&value) && block != around.header {
            pending.extend(flow.dominators(block).next().map(terminator));
        }
    }
    false
}
