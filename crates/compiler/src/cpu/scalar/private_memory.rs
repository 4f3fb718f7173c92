//! Lays out the local variables that stayed in memory.
//!
//! Where every access has one size and the address goes nowhere else, the lanes' elements are
//! interleaved, so that `array[i]` with the same `i` in every thread is one vector. Otherwise each
//! thread has its own contiguous copy, which ordinary pointers can reach.
//!
//! Ensures: no `alloca` is left; each is a call of [`Builtin::Private`].

use std::collections::HashSet;

use super::addresses::byte_offset;
use super::block_copies::BlockCopy;
use crate::CompileError;
use crate::cpu::builtin::Builtin;
use crate::llvm::{Builder, Function, Layout, Module, Opcode, Value};

/// The most that one thread's local variables may take, as on AMD hardware.
const FRAME_LIMIT: u64 = 256 * 1024;

pub fn run(module: &Module) -> Result<(), CompileError> {
    module.definitions().into_iter().try_for_each(|function| lay_out(function, module.layout()))
}

fn lay_out(function: Function, layout: Layout) -> Result<(), CompileError> {
    let mut allocas = function.instructions();
    allocas.retain(|instruction| instruction.is(Opcode::LLVMAlloca));
    for &alloca in &allocas {
        if let Some(uses) = Uses::of(alloca, layout) {
            uses.copies.iter().for_each(|copy| copy.expand(uses.unit));
        }
    }
    let mut frame_bytes = 0_u64;
    for alloca in allocas {
        let count = alloca.operand(0).as_int().ok_or_else(|| {
            CompileError::unsupported("a local array whose size is not constant", Some(alloca))
        })?;
        let alignment = u64::from(alloca.alignment());
        let size =
            (layout.size(alloca.allocated_type()) * count as u64).next_multiple_of(alignment);
        let offset = frame_bytes.next_multiple_of(alignment);
        frame_bytes = offset + size;
        if frame_bytes > FRAME_LIMIT {
            let construct = format!("more than {FRAME_LIMIT} bytes of local variables in a thread");
            return Err(CompileError::unsupported(construct, None));
        }
        let interleaved = Uses::of(alloca, layout).filter(|uses| uses.copies.is_empty());
        let lane_distance = interleaved.as_ref().map_or(size, |uses| uses.unit);
        for gep in interleaved.into_iter().flat_map(|uses| uses.geps) {
            let builder = Builder::before(gep);
            let lanes = Builtin::GangLanes.call(&builder, &[]);
            let offset = builder.mul(byte_offset(&builder, gep, layout), lanes);
            gep.replace_with(builder.add_bytes(gep.operand(0), offset));
        }
        let arguments = [offset, size, lane_distance].map(|number| Value::i32(number as i64));
        alloca.replace_with(Builtin::Private.call(&Builder::before(alloca), &arguments));
    }
    Ok(())
}

/// How a variable that can be interleaved is used.
struct Uses {
    /// The size of every access.
    unit: u64,
    geps: Vec<Value>,
    copies: Vec<BlockCopy>,
}

impl Uses {
    fn of(alloca: Value, layout: Layout) -> Option<Self> {
        let (mut unit, mut copies) = (None, Vec::new());
        let mut pointers = HashSet::from([alloca]);
        let (mut pending, mut seen) = (alloca.users(), HashSet::new());
        let (mut geps, mut merges, mut accesses) = (Vec::new(), Vec::new(), Vec::new());
        while let Some(user) = pending.pop() {
            if !seen.insert(user) {
                continue;
            }
            match user.opcode()? {
                Opcode::LLVMGetElementPtr => geps.push(user),
                Opcode::LLVMPHI | Opcode::LLVMSelect | Opcode::LLVMICmp => merges.push(user),
                Opcode::LLVMLoad => accesses.push((user, user)),
                Opcode::LLVMStore => accesses.push((user, user.operand(0))),
                _ => copies.push((user, BlockCopy::of(user)?)),
            }
            if user.ty().is_pointer() && !user.is(Opcode::LLVMLoad) {
                pointers.insert(user);
                pending.extend(user.users());
            }
        }
        for (access, value) in accesses {
            let size = layout.stored_size(value.ty());
            let is_whole_unit = !value.ty().has_members() && u64::from(access.alignment()) >= size;
            if pointers.contains(&value) || !is_whole_unit || *unit.get_or_insert(size) != size {
                return None;
            }
        }
        let unit = unit.filter(|unit| matches!(unit, 1 | 2 | 4 | 8))?;
        let is_ours = |operand: &Value| !operand.ty().is_pointer() || pointers.contains(operand);
        let fits = |(call, copy): &(Value, BlockCopy)| {
            let is_aligned = |index| {
                !pointers.contains(&call.operand(index))
                    || u64::from(call.argument_alignment(index)) >= unit
            };
            copy.bytes.is_multiple_of(unit) && (0..2).all(is_aligned)
        };
        let can = merges.iter().all(|merge| merge.operands().iter().all(is_ours))
            && copies.iter().all(fits);
        can.then(|| Self { unit, geps, copies: copies.into_iter().map(|(_, copy)| copy).collect() })
    }
}
