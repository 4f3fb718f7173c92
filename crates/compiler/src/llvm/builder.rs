//! Making instructions. Operations on constants fold to constants.

use llvm_sys::core::*;
use llvm_sys::debuginfo::*;
use llvm_sys::prelude::LLVMBuilderRef;

use super::{
    AtomicOp, Block, FloatPredicate, Function, IntPredicate, Module, NO_NAME, Opcode, Ordering,
    Type, Value, array, context,
};

pub struct Builder(LLVMBuilderRef);

pub struct CountedLoop {
    pub index: Value,
    count: Value,
}

impl Drop for Builder {
    fn drop(&mut self) {
        llvm!(LLVMDisposeBuilder(self.0));
    }
}

macro_rules! binary_operations {
    ($($name:ident: $opcode:ident),*) => {$(
        pub fn $name(&self, left: Value, right: Value) -> Value {
            self.binary(Opcode::$opcode, left, right)
        }
    )*};
}

impl Builder {
    /// A builder with no place, which can only fold constants.
    pub fn detached() -> Self {
        Self(llvm!(LLVMCreateBuilderInContext(context())))
    }

    pub fn at_end(block: Block) -> Self {
        let builder = Self::detached();
        builder.go_to(block);
        builder
    }

    /// New instructions take the source location of `instruction`.
    pub fn before(instruction: Value) -> Self {
        let builder = Self::detached();
        llvm!(LLVMPositionBuilderBefore(builder.0, instruction.0));
        builder.locate_at(instruction);
        builder
    }

    pub fn at_start(block: Block) -> Self {
        let mut instructions = block.instructions().into_iter();
        let first = instructions.find(|instruction| !instruction.is(Opcode::LLVMPHI));
        first.map_or_else(|| Self::at_end(block), Self::before)
    }

    pub fn go_to(&self, block: Block) {
        llvm!(LLVMPositionBuilderAtEnd(self.0, block.0));
    }

    /// Gives new instructions the source location of `instruction`, if it has one.
    pub fn locate_at(&self, instruction: Value) {
        let location = llvm!(LLVMInstructionGetDebugLoc(instruction.0));
        if !location.is_null() {
            llvm!(LLVMSetCurrentDebugLocation2(self.0, location));
        }
    }

    /// Gives new instructions the first line of `function`, if it has debug information.
    pub fn locate_in(&self, function: Function) {
        let scope = llvm!(LLVMGetSubprogram(function.0.0));
        if !scope.is_null() {
            let (line, inlined_at) = (llvm!(LLVMDISubprogramGetLine(scope)), std::ptr::null_mut());
            let location =
                llvm!(LLVMDIBuilderCreateDebugLocation(context(), line, 0, scope, inlined_at));
            llvm!(LLVMSetCurrentDebugLocation2(self.0, location));
        }
    }

    pub fn block(&self) -> Block {
        Block(llvm!(LLVMGetInsertBlock(self.0)))
    }

    /// A new, empty block in the same function.
    pub fn new_block(&self) -> Block {
        self.block().function().add_block()
    }

    pub fn module(&self) -> Module {
        Module(llvm!(LLVMGetGlobalParent(self.block().function().0.0)))
    }

    pub fn move_here(&self, instruction: Value) {
        let location = llvm!(LLVMInstructionGetDebugLoc(instruction.0));
        llvm!(LLVMInstructionRemoveFromParent(instruction.0));
        llvm!(LLVMInsertIntoBuilder(self.0, instruction.0));
        llvm!(LLVMInstructionSetDebugLoc(instruction.0, location));
    }

    pub fn copy(&self, instruction: Value) -> Value {
        let copy = llvm!(LLVMInstructionClone(instruction.0));
        llvm!(LLVMInsertIntoBuilder(self.0, copy));
        Value(copy)
    }

    pub fn binary(&self, opcode: Opcode, left: Value, right: Value) -> Value {
        Value(llvm!(LLVMBuildBinOp(self.0, opcode, left.0, right.0, NO_NAME)))
    }

