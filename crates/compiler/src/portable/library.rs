//! Links the device library: the scalar C++ in `library/` that supplies maths and AMD's builtins.
//!
//! A definition named `X` supplies the undefined function `X`. One named `rosehip.X` replaces the
//! intrinsic `X`, except in its own body; `rosehip.frem.f32` and `.f64` replace that instruction.
//!
//! Ensures: what was linked is internal, and nothing is tied to an AMD architecture.

use std::collections::HashSet;

use crate::llvm::{Builder, Function, Linkage, LlvmError, Module, Opcode, Type};

pub const COMMON: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/common.bc"));

/// Where two of `libraries` define a name, the earlier one wins.
pub fn link(module: &Module, libraries: &[&[u8]]) -> Result<(), LlvmError> {
    let own: HashSet<String> =
        module.definitions().iter().map(|function| function.name()).collect();
    call_functions_for_remainders(module);
    // The libraries use each other, so go round until none has anything to add.
    let mut next = 0;
    while let Some(bitcode) = libraries.get(next) {
        next = if link_one(module, bitcode)? { 0 } else { next + 1 };
    }
    for function in module.definitions() {
        if !own.contains(&function.name()) {
            function.set_linkage(Linkage::LLVMInternalLinkage);
        }
        function.remove_text_attribute("target-cpu");
        function.remove_text_attribute("target-features");
    }
    for global in module.globals().into_iter().filter(|global| !global.is_declaration()) {
        global.set_linkage(Linkage::LLVMInternalLinkage);
    }
    Ok(())
}

/// Says whether `bitcode` had anything that `module` lacked.
fn link_one(module: &Module, bitcode: &[u8]) -> Result<bool, LlvmError> {
    let library = Module::from_bitcode_lazily(bitcode)?;
    let supplied = |name: &str| library.function(name).filter(|found| !found.is_declaration());
    let wanted = || {
        let functions = module.functions().into_iter();
        functions.filter(|function| function.is_declaration() && function.is_used())
    };
    for intrinsic in wanted() {
        if let Some(replacement) = supplied(&format!("rosehip.{}", intrinsic.name())) {
            redirect(intrinsic, module.declare(&replacement.name(), replacement.value_type()));
        }
    }
    if !wanted().any(|function| supplied(&function.name()).is_some()) {
        return Ok(false);
    }
    let functions = library.definitions().into_iter().map(|function| *function);
    for item in functions.chain(library.globals()) {
        if item.name().starts_with("llvm.") {
            item.erase_global();
        } else if !item.is_declaration() && !is_local(item.linkage()) {
            item.set_linkage(Linkage::LLVMLinkOnceODRLinkage);
        }
    }
    module.link(library).map(|()| true)
}

fn is_local(linkage: Linkage) -> bool {
    matches!(linkage, Linkage::LLVMInternalLinkage | Linkage::LLVMPrivateLinkage)
}

fn redirect(intrinsic: Function, replacement: Function) {
    for call in intrinsic.calls().into_iter().filter(|call| call.block().function() != replacement)
    {
        let builder = Builder::before(call);
        let mut result = builder.call(replacement, &call.arguments());
        // C++ cannot name the unnamed struct that an intrinsic such as `frexp` returns.
        if result.ty() != call.ty() && call.ty().is_struct() {
            let entry = Builder::at_start(call.block().function().entry());
            let slot = entry.alloca(Type::structure(&[result.ty(), call.ty()]));
            builder.store(result, slot);
            result = builder.load(call.ty(), slot);
        }
        call.replace_with(result);
    }
}

fn call_functions_for_remainders(module: &Module) {
    for remainder in module.instructions() {
        if remainder.is(Opcode::LLVMFRem) && !remainder.ty().is_vector() {
            let (name, ty) = match remainder.ty() == Type::double() {
                true => ("rosehip.frem.f64", Type::double()),
                false => ("rosehip.frem.f32", Type::float()),
            };
            let builder = Builder::before(remainder);
            let widen = |operand| builder.cast(Opcode::LLVMFPExt, operand, ty);
            let operands: Vec<_> = remainder.operands().into_iter().map(widen).collect();
            let result = builder.call_named(name, ty, &operands);
            remainder.replace_with(builder.cast(Opcode::LLVMFPTrunc, result, remainder.ty()));
        }
    }
}
