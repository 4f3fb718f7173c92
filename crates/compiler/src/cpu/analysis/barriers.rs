//! Decides whether a kernel can be cut at its barriers into regions that loop over the gangs.
//!
//! It can if the threads that do not finish always go on to one and the same barrier.

use super::shapes::Shapes;
use crate::cpu::builtin::Builtin;
use crate::flow::Flow;
use crate::llvm::{Opcode, Value};

#[derive(Clone, Debug, Default)]
pub struct Barriers {
    /// The blocks that start with a barrier at which the kernel is cut. A gang that holds the whole
    /// block needs no cuts.
    pub cuts: Vec<usize>,
    /// Whether some threads may have finished when the others reach a barrier.
    pub may_lose_threads: bool,
}

/// The blocks that hold a barrier. Once the scalar passes are done, each starts with its barrier
/// and has one predecessor, which has no other successor.
pub fn barrier_blocks(flow: &Flow) -> Vec<usize> {
    let is_barrier = |instruction: &Value| Builtin::of(*instruction) == Some(Builtin::Barrier);
    flow.instructions().filter(is_barrier).map(|barrier| flow.block_of(barrier)).collect()
}

impl Barriers {
    /// `across_block` has the shapes of a whole block. `None` means that the kernel cannot be cut.
    pub fn of(across_block: &Shapes, is_one_gang: bool) -> Option<Self> {
        let Shapes { flow, schedule, .. } = across_block;
        let cuts = barrier_blocks(flow);
        let left_behind: Vec<usize> = cuts.iter().flat_map(|&cut| schedule.waiting(cut)).collect();
        let still_to_run =
            flow.reached_from(left_behind.iter().copied().filter(|&block| block != schedule.end()));
        if cuts.iter().any(|&cut| still_to_run[cut]) {
            return None;
        }
        let is_idle = |it: Value| {
            !still_to_run[flow.block_of(it)]
                || [Opcode::LLVMBr, Opcode::LLVMRet].iter().any(|&opcode| it.is(opcode))
        };
        if is_one_gang && flow.instructions().all(is_idle) {
            return Some(Self::default());
        }
        Some(Self { cuts, may_lose_threads: !left_behind.is_empty() })
    }
}