    binary_operations!(add: LLVMAdd, sub: LLVMSub, mul: LLVMMul, udiv: LLVMUDiv, urem: LLVMURem);
    binary_operations!(and: LLVMAnd, or: LLVMOr, xor: LLVMXor, shl: LLVMShl, lshr: LLVMLShr);

    pub fn not(&self, value: Value) -> Value {
        Value(llvm!(LLVMBuildNot(self.0, value.0, NO_NAME)))
    }

    pub fn negate_float(&self, value: Value) -> Value {
        Value(llvm!(LLVMBuildFNeg(self.0, value.0, NO_NAME)))
    }

    pub fn compare(&self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        Value(llvm!(LLVMBuildICmp(self.0, predicate, left.0, right.0, NO_NAME)))
    }

    pub fn equal(&self, left: Value, right: Value) -> Value {
        self.compare(IntPredicate::LLVMIntEQ, left, right)
    }

    pub fn below(&self, left: Value, right: Value) -> Value {
        self.compare(IntPredicate::LLVMIntULT, left, right)
    }

    pub fn is_nonzero(&self, value: Value) -> Value {
        self.compare(IntPredicate::LLVMIntNE, value, value.ty().zero())
    }

    pub fn compare_floats(&self, predicate: FloatPredicate, left: Value, right: Value) -> Value {
        Value(llvm!(LLVMBuildFCmp(self.0, predicate, left.0, right.0, NO_NAME)))
    }

    pub fn select(&self, condition: Value, yes: Value, no: Value) -> Value {
        Value(llvm!(LLVMBuildSelect(self.0, condition.0, yes.0, no.0, NO_NAME)))
    }

    pub fn freeze(&self, value: Value) -> Value {
        Value(llvm!(LLVMBuildFreeze(self.0, value.0, NO_NAME)))
    }

    /// Gives `value` itself if it already has the type.
    pub fn cast(&self, opcode: Opcode, value: Value, ty: Type) -> Value {
        Value(llvm!(LLVMBuildCast(self.0, opcode, value.0, ty.0, NO_NAME)))
    }

    pub fn bitcast(&self, value: Value, ty: Type) -> Value {
        self.cast(Opcode::LLVMBitCast, value, ty)
    }

    pub fn cast_address_space(&self, pointer: Value, address_space: u32) -> Value {
        self.cast(Opcode::LLVMAddrSpaceCast, pointer, Type::pointer_in(address_space))
    }

    /// Zero-extends or truncates.
    pub fn resize(&self, value: Value, ty: Type) -> Value {
        Value(llvm!(LLVMBuildIntCast2(self.0, value.0, ty.0, 0, NO_NAME)))
    }

    /// Sign-extends or truncates.
    pub fn resize_signed(&self, value: Value, ty: Type) -> Value {
        Value(llvm!(LLVMBuildIntCast2(self.0, value.0, ty.0, 1, NO_NAME)))
    }

    pub fn gep(&self, ty: Type, pointer: Value, indices: &[Value]) -> Value {
        let count = indices.len() as u32;
        Value(llvm!(LLVMBuildGEP2(self.0, ty.0, pointer.0, array(indices), count, NO_NAME)))
    }

    pub fn add_bytes(&self, pointer: Value, bytes: Value) -> Value {
        self.gep(Type::int(8), pointer, &[bytes])
    }

    pub fn offset(&self, pointer: Value, bytes: i64) -> Value {
        if bytes == 0 { pointer } else { self.add_bytes(pointer, Value::i64(bytes)) }
    }

    /// In the address space that the module's layout gives the stack.
    pub fn alloca(&self, ty: Type) -> Value {
        Value(llvm!(LLVMBuildAlloca(self.0, ty.0, NO_NAME)))
    }

    pub fn array_alloca(&self, ty: Type, count: Value) -> Value {
        Value(llvm!(LLVMBuildArrayAlloca(self.0, ty.0, count.0, NO_NAME)))
    }

