//! Functions and their basic blocks.

use std::ops::Deref;

use llvm_sys::core::*;
use llvm_sys::debuginfo::{LLVMGetSubprogram, LLVMSetSubprogram};
use llvm_sys::prelude::{LLVMAttributeRef, LLVMBasicBlockRef};
use llvm_sys::{LLVMAttributeFunctionIndex as FUNCTION, LLVMCallConv};

use super::{Builder, NO_NAME, Opcode, Type, Value, context, copy_text, list};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function(pub(super) Value);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Block(pub(super) LLVMBasicBlockRef);

impl Deref for Function {
    type Target = Value;

    fn deref(&self) -> &Value {
        &self.0
    }
}

pub(super) fn attribute_kind(name: &str) -> u32 {
    llvm!(LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()))
}

impl Function {
    pub fn parameters(self) -> Vec<Value> {
        let count = llvm!(LLVMCountParams(self.0.0));
        (0..count).map(|index| Value(llvm!(LLVMGetParam(self.0.0, index)))).collect()
    }

    pub fn blocks(self) -> Vec<Block> {
        let first = llvm!(LLVMGetFirstBasicBlock(self.0.0));
        list(first, LLVMGetNextBasicBlock).into_iter().map(Block).collect()
    }

    pub fn entry(self) -> Block {
        Block(llvm!(LLVMGetEntryBasicBlock(self.0.0)))
    }

    pub fn add_block(self) -> Block {
        Block(llvm!(LLVMAppendBasicBlockInContext(context(), self.0.0, NO_NAME)))
    }

    pub fn instructions(self) -> Vec<Value> {
        self.blocks().into_iter().flat_map(Block::instructions).collect()
    }

    /// The instructions that call this function directly.
    pub fn calls(self) -> Vec<Value> {
        self.users().into_iter().filter(|user| user.callee() == Some(self)).collect()
    }

    pub fn erase(self) {
        llvm!(LLVMDeleteFunction(self.0.0));
    }

    pub fn is_kernel(self) -> bool {
        self.calling_convention() == LLVMCallConv::LLVMAMDGPUKERNELCallConv as u32
    }

    pub fn calling_convention(self) -> u32 {
        llvm!(LLVMGetFunctionCallConv(self.0.0))
    }

    pub fn set_calling_convention(self, convention: LLVMCallConv) {
        llvm!(LLVMSetFunctionCallConv(self.0.0, convention as u32));
    }

    fn attribute(self, place: u32, name: &str) -> Option<LLVMAttributeRef> {
        let attribute = llvm!(LLVMGetEnumAttributeAtIndex(self.0.0, place, attribute_kind(name)));
        (!attribute.is_null()).then_some(attribute)
    }

    fn add_attribute_at(self, place: u32, name: &str, value: u64) {
        let attribute = llvm!(LLVMCreateEnumAttribute(context(), attribute_kind(name), value));
        llvm!(LLVMAddAttributeAtIndex(self.0.0, place, attribute));
    }

    pub fn has_attribute(self, name: &str) -> bool {
        self.attribute(FUNCTION, name).is_some()
    }

    /// Adds attributes that take no value. `memory` means `memory(none)`.
    pub fn add_attributes(self, names: &[&str]) {
        names.iter().for_each(|name| self.add_attribute_at(FUNCTION, name, 0));
    }

    /// Lets debuggers and profilers walk through this function's frames.
    pub fn keep_unwind_tables(self) {
        self.add_attribute_at(FUNCTION, "uwtable", 2);
    }

    pub fn remove_attribute(self, name: &str) {
        llvm!(LLVMRemoveEnumAttributeAtIndex(self.0.0, FUNCTION, attribute_kind(name)));
    }

    pub fn add_parameter_attribute(self, parameter: usize, name: &str, value: u64) {
        self.add_attribute_at(parameter as u32 + 1, name, value);
    }

    pub fn add_parameter_type(self, parameter: usize, name: &str, ty: Type) {
        let attribute = llvm!(LLVMCreateTypeAttribute(context(), attribute_kind(name), ty.0));
        llvm!(LLVMAddAttributeAtIndex(self.0.0, parameter as u32 + 1, attribute));
    }

