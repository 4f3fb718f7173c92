//! The AVX-512 instructions that the maths library asks for, in `library/cpu/avx512.h`.
//!
//! In scalar code they are calls of `llvm.avx512.*`, which the analyses take for any other
//! intrinsic that works element by element.

use rosehip_object::Isa;

use crate::llvm::{Builder, Module, Type, Value};

/// `_MM_FROUND_CUR_DIRECTION`.
const CURRENT_ROUNDING: i64 = 4;

/// Asks `getmant` for a result in [1, 2), and for NaN if the operand is negative.
const POSITIVE_SIGNIFICAND: i64 = 0b1100;

/// Tells the library whether it may use the instructions.
pub fn declare_presence(module: &Module, isa: Isa) {
    for call in module.calls_to("__rosehip_has_avx512") {
        call.replace_with(Value::bool(isa == Isa::Avx512));
    }
}

/// Applies an instruction to scalars or to vectors of any length, a whole register at a time.
pub fn apply(builder: &Builder, instruction: &str, operands: &[Value]) -> Value {
    let ty = operands[0].ty();
    if !ty.is_vector() {
        let vectors: Vec<Value> = operands.iter().map(|&scalar| builder.splat(scalar, 1)).collect();
        return builder.extract_element(apply(builder, instruction, &vectors), Value::i32(0));
    }
    let (length, lanes) = (ty.member_count(), if ty.scalar() == Type::float() { 16 } else { 8 });
    let mut result = ty.poison();
    for start in (0..length).step_by(lanes) {
        let taken: Vec<_> = (start..start + lanes).map(|lane| Some(lane.min(length - 1))).collect();
        let registers = operands.iter().map(|&vector| builder.shuffle(vector, vector, &taken));
        let register = on_register(builder, instruction, registers.collect());
        let place = |lane: usize| lane.checked_sub(start).filter(|&offset| offset < lanes);
        let placed =
            builder.shuffle(register, register, &(0..length).map(place).collect::<Vec<_>>());
        let merge = |lane| Some(if lane < start { lane } else { length + lane });
        result = builder.shuffle(result, placed, &(0..length).map(merge).collect::<Vec<_>>());
    }
    result
}

fn on_register(builder: &Builder, instruction: &str, mut arguments: Vec<Value>) -> Value {
    let ty = arguments[0].ty();
    let elements = if ty.scalar() == Type::float() { "ps" } else { "pd" };
    let rounds = instruction != "rsqrt14";
    arguments.extend((instruction == "getmant").then(|| Value::i32(POSITIVE_SIGNIFICAND)));
    arguments.extend([ty.zero(), builder.not(Type::int(ty.member_count() as _).zero())]);
    arguments.extend(rounds.then(|| Value::i32(CURRENT_ROUNDING)));
    let family = if rounds { "avx512.mask" } else { "avx512" };
    builder.intrinsic(&format!("llvm.x86.{family}.{instruction}.{elements}.512"), &[], &arguments)
}