    pub fn load(&self, ty: Type, pointer: Value) -> Value {
        Value(llvm!(LLVMBuildLoad2(self.0, ty.0, pointer.0, NO_NAME)))
    }

    pub fn load_aligned(&self, ty: Type, pointer: Value, alignment: u32) -> Value {
        let load = self.load(ty, pointer);
        load.set_alignment(alignment);
        load
    }

    /// Loads memory that does not change while the kernel runs.
    pub fn load_invariant(&self, ty: Type, pointer: Value) -> Value {
        let load = self.load(ty, pointer);
        load.set_metadata("invariant.load", None, &[]);
        load
    }

    pub fn store(&self, value: Value, pointer: Value) -> Value {
        Value(llvm!(LLVMBuildStore(self.0, value.0, pointer.0)))
    }

    pub fn store_aligned(&self, value: Value, pointer: Value, alignment: u32) -> Value {
        let store = self.store(value, pointer);
        store.set_alignment(alignment);
        store
    }

    pub fn atomic(&self, op: AtomicOp, pointer: Value, value: Value, ordering: Ordering) -> Value {
        Value(llvm!(LLVMBuildAtomicRMW(self.0, op, pointer.0, value.0, ordering, 0)))
    }

    pub fn compare_exchange(&self, pointer: Value, expected: Value, new: Value) -> Value {
        let order = Ordering::LLVMAtomicOrderingSequentiallyConsistent;
        Value(llvm!(LLVMBuildAtomicCmpXchg(self.0, pointer.0, expected.0, new.0, order, order, 0)))
    }

    pub fn fence(&self, ordering: Ordering) -> Value {
        Value(llvm!(LLVMBuildFence(self.0, ordering, 0, NO_NAME)))
    }

    pub fn call(&self, function: Function, arguments: &[Value]) -> Value {
        self.call_pointer(function.value_type(), *function, arguments)
    }

    pub fn call_pointer(&self, signature: Type, callee: Value, arguments: &[Value]) -> Value {
        let (start, count) = (array(arguments), arguments.len() as u32);
        Value(llvm!(LLVMBuildCall2(self.0, signature.0, callee.0, start, count, NO_NAME)))
    }

    /// Calls the function `name`, declaring it to fit these arguments if it is new.
    pub fn call_named(&self, name: &str, result: Type, arguments: &[Value]) -> Value {
        let parameters: Vec<Type> = arguments.iter().map(|argument| argument.ty()).collect();
        self.call(self.module().declare(name, Type::function(result, &parameters)), arguments)
    }

    /// Runs assembly that has side effects.
    pub fn assembly(&self, text: &str, constraints: &str, result: Type, inputs: &[Value]) -> Value {
        let parameters: Vec<Type> = inputs.iter().map(|input| input.ty()).collect();
        let signature = Type::function(result, &parameters);
        let assembly = llvm!(LLVMGetInlineAsm(
            signature.0,
            text.as_ptr().cast(),
            text.len(),
            constraints.as_ptr().cast(),
            constraints.len(),
            1,
            0,
            llvm_sys::LLVMInlineAsmDialect::LLVMInlineAsmDialectATT,
            0
        ));
        self.call_pointer(signature, Value(assembly), inputs)
    }

    pub fn intrinsic(&self, name: &str, overloads: &[Type], arguments: &[Value]) -> Value {
        self.call(self.module().intrinsic(name, overloads), arguments)
    }

    pub fn extract_element(&self, vector: Value, index: Value) -> Value {
        Value(llvm!(LLVMBuildExtractElement(self.0, vector.0, index.0, NO_NAME)))
    }

    pub fn insert_element(&self, vector: Value, element: Value, index: Value) -> Value {
        Value(llvm!(LLVMBuildInsertElement(self.0, vector.0, element.0, index.0, NO_NAME)))
    }

