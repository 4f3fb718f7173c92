//! The binary operators of random kernels, each in C++ and in Rust. None is ever undefined.

pub struct Operator {
    /// A C++ expression in the 32-bit unsigned `a` and `b`.
    pub text: &'static str,
    pub apply: fn(u32, u32) -> u32,
}

const fn operator(text: &'static str, apply: fn(u32, u32) -> u32) -> Operator {
    Operator { text, apply }
}

pub const ADD: &Operator = &operator("a + b", u32::wrapping_add);
pub const SUBTRACT: &Operator = &operator("a - b", u32::wrapping_sub);
pub const MULTIPLY: &Operator = &operator("a * b", u32::wrapping_mul);
pub const AND: &Operator = &operator("a & b", |a, b| a & b);
pub const XOR: &Operator = &operator("a ^ b", |a, b| a ^ b);
pub const SHIFT_RIGHT: &Operator = &operator("a >> (b & 31)", u32::wrapping_shr);
pub const REMAINDER: &Operator = &operator("b ? a % b : a", |a, b| a.checked_rem(b).unwrap_or(a));
pub const BYTE_SUM: &Operator = &operator("uint8_t(a + b)", |a, b| a.wrapping_add(b) & 255);
pub const LESS: &Operator = &operator("a < b", |a, b| (a < b).into());
pub const EQUAL: &Operator = &operator("a == b", |a, b| (a == b).into());

fn recurse(a: u32, depth: u32) -> u32 {
    if depth == 0 { a } else { recurse(a.wrapping_mul(3), depth - 1).rotate_left(5) ^ depth }
}

/// These are out of the fast path's reach, so only some kernels use them.
pub const CALLS: &[&Operator] = &[
    &operator("recurse(a, b & 3)", |a, b| recurse(a, b & 3)),
    &operator("functions[b & 1](a)", |a, b| if b & 1 == 0 { !a } else { a.wrapping_mul(7) }),
];

pub const ARITHMETIC: &[&Operator] = &[
    ADD,
    SUBTRACT,
    MULTIPLY,
    AND,
    XOR,
    SHIFT_RIGHT,
    REMAINDER,
    BYTE_SUM,
    LESS,
    EQUAL,
    &operator("a | b", |a, b| a | b),
    &operator("a << (b & 31)", u32::wrapping_shl),
    &operator("int(a) >> (b & 31)", |a, b| (a as i32).wrapping_shr(b) as u32),
    &operator("int(a) < int(b)", |a, b| ((a as i32) < b as i32).into()),
    &operator("a && b", |a, b| (a != 0 && b != 0).into()),
    &operator("max(int(a), int(b))", |a, b| (a as i32).max(b as i32) as u32),
    &operator("b ? a / b : 0", |a, b| a.checked_div(b).unwrap_or(0)),
    &operator("int(b) > 0 ? int(a) / int(b) : 1", |a, b| match b as i32 {
        b @ 1.. => (a as i32 / b) as u32,
        _ => 1,
    }),
    &operator("int16_t(a) * int8_t(b)", |a, b| (i32::from(a as i16) * i32::from(b as i8)) as u32),
    &operator("uint64_t(a) * b >> 20", |a, b| ((u64::from(a) * u64::from(b)) >> 20) as u32),
    &operator("__popc(a) + __clz(b)", |a, b| a.count_ones() + b.leading_zeros()),
    // Small enough to be exact, however the operations are fused.
    &operator("int(float(a & 1023) * float(b & 1023) - 7.5f)", |a, b| {
        ((a & 1023) as f32 * (b & 1023) as f32 - 7.5) as i32 as u32
    }),
    &operator("u32(double(a) / (double(b) + 1))", |a, b| {
        (f64::from(a) / (f64::from(b) + 1.0)) as u32
    }),
];
