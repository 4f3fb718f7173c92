//! Unrolls loops in which each thread walks along a row of its own.
//!
//! Each step of such a loop is a gather. Unrolled, its loads merge into one wide load for each
//! thread, which a transpose turns into vectors.
//!
//! Requires: normalised loops.

use std::collections::HashSet;

use crate::cpu::builtin::Builtin;
use crate::flow::{Flow, Loop};
use crate::llvm::{Function, Layout, LlvmError, Machine, Opcode, Value, address_space};
use crate::portable::uses::gep_terms;

const STEPS: i64 = 8;
const LARGEST_BODY: usize = 48;

pub fn run(function: Function, layout: Layout, machine: &Machine) -> Result<(), LlvmError> {
    let flow = Flow::of(function);
    let walks: Vec<&Loop> =
        flow.loops.iter().filter(|around| is_row_walk(&flow, **around, layout)).collect();
    if walks.is_empty() {
        return Ok(());
    }
    for around in walks {
        flow.blocks[around.latch]
            .terminator()
            .set_loop_hint("llvm.loop.unroll.count", Value::i32(STEPS));
    }
    let only_as_hinted = "loop-unroll<O1;no-partial;no-runtime;no-peeling;no-upperbound>";
    function.run_passes(&format!("{only_as_hinted},{},simplifycfg", super::COMBINE), machine)
}

fn is_row_walk(flow: &Flow, around: Loop, layout: Layout) -> bool {
    let block = flow.blocks[around.latch];
    let body = block.instructions();
    let walks = |load: &Value| {
        let pointer = load.operand(0);
        pointer.ty().address_space() != Some(address_space::PRIVATE)
            && step(pointer, &body, layout) == Some(layout.size(load.ty()) as i64)
            && depends_on_lane(pointer)
    };
    around.header == around.latch
        && body.len() <= LARGEST_BODY
        && !body.iter().any(|&it| Builtin::of(it).is_some_and(|builtin| !builtin.is_pure()))
        && block.terminator().condition().is_some_and(|condition| !depends_on_lane(condition))
        && body.iter().filter(|it| it.is(Opcode::LLVMLoad) && !it.is_volatile()).any(walks)
}

/// How much `value` grows from one iteration of the one-block loop `body` to the next.
fn step(value: Value, body: &[Value], layout: Layout) -> Option<i64> {
    if !body.contains(&value) {
        return Some(0);
    }
    let of = |index| step(value.operand(index), body, layout);
    match value.opcode()? {
        Opcode::LLVMPHI => {
            let next = value.operands().into_iter().find(|next| body.contains(next))?;
            match next.opcode()? {
                _ if next.operand(0) != value => None,
                Opcode::LLVMAdd => next.operand(1).as_int(),
                Opcode::LLVMGetElementPtr => Some(gep_terms(next, layout))
                    .filter(|(_, terms)| terms.is_empty())
                    .map(|it| it.0),
                _ => None,
            }
        }
        Opcode::LLVMAdd | Opcode::LLVMOr => of(0)?.checked_add(of(1)?),
        Opcode::LLVMSExt | Opcode::LLVMZExt => of(0),
        Opcode::LLVMGetElementPtr => {
            gep_terms(value, layout).1.into_iter().try_fold(of(0)?, |sum, (index, scale)| {
                sum.checked_add(step(index, body, layout)?.checked_mul(scale)?)
            })
        }
        _ => None,
    }
}

fn depends_on_lane(value: Value) -> bool {
    let (mut seen, mut pending) = (HashSet::new(), vec![value]);
    while let Some(value) = pending.pop() {
        if Builtin::of(value) == Some(Builtin::ThreadId) && value.operand(0).is_zero() {
            return true;
        }
        if value.is_instruction() && seen.insert(value) {
            pending.extend(value.operands());
        }
    }
    false
}