    /// Says that calls have effects, but on no memory that the program can name.
    pub fn set_touches_only_hidden_state(self) {
        const INACCESSIBLE_MEMORY_READ_WRITE: u64 = 0b11 << 2;
        self.add_attribute_at(FUNCTION, "memory", INACCESSIBLE_MEMORY_READ_WRITE);
    }

    /// The number that a parameter's attribute carries, as `align` does.
    pub fn parameter_number(self, parameter: usize, name: &str) -> Option<u64> {
        let attribute = self.attribute(parameter as u32 + 1, name)?;
        Some(llvm!(LLVMGetEnumAttributeValue(attribute)))
    }

    /// The type that a parameter's attribute carries, as `byref` does.
    pub fn parameter_type(self, parameter: usize, name: &str) -> Option<Type> {
        let attribute = self.attribute(parameter as u32 + 1, name)?;
        Some(Type(llvm!(LLVMGetTypeAttributeValue(attribute))))
    }

    pub fn text_attribute(self, key: &str) -> Option<String> {
        let (start, length) = (key.as_ptr().cast(), key.len() as u32);
        let attribute = llvm!(LLVMGetStringAttributeAtIndex(self.0.0, FUNCTION, start, length));
        (!attribute.is_null()).then(|| {
            let mut length = 0;
            let start = llvm!(LLVMGetStringAttributeValue(attribute, &mut length));
            copy_text(start, length as usize)
        })
    }

    pub fn set_text_attribute(self, key: &str, value: &str) {
        let attribute = llvm!(LLVMCreateStringAttribute(
            context(),
            key.as_ptr().cast(),
            key.len() as u32,
            value.as_ptr().cast(),
            value.len() as u32,
        ));
        llvm!(LLVMAddAttributeAtIndex(self.0.0, FUNCTION, attribute));
    }

    pub fn remove_text_attribute(self, key: &str) {
        let (start, length) = (key.as_ptr().cast(), key.len() as u32);
        llvm!(LLVMRemoveStringAttributeAtIndex(self.0.0, FUNCTION, start, length));
    }

    /// Takes over the debug scope of `other`, which this function replaces.
    pub fn take_debug_scope(self, other: Function) {
        llvm!(LLVMSetSubprogram(self.0.0, LLVMGetSubprogram(other.0.0)));
        llvm!(LLVMSetSubprogram(other.0.0, std::ptr::null_mut()));
    }

    /// Moves every block of `other` to the end of this function.
    pub fn take_blocks(self, other: Function) {
        for block in other.blocks() {
            llvm!(LLVMRemoveBasicBlockFromParent(block.0));
            llvm!(LLVMAppendExistingBasicBlock(self.0.0, block.0));
        }
    }
}

impl Block {
    pub fn function(self) -> Function {
        Function(Value(llvm!(LLVMGetBasicBlockParent(self.0))))
    }

    pub fn instructions(self) -> Vec<Value> {
        let first = llvm!(LLVMGetFirstInstruction(self.0));
        list(first, LLVMGetNextInstruction).into_iter().map(Value).collect()
    }

    pub fn phis(self) -> Vec<Value> {
        let first = Value::present(llvm!(LLVMGetFirstInstruction(self.0)));
        std::iter::successors(first, |instruction| instruction.next_instruction())
            .take_while(|instruction| instruction.is(Opcode::LLVMPHI))
            .collect()
    }

    pub fn terminator(self) -> Value {
        Value(llvm!(LLVMGetBasicBlockTerminator(self.0)))
    }

    /// Moves the instructions before `instruction` into a new block, which takes over this one's
    /// predecessors and then branches here. Gives the new block.
    pub fn split_before(self, instruction: Value) -> Block {
        let head = Block(llvm!(LLVMInsertBasicBlockInContext(context(), self.0, NO_NAME)));
        for branch in Value(llvm!(LLVMBasicBlockAsValue(self.0))).users() {
            for (index, _) in branch.successors().iter().enumerate().filter(|(_, to)| **to == self)
            {
                branch.set_successor(index, head);
            }
        }
        let builder = Builder::at_end(head);
        for moved in self.instructions().into_iter().take_while(|&other| other != instruction) {
            builder.move_here(moved);
        }
        builder.jump(self);
        head
    }
}