    /// Picks from `first` followed by `second`. `None` picks poison.
    pub fn shuffle(&self, first: Value, second: Value, picks: &[Option<usize>]) -> Value {
        let index = |pick: &Option<usize>| match pick {
            Some(index) => Value::i32(*index as i64),
            None => Type::int(32).poison(),
        };
        let mask = Value::vector(&picks.iter().map(index).collect::<Vec<_>>());
        Value(llvm!(LLVMBuildShuffleVector(self.0, first.0, second.0, mask.0, NO_NAME)))
    }

    pub fn splat(&self, scalar: Value, length: usize) -> Value {
        let empty = scalar.ty().vector(length).poison();
        let first = self.insert_element(empty, scalar, Value::i32(0));
        self.shuffle(first, empty, &vec![Some(0); length])
    }

    pub fn extract_value(&self, aggregate: Value, index: usize) -> Value {
        Value(llvm!(LLVMBuildExtractValue(self.0, aggregate.0, index as u32, NO_NAME)))
    }

    pub fn insert_value(&self, aggregate: Value, member: Value, index: usize) -> Value {
        Value(llvm!(LLVMBuildInsertValue(self.0, aggregate.0, member.0, index as u32, NO_NAME)))
    }

    pub fn phi(&self, ty: Type, inputs: &[(Value, Block)]) -> Value {
        let phi = Value(llvm!(LLVMBuildPhi(self.0, ty.0, NO_NAME)));
        inputs.iter().for_each(|&(value, from)| phi.add_incoming(value, from));
        phi
    }

    pub fn jump(&self, to: Block) -> Value {
        Value(llvm!(LLVMBuildBr(self.0, to.0)))
    }

    pub fn branch(&self, condition: Value, yes: Block, no: Block) -> Value {
        Value(llvm!(LLVMBuildCondBr(self.0, condition.0, yes.0, no.0)))
    }

    /// A branch that almost always goes to `likely`.
    pub fn branch_likely(&self, condition: Value, likely: Block, rare: Block) {
        let weights = [Value::i32(2000), Value::i32(1)];
        self.branch(condition, likely, rare).set_metadata("prof", Some("branch_weights"), &weights);
    }

    /// Starts a loop over `0..count`, which must not be empty.
    pub fn open_loop(&self, count: Value) -> CountedLoop {
        let (before, header) = (self.block(), self.new_block());
        self.jump(header);
        self.go_to(header);
        CountedLoop { index: self.phi(count.ty(), &[(count.ty().zero(), before)]), count }
    }

    /// Ends the loop's body. Building goes on after the loop.
    pub fn close_loop(&self, CountedLoop { index, count }: CountedLoop) {
        let (next, after) = (self.add(index, count.ty().constant(1)), self.new_block());
        next.set_no_wrap(false, true);
        index.add_incoming(next, self.block());
        let goes_on =
            if count.as_int() == Some(1) { Value::bool(false) } else { self.below(next, count) };
        self.branch(goes_on, index.block(), after);
        self.go_to(after);
    }

    pub fn repeat(&self, count: Value, body: impl FnOnce(Value)) {
        let counted = self.open_loop(count);
        body(counted.index);
        self.close_loop(counted);
    }

    pub fn switch(&self, value: Value, otherwise: Block, cases: &[(i64, Block)]) {
        let switch = llvm!(LLVMBuildSwitch(self.0, value.0, otherwise.0, cases.len() as u32));
        for (case, block) in cases {
            llvm!(LLVMAddCase(switch, value.ty().constant(*case).0, block.0));
        }
    }

    /// Returns `value`, or nothing if it is absent or void.
    pub fn ret(&self, value: Option<Value>) {
        match value.filter(|value| !value.ty().is_void()) {
            Some(value) => llvm!(LLVMBuildRet(self.0, value.0)),
            None => llvm!(LLVMBuildRetVoid(self.0)),
        };
    }

    pub fn unreachable(&self) {
        llvm!(LLVMBuildUnreachable(self.0));
    }
}
