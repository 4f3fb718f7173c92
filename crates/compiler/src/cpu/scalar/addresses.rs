//! Makes address arithmetic explicit, and as easy to analyse as it can be.
//!
//! Widening `row * width + column` as a whole hides that neighbouring threads are neighbours in
//! memory, since the sum might wrap between them. Where it is promised not to, its terms are
//! widened instead.
//!
//! Constants then move to the end of each address, where accesses that can merge show it.
//!
//! Ensures: every `getelementptr` adds one number of bytes, as wide as its pointer.

use crate::llvm::{Builder, Layout, Module, Opcode, Type, Value};
use crate::portable::uses::gep_terms;

const DEEPEST_SUM: u32 = 6;

pub fn run(module: &Module) {
    let layout = module.layout();
    let geps = || module.instructions().into_iter().filter(|it| it.is(Opcode::LLVMGetElementPtr));
    for gep in geps() {
        let builder = Builder::before(gep);
        gep.replace_with(builder.add_bytes(gep.operand(0), byte_offset(&builder, gep, layout)));
    }
    // This is how LLVM writes an index that is clamped at zero.
    for clamp in module.calls_to("llvm.usub.sat.i32") {
        let (builder, operands) = (Builder::before(clamp), clamp.arguments());
        clamp.replace_with(
            builder.sub(builder.intrinsic("llvm.umax", &[clamp.ty()], &operands), operands[1]),
        );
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
    for gep in geps() {
        let builder = Builder::before(gep);
        if let (Some(rest), constant) = split_constant(&builder, gep.operand(1), DEEPEST_SUM)
            && constant != 0
        {
            gep.replace_with(
                builder.add_bytes(
                    builder.add_bytes(gep.operand(0), rest),
                    rest.ty().constant(constant),
                ),
            );
        }
    }
}

/// `value` as what is not constant, if anything, plus a constant.
fn split_constant(builder: &Builder, value: Value, depth: u32) -> (Option<Value>, i64) {
    if let Some(constant) = value.as_int() {
        return (None, constant);
    }
    let split = |index| split_constant(builder, value.operand(index), depth - 1);
    let (rest, constant) = match value.opcode().filter(|_| depth > 0) {
        Some(opcode) if opcode == Opcode::LLVMAdd || value.is_disjoint_or() => {
            let ((left, one), (right, other)) = (split(0), split(1));
            (
                left.into_iter().chain(right).reduce(|left, right| builder.add(left, right)),
                one.wrapping_add(other),
            )
        }
        Some(opcode @ (Opcode::LLVMMul | Opcode::LLVMShl))
            if value.operand(1).as_int().is_some() =>
        {
            let ((rest, constant), factor) = (split(0), value.operand(1));
            let scaled = builder.binary(opcode, value.ty().constant(constant), factor).as_int();
            (rest.map(|rest| builder.binary(opcode, rest, factor)), scaled.unwrap_or(0))
        }
        _ => (Some(value), 0),
    };
    if constant == 0 { (Some(value), 0) } else { (rest, constant) }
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
