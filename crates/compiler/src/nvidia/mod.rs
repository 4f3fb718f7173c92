//! Turns one kernel into PTX, through LLVM's NVPTX back end.

pub mod atomics;
pub mod constant_space;
pub mod copies;
pub mod early_loads;
pub mod entry;
pub mod fences;
pub mod fold;
pub mod large_shared;
pub mod libdevice;
pub mod links;
pub mod lock_step;
pub mod shuffles;
pub mod stack;
pub mod unsupported;

use std::sync::Once;

use rosehip_object::{Contents, Kernel, NvidiaTarget};

use crate::llvm::{self, LlvmError, Machine, Module, Output};
use crate::{CompileError, portable};

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/nvidia.bc"));

/// Those that LLVM knows, from the first whose lanes can wait for each other.
const ARCHITECTURES: [u32; 15] = [70, 72, 75, 80, 86, 87, 88, 89, 90, 100, 101, 103, 110, 120, 121];

pub fn compile(
    contents: &Contents,
    kernel: &Kernel,
    target: &NvidiaTarget,
) -> Result<Vec<u8>, CompileError> {
    let machine = machine(&target.architecture)?;
    let module = portable::prepare(contents, kernel, LIBRARY)?;
    unsupported::run(&module, contents.warp_size)?;
    module.strip_debug_info();
    fold::run(&module, target.fold);
    links::request_variables(&module, &contents.variables);
    large_shared::run(&module, kernel);
    entry::run(&module, kernel);
    constant_space::run(&module);
    machine.adopt(&module);
    stack::run(&module);
    early_loads::run(&module);
    libdevice::run(&module, target.libdevice.as_deref())?;
    links::run(&module, &contents.variables);
    lock_step::describe_placeholders(&module);
    module.verify()?;
    optimise(&module, &machine)?;
    copies::run(&module);
    shuffles::run(&module);
    fences::run(&module);
    lock_step::run(&module, &machine)?;
    atomics::run(&module);
    module.verify()?;
    Ok(machine.emit(&module, Output::LLVMAssemblyFile)?)
}

fn optimise(module: &Module, machine: &Machine) -> Result<(), LlvmError> {
    // A switch must not become a table, which in PTX cannot hold constant or shared addresses.
    const NO_TABLES: &str = "no-jump-tables";
    module.definitions().iter().for_each(|it| it.set_text_attribute(NO_TABLES, "true"));
    module.run_passes("default<O3>", machine)?;
    module.definitions().iter().for_each(|it| it.remove_text_attribute(NO_TABLES));
    Ok(())
}

pub fn machine(architecture: &str) -> Result<Machine, CompileError> {
    static OPTIONS: Once = Once::new();
    // Shared and private pointers are 32 bits wide, as portable bitcode has them. The assembler
    // unrolls loops further by itself.
    OPTIONS.call_once(|| {
        llvm::set_options(&[
            "--nvptx-short-ptr",
            "--nvvm-reflect-add=__CUDA_PREC_SQRT=1",
            "--unroll-max-count=4",
        ]);
    });
    let [.., newest] = ARCHITECTURES;
    let digits = architecture.strip_prefix("sm_").map(|name| name.trim_end_matches(['a', 'f']));
    let (processor, features) = match digits.and_then(|digits| digits.parse::<u32>().ok()) {
        // The oldest driver that the device accepts reads PTX 8.2.
        Some(number @ ..=90) if ARCHITECTURES.contains(&number) => (architecture.into(), "+ptx82"),
        Some(number) if ARCHITECTURES.contains(&number) => (architecture.into(), ""),
        Some(number) if number > newest => (format!("sm_{newest}"), ""),
        _ => {
            let known = ARCHITECTURES.map(|number| format!("sm_{number}")).join(", ");
            let construct = format!("{architecture}, which is none of {known},");
            return Err(CompileError::unsupported(construct, None));
        }
    };
    Ok(Machine::nvptx(&processor, features)?)
}
