//! Links NVIDIA's maths library, if the kernel needs it.

use std::path::Path;

use crate::CompileError;
use crate::llvm::{Builder, Module, Type};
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
    tune(module);
    missing().map_or(Ok(()), |function| Err(unusable(format!("it lacks {}", function.name()))))
}

/// Does what NVIDIA's own compiler does for the library's double-precision trigonometry.
fn tune(module: &Module) {
    for table in module.globals().into_iter().filter(|it| it.name().starts_with("__cudart_")) {
        table.set_alignment(16);
    }
    // The rare path writes through a pointer, which must not keep the usual path's value in memory.
    for call in module.calls_to("__internal_trig_reduction_slowpathd") {
        let is_as_expected = call.arguments().len() == 2 && call.operand(1).ty() == Type::pointer();
        let Some(next) = call.next_instruction().filter(|_| is_as_expected) else { continue };
        let (quadrant, ty) = (call.operand(1), Type::int(32));
        let slot = Builder::at_start(call.block().function().entry()).alloca(ty);
        let (before, after) = (Builder::before(call), Builder::before(next));
        before.store(before.load(ty, quadrant), slot);
        call.set_operand(1, slot);
        after.store(after.load(ty, slot), quadrant);
    }
}
