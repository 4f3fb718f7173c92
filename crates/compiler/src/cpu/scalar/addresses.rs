//! Makes address arithmetic explicit, and as easy to analyse as it can be.
//!
//! Widening `row * width + column` as a whole hides that neighbouring threads are neighbours in
//! memory, since the sum might wrap between them. Where it is promised not to, its terms are
//! widened instead.
//!
//! Ensures: every `getelementptr` adds one number of bytes, as wide as its pointer.

use crate::llvm::{Builder, Layout, Module, Opcode, Type, Value};
use crate::portable::uses::gep_terms;

const DEEPEST_SUM: u32 = 6;

pub fn run(module: &Module) {
    let layout = module.layout();
    for gep in module.instructions().into_iter().filter(|it| it.is(Opcode::LLVMGetElementPtr)) {
        let builder = Builder::before(gep);
        let offset = byte_offset(&builder, gep, layout);
        // The builder would fold a constant address back into a constant expression.
        let pointer = builder.freeze(gep.operand(0));
        gep.replace_with(builder.add_bytes(pointer, offset));
        pointer.replace_with(pointer.operand(0));
    }
    for extension in module.instructions() {
        let signed = match extension.opcode() {
            Some(Opcode::LLVMSExt) => true,
            Some(Opcode::LLVMZExt) => extension.is_non_negative(),
            _ => continue,
        };
        let narrow = extension.operand(0);
        if extension.ty() == Type::int(64)
            && narrow.ty() == Type::int(32)
            && is_exact_sum(narrow, signed)
        {
            extension.replace_with(widen(&Builder::before(extension), narrow, signed, DEEPEST_SUM));
        }
    }
}

/// What `gep` adds to its pointer.
pub fn byte_offset(builder: &Builder, gep: Value, layout: Layout) -> Value {
    let ty = Type::int(layout.bits(gep.ty()));
    let (constant, terms) = gep_terms(gep, layout);
    let scaled = terms.into_iter().map(|(index, scale)| match builder.resize_signed(index, ty) {
        index if scale == 1 => index,
        index => builder.mul(index, ty.constant(scale)),
    });
    let constant = (constant != 0).then(|| ty.constant(constant));
    scaled.chain(constant).reduce(|sum, term| builder.add(sum, term)).unwrap_or(ty.zero())
}

/// Whether `value` is a sum or a multiple that has the same result in a wider type.
fn is_exact_sum(value: Value, signed: bool) -> bool {
    use Opcode::*;
    let is_linear = match value.opcode() {
        Some(LLVMAdd | LLVMSub) => true,
        Some(LLVMMul | LLVMShl) => value.operand(1).as_int().is_some_and(|factor| factor >= 0),
        _ => return value.is_disjoint_or(),
    };
    is_linear && if signed { value.has_no_signed_wrap() } else { value.has_no_unsigned_wrap() }
}

fn widen(builder: &Builder, value: Value, signed: bool, depth: u32) -> Value {
    match value.opcode() {
        Some(opcode) if depth > 0 && is_exact_sum(value, signed) => {
            let operand = |index| widen(builder, value.operand(index), signed, depth - 1);
            let opcode = if opcode == Opcode::LLVMOr { Opcode::LLVMAdd } else { opcode };
            builder.binary(opcode, operand(0), operand(1))
        }
        _ if signed => builder.resize_signed(value, Type::int(64)),
        _ => builder.resize(value, Type::int(64)),
    }
}
