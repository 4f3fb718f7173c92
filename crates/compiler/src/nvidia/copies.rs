//! Turns small copies, such as the assignment of a `float4`, into accesses as wide as their
//! alignment allows. The back end would move 8 bytes at a time.
//!
//! Requires: the optimiser has finished, since it does better with whole copies.

use crate::llvm::{Builder, Module, Opcode, Type, Value};

const WIDEST: u64 = 16;
const LARGEST_COPY: u64 = 128;

pub fn run(module: &Module) {
    for copy in module.instructions().into_iter().filter(|it| it.is(Opcode::LLVMCall)) {
        if !copy.callee_name().is_some_and(|name| name.starts_with("llvm.memcpy.p")) {
            continue;
        }
        let size = copy.operand(2).as_int().map_or(u64::MAX, |size| size as u64);
        let is_aligned = |side| copy.argument_number(side, "align").is_some_and(|it| it >= WIDEST);
        let is_plain = copy.operand(3).is_zero();
        if size <= LARGEST_COPY && size.is_multiple_of(WIDEST) && (0..2).all(is_aligned) && is_plain
        {
            expand(copy, size);
        }
    }
}

fn expand(copy: Value, size: u64) {
    let (builder, ty) = (Builder::before(copy), Type::int(32).vector(4));
    let at = |side: usize, offset: u64| builder.offset(copy.operand(side), offset as i64);
    let offsets = (0..size).step_by(WIDEST as usize);
    let load = |offset| builder.load_aligned(ty, at(1, offset), WIDEST as u32);
    let pieces: Vec<Value> = offsets.clone().map(load).collect();
    for (piece, offset) in pieces.into_iter().zip(offsets) {
        builder.store_aligned(piece, at(0, offset), WIDEST as u32);
    }
    copy.erase();
}
