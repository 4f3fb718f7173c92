//! Target machines and data layouts.

use std::ptr::null_mut;

use llvm_sys::core::LLVMSetTarget;
use llvm_sys::target::*;
pub use llvm_sys::target_machine::LLVMCodeGenFileType as Output;
use llvm_sys::target_machine::*;

use super::module::{outcome, take_buffer};
use super::{LlvmError, Module, Type, c_string, take_message};

/// Sets LLVM's command-line options, for the whole process. Each may be given only once.
pub fn set_options(options: &[&str]) {
    let words: Vec<_> = ["rosehip"].iter().chain(options).map(|word| c_string(word)).collect();
    let pointers: Vec<_> = words.iter().map(|word| word.as_ptr()).collect();
    let (count, start) = (pointers.len() as i32, pointers.as_ptr());
    llvm!(llvm_sys::support::LLVMParseCommandLineOptions(count, start, c"".as_ptr()));
}

pub struct Machine(pub(super) LLVMTargetMachineRef);

impl Machine {
    /// The target of portable bitcode. It only guides the optimiser.
    pub fn portable() -> Result<Self, LlvmError> {
        llvm!(LLVMInitializeAMDGPUTargetInfo());
        llvm!(LLVMInitializeAMDGPUTarget());
        llvm!(LLVMInitializeAMDGPUTargetMC());
        Self::new("amdgcn-amd-amdhsa", "gfx1030", "")
    }

    pub fn x86(processor: &str) -> Result<Self, LlvmError> {
        llvm!(LLVMInitializeX86TargetInfo());
        llvm!(LLVMInitializeX86Target());
        llvm!(LLVMInitializeX86TargetMC());
        llvm!(LLVMInitializeX86AsmPrinter());
        Self::new("x86_64-unknown-linux-gnu", processor, "")
    }

    pub fn nvptx(architecture: &str, features: &str) -> Result<Self, LlvmError> {
        llvm!(LLVMInitializeNVPTXTargetInfo());
        llvm!(LLVMInitializeNVPTXTarget());
        llvm!(LLVMInitializeNVPTXTargetMC());
        llvm!(LLVMInitializeNVPTXAsmPrinter());
        Self::new("nvptx64-nvidia-cuda", architecture, features)
    }

    pub fn host_processor() -> String {
        take_message(llvm!(LLVMGetHostCPUName()))
    }

    fn new(triple: &str, processor: &str, features: &str) -> Result<Self, LlvmError> {
        let (triple, processor) = (c_string(triple), c_string(processor));
        let (mut target, mut message) = (null_mut(), null_mut());
        if llvm!(LLVMGetTargetFromTriple(triple.as_ptr(), &mut target, &mut message)) != 0 {
            return Err(LlvmError(take_message(message)));
        }
        Ok(Self(llvm!(LLVMCreateTargetMachine(
            target,
            triple.as_ptr(),
            processor.as_ptr(),
            c_string(features).as_ptr(),
            LLVMCodeGenOptLevel::LLVMCodeGenLevelAggressive,
            LLVMRelocMode::LLVMRelocPIC,
            LLVMCodeModel::LLVMCodeModelDefault,
        ))))
    }

    /// Gives `module` this machine's triple and data layout.
    pub fn adopt(&self, module: &Module) {
        let triple = c_string(&take_message(llvm!(LLVMGetTargetMachineTriple(self.0))));
        llvm!(LLVMSetTarget(module.0, triple.as_ptr()));
        llvm!(LLVMSetModuleDataLayout(module.0, LLVMCreateTargetDataLayout(self.0)));
    }

    pub fn emit(&self, module: &Module, output: Output) -> Result<Vec<u8>, LlvmError> {
        let (mut message, mut buffer) = (null_mut(), null_mut());
        let (machine, module) = (self.0, module.0);
        let status = llvm!(LLVMTargetMachineEmitToMemoryBuffer(
            machine,
            module,
            output,
            &mut message,
            &mut buffer
        ));
        if status != 0 {
            return Err(LlvmError(take_message(message)));
        }
        outcome(status).map(|()| take_buffer(buffer))
    }
}

#[derive(Clone, Copy)]
pub struct Layout(pub(super) LLVMTargetDataRef);

impl Layout {
    /// The distance between array elements of this type.
    pub fn size(self, ty: Type) -> u64 {
        llvm!(LLVMABISizeOfType(self.0, ty.0))
    }

    /// The bytes that a store of this type writes.
    pub fn stored_size(self, ty: Type) -> u64 {
        llvm!(LLVMStoreSizeOfType(self.0, ty.0))
    }

    pub fn bits(self, ty: Type) -> u32 {
        llvm!(LLVMSizeOfTypeInBits(self.0, ty.0)) as u32
    }

    pub fn alignment(self, ty: Type) -> u32 {
        llvm!(LLVMABIAlignmentOfType(self.0, ty.0))
    }

    /// The offset of a field or element.
    pub fn member_offset(self, ty: Type, index: usize) -> u64 {
        if ty.is_struct() {
            llvm!(LLVMOffsetOfElement(self.0, ty.0, index as u32))
        } else if ty.is_vector() {
            self.stored_size(ty.member(0)) * index as u64
        } else {
            self.size(ty.member(0)) * index as u64
        }
    }

    /// The offset of each of [`Type::leaves`].
    pub fn leaf_offsets(self, ty: Type) -> Vec<u64> {
        if !ty.has_members() {
            return vec![0];
        }
        let of_member = |index| {
            let start = self.member_offset(ty, index);
            self.leaf_offsets(ty.member(index)).into_iter().map(move |offset| start + offset)
        };
        (0..ty.member_count()).flat_map(of_member).collect()
    }
}
