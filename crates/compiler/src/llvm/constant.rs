//! Making and reading constants.

use llvm_sys::LLVMValueKind;
use llvm_sys::core::*;

use super::{Type, Value, array, context, copy_bytes};

impl Type {
    /// This integer type's `value`, sign-extended or truncated; in every element of a vector.
    pub fn constant(self, value: i64) -> Value {
        let scalar = self.scalar();
        let unused_bits = 64_u32.saturating_sub(scalar.int_bits());
        let value = (value << unused_bits) >> unused_bits;
        self.repeat(Value(llvm!(LLVMConstInt(scalar.0, value as u64, 1))))
    }

    pub fn real(self, value: f64) -> Value {
        self.repeat(Value(llvm!(LLVMConstReal(self.scalar().0, value))))
    }

    fn repeat(self, scalar: Value) -> Value {
        if self.is_vector() { Value::vector(&vec![scalar; self.member_count()]) } else { scalar }
    }

    pub fn zero(self) -> Value {
        Value(llvm!(LLVMConstNull(self.0)))
    }

    pub fn undefined(self) -> Value {
        Value(llvm!(LLVMGetUndef(self.0)))
    }

    pub fn poison(self) -> Value {
        Value(llvm!(LLVMGetPoison(self.0)))
    }
}

impl Value {
    pub fn bool(value: bool) -> Value {
        Type::int(1).constant(value.into())
    }

    pub fn i32(value: i64) -> Value {
        Type::int(32).constant(value)
    }

    pub fn i64(value: i64) -> Value {
        Type::int(64).constant(value)
    }

    pub fn vector(elements: &[Value]) -> Value {
        Value(llvm!(LLVMConstVector(array(elements), elements.len() as u32)))
    }

    pub fn structure(fields: &[Value]) -> Value {
        Value(llvm!(LLVMConstStructInContext(context(), array(fields), fields.len() as u32, 0)))
    }

    /// Whether this is any kind of constant, a global's address included.
    pub fn is_constant(self) -> bool {
        llvm!(LLVMIsConstant(self.0)) != 0
    }

    pub fn is_constant_expression(self) -> bool {
        self.kind() == LLVMValueKind::LLVMConstantExprValueKind
    }

    /// Whether this is a constant made of other constants, which are its operands.
    pub fn is_compound_constant(self) -> bool {
        use LLVMValueKind::*;
        matches!(
            self.kind(),
            LLVMConstantExprValueKind
                | LLVMConstantArrayValueKind
                | LLVMConstantStructValueKind
                | LLVMConstantVectorValueKind
        )
    }

    pub fn is_zero(self) -> bool {
        llvm!(LLVMIsNull(self.0)) != 0
    }

    /// Whether this is `undef` or `poison`.
    pub fn is_undefined(self) -> bool {
        llvm!(LLVMIsUndef(self.0)) != 0
    }

    /// The sign-extended value of an integer constant of up to 64 bits.
    pub fn as_int(self) -> Option<i64> {
        let fits = self.kind() == LLVMValueKind::LLVMConstantIntValueKind
            && self.ty().is_int()
            && self.ty().int_bits() <= 64;
        fits.then(|| llvm!(LLVMConstIntGetSExtValue(self.0)))
    }

    /// A field or element of a constant.
    pub fn member(self, index: usize) -> Value {
        Value(llvm!(LLVMGetAggregateElement(self.0, index as u32)))
    }

    /// The memory image of a constant array of plain numbers.
    pub fn as_bytes(self) -> Option<Vec<u8>> {
        (self.kind() == LLVMValueKind::LLVMConstantDataArrayValueKind).then(|| {
            let mut length = 0_usize;
            // llvm-sys declares this `size_t *` as a `size_t`.
            let start = llvm!(LLVMGetRawDataValues(self.0, (&raw mut length).expose_provenance()));
            copy_bytes(start, length)
        })
    }

    pub fn constant_to_pointer(self, ty: Type) -> Value {
        Value(llvm!(LLVMConstIntToPtr(self.0, ty.0)))
    }

    pub fn constant_pointer_cast(self, ty: Type) -> Value {
        Value(llvm!(LLVMConstPointerCast(self.0, ty.0)))
    }
}
