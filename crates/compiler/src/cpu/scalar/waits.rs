//! Finds loops that may be waiting for another thread, and makes them pause.
//!
//! A worker runs one warp at a time, so a warp that spins would starve the warp it waits for. A loop
//! may be waiting if it keeps reading a clock or what other threads write, and is not simply counted.
//! Compare-and-swap retries, work queues and probes of a table all make progress, and are left.
//!
//! Requires: normalised loops.
//! Ensures: each loop that may be waiting calls [`Builtin::Pause`], and nothing else does.

use std::collections::HashSet;

use crate::cpu::builtin::Builtin;
use crate::flow::{Flow, Loop};
use crate::llvm::{AtomicOp, Builder, Function, Opcode, Value, address_space};
use crate::portable::uses::reachable_functions;

/// Gives the pauses of those loops that may be waiting for a lane of their own warp.
pub fn run(function: Function) -> Vec<Value> {
    let flow = Flow::of(function);
    let mut pauses = Vec::new();
    let mut places = Vec::new();
    let mut waiting: Vec<Loop> = Vec::new();
    for &around in flow.loops.iter().rev() {
        let body = Body { flow: &flow, around };
        // An inner loop that walks an array makes progress, but walking it again and again is a wait.
        let is_walk = |&load: &Value| {
            load.is(Opcode::LLVMLoad)
                && reads_others_writes(load)
                && load.operand(0).ty().address_space() != Some(address_space::SHARED)
                && !waiting.iter().any(|inner| inner.contains(flow.block_of(load)))
        };
        let reads = body.own_instructions().chain(body.instructions().filter(is_walk));
        let polls: Vec<Value> = reads.filter(|&it| body.is_poll(it) && body.may_heed(it)).collect();
        if !polls.is_empty() && !body.is_counted() {
            let is_in_step = body.has(Builtin::is_collective);
            let may_wait_for_own_warp =
                !is_in_step && polls.into_iter().any(may_watch_own_warp) && body.holds_up_a_write();
            waiting.push(around);
            places.push((around.latch, may_wait_for_own_warp));
        }
    }
    for sleep in flow.instructions().filter(|&it| Builtin::of(it) == Some(Builtin::Pause)) {
        sleep.erase();
    }
    for (latch, is_within_warp) in places {
        let pause = Builtin::Pause.call(&Builder::before(flow.blocks[latch].terminator()), &[]);
        pauses.extend(is_within_warp.then_some(pause));
    }
    pauses
}

/// The clock and the grid's barrier never depend on another lane of the waiting warp.
fn may_watch_own_warp(poll: Value) -> bool {
    let Some(mut address) = poll.accessed_pointer() else { return Builtin::of(poll).is_none() };
    while [Opcode::LLVMGetElementPtr, Opcode::LLVMAddrSpaceCast, Opcode::LLVMLoad]
        .iter()
        .any(|&opcode| address.is(opcode))
    {
        address = address.operand(0);
    }
    Builtin::of(address) != Some(Builtin::CooperativeState)
}

pub(super) fn is_collective(instruction: Value) -> bool {
    Builtin::of(instruction).is_some_and(Builtin::is_collective)
}

fn is_private(pointer: Value) -> bool {
    pointer.ty().address_space() == Some(address_space::PRIVATE)
}

fn may_write_for_others(instruction: Value) -> bool {
    match instruction.accessed_pointer() {
        Some(pointer) => !instruction.is(Opcode::LLVMLoad) && !is_private(pointer),
        None => instruction.callee().is_some_and(|callee| !callee.is_declaration()),
    }
}

fn reads_others_writes(instruction: Value) -> bool {
    Builtin::of(instruction) == Some(Builtin::Clock)
        || instruction.accessed_pointer().is_some_and(|pointer| {
            instruction.is_used()
                && !is_private(pointer)
                && (instruction.is_atomic() || instruction.is_volatile())
        })
}

struct Body<'a> {
    flow: &'a Flow,
    around: Loop,
}

