//! Finds divergent branches on which nearly every gang agrees, such as bounds checks.
//!
//! A gang can tell from its bases alone that it agrees, and then go on with no mask.

use super::derive::Operation;
use super::shape::Shape;
use super::shapes::{Shapes, inputs};
use crate::cpu::builtin::Builtin;
use crate::llvm::{IntPredicate, Value};

const DEEPEST: u32 = 8;

/// A condition, in terms of linear values.
pub enum Test {
    /// A condition that is itself linear.
    Flag(Value),
    /// `ramp` against `bound`, which has one value in each of its classes.
    Compare {
        predicate: IntPredicate,
        ramp: Value,
        bound: Value,
    },
    And(Box<[Test; 2]>),
    Or(Box<[Test; 2]>),
    Not(Box<Test>),
}

impl Test {
    /// The test for a divergent `condition`, if it is likely to come out the same in every lane.
    pub fn of(condition: Value, shapes: &Shapes) -> Option<Self> {
        let is_worthwhile = !shapes.shape(condition).is_uniform();
        is_worthwhile.then(|| Self::parse(condition, shapes, DEEPEST)).flatten()
    }

    fn parse(condition: Value, shapes: &Shapes, depth: u32) -> Option<Self> {
        if shapes.shape(condition).is_uniform() {
            return Some(Self::Flag(condition));
        }
        if depth == 0 || !condition.is_instruction() || follows_from_thread_id(condition, DEEPEST) {
            return None;
        }
        let operand = |index| Self::parse(condition.operand(index), shapes, depth - 1);
        let both = |first, second| Some(Box::new([operand(first)?, operand(second)?]));
        let is = |index, truth: bool| condition.operand(index) == Value::bool(truth);
        match Operation::of(condition) {
            Operation::And => both(0, 1).map(Self::And),
            Operation::Select if is(2, false) => both(0, 1).map(Self::And),
            Operation::Or | Operation::Add if condition.is(crate::llvm::Opcode::LLVMOr) => {
                both(0, 1).map(Self::Or)
            }
            Operation::Select if is(1, true) => both(0, 2).map(Self::Or),
            Operation::Xor if is(1, true) => Some(Self::Not(Box::new(operand(0)?))),
            Operation::Compare(predicate) => {
                let [left, right] = [0, 1].map(|index| condition.operand(index));
                let is_flat =
                    |value| matches!(shapes.shape(value), Shape::Linear(it) if it.is_flat());
                let is_ramp = |value| matches!(shapes.shape(value), Shape::Linear(it) if !it.is_constant() || !it.is_flat());
                if is_flat(right) && is_ramp(left) {
                    Some(Self::Compare { predicate, ramp: left, bound: right })
                } else {
                    (is_flat(left) && is_ramp(right)).then(|| Self::Compare {
                        predicate: swapped(predicate),
                        ramp: right,
                        bound: left,
                    })
                }
            }
            _ => None,
        }
    }

    pub fn values(&self) -> Vec<Value> {
        match self {
            Self::Flag(flag) => vec![*flag],
            Self::Compare { ramp, bound, .. } => vec![*ramp, *bound],
            Self::And(tests) | Self::Or(tests) => tests.iter().flat_map(Self::values).collect(),
            Self::Not(test) => test.values(),
        }
    }
}

/// Such a condition divides every block in the same way, so it is no rare edge.
fn follows_from_thread_id(value: Value, depth: u32) -> bool {
    match Builtin::of(value) {
        Some(builtin) => matches!(builtin, Builtin::ThreadId | Builtin::ThreadRank),
        None if value.is_constant() => true,
        None => {
            depth > 0
                && Operation::of(value) != Operation::Other
                && inputs(value).into_iter().all(|input| follows_from_thread_id(input, depth - 1))
        }
    }
}

fn swapped(predicate: IntPredicate) -> IntPredicate {
    use IntPredicate::*;
    match predicate {
        LLVMIntEQ | LLVMIntNE => predicate,
        LLVMIntULT => LLVMIntUGT,
        LLVMIntULE => LLVMIntUGE,
        LLVMIntUGT => LLVMIntULT,
        LLVMIntUGE => LLVMIntULE,
        LLVMIntSLT => LLVMIntSGT,
        LLVMIntSLE => LLVMIntSGE,
        LLVMIntSGT => LLVMIntSLT,
        LLVMIntSGE => LLVMIntSLE,
    }
}
