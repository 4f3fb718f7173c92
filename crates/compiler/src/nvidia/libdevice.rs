//! Links NVIDIA's maths library, if the kernel needs it.

use std::path::Path;

use crate::CompileError;
use crate::llvm::Module;
use crate::portable::library;

pub fn run(module: &Module, libdevice: Option<&Path>) -> Result<(), CompileError> {
    let missing = || {
        let mut functions = module.functions().into_iter();
        functions.find(|it| it.is_declaration() && it.is_used() && it.name().starts_with("__nv_"))
    };
    if missing().is_none() {
        return Ok(());
    }
    let path = libdevice.ok_or_else(|| CompileError::NoLibdevice("was not found".into()))?;
    let unusable = |why: String| {
        CompileError::NoLibdevice(format!("cannot be read from {} ({why})", path.display()))
    };
    let bitcode = std::fs::read(path).map_err(|error| unusable(error.to_string()))?;
    library::link(module, &[&bitcode]).map_err(|error| unusable(error.to_string()))?;
    missing().map_or(Ok(()), |function| Err(unusable(format!("it lacks {}", function.name()))))
}
