//! Turns short `memcpy` and `memset` calls into loads and stores, which can be vectorised.
//!
//! Struct assignment is a `memcpy`, so this decides the speed of arrays of structs.

use crate::llvm::{Builder, Module, Type, Value};

/// Longer copies are faster as one library call for each thread.
const LONGEST_BYTES: u64 = 256;

/// Up to this many units are written out rather than looped over.
const MOST_UNROLLED: u64 = 32;

/// A call that copies or fills a constant number of bytes, with no overlap.
#[derive(Clone, Copy)]
pub struct BlockCopy {
    call: Value,
    pub bytes: u64,
}

impl BlockCopy {
    pub fn of(call: Value) -> Option<Self> {
        let name = call.callee_name()?;
        let is_one = name.starts_with("llvm.memcpy.") || name.starts_with("llvm.memset.");
        Some(Self { call, bytes: is_one.then(|| call.operand(2).as_int())?? as u64 })
    }

    /// Replaces the call with accesses of `unit` bytes, which must divide its length.
    pub fn expand(self, unit: u64) {
        let Self { call, bytes } = self;
        let (ty, count) = (Type::int(8 * unit as u32), bytes / unit);
        let (destination, source) = (call.operand(0), call.operand(1));
        let alignment = |index| call.argument_alignment(index).min(unit as u32);
        let copy_unit = |builder: &Builder, index: Value| {
            let value = match source.ty().is_pointer() {
                true => builder.load_aligned(ty, builder.gep(ty, source, &[index]), alignment(1)),
                false => {
                    builder.mul(builder.resize(source, ty), ty.constant(0x0101_0101_0101_0101))
                }
            };
            builder.store_aligned(value, builder.gep(ty, destination, &[index]), alignment(0));
        };
        if count <= MOST_UNROLLED {
            let builder = Builder::before(call);
            (0..count).for_each(|index| copy_unit(&builder, Value::i32(index as i64)));
        } else {
            let before = call.block().split_before(call);
            before.terminator().erase();
            let builder = Builder::at_end(before);
            builder.locate_at(call);
            builder.repeat(Value::i32(count as i64), |index| copy_unit(&builder, index));
            builder.jump(call.block());
        }
        call.erase();
    }
}

pub fn run(module: &Module) {
    let copies = module.instructions().into_iter().filter_map(BlockCopy::of);
    for copy in copies.filter(|copy| copy.bytes <= LONGEST_BYTES).collect::<Vec<_>>() {
        copy.expand(1 << copy.bytes.trailing_zeros().min(2));
    }
}
