//! Modules: reading, linking, optimising and writing them.

use std::cell::RefCell;
use std::ffi::c_void;
use std::fmt;
use std::ptr::null_mut;

use llvm_sys::LLVMDiagnosticSeverity;
use llvm_sys::analysis::{LLVMVerifierFailureAction, LLVMVerifyModule};
use llvm_sys::bit_reader::{LLVMGetBitcodeModuleInContext2, LLVMParseBitcodeInContext2};
use llvm_sys::core::*;
use llvm_sys::error::{LLVMDisposeErrorMessage, LLVMGetErrorMessage};
use llvm_sys::prelude::{
    LLVMContextRef, LLVMDiagnosticInfoRef, LLVMMemoryBufferRef, LLVMModuleRef,
};
use llvm_sys::transforms::pass_builder::*;

use super::{
    Function, Layout, LlvmError, Machine, Type, Value, array, c_string, context, copy_bytes, list,
    take_message,
};

thread_local!(static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });

/// Without a handler, LLVM prints an error and exits.
pub(super) fn collect_errors(context: LLVMContextRef) {
    extern "C" fn handle(diagnostic: LLVMDiagnosticInfoRef, _: *mut c_void) {
        if llvm!(LLVMGetDiagInfoSeverity(diagnostic)) == LLVMDiagnosticSeverity::LLVMDSError {
            let text = take_message(llvm!(LLVMGetDiagInfoDescription(diagnostic)));
            ERRORS.with_borrow_mut(|errors| errors.push(text));
        }
    }
    llvm!(LLVMContextSetDiagnosticHandler(context, Some(handle), null_mut()));
}

/// Fails if the last call did, or reported errors on the side.
pub(super) fn outcome(status: i32) -> Result<(), LlvmError> {
    let errors = ERRORS.take();
    if status == 0 && errors.is_empty() { Ok(()) } else { Err(LlvmError(errors.join("\n"))) }
}

fn buffer(bytes: &[u8]) -> LLVMMemoryBufferRef {
    let name = c"input".as_ptr();
    llvm!(LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), name))
}

pub(super) fn take_buffer(buffer: LLVMMemoryBufferRef) -> Vec<u8> {
    let bytes = copy_bytes(llvm!(LLVMGetBufferStart(buffer)), llvm!(LLVMGetBufferSize(buffer)));
    llvm!(LLVMDisposeMemoryBuffer(buffer));
    bytes
}

/// The compiler is a short-lived process, so modules are never freed.
pub struct Module(pub(super) LLVMModuleRef);

impl Module {
    /// An empty module with the triple and layout of `other`.
    pub fn empty_like(other: &Module) -> Self {
        let module = Self(llvm!(LLVMModuleCreateWithNameInContext(c"kernel".as_ptr(), context())));
        llvm!(LLVMSetTarget(module.0, LLVMGetTarget(other.0)));
        llvm!(LLVMSetDataLayout(module.0, LLVMGetDataLayoutStr(other.0)));
        module
    }

    pub fn from_bitcode(bitcode: &[u8]) -> Result<Self, LlvmError> {
        let mut module = null_mut();
        outcome(llvm!(LLVMParseBitcodeInContext2(context(), buffer(bitcode), &mut module)))?;
        Ok(Self(module))
    }

    /// Leaves the functions' bodies unread until [`Module::link`] wants them.
    pub fn from_bitcode_lazily(bitcode: &[u8]) -> Result<Self, LlvmError> {
        let mut module = null_mut();
        outcome(llvm!(LLVMGetBitcodeModuleInContext2(context(), buffer(bitcode), &mut module)))?;
        Ok(Self(module))
    }

    /// Reads IR as text or as bitcode.
    pub fn from_ir(ir: &[u8]) -> Result<Self, LlvmError> {
        use llvm_sys::ir_reader::LLVMParseIRInContext2;
        let (mut module, mut message) = (null_mut(), null_mut());
        match llvm!(LLVMParseIRInContext2(context(), buffer(ir), &mut module, &mut message)) {
            0 => Ok(Self(module)),
            _ => Err(LlvmError(take_message(message))),
        }
    }

    pub fn to_bitcode(&self) -> Vec<u8> {
        take_buffer(llvm!(llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer(self.0)))
    }

    /// Takes the external definitions of `other`, and the `linkonce` and local ones that are used.
    pub fn link(&self, other: Module) -> Result<(), LlvmError> {
        outcome(llvm!(llvm_sys::linker::LLVMLinkModules2(self.0, other.0)))
    }

    pub fn verify(&self) -> Result<(), LlvmError> {
        let mut message = null_mut();
        let action = LLVMVerifierFailureAction::LLVMReturnStatusAction;
        let status = llvm!(LLVMVerifyModule(self.0, action, &mut message));
        let message = take_message(message);
        if status == 0 { Ok(()) } else { Err(LlvmError(message)) }
    }

