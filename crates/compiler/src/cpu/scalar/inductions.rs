//! Rewrites a loop variable with an irregular start as that start plus a plain counter.
//!
//! `west = x == 0 ? i : i - 1` is linear in nearly every gang, but that cannot be seen through a
//! phi. After this, each use shows the start again, and all threads share the counter.
//!
//! Requires: normalised loops, and the addresses of [`super::addresses`].

use crate::cpu::builtin::Builtin;
use crate::flow::Flow;
use crate::llvm::{Builder, Function, Opcode, Value};

const DEEPEST: u32 = 10;

pub fn run(function: Function) {
    let flow = Flow::of(function);
    for around in &flow.loops {
        let (header, latch) = (flow.blocks[around.header], flow.blocks[around.latch]);
        for phi in header.phis() {
            let mut incoming = phi.incoming();
            incoming.sort_by_key(|&(_, from)| from == latch);
            let [(start, before), (next, _)] = incoming[..] else { continue };
            let is_step = next.is(Opcode::LLVMAdd) || next.is(Opcode::LLVMGetElementPtr);
            let Some(side) = (0..2).find(|&side| is_step && next.operand(side) == phi) else {
                continue;
            };
            let step = next.operand(1 - side);
            if step.is_instruction() && around.contains(flow.block_of(step))
                || regularity(start, DEEPEST) != Regularity::Nearly
            {
                continue;
            }
            let counter = Builder::before(phi).phi(step.ty(), &[(step.ty().zero(), before)]);
            counter.add_incoming(Builder::before(next).add(counter, step), latch);
            let builder = Builder::at_start(header);
            phi.replace_with(if phi.ty().is_pointer() {
                builder.add_bytes(start, counter)
            } else {
                builder.add(start, counter)
            });
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Regularity {
    Uniform,
    Linear,
    /// Linear except at edges.
    Nearly,
    Unknown,
}

fn regularity(value: Value, depth: u32) -> Regularity {
    use Opcode::*;
    match Builtin::of(value) {
        Some(Builtin::ThreadId | Builtin::ThreadRank) => return Regularity::Linear,
        None if value.is_instruction() && !value.is(LLVMPHI) && depth > 0 => {}
        _ => return Regularity::Uniform,
    }
    let operands = value.operands().into_iter().map(|operand| regularity(operand, depth - 1));
    let is_leaf = |operand: Value| Builtin::of(operand).is_some();
    match (operands.max().unwrap_or(Regularity::Uniform), value.opcode()) {
        (Regularity::Uniform, _) => Regularity::Uniform,
        (_, Some(LLVMLoad | LLVMAtomicRMW)) => Regularity::Unknown,
        (worst, Some(LLVMSExt | LLVMZExt))
            if is_leaf(value.operand(0)) || value.operand(0).is_disjoint_or() =>
        {
            worst
        }
        (
            worst,
            Some(
                LLVMSExt | LLVMZExt | LLVMSelect | LLVMCall | LLVMUDiv | LLVMSDiv | LLVMURem
                | LLVMSRem,
            ),
        ) => worst.max(Regularity::Nearly),
        (worst, _) => worst,
    }
}
