//! Types.

use std::fmt;

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMTypeRef;

use super::{TypeKind, array, context, take_message};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type(pub(super) LLVMTypeRef);

impl Type {
    pub fn void() -> Self {
        Self(llvm!(LLVMVoidTypeInContext(context())))
    }

    pub fn int(bits: u32) -> Self {
        Self(llvm!(LLVMIntTypeInContext(context(), bits)))
    }

    pub fn float() -> Self {
        Self(llvm!(LLVMFloatTypeInContext(context())))
    }

    pub fn double() -> Self {
        Self(llvm!(LLVMDoubleTypeInContext(context())))
    }

    pub fn pointer() -> Self {
        Self::pointer_in(0)
    }

    pub fn pointer_in(address_space: u32) -> Self {
        Self(llvm!(LLVMPointerTypeInContext(context(), address_space)))
    }

    pub fn structure(fields: &[Type]) -> Self {
        Self(llvm!(LLVMStructTypeInContext(context(), array(fields), fields.len() as u32, 0)))
    }

    pub fn function(result: Type, parameters: &[Type]) -> Self {
        Self(llvm!(LLVMFunctionType(result.0, array(parameters), parameters.len() as u32, 0)))
    }

    pub fn vector(self, length: usize) -> Self {
        Self(llvm!(LLVMVectorType(self.0, length as u32)))
    }

    pub fn array(self, length: u64) -> Self {
        Self(llvm!(LLVMArrayType2(self.0, length)))
    }

    pub fn kind(self) -> TypeKind {
        llvm!(LLVMGetTypeKind(self.0))
    }

    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::LLVMVoidTypeKind
    }

    pub fn is_int(self) -> bool {
        self.kind() == TypeKind::LLVMIntegerTypeKind
    }

    pub fn is_float(self) -> bool {
        use TypeKind::*;
        matches!(
            self.kind(),
            LLVMHalfTypeKind | LLVMBFloatTypeKind | LLVMFloatTypeKind | LLVMDoubleTypeKind
        )
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == TypeKind::LLVMPointerTypeKind
    }

    pub fn is_vector(self) -> bool {
        self.kind() == TypeKind::LLVMVectorTypeKind
    }

    pub fn is_struct(self) -> bool {
        self.kind() == TypeKind::LLVMStructTypeKind
    }

    /// Whether this is a struct, an array or a vector.
    pub fn has_members(self) -> bool {
        self.is_struct() || self.is_vector() || self.kind() == TypeKind::LLVMArrayTypeKind
    }

    pub fn int_bits(self) -> u32 {
        llvm!(LLVMGetIntTypeWidth(self.0))
    }

    /// The address space, if this is a pointer.
    pub fn address_space(self) -> Option<u32> {
        self.is_pointer().then(|| llvm!(LLVMGetPointerAddressSpace(self.0)))
    }

    /// The number of fields or elements; zero for a scalar.
    pub fn member_count(self) -> usize {
        match self.kind() {
            TypeKind::LLVMStructTypeKind => llvm!(LLVMCountStructElementTypes(self.0)) as usize,
            TypeKind::LLVMArrayTypeKind => llvm!(LLVMGetArrayLength2(self.0)) as usize,
            TypeKind::LLVMVectorTypeKind => llvm!(LLVMGetVectorSize(self.0)) as usize,
            _ => 0,
        }
    }

    /// The type of a field or element.
    pub fn member(self, index: usize) -> Type {
        if self.is_struct() {
            Self(llvm!(LLVMStructGetTypeAtIndex(self.0, index as u32)))
        } else {
            Self(llvm!(LLVMGetElementType(self.0)))
        }
    }

    /// A vector's element type, or this type itself.
    pub fn scalar(self) -> Type {
        if self.is_vector() { self.member(0) } else { self }
    }

    /// `scalar`, as a vector of this type's length if this is a vector.
    pub fn with_scalar(self, scalar: Type) -> Type {
        if self.is_vector() { scalar.vector(self.member_count()) } else { scalar }
    }

    /// The scalars of this type, with nesting removed.
    pub fn leaves(self) -> Vec<Type> {
        if self.has_members() {
            (0..self.member_count()).flat_map(|index| self.member(index).leaves()).collect()
        } else if self.is_void() {
            Vec::new()
        } else {
            vec![self]
        }
    }

    pub fn result(self) -> Type {
        Self(llvm!(LLVMGetReturnType(self.0)))
    }

    pub fn parameters(self) -> Vec<Type> {
        let mut types = vec![Type::void(); llvm!(LLVMCountParamTypes(self.0)) as usize];
        llvm!(LLVMGetParamTypes(self.0, types.as_mut_ptr().cast()));
        types
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&take_message(llvm!(LLVMPrintTypeToString(self.0))))
    }
}
