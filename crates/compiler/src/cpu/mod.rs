//! Compiles a kernel for x86-64.

use rosehip_object::{Contents, CpuTarget, Kernel};

use crate::CompileError;

pub fn compile(_: &Contents, _: &Kernel, _: &CpuTarget) -> Result<Vec<u8>, CompileError> {
    Err(CompileError::unsupported("a CPU target", None))
}
