//! The shapes that varying indices have in nearly every gang.
//!
//! `min(x + 1, width - 1)` is `x + 1` except at the edge, `i % width` climbs by one except where a
//! row ends, and a widened index is linear unless it wraps. An access at such an address tests
//! that with a few scalars, and gathers only when the test fails.

use std::collections::HashMap;
use std::rc::Rc;

use super::coherence::Test;
use super::derive::{Derivation, Operation};
use super::shape::{Linear, Shape};
use super::shapes::{Shapes, inputs};
use crate::llvm::{Layout, Type, Value};

/// The greatest step from lane to lane that an index is hoped to keep up.
const STEEPEST: u64 = 16;

pub struct Hope {
    pub shape: Rc<Linear>,
    pub ground: Ground,
}

/// What a hope rests on, beside the hopes for its operands. A "ramp" is not flat.
pub enum Ground {
    /// Nothing more.
    Derived(Derivation),
    /// The operand does not wrap within a class.
    Widened { signed: bool },
    /// A least or greatest of the ramp and a uniform bound gives the ramp.
    Unclamped,
    /// The quotient of the ramp and a uniform divisor is the same throughout a class.
    OneQuotient,
    /// A bitwise operation with a uniform operand leaves this many low bits of the ramp alone.
    LowBitsKept(u32),
    /// A condition is the same in every lane.
    Agreed(Test),
    /// A select takes this operand, which is a ramp while the other is flat.
    Chosen(usize),
}

pub fn find(shapes: &Shapes, layout: Layout) -> HashMap<Value, Hope> {
    let mut hopes: HashMap<Value, Hope> = HashMap::new();
    for instruction in shapes.flow.instructions() {
        if Operation::of(instruction) == Operation::Other
            || shapes.shape(instruction) != Shape::Varying
        {
            continue;
        }
        let hoped = |input| match shapes.shape(input) {
            Shape::Linear(linear) => Some(linear),
            Shape::Varying => hopes.get(&input).map(|hope| hope.shape.clone()),
        };
        let operands: Vec<Option<Rc<Linear>>> =
            inputs(instruction).into_iter().map(hoped).collect();
        let linear: Option<Vec<&Linear>> = operands.iter().map(Option::as_deref).collect();
        let hope = match instruction.ty() == Type::int(1) {
            true => Test::of(instruction, shapes).map(|test| Hope {
                shape: Rc::new(Linear::flat(1, |_| ())),
                ground: Ground::Agreed(test),
            }),
            false => linear.and_then(|linear| of(instruction, &linear, shapes, layout)),
        };
        hopes.extend(hope.map(|hope| (instruction, hope)));
    }
    hopes
}

fn of(instruction: Value, operands: &[&Linear], shapes: &Shapes, layout: Layout) -> Option<Hope> {
    let derived = Derivation::of(instruction, operands, layout);
    let operation = Operation::of(instruction);
    if let Shape::Linear(shape) = shapes.judge(instruction, operands, derived.clone()) {
        return Some(Hope { shape, ground: Ground::Derived(derived) });
    }
    if operation == Operation::Select {
        let chosen = (1..3)
            .find(|&index| operands[3 - index].is_flat())
            .filter(|_| operands[0].is_uniform())?;
        return Some(Hope {
            shape: Rc::new(operands[chosen].clone()),
            ground: Ground::Chosen(chosen),
        });
    }
    let commutes = !matches!(operation, Operation::Divide { .. } | Operation::Remainder { .. });
    let is_swapped = commutes && operands.len() == 2 && operands[0].is_uniform();
    let operands = if is_swapped { &[operands[1], operands[0]] } else { operands };
    let ramp = Some(operands[0]).filter(|ramp| !ramp.is_uniform())?;
    let lanes = ramp.distinct_lanes();
    let with_offsets =
        |zeros| Linear::new(lanes, |lane| ramp.class(lane), |lane| ramp.offset(lane), zeros);
    let (least, greatest) = ramp.span(0..lanes);
    let (shape, ground) = match operation {
        Operation::Extend { signed } => (with_offsets(0), Ground::Widened { signed }),
        // A steep ramp spans so much that it meets an edge in most gangs.
        _ if !operands.get(1)?.is_uniform()
            || greatest.abs_diff(least) > STEEPEST * lanes as u64 =>
        {
            return None;
        }
        Operation::Least { .. } | Operation::Greatest { .. } => (ramp.clone(), Ground::Unclamped),
        // A divisor that is smaller than the gang ends a row in every gang.
        Operation::Divide { .. } | Operation::Remainder { .. }
            if operands[1].as_constant().is_some_and(|it| it <= greatest - least) =>
        {
            return None;
        }
        Operation::Divide { .. } => {
            (Linear::flat(lanes, |lane| ramp.class(lane)), Ground::OneQuotient)
        }
        Operation::Remainder { .. } => (with_offsets(0), Ground::OneQuotient),
        Operation::And | Operation::Or | Operation::Xor
            if least >= 0 && !operands[1].is_constant() =>
        {
            let bits = 64 - greatest.leading_zeros();
            (bits <= ramp.zeros).then(|| (with_offsets(bits), Ground::LowBitsKept(bits)))?
        }
        _ => return None,
    };
    Some(Hope { shape: Rc::new(shape), ground })
}
