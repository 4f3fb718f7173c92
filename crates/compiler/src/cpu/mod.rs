//! Compiles a kernel for x86-64, with one thread in each SIMD lane.
//!
//! [`scalar`] puts one thread's code into a simple form, [`analysis`] works out how its values and
//! branches vary from thread to thread, and [`emit`] writes code for a gang of threads at a time.

pub mod analysis;
mod avx512;
mod builtin;
mod emit;
mod finish;
pub mod scalar;

use rosehip_object::{Contents, CpuTarget, Kernel};

use crate::llvm::{Machine, Module, set_options};
use crate::{CompileError, portable};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/cpu.bc"));

/// Gives an ELF shared object that follows [`rosehip_object::cpu`].
pub fn compile(
    contents: &Contents,
    kernel: &Kernel,
    target: &CpuTarget,
) -> Result<Vec<u8>, CompileError> {
    let machine = Machine::x86(target.isa.name())?;
    finish::link(&vectorise(contents, kernel, target, &machine)?, &machine)
}

/// Gives the optimised SIMD code as IR.
pub fn vectorise(
    contents: &Contents,
    kernel: &Kernel,
    target: &CpuTarget,
    machine: &Machine,
) -> Result<Module, CompileError> {
    let module = simplify(contents, kernel, target)?;
    let function = module.function(&kernel.name).expect("the kernel was isolated");
    let plan = analysis::Plan::choose(&module, function, target, contents.warp_size as usize);
    machine.adopt(&module);
    let entry = emit::run(&module, &plan, kernel)?;
    finish::optimise(&module, machine)?;
    finish::describe(&module, entry, &plan);
    Ok(module)
}

/// Gives one thread's code, as the analysis sees it.
pub fn simplify(
    contents: &Contents,
    kernel: &Kernel,
    target: &CpuTarget,
) -> Result<Module, CompileError> {
    static OPTIONS: std::sync::Once = std::sync::Once::new();
    OPTIONS.call_once(|| set_options(scalar::LLVM_OPTIONS));
    let module = portable::prepare(contents, kernel, LIBRARY)?;
    avx512::declare_presence(&module, target.isa);
    scalar::run(&module, contents, target.block)?;
    Ok(module)
}
