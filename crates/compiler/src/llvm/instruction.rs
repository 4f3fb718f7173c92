//! Reading and changing instructions.

use llvm_sys::core::*;
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMFastMathFlags};

use super::function::attribute_kind;
use super::{
    AtomicOp, Block, FloatPredicate, Function, IntPredicate, Opcode, Ordering, Type, Value, array,
    context, copy_text,
};

fn metadata_kind(name: &str) -> u32 {
    llvm!(LLVMGetMDKindIDInContext(context(), name.as_ptr().cast(), name.len() as u32))
}

impl Value {
    /// Of an instruction or a constant expression.
    pub fn opcode(self) -> Option<Opcode> {
        if self.is_instruction() {
            Some(llvm!(LLVMGetInstructionOpcode(self.0)))
        } else {
            self.is_constant_expression().then(|| llvm!(LLVMGetConstOpcode(self.0)))
        }
    }

    pub fn is(self, opcode: Opcode) -> bool {
        self.opcode() == Some(opcode)
    }

    pub fn block(self) -> Block {
        Block(llvm!(LLVMGetInstructionParent(self.0)))
    }

    pub fn next_instruction(self) -> Option<Value> {
        Self::present(llvm!(LLVMGetNextInstruction(self.0)))
    }

    pub fn erase(self) {
        llvm!(LLVMInstructionEraseFromParent(self.0));
    }

    /// Gives this instruction's users `replacement`, and erases it.
    pub fn replace_with(self, replacement: Value) {
        if self.is_used() {
            self.replace_uses(replacement);
        }
        self.erase();
    }

    /// The function that this instruction calls directly, if it is such a call.
    pub fn callee(self) -> Option<Function> {
        self.is(Opcode::LLVMCall).then(|| self.called_value().as_function()).flatten()
    }

    pub fn callee_name(self) -> Option<String> {
        self.callee().map(|callee| callee.name())
    }

    pub fn called_value(self) -> Value {
        Value(llvm!(LLVMGetCalledValue(self.0)))
    }

    pub fn called_type(self) -> Type {
        Type(llvm!(LLVMGetCalledFunctionType(self.0)))
    }

    pub fn arguments(self) -> Vec<Value> {
        let count = llvm!(LLVMGetNumArgOperands(self.0)) as usize;
        (0..count).map(|index| self.operand(index)).collect()
    }

    pub fn remove_call_attribute(self, name: &str) {
        let kind = attribute_kind(name);
        llvm!(LLVMRemoveCallSiteEnumAttribute(self.0, LLVMAttributeFunctionIndex, kind));
    }

    /// The number that an argument's attribute carries, as `align` does.
    pub fn argument_number(self, argument: usize, name: &str) -> Option<u64> {
        let (place, kind) = (argument as u32 + 1, attribute_kind(name));
        let attribute = llvm!(LLVMGetCallSiteEnumAttribute(self.0, place, kind));
        (!attribute.is_null()).then(|| llvm!(LLVMGetEnumAttributeValue(attribute)))
    }

    /// Copies the attributes of each argument from a call with as many.
    pub fn copy_call_attributes_from(self, other: Value) {
        for place in 1..=llvm!(LLVMGetNumArgOperands(other.0)) {
            let count = llvm!(LLVMGetCallSiteAttributeCount(other.0, place));
            let mut attributes = vec![std::ptr::null_mut(); count as usize];
            llvm!(LLVMGetCallSiteAttributes(other.0, place, attributes.as_mut_ptr()));
            for attribute in attributes {
                llvm!(LLVMAddCallSiteAttribute(self.0, place, attribute));
            }
        }
    }

    /// The alignment that a call promises for a pointer argument.
    pub fn argument_alignment(self, index: usize) -> u32 {
        let (place, kind) = (index as u32 + 1, attribute_kind("align"));
        let attribute = llvm!(LLVMGetCallSiteEnumAttribute(self.0, place, kind));
        if attribute.is_null() { 1 } else { llvm!(LLVMGetEnumAttributeValue(attribute)) as u32 }
    }

    pub fn set_argument_alignment(self, index: usize, bytes: u64) {
        let attribute = llvm!(LLVMCreateEnumAttribute(context(), attribute_kind("align"), bytes));
        llvm!(LLVMAddCallSiteAttribute(self.0, index as u32 + 1, attribute));
    }

    /// A phi's inputs.
    pub fn incoming(self) -> Vec<(Value, Block)> {
        let input = |index| {
            let value = Value(llvm!(LLVMGetIncomingValue(self.0, index)));
            (value, Block(llvm!(LLVMGetIncomingBlock(self.0, index))))
        };
        (0..llvm!(LLVMCountIncoming(self.0))).map(input).collect()
    }

