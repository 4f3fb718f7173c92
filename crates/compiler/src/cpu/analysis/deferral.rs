//! Finds the atomic updates that a worker may collect and apply later.
//!
//! A relaxed update whose result is unused, and after which its thread neither synchronises nor
//! touches global memory in another way, could as well have been slow to arrive.

use crate::flow::Flow;
use crate::llvm::{Opcode, Ordering, Value, address_space};

use crate::cpu::builtin::Builtin;

/// They all have one operation and one type.
pub fn deferrable_updates(flow: &Flow) -> Vec<Value> {
    let is_far = |it: Value| {
        let space = it.accessed_pointer().and_then(|pointer| pointer.ty().address_space());
        matches!(space, Some(address_space::FLAT | address_space::GLOBAL))
    };
    let is_candidate = |it: &Value| {
        it.is(Opcode::LLVMAtomicRMW)
            && it.operand(0).ty().address_space() == Some(address_space::GLOBAL)
            && it.ordering() == Ordering::LLVMAtomicOrderingMonotonic
            && !(it.is_used() || it.is_volatile() || it.ty().has_members())
    };
    let mut candidates: Vec<Value> = flow.instructions().filter(is_candidate).collect();
    let Some(&last) = candidates.last() else { return candidates };
    candidates.retain(|it| it.atomic_op() == last.atomic_op() && it.ty() == last.ty());

    let may_notice = |it: Value| match (Builtin::of(it), it.callee()) {
        (Some(builtin), _) => {
            !builtin.is_pure() && !matches!(builtin, Builtin::Shuffle | Builtin::Ballot)
        }
        (None, Some(callee)) => !callee.is_declaration() || callee.name().starts_with("llvm.mem"),
        (None, None) => it.is(Opcode::LLVMFence) || (is_far(it) && !candidates.contains(&it)),
    };
    let leads_to_notice =
        flow.reaching(flow.instructions().filter(|&it| may_notice(it)).map(|it| flow.block_of(it)));
    let is_unnoticed = |&update: &Value| {
        !std::iter::successors(Some(update), |it| it.next_instruction()).any(may_notice)
            && !flow.successors[flow.block_of(update)].iter().any(|&next| leads_to_notice[next])
    };
    candidates.iter().copied().filter(is_unnoticed).collect()
}
