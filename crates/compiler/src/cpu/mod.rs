//! Compiles a kernel for x86-64, with one thread in each SIMD lane.
//!
//! [`scalar`] puts one thread's code into a simple form, [`analysis`] works out how its values and
//! branches vary from thread to thread, and [`emit`] writes code for a gang of threads at a time.

pub mod analysis;
mod avx512;
mod builtin;
mod emit;
mod explain;
mod finish;
pub mod scalar;

use rosehip_object::{Contents, CpuTarget, Kernel};

use self::analysis::Plan;
use self::builtin::{Builtin, constant_argument};
use self::emit::Entry;
use crate::llvm::{Machine, Module, set_options};
use crate::{CompileError, portable};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/cpu.bc"));

const LLVM_OPTIONS: &[&str] = &[
    // Loops are unrolled only whole: the gang already gives independent work to overlap.
    "-unroll-threshold=400",
    "-unroll-max-upperbound=0",
    // Enough to forward every store of a block that runs as one gang.
    "-earlycse-mssa-optimization-cap=5000",
    // A prologue that is moved past other code may probe the stack with a register that is live.
    "-enable-shrink-wrap=false",
    // These two take a fifth of the time, and gain nothing on a processor that reorders.
    "-post-RA-scheduler=false",
    "-experimental-debug-variable-locations=false",
];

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
    let (module, plan, entry) = widen(contents, kernel, target, machine)?;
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
    OPTIONS.call_once(|| set_options(LLVM_OPTIONS));
    let module = portable::prepare(contents, kernel, LIBRARY)?;
    avx512::declare_presence(&module, target.isa);
    scalar::run(&module, contents, target.block)?;
    Ok(module)
}

/// Says which path `kernel` takes and what is slow in it. With no block shape in `target`, it takes
/// one that suits the axes which the kernel uses.
pub fn explain(
    contents: &Contents,
    kernel: &Kernel,
    target: &CpuTarget,
) -> Result<String, CompileError> {
    let mut target = target.clone();
    if target.block.is_none() {
        let calls = simplify(contents, kernel, &target)?.instructions();
        let ids = calls.into_iter().filter(|&it| Builtin::of(it) == Some(Builtin::ThreadId));
        let last_axis = ids.map(|call| constant_argument(call, 0)).max().unwrap_or(0);
        let usual = [[256, 1, 1], [16, 16, 1], [8, 8, 4]][last_axis as usize];
        target.block = Some(if kernel.max_block_threads < 256 {
            [kernel.max_block_threads, 1, 1]
        } else {
            usual
        });
    }
    let (_, plan, entry) = widen(contents, kernel, &target, &Machine::x86(target.isa.name())?)?;
    Ok(explain::describe(&kernel.name, &plan, &entry.remarks))
}

fn widen(
    contents: &Contents,
    kernel: &Kernel,
    target: &CpuTarget,
    machine: &Machine,
) -> Result<(Module, Plan, Entry), CompileError> {
    let module = simplify(contents, kernel, target)?;
    let function = module.function(&kernel.name).expect("the kernel was isolated");
    let plan = Plan::choose(&module, function, target, contents.warp_size as usize);
    machine.adopt(&module);
    let entry = emit::run(&module, &plan, kernel)?;
    Ok((module, plan, entry))
}
