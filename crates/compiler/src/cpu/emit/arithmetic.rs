//! Instructions that only compute, on scalars or on vectors alike.
//!
//! Inactive lanes compute too, so nothing here may trap. Where C++ leaves a result undefined and
//! programs lean on what the GPU does, the result is the GPU's.

use super::Emitter;
use super::values::lower;
use crate::CompileError;
use crate::llvm::{FloatPredicate, Opcode, Type, Value, address_space};

/// What one application of an instruction stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// Every lane, at least one of which is active.
    Uniform,
    /// A class of lanes with one value, which may all be inactive.
    Class,
    /// The base of a class, which need not be any lane's value.
    Base,
    Part(usize),
}

impl Emitter<'_> {
    /// The type that stands for the scalar `ty` in `scope`.
    pub fn scoped(&self, ty: Type, scope: Scope) -> Type {
        if let Scope::Part(_) = scope { lower(ty).vector(self.gang.width) } else { lower(ty) }
    }

    /// `operands` has the leaves of each input. Gives the leaves of the result.
    pub fn apply(
        &self,
        instruction: Value,
        operands: &[Vec<Value>],
        scope: Scope,
    ) -> Result<Vec<Value>, CompileError> {
        if let Some(leaves) = self.rearrange(instruction, operands, scope) {
            return Ok(leaves);
        }
        if instruction.is(Opcode::LLVMCall) {
            return self.intrinsic(instruction, &operands.concat(), scope);
        }
        let of_leaf = |(index, ty): (usize, Type)| {
            let own = |leaves: &Vec<Value>| leaves[if leaves.len() == 1 { 0 } else { index }];
            self.apply_to_leaf(
                instruction,
                &operands.iter().map(own).collect::<Vec<_>>(),
                self.scoped(ty, scope),
                scope,
            )
        };
        instruction.ty().leaves().into_iter().enumerate().map(of_leaf).collect()
    }

    fn apply_to_leaf(
        &self,
        instruction: Value,
        operands: &[Value],
        ty: Type,
        scope: Scope,
    ) -> Result<Value, CompileError> {
        use Opcode::*;
        let builder = &self.builder;
        let opcode = instruction.opcode().expect("instructions have opcodes");
        let result = match (opcode, operands) {
            (LLVMOr, &[left, right]) if scope == Scope::Base && instruction.is_disjoint_or() => {
                builder.add(left, right)
            }
            (LLVMAdd | LLVMSub | LLVMMul, &[left, right]) => {
                let result = builder.binary(opcode, left, right);
                if scope == Scope::Uniform && result.is_instruction() {
                    result.set_no_wrap(
                        instruction.has_no_signed_wrap(),
                        instruction.has_no_unsigned_wrap(),
                    );
                }
                result
            }
            (
                LLVMAnd | LLVMOr | LLVMXor | LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv | LLVMFRem,
                &[left, right],
            ) => builder.binary(opcode, left, right),
            (LLVMShl | LLVMLShr | LLVMAShr, &[value, count]) => builder.binary(
                opcode,
                value,
                builder.urem(count, ty.constant(ty.scalar().int_bits().into())),
            ),
            (LLVMUDiv | LLVMSDiv | LLVMURem | LLVMSRem, &[left, right]) => {
                self.divide(opcode, left, right, scope)
            }
            (LLVMGetElementPtr, &[pointer, bytes]) if ty.scalar().is_pointer() => {
                builder.add_bytes(pointer, bytes)
            }
            (LLVMGetElementPtr, &[offset, bytes]) => builder.add(offset, bytes),
            (LLVMFNeg, &[value]) => builder.negate_float(value),
            (LLVMICmp, &[left, right]) => builder.compare(instruction.int_predicate(), left, right),
            (LLVMFCmp, &[left, right]) => {
                builder.compare_floats(instruction.float_predicate(), left, right)
            }
            (LLVMSelect, &[condition, yes, no]) => builder.select(condition, yes, no),
            (LLVMFreeze, &[value]) => builder.freeze(value),
            (LLVMAddrSpaceCast, &[pointer]) => {
                let address = self.address_in(instruction.operand(0).ty(), pointer);
                self.anchor_of(instruction.ty())
                    .map_or(address, |anchor| builder.resize(self.distance(address, anchor), ty))
            }
            (LLVMPtrToInt | LLVMIntToPtr, &[value])
                if value.ty().scalar().is_int() && ty.scalar().is_int() =>
            {
                builder.resize(value, ty)
            }
            (LLVMFPToSI | LLVMFPToUI, &[value]) => {
                self.float_to_integer(value, ty, opcode == LLVMFPToSI)
            }
            (
                LLVMTrunc | LLVMZExt | LLVMSExt | LLVMFPTrunc | LLVMFPExt | LLVMSIToFP | LLVMUIToFP
                | LLVMPtrToInt | LLVMIntToPtr,
                &[value],
            ) => builder.cast(opcode, value, ty),
            _ => {
                return Err(CompileError::unsupported(
                    format!("`{instruction:?}`"),
                    Some(instruction),
                ));
            }
        };
        if !operands.contains(&result) {
            result.set_fast_math(instruction.fast_math().unwrap_or(0));
        }
        Ok(result)
    }

    /// Saturates, and gives zero for NaN. Narrower results are cut from 32 bits.
    fn float_to_integer(&self, value: Value, ty: Type, signed: bool) -> Value {
        let wide = ty.with_scalar(Type::int(ty.scalar().int_bits().max(32)));
        // Frozen, or LLVM would carry the selects on into the address arithmetic.
        self.builder.resize(self.builder.freeze(self.saturate(value, wide, signed)), ty)
    }

    /// LLVM's own saturating conversions are done one element at a time.
    pub fn saturate(&self, value: Value, ty: Type, signed: bool) -> Value {
        use FloatPredicate::*;
        let builder = &self.builder;
        let value = match value.ty().scalar() == Type::double() {
            true => value,
            false => builder.cast(Opcode::LLVMFPExt, value, ty.with_scalar(Type::float())),
        };
        let magnitude_bits = ty.scalar().int_bits() - u32::from(signed);
        let limit = 2_f64.powi(magnitude_bits as i32);
        let is_large = builder.compare_floats(LLVMRealOGE, value, value.ty().real(limit));
        let greatest = builder.lshr(ty.constant(-1), ty.constant(signed.into()));
        let floor = value.ty().real(if signed { -limit } else { 0.0 });
        let raised =
            builder.select(builder.compare_floats(LLVMRealOGT, value, floor), value, floor);
        let converted =
            builder.cast(if signed { Opcode::LLVMFPToSI } else { Opcode::LLVMFPToUI }, raised, ty);
        let clamped = builder.select(is_large, greatest, converted);
        if signed {
            builder.select(builder.compare_floats(LLVMRealUNO, value, value), ty.zero(), clamped)
        } else {
            clamped
        }
    }

    /// What pointers of the source type `ty` are offsets from, unless they are full addresses.
    pub fn anchor_of(&self, ty: Type) -> Option<Value> {
        match ty.scalar().address_space()? {
            address_space::SHARED => Some(self.shared),
            address_space::PRIVATE => Some(self.place.private_anchor),
            _ => None,
        }
    }

    /// The full address of `pointer`, which has the source type `ty`.
    pub fn address_in(&self, ty: Type, pointer: Value) -> Value {
        self.anchor_of(ty).map_or(pointer, |anchor| self.builder.add_bytes(anchor, pointer))
    }

    /// The bytes from the scalar `start` to `address`.
    pub fn distance(&self, address: Value, start: Value) -> Value {
        let number = |pointer: Value| {
            self.builder.cast(
                Opcode::LLVMPtrToInt,
                pointer,
                pointer.ty().with_scalar(Type::int(64)),
            )
        };
        let start = if address.ty().is_vector() {
            self.builder.splat(number(start), address.ty().member_count())
        } else {
            number(start)
        };
        self.builder.sub(number(address), start)
    }
}
