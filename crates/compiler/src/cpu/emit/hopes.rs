//! Computes an address in the shape that it is hoped to have, and the test of that hope.

use std::collections::HashMap;

use super::Emitter;
use super::arithmetic::Scope;
use super::values::Held;
use crate::cpu::analysis::{Ground, Hope, Operation, Shape, inputs};
use crate::llvm::{IntPredicate, Opcode, Value};

/// One access's way through the hopes.
pub struct Trial<'a> {
    emitter: &'a Emitter<'a>,
    done: HashMap<Value, Held>,
    /// Whether every hope so far is true.
    pub holds: Value,
}

impl<'a> Trial<'a> {
    pub fn new(emitter: &'a Emitter<'a>) -> Self {
        Self { emitter, done: HashMap::new(), holds: Value::bool(true) }
    }

    /// `value` as vectors, computed afresh so that only the path that needs them pays.
    pub fn exact(&mut self, value: Value) -> Held {
        self.through_hopes(value, |trial, _| {
            let operands: Vec<Vec<Held>> =
                inputs(value).into_iter().map(|input| vec![trial.exact(input)]).collect();
            trial
                .emitter
                .apply_to_parts(value, &operands)
                .expect("hopes are plain arithmetic")
                .swap_remove(0)
        })
    }

    pub fn hoped(&mut self, value: Value) -> Held {
        self.through_hopes(value, |trial, hope| trial.compute(value, hope))
    }

    fn through_hopes(
        &mut self,
        value: Value,
        compute: impl FnOnce(&mut Self, &Hope) -> Held,
    ) -> Held {
        let Some(hope) = self.emitter.shapes.hope(value) else {
            return self.emitter.get_one(value);
        };
        if !self.done.contains_key(&value) {
            let held = compute(self, hope);
            self.done.insert(value, held);
        }
        self.done[&value].clone()
    }

    fn require(&mut self, condition: Value) {
        self.holds = self.emitter.builder.and(self.holds, condition);
    }

    fn compute(&mut self, value: Value, hope: &Hope) -> Held {
        let emitter = self.emitter;
        if let Ground::Agreed(test) = &hope.ground {
            let agreement = emitter.agreement(test);
            self.require(emitter.builder.or(agreement.all, agreement.none));
            return Held::uniform(agreement.all);
        }
        let operands: Vec<Vec<Held>> =
            inputs(value).into_iter().map(|input| vec![self.hoped(input)]).collect();
        if let Ground::Derived(derivation) = &hope.ground {
            return emitter
                .derive(value, derivation, &operands)
                .expect("hopes are plain arithmetic")
                .swap_remove(0);
        }
        if let Ground::Chosen(index) = hope.ground {
            self.require(
                emitter.builder.equal(emitter.lane(&operands[0][0], 0), Value::bool(index == 1)),
            );
            return operands[index][0].clone();
        }
        let mut operands = operands;
        operands.sort_by_key(|operand| operand[0].is_uniform());
        let Held::Linear(ramp, bases) = &operands[0][0] else { unreachable!("hopes are linear") };
        let other = operands.get(1).map(|other| emitter.builder.freeze(emitter.lane(&other[0], 0)));
        let of_class = |(class, &base): (usize, &Value)| {
            let span =
                ramp.span((0..emitter.gang.lanes()).filter(|&lane| ramp.class(lane) == class));
            self.base(
                value,
                &hope.ground,
                emitter.builder.freeze(base),
                span,
                other.unwrap_or(base),
            )
        };
        Held::new(
            &Shape::Linear(hope.shape.clone()),
            bases.iter().enumerate().map(of_class).collect(),
        )
    }

    /// The result's base for a class of the ramp, whose offsets run from `least` to `greatest`.
    fn base(
        &mut self,
        value: Value,
        ground: &Ground,
        base: Value,
        (least, greatest): (i64, i64),
        other: Value,
    ) -> Value {
        use IntPredicate::*;
        let (emitter, builder) = (self.emitter, &self.emitter.builder);
        let (low, high) = (emitter.plus(base, least), emitter.plus(base, greatest));
        let at_most = |signed, one, other| {
            builder.compare(if signed { LLVMIntSLE } else { LLVMIntULE }, one, other)
        };
        match (ground, Operation::of(value)) {
            (&Ground::Widened { signed }, _) => {
                self.require(at_most(signed, low, high));
                let extend = if signed { Opcode::LLVMSExt } else { Opcode::LLVMZExt };
                emitter.plus(builder.cast(extend, low, value.ty()), least.wrapping_neg())
            }
            (
                Ground::Unclamped,
                operation @ (Operation::Least { signed } | Operation::Greatest { signed }),
            ) => {
                self.require(at_most(signed, low, high));
                let is_least = matches!(operation, Operation::Least { .. });
                self.require(if is_least {
                    at_most(signed, high, other)
                } else {
                    at_most(signed, other, low)
                });
                base
            }
            (Ground::OneQuotient, operation) => {
                // With nothing negative, signed and unsigned division agree.
                let divisor = if value.operand(1).is_constant() { value.operand(1) } else { other };
                let quotient = emitter.divide(Opcode::LLVMUDiv, low, divisor, Scope::Class);
                let remainder = builder.sub(low, builder.mul(quotient, divisor));
                self.require(
                    builder.and(at_most(true, low.ty().zero(), low), at_most(true, low, high)),
                );
                self.require(builder.compare(
                    LLVMIntSLT,
                    builder.add(remainder, builder.sub(high, low)),
                    divisor,
                ));
                match operation {
                    Operation::Divide { .. } => quotient,
                    _ => emitter.plus(remainder, least.wrapping_neg()),
                }
            }
            (&Ground::LowBitsKept(bits), operation) => {
                let low_bits = base.ty().constant((1 << bits) - 1);
                let harmless =
                    if operation == Operation::And { low_bits } else { base.ty().zero() };
                self.require(builder.equal(builder.and(other, low_bits), harmless));
                builder.binary(value.opcode().expect("hopes are for instructions"), base, other)
            }
            _ => unreachable!("the ground fits the instruction"),
        }
    }
}