    /// Runs a pipeline written as for `opt -passes`.
    pub fn run_passes(&self, pipeline: &str, machine: &Machine) -> Result<(), LlvmError> {
        let pipeline = c_string(pipeline);
        with_pass_options(|options| {
            llvm!(LLVMRunPasses(self.0, pipeline.as_ptr(), machine.0, options))
        })
    }

    /// A copy of the present layout, which outlasts retargeting.
    pub fn layout(&self) -> Layout {
        Layout(llvm!(llvm_sys::target::LLVMCreateTargetData(LLVMGetDataLayoutStr(self.0))))
    }

    pub fn strip_debug_info(&self) {
        llvm!(llvm_sys::debuginfo::LLVMStripModuleDebugInfo(self.0));
    }

    pub fn functions(&self) -> Vec<Function> {
        let functions = list(llvm!(LLVMGetFirstFunction(self.0)), LLVMGetNextFunction);
        functions.into_iter().map(|function| Function(Value(function))).collect()
    }

    /// The functions that have bodies.
    pub fn definitions(&self) -> Vec<Function> {
        self.functions().into_iter().filter(|function| !function.is_declaration()).collect()
    }

    pub fn instructions(&self) -> Vec<Value> {
        self.functions().into_iter().flat_map(Function::instructions).collect()
    }

    pub fn globals(&self) -> Vec<Value> {
        list(llvm!(LLVMGetFirstGlobal(self.0)), LLVMGetNextGlobal).into_iter().map(Value).collect()
    }

    /// Each alias, with what it stands for.
    pub fn aliases(&self) -> Vec<(Value, Value)> {
        let aliases = list(llvm!(LLVMGetFirstGlobalAlias(self.0)), LLVMGetNextGlobalAlias);
        let resolve = |alias| (Value(alias), Value(llvm!(LLVMAliasGetAliasee(alias))));
        aliases.into_iter().map(resolve).collect()
    }

    pub fn function(&self, name: &str) -> Option<Function> {
        let found = llvm!(LLVMGetNamedFunctionWithLength(self.0, name.as_ptr().cast(), name.len()));
        Value::present(found).map(Function)
    }

    pub fn global(&self, name: &str) -> Option<Value> {
        Value::present(llvm!(LLVMGetNamedGlobalWithLength(
            self.0,
            name.as_ptr().cast(),
            name.len()
        )))
    }

    /// The direct calls of the function `name`, if there is one.
    pub fn calls_to(&self, name: &str) -> Vec<Value> {
        self.function(name).map_or_else(Vec::new, Function::calls)
    }

    /// A new function, renamed if `name` is taken.
    pub fn add_function(&self, name: &str, signature: Type) -> Function {
        Function(Value(llvm!(LLVMAddFunction(self.0, c_string(name).as_ptr(), signature.0))))
    }

    /// The function `name`, declared if it is new.
    pub fn declare(&self, name: &str, signature: Type) -> Function {
        self.function(name).unwrap_or_else(|| self.add_function(name, signature))
    }

    pub fn add_global(&self, name: &str, ty: Type, address_space: u32) -> Value {
        let name = c_string(name);
        Value(llvm!(LLVMAddGlobalInAddressSpace(self.0, ty.0, name.as_ptr(), address_space)))
    }

    /// The intrinsic `name` for the types that it is overloaded on.
    pub fn intrinsic(&self, name: &str, overloads: &[Type]) -> Function {
        let id = llvm!(LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()));
        assert!(id != 0, "LLVM has no intrinsic {name}");
        let (types, count) = (array(overloads), overloads.len());
        Function(Value(llvm!(LLVMGetIntrinsicDeclaration(self.0, id, types, count))))
    }
}

impl Function {
    /// Runs a pipeline of function passes on this function alone.
    pub fn run_passes(self, pipeline: &str, machine: &Machine) -> Result<(), LlvmError> {
        let pipeline = c_string(pipeline);
        with_pass_options(|options| {
            llvm!(LLVMRunPassesOnFunction(self.0.0, pipeline.as_ptr(), machine.0, options))
        })
    }
}

fn with_pass_options(
    run: impl FnOnce(LLVMPassBuilderOptionsRef) -> llvm_sys::error::LLVMErrorRef,
) -> Result<(), LlvmError> {
    let options = llvm!(LLVMCreatePassBuilderOptions());
    let error = run(options);
    llvm!(LLVMDisposePassBuilderOptions(options));
    if error.is_null() {
        return outcome(0);
    }
    let message = llvm!(LLVMGetErrorMessage(error));
    let text = llvm!(std::ffi::CStr::from_ptr(message)).to_string_lossy().into_owned();
    llvm!(LLVMDisposeErrorMessage(message));
    Err(LlvmError(text))
}

impl fmt::Display for Module {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&take_message(llvm!(LLVMPrintModuleToString(self.0))))
    }
}
