//! Integer division, which never traps, and which x86 has no vector instruction for.

use super::Emitter;
use super::arithmetic::Scope;
use crate::cpu::explain::Slowness;
use crate::llvm::{Opcode, Type, Value};

impl Emitter<'_> {
    pub fn divide(&self, opcode: Opcode, left: Value, right: Value, scope: Scope) -> Value {
        let (builder, ty) = (&self.builder, left.ty());
        let signed = matches!(opcode, Opcode::LLVMSDiv | Opcode::LLVMSRem);
        let bits = ty.scalar().int_bits();
        let (left, right) =
            (builder.freeze(left), if right.is_constant() { right } else { builder.freeze(right) });
        let is_harmless =
            |divisor: Value| divisor.as_int().is_some_and(|divisor| divisor != 0 && divisor != -1);
        let divisors = (0..ty.member_count()).map(|lane| right.member(lane));
        if right.is_constant()
            && if ty.is_vector() {
                divisors.into_iter().all(is_harmless)
            } else {
                is_harmless(right)
            }
        {
            return builder.binary(opcode, left, right);
        }
        let one_at_a_time = || {
            let mut traps = builder.equal(right, ty.zero());
            if signed {
                let least = builder.shl(ty.constant(1), ty.constant(i64::from(bits) - 1));
                traps = builder.or(
                    traps,
                    builder.and(builder.equal(left, least), builder.equal(right, ty.constant(-1))),
                );
            }
            builder.binary(opcode, left, builder.select(traps, ty.constant(1), right))
        };
        let Scope::Part(part) = scope else { return one_at_a_time() };
        if self.shapes.hope(self.current).is_none() {
            self.remark(Slowness::Division);
        }
        let finish = |quotient| match opcode {
            Opcode::LLVMUDiv | Opcode::LLVMSDiv => quotient,
            _ => builder.sub(left, builder.mul(quotient, right)),
        };
        if bits <= 32 {
            return finish(self.quotient_in_floating_point(left, right, signed));
        }
        let is_large = builder.is_nonzero(builder.lshr(builder.or(left, right), ty.constant(31)));
        let any_large =
            self.any(&[self.blend(self.mask.parts[part], is_large, is_large.ty().zero())]);
        let small = || {
            let narrow = |value| builder.resize(value, ty.with_scalar(Type::int(32)));
            vec![finish(
                builder
                    .resize(self.quotient_in_floating_point(narrow(left), narrow(right), true), ty),
            )]
        };
        self.either(builder.not(any_large), small, || vec![one_at_a_time()])[0]
    }

    /// Exact, since a quotient that is not whole is further from a whole number than rounding goes.
    fn quotient_in_floating_point(&self, left: Value, right: Value, signed: bool) -> Value {
        use Opcode::*;
        let (builder, ty) = (&self.builder, left.ty());
        let real = ty.with_scalar(if ty.scalar().int_bits() <= 16 {
            Type::float()
        } else {
            Type::double()
        });
        let (to_real, to_integer) =
            if signed { (LLVMSIToFP, LLVMFPToSI) } else { (LLVMUIToFP, LLVMFPToUI) };
        let quotient = builder.binary(
            LLVMFDiv,
            builder.cast(to_real, left, real),
            builder.cast(to_real, right, real),
        );
        builder.freeze(builder.cast(to_integer, quotient, ty))
    }
}
