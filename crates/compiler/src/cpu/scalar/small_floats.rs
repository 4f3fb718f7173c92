//! Does bfloat16 arithmetic in `float`, with conversions made of integer operations, and narrows
//! `double` to `half` by way of `float`.
//!
//! Left alone, LLVM rounds each element with a library call.
//!
//! Requires: no arithmetic on vectors.
//! Ensures: `bfloat` values are only moved, selected and reinterpreted.

use crate::llvm::{AtomicOp, Builder, FloatPredicate, Module, Opcode, Type, TypeKind, Value};

pub fn run(module: &Module) {
    narrow_halves_in_two_steps(module);
    let is_bfloat = |value: &Value| value.ty().kind() == TypeKind::LLVMBFloatTypeKind;
    let is_update = |it: &Value| it.is(Opcode::LLVMAtomicRMW) && is_bfloat(it);
    module.instructions().into_iter().filter(is_update).for_each(update_by_swapping);
    for instruction in module.instructions() {
        if !is_bfloat(&instruction) && !instruction.operands().iter().any(is_bfloat) {
            continue;
        }
        let builder = Builder::before(instruction);
        let widened = |values: Vec<Value>| -> Vec<Value> {
            let widen = |value| if is_bfloat(&value) { to_float(&builder, value) } else { value };
            values.into_iter().map(widen).collect()
        };
        let operands = || widened(instruction.operands());
        let ty = instruction.ty();
        use Opcode::*;
        let result = match instruction.opcode().expect("instructions have opcodes") {
            opcode @ (LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv) => {
                let operands = operands();
                builder.binary(opcode, operands[0], operands[1])
            }
            LLVMFNeg => builder.negate_float(operands()[0]),
            LLVMFCmp => {
                let operands = operands();
                builder.compare_floats(instruction.float_predicate(), operands[0], operands[1])
            }
            opcode @ (LLVMFPExt | LLVMFPToSI | LLVMFPToUI) => {
                builder.cast(opcode, operands()[0], ty)
            }
            opcode @ (LLVMSIToFP | LLVMUIToFP) => {
                builder.cast(opcode, operands()[0], Type::double())
            }
            LLVMFPTrunc => instruction.operand(0),
            LLVMCall if instruction.callee_name().is_some_and(|name| name.starts_with("llvm.")) => {
                let name = instruction.callee_name().unwrap_or_default().replace(".bf16", ".f32");
                let result = if is_bfloat(&instruction) { Type::float() } else { ty };
                builder.call_named(&name, result, &widened(instruction.arguments()))
            }
            _ => continue,
        };
        instruction.replace_with(if result.ty() == ty {
            result
        } else {
            round(&builder, result, ty)
        });
    }
}

fn narrow_halves_in_two_steps(module: &Module) {
    for instruction in
        module.instructions().into_iter().filter(|it| it.ty().kind() == TypeKind::LLVMHalfTypeKind)
    {
        let builder = Builder::before(instruction);
        let exact = match instruction.callee_name().as_deref() {
            None if instruction.is(Opcode::LLVMFPTrunc)
                && instruction.operand(0).ty() == Type::double() =>
            {
                instruction.operand(0)
            }
            Some("llvm.fma.f16" | "llvm.fmuladd.f16") => {
                let widen = |operand| builder.cast(Opcode::LLVMFPExt, operand, Type::double());
                let operands: Vec<Value> = instruction.arguments().into_iter().map(widen).collect();
                builder.intrinsic("llvm.fmuladd", &[Type::double()], &operands)
            }
            _ => continue,
        };
        let odd = builder.bitcast(float_bits_rounded_to_odd(&builder, exact), Type::float());
        instruction.replace_with(builder.cast(Opcode::LLVMFPTrunc, odd, instruction.ty()));
    }
}

/// The back end would make the same loop, but too late for its arithmetic to be lowered here.
fn update_by_swapping(update: Value) {
    use AtomicOp::*;
    let (pointer, operand, operation) = (update.operand(0), update.operand(1), update.atomic_op());
    if matches!(operation, LLVMAtomicRMWBinOpXchg) {
        return;
    }
    let (word, after) = (Type::int(16), update.block());
    let before = after.split_before(update);
    let attempt = after.function().add_block();
    before.terminator().set_successor(0, attempt);

    let builder = Builder::at_end(attempt);
    let expected = builder.phi(word, &[(word.zero(), before)]);
    let old = builder.bitcast(expected, update.ty());
    let extreme = |name| builder.intrinsic(name, &[update.ty()], &[old, operand]);
    let new = match operation {
        LLVMAtomicRMWBinOpFAdd => builder.binary(Opcode::LLVMFAdd, old, operand),
        LLVMAtomicRMWBinOpFSub => builder.binary(Opcode::LLVMFSub, old, operand),
        LLVMAtomicRMWBinOpFMax => extreme("llvm.maxnum"),
        _ => extreme("llvm.minnum"),
    };
    let outcome = builder.compare_exchange(pointer, expected, builder.bitcast(new, word));
    expected.add_incoming(builder.extract_value(outcome, 0), attempt);
    builder.branch(builder.extract_value(outcome, 1), after, attempt);
    update.replace_with(old);
}

fn to_float(builder: &Builder, value: Value) -> Value {
    let bits = builder.resize(builder.bitcast(value, Type::int(16)), Type::int(32));
    builder.bitcast(builder.shl(bits, Value::i32(16)), Type::float())
}

/// To nearest, with ties to even.
fn round(builder: &Builder, value: Value, bfloat: Type) -> Value {
    let bits = float_bits_rounded_to_odd(builder, value);
    let upper = builder.lshr(bits, Value::i32(16));
    let bias = builder.add(builder.and(upper, Value::i32(1)), Value::i32(0x7fff));
    let rounded = builder.lshr(builder.add(bits, bias), Value::i32(16));
    let is_nan = builder.compare_floats(FloatPredicate::LLVMRealUNO, value, value);
    let result = builder.select(is_nan, builder.or(upper, Value::i32(0x40)), rounded);
    builder.bitcast(builder.resize(result, Type::int(16)), bfloat)
}

/// Rounding to odd first keeps a second rounding exact.
fn float_bits_rounded_to_odd(builder: &Builder, value: Value) -> Value {
    let word = Type::int(32);
    let nearest = builder.cast(Opcode::LLVMFPTrunc, value, Type::float());
    let bits = builder.bitcast(nearest, word);
    if nearest == value {
        return bits;
    }
    let magnitude = |value: Value| builder.intrinsic("llvm.fabs", &[value.ty()], &[value]);
    let (got, exact) =
        (magnitude(builder.cast(Opcode::LLVMFPExt, nearest, value.ty())), magnitude(value));
    let holds = |predicate| builder.resize(builder.compare_floats(predicate, got, exact), word);
    builder.or(
        builder.sub(bits, holds(FloatPredicate::LLVMRealOGT)),
        holds(FloatPredicate::LLVMRealONE),
    )
}
