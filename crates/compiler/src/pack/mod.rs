//! Turns the output of clang's device pass into the contents of a code object.
//!
//! Whatever must be decided for a whole module is decided here, so that each kernel can later be
//! compiled alone.

pub mod function_pointers;
mod initial_value;
mod kernels;
pub mod printf;
mod variables;

use rosehip_object::Contents;

use crate::CompileError;
use crate::llvm::{Linkage, LlvmError, Machine, Module};

pub fn run(
    bitcode: &[impl AsRef<[u8]>],
    architecture: String,
    warp_size: u32,
) -> Result<Contents, CompileError> {
    let read = |bitcode: &[u8]| Module::from_bitcode(bitcode).inspect(join_renamed_statics);
    let mut modules = bitcode.iter().map(|bitcode| read(bitcode.as_ref()));
    let module = modules.next().ok_or_else(|| LlvmError("no bitcode was given".into()))??;
    for other in modules {
        module.link(other?)?;
    }
    keep_only_what_is_reachable(&module)?;
    refuse_undefined_functions(&module)?;
    printf::run(&module);
    function_pointers::run(&module);
    let variables = variables::run(&module)?;
    let kernels = kernels::describe(&module);
    module.verify()?;
    let bitcode = module.to_bitcode();
    Ok(Contents { architecture, warp_size, kernels, variables, bitcode, finished: Vec::new() })
}

/// With `-fgpu-rdc`, clang renames a static variable once it sees host code use it, and leaves the
/// kernels that it has already emitted with a declaration of the old name.
fn join_renamed_statics(module: &Module) {
    let (declared, defined): (Vec<_>, Vec<_>) =
        module.globals().into_iter().partition(|global| global.is_declaration());
    for declaration in declared {
        let prefix = format!("{}.static.", declaration.name());
        if let Some(&renamed) = defined.iter().find(|global| global.name().starts_with(&prefix)) {
            declaration.replace_uses(renamed);
            declaration.erase_global();
        }
    }
}

/// The host can reach kernels and variables, and nothing else.
fn keep_only_what_is_reachable(module: &Module) -> Result<(), LlvmError> {
    for (alias, target) in module.aliases() {
        alias.replace_uses(target);
        alias.set_name("");
    }
    for function in module.definitions() {
        let linkage = match function.is_kernel() {
            true => Linkage::LLVMExternalLinkage,
            false => Linkage::LLVMInternalLinkage,
        };
        function.set_linkage(linkage);
    }
    for global in module.globals() {
        let name = global.name();
        if name.starts_with("llvm.") || name.starts_with("__hip_cuid_") {
            let is_program_code = name.starts_with("llvm.global_");
            if !is_program_code {
                global.replace_uses(global.ty().zero());
                global.erase_global();
            }
        } else if global.is_externally_initialized() && !global.is_declaration() {
            global.set_linkage(Linkage::LLVMExternalLinkage);
        } else if !global.is_declaration() {
            global.set_linkage(Linkage::LLVMInternalLinkage);
        }
    }
    module.run_passes("globaldce", &Machine::portable()?)
}

/// Reserved names are left for the device library and the back ends to supply.
fn refuse_undefined_functions(module: &Module) -> Result<(), CompileError> {
    let is_reserved = |name: &str| name.starts_with("__") || name.starts_with("llvm.");
    let declarations = module.functions().into_iter().filter(|function| function.is_declaration());
    match declarations.map(|function| function.name()).find(|name| !is_reserved(name)) {
        Some(name) => Err(CompileError::Undefined(name)),
        None => Ok(()),
    }
}
