//! Finds the branches that may send a warp's lanes different ways.
//!
//! Memory that anyone may write counts as varying even at a uniform address: lanes that have
//! drifted apart read it at different times.

use std::collections::HashSet;

use crate::flow::Flow;
use crate::llvm::{Opcode, Value};

const UNIFORM_CALLS: [&str; 6] = [
    "llvm.nvvm.read.ptx.sreg.ctaid",
    "llvm.nvvm.read.ptx.sreg.ntid",
    "llvm.nvvm.read.ptx.sreg.nctaid",
    "llvm.nvvm.read.ptx.sreg.dynamic_smem_size",
    "llvm.nvvm.barrier.cta.red",
    "llvm.nvvm.vote.ballot",
];

const PURE_CALLS: [&str; 8] = [
    "llvm.abs",
    "llvm.ctlz",
    "llvm.ctpop",
    "llvm.cttz",
    "llvm.smax",
    "llvm.smin",
    "llvm.umax",
    "llvm.umin",
];

/// The way to a block from its nearest dominator in the same loop.
pub struct Approach {
    pub start: usize,
    /// Every block on the way, with `start` and without the end.
    pub blocks: HashSet<usize>,
}

impl Approach {
    /// The entry and the headers of loops have none.
    pub fn to(end: usize, flow: &Flow) -> Option<Self> {
        let innermost = |block| flow.loops_around(block).next_back();
        let around = innermost(end);
        let start = flow.dominators(end).find(|&dominator| innermost(dominator) == around)?;
        let (mut blocks, mut pending) = (HashSet::from([start]), flow.predecessors[end].clone());
        while let Some(block) = pending.pop() {
            if blocks.insert(block) {
                pending.extend(&flow.predecessors[block]);
            }
        }
        Some(Self { start, blocks })
    }
}

pub struct Divergence {
    splits: Vec<bool>,
}

impl Divergence {
    pub fn of(flow: &Flow, arguments_are_uniform: bool) -> Self {
        let mut varying = HashSet::new();
        let mut splits = vec![false; flow.blocks.len()];
        let approaches: Vec<_> = (0..splits.len()).map(|block| Approach::to(block, flow)).collect();
        let mut known = None;
        while known.replace(varying.len()) != Some(varying.len()) {
            for (position, block) in flow.blocks.iter().enumerate() {
                let mut on_the_way = approaches[position].iter().flat_map(|way| &way.blocks);
                let mixes_lanes = on_the_way.any(|&earlier| splits[earlier]);
                for instruction in block.instructions() {
                    let varies = |operand: Value| {
                        varying.contains(&operand)
                            || operand.is_argument() && !arguments_are_uniform
                    };
                    let follows_operands = || instruction.operands().into_iter().any(varies);
                    let is_varying = match instruction.opcode() {
                        Some(Opcode::LLVMPHI) => mixes_lanes || follows_operands(),
                        Some(Opcode::LLVMLoad) => {
                            !instruction.has_metadata("invariant.load") || follows_operands()
                        }
                        Some(Opcode::LLVMCall) if calls_one_of(instruction, &UNIFORM_CALLS) => {
                            false
                        }
                        Some(Opcode::LLVMCall) if !calls_one_of(instruction, &PURE_CALLS) => true,
                        Some(
                            Opcode::LLVMAlloca | Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg,
                        ) => true,
                        _ => follows_operands(),
                    };
                    varying.extend(is_varying.then_some(instruction));
                }
                let branch = block.terminator();
                splits[position] = branch.condition().is_some() && varying.contains(&branch);
            }
        }
        Self { splits }
    }

    /// Whether lanes that run `block` together may leave it by different edges.
    pub fn splits(&self, block: usize) -> bool {
        self.splits[block]
    }
}

fn calls_one_of(call: Value, prefixes: &[&str]) -> bool {
    call.callee_name().is_some_and(|name| prefixes.iter().any(|prefix| name.starts_with(prefix)))
}