impl Body<'_> {
    fn instructions(&self) -> impl Iterator<Item = Value> {
        self.around.blocks().flat_map(|block| self.flow.blocks[block].instructions())
    }

    /// Those that are not in a deeper loop.
    fn own_instructions(&self) -> impl Iterator<Item = Value> {
        let is_own =
            |&block: &usize| self.flow.loops_around(block).next_back() == Some(self.around);
        self.around.blocks().filter(is_own).flat_map(|block| self.flow.blocks[block].instructions())
    }

    /// Whether lanes that are not in this loop have a write to make before the warp must next be
    /// together. If not, as in a scan's look-back, running them ahead could release nobody.
    fn holds_up_a_write(&self) -> bool {
        let flow = self.flow;
        let has_collective =
            |at: usize| flow.blocks[at].instructions().into_iter().any(is_collective);
        let later = self.around.latch + 1..flow.blocks.len();
        let loose_loop =
            flow.loops_around(self.around.header).find(|it| !it.blocks().any(has_collective));
        let next_time_round = loose_loop.map_or(0..0, |it| it.header..self.around.header);
        later.clone().chain(next_time_round).any(|at| {
            let instructions = flow.blocks[at].instructions().into_iter();
            instructions.take_while(|&it| !is_collective(it)).any(may_write_for_others)
                && !flow.dominators(at).any(|above| later.contains(&above) && has_collective(above))
        })
    }

    fn defines(&self, value: Value) -> bool {
        value.is_instruction()
            && self.flow.position(value.block()).is_some_and(|at| self.around.contains(at))
    }

    /// `value` and what it is computed from, within the loop.
    fn sources(&self, value: Value) -> HashSet<Value> {
        let (mut found, mut pending) = (HashSet::new(), vec![value]);
        while let Some(value) = pending.pop() {
            if self.defines(value) && found.insert(value) {
                pending.extend(value.operands());
            }
        }
        found
    }

    fn is_header_phi(&self, value: Value) -> bool {
        value.is(Opcode::LLVMPHI) && self.flow.block_of(value) == self.around.header
    }

    /// Whether `value` follows from the number of the iteration alone.
    fn is_arithmetic(&self, value: Value) -> bool {
        self.sources(value).into_iter().all(|source| match source.opcode() {
            Some(Opcode::LLVMPHI) => self.is_header_phi(source),
            Some(Opcode::LLVMCall) => Builtin::of(source)
                .map_or(source.callee().is_some_and(|it| it.is_declaration()), Builtin::is_pure),
            _ => source.accessed_pointer().is_none(),
        })
    }

    fn is_counted(&self) -> bool {
        let leaves = |&block: &usize| {
            self.flow.successors[block].iter().any(|&to| !self.around.contains(to))
        };
        let conditions = self
            .around
            .blocks()
            .filter(leaves)
            .filter_map(|at| self.flow.blocks[at].terminator().condition());
        let conditions: Vec<Value> = conditions.collect();
        !conditions.is_empty()
            && conditions.into_iter().all(|condition| self.is_arithmetic(condition))
    }

    /// Whether `address` moves on in every iteration.
    fn advances(&self, address: Value) -> bool {
        let steps = |phi: Value| {
            phi.operands()
                .into_iter()
                .filter(|&next| self.defines(next))
                .all(|next| self.is_arithmetic(next))
        };
        self.sources(address).into_iter().any(|source| self.is_header_phi(source) && steps(source))
    }

    fn has(&self, is_wanted: impl Fn(Builtin) -> bool) -> bool {
        self.instructions().filter_map(Builtin::of).any(is_wanted)
    }

    /// Whether what `poll` reads may decide a branch. Across a barrier it may travel through shared
    /// memory, and the barrier itself lets the rest of the block run.
    fn may_heed(&self, poll: Value) -> bool {
        let space = poll.accessed_pointer().and_then(|pointer| pointer.ty().address_space());
        if self.has(|builtin| builtin == Builtin::Barrier) {
            return space != Some(address_space::SHARED);
        }
        let mut conditions = self.instructions().filter_map(Value::condition);
        poll.ty().is_void() || conditions.any(|condition| self.sources(condition).contains(&poll))
    }

    fn is_poll(&self, instruction: Value) -> bool {
        let Some(address) = instruction.accessed_pointer() else {
            return match (Builtin::of(instruction), instruction.callee()) {
                (Some(builtin), _) => matches!(builtin, Builtin::Clock | Builtin::Pause),
                (None, Some(callee)) => {
                    let mut called =
                        reachable_functions(&[callee]).into_iter().flat_map(Function::instructions);
                    called.any(reads_others_writes)
                }
                (None, None) => false,
            };
        };
        let is_fenced = || {
            // The fences of a barrier or of `__syncwarp` are no sign of waiting.
            let is_own_fence = |it: Value| {
                it.is(Opcode::LLVMFence)
                    && !(it.has_scope("singlethread") && self.has(Builtin::is_collective))
            };
            self.own_instructions().any(is_own_fence)
        };
        let is_undone = || {
            let is_update =
                |other: &Value| other.is(Opcode::LLVMAtomicRMW) && other.operand(0) == address;
            self.instructions().filter(is_update).count() > 1
        };
        let may_see_no_change = match instruction.opcode() {
            Some(Opcode::LLVMLoad) => reads_others_writes(instruction) || is_fenced(),
            Some(Opcode::LLVMAtomicCmpXchg) => !self.defines(instruction.operand(1)),
            Some(Opcode::LLVMAtomicRMW) if instruction.is_used() => {
                use AtomicOp::*;
                let counts = matches!(
                    instruction.atomic_op(),
                    LLVMAtomicRMWBinOpAdd
                        | LLVMAtomicRMWBinOpSub
                        | LLVMAtomicRMWBinOpUIncWrap
                        | LLVMAtomicRMWBinOpFAdd
                );
                !counts || instruction.operand(1).is_zero() || is_undone()
            }
            _ => false,
        };
        // A sweep over many flags moves on too, and may come round again.
        let is_sweep = instruction.is(Opcode::LLVMLoad) && reads_others_writes(instruction);
        may_see_no_change && (is_sweep || !self.advances(address))
    }
}