    pub fn add_incoming(self, value: Value, from: Block) {
        llvm!(LLVMAddIncoming(self.0, array(&[value]), array(&[from]), 1));
    }

    pub fn successors(self) -> Vec<Block> {
        let count = llvm!(LLVMGetNumSuccessors(self.0));
        (0..count).map(|index| Block(llvm!(LLVMGetSuccessor(self.0, index)))).collect()
    }

    pub fn set_successor(self, index: usize, block: Block) {
        llvm!(LLVMSetSuccessor(self.0, index as u32, block.0));
    }

    /// The condition, if this is a two-way branch.
    pub fn condition(self) -> Option<Value> {
        let is_two_way = self.is(Opcode::LLVMBr) && llvm!(LLVMIsConditional(self.0)) != 0;
        is_two_way.then(|| Value(llvm!(LLVMGetCondition(self.0))))
    }

    pub fn int_predicate(self) -> IntPredicate {
        llvm!(LLVMGetICmpPredicate(self.0))
    }

    pub fn float_predicate(self) -> FloatPredicate {
        llvm!(LLVMGetFCmpPredicate(self.0))
    }

    pub fn allocated_type(self) -> Type {
        Type(llvm!(LLVMGetAllocatedType(self.0)))
    }

    pub fn gep_source_type(self) -> Type {
        Type(llvm!(LLVMGetGEPSourceElementType(self.0)))
    }

    /// The path of an `extractvalue` or `insertvalue`.
    pub fn member_path(self) -> Vec<u32> {
        let count = llvm!(LLVMGetNumIndices(self.0)) as usize;
        llvm!(std::slice::from_raw_parts(LLVMGetIndices(self.0), count)).to_vec()
    }

    /// A `shufflevector`'s sources, with `None` for poison.
    pub fn shuffle_mask(self) -> Vec<Option<usize>> {
        let count = llvm!(LLVMGetNumMaskElements(self.0));
        (0..count).map(|index| llvm!(LLVMGetMaskValue(self.0, index)).try_into().ok()).collect()
    }

    /// The address, if this is a load, a store or an atomic update.
    pub fn accessed_pointer(self) -> Option<Value> {
        match self.opcode()? {
            Opcode::LLVMLoad | Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg => {
                Some(self.operand(0))
            }
            Opcode::LLVMStore => Some(self.operand(1)),
            _ => None,
        }
    }

    /// This pointer, less the offsets and casts that made it.
    pub fn underlying_pointer(self) -> Value {
        let is_derived = self.is(Opcode::LLVMGetElementPtr) || self.is(Opcode::LLVMAddrSpaceCast);
        if is_derived { self.operand(0).underlying_pointer() } else { self }
    }

    pub fn is_volatile(self) -> bool {
        llvm!(LLVMGetVolatile(self.0)) != 0
    }

    pub fn set_volatile(self, volatile: bool) {
        llvm!(LLVMSetVolatile(self.0, volatile.into()));
    }

    pub fn is_atomic(self) -> bool {
        llvm!(LLVMIsAtomic(self.0)) != 0
    }

    pub fn ordering(self) -> Ordering {
        llvm!(LLVMGetOrdering(self.0))
    }

    pub fn set_ordering(self, ordering: Ordering) {
        llvm!(LLVMSetOrdering(self.0, ordering));
    }

    /// Whether an atomic access or fence has the scope `name`. The system's scope is `""`.
    pub fn has_scope(self, name: &str) -> bool {
        let scope = llvm!(LLVMGetSyncScopeID(context(), name.as_ptr().cast(), name.len()));
        llvm!(LLVMGetAtomicSyncScopeID(self.0)) == scope
    }

    pub fn set_scope(self, name: &str) {
        let scope = llvm!(LLVMGetSyncScopeID(context(), name.as_ptr().cast(), name.len()));
        llvm!(LLVMSetAtomicSyncScopeID(self.0, scope));
    }

    pub fn atomic_op(self) -> AtomicOp {
        llvm!(LLVMGetAtomicRMWBinOp(self.0))
    }

    pub fn has_no_signed_wrap(self) -> bool {
        llvm!(LLVMGetNSW(self.0)) != 0
    }

    pub fn has_no_unsigned_wrap(self) -> bool {
        llvm!(LLVMGetNUW(self.0)) != 0
    }

    pub fn set_no_wrap(self, signed: bool, unsigned: bool) {
        llvm!(LLVMSetNSW(self.0, signed.into()));
        llvm!(LLVMSetNUW(self.0, unsigned.into()));
    }

    /// Whether this is an `or` whose operands share no bits, and so an addition.
    pub fn is_disjoint_or(self) -> bool {
        self.is_instruction() && self.is(Opcode::LLVMOr) && llvm!(LLVMGetIsDisjoint(self.0)) != 0
    }

    /// Whether a `zext` is promised an operand that is not negative.
    pub fn is_non_negative(self) -> bool {
        llvm!(LLVMGetNNeg(self.0)) != 0
    }

    /// The fast-math flags, if this is an instruction that can have them.
    pub fn fast_math(self) -> Option<LLVMFastMathFlags> {
        let can = self.is_instruction() && llvm!(LLVMCanValueUseFastMathFlags(self.0)) != 0;
        can.then(|| llvm!(LLVMGetFastMathFlags(self.0)))
    }

    /// Adds to the flags. Does nothing to a value that cannot have them.
    pub fn set_fast_math(self, flags: LLVMFastMathFlags) {
        if self.fast_math().is_some() {
            llvm!(LLVMSetFastMathFlags(self.0, flags));
        }
    }

    /// Attaches a node of constants, with a leading string if `label` is given.
    pub fn set_metadata(self, kind: &str, label: Option<&str>, constants: &[Value]) {
        let text =
            |text: &str| llvm!(LLVMMDStringInContext2(context(), text.as_ptr().cast(), text.len()));
        let constants = constants.iter().map(|constant| llvm!(LLVMValueAsMetadata(constant.0)));
        let mut items: Vec<_> = label.map(text).into_iter().chain(constants).collect();
        let node = llvm!(LLVMMDNodeInContext2(context(), items.as_mut_ptr(), items.len()));
        llvm!(LLVMSetMetadata(self.0, metadata_kind(kind), LLVMMetadataAsValue(context(), node)));
    }

    /// Gives the loop whose back edge this is one hint, such as `llvm.loop.unroll.count`.
    pub fn set_loop_hint(self, name: &str, value: Value) {
        use llvm_sys::debuginfo::{LLVMMetadataReplaceAllUsesWith, LLVMTemporaryMDNode};
        let node = |items: &mut [_]| {
            llvm!(LLVMMDNodeInContext2(context(), items.as_mut_ptr(), items.len()))
        };
        let name = llvm!(LLVMMDStringInContext2(context(), name.as_ptr().cast(), name.len()));
        // A loop's node starts with itself.
        let itself = llvm!(LLVMTemporaryMDNode(context(), std::ptr::null_mut(), 0));
        let hints = node(&mut [itself, node(&mut [name, llvm!(LLVMValueAsMetadata(value.0))])]);
        llvm!(LLVMMetadataReplaceAllUsesWith(itself, hints));
        llvm!(LLVMSetMetadata(
            self.0,
            metadata_kind("llvm.loop"),
            LLVMMetadataAsValue(context(), hints)
        ));
    }

    pub fn has_metadata(self, kind: &str) -> bool {
        !llvm!(LLVMGetMetadata(self.0, metadata_kind(kind))).is_null()
    }

    /// The file and line of an instruction, where line tables were kept. Code that was inlined from
    /// an installed header counts as the line that called it.
    pub fn source_line(self) -> Option<(String, u32)> {
        use llvm_sys::debuginfo::*;
        let present = |location: llvm_sys::prelude::LLVMMetadataRef| {
            (!location.is_null()).then_some(location)
        };
        let first = present(llvm!(LLVMInstructionGetDebugLoc(self.0)));
        let callers = std::iter::successors(first, |&location| {
            present(llvm!(LLVMDILocationGetInlinedAt(location)))
        });
        let line_of = |location| {
            let file = present(llvm!(LLVMDIScopeGetFile(LLVMDILocationGetScope(location))))?;
            let [folder, name] = [LLVMDIFileGetDirectory, LLVMDIFileGetFilename].map(|read| {
                let mut length = 0;
                copy_text(llvm!(read(file, &mut length)), length as usize)
            });
            let (path, here) = (
                std::path::Path::new(&folder).join(name),
                std::env::current_dir().unwrap_or_default(),
            );
            Some((
                path.strip_prefix(here).unwrap_or(&path).display().to_string(),
                llvm!(LLVMDILocationGetLine(location)),
            ))
        };
        let lines: Vec<(String, u32)> = callers.filter_map(line_of).collect();
        let is_installed = |file: &str| {
            ["include/hip/", "include/c++/", "lib/clang/"].iter().any(|it| file.contains(it))
        };
        lines.iter().find(|(file, _)| !is_installed(file)).or(lines.last()).cloned()
    }
}
