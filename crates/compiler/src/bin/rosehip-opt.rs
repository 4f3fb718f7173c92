//! Runs single passes over a file of LLVM IR and prints the result, for the file tests.

use std::error::Error;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use rosehip_compiler::llvm::Module;
use rosehip_compiler::{nvidia, pack, portable};
use rosehip_object::NvidiaTarget;

#[derive(Clone, Copy, ValueEnum)]
enum Pass {
    Assembly,
    Atomics,
    ConstantSpace,
    Contract,
    ExpandConstants,
    Fences,
    FunctionPointers,
    LockStep,
    Printf,
}

#[derive(Parser)]
struct Arguments {
    #[arg(long)]
    pass: Vec<Pass>,
    /// Prints each kernel's PTX for this architecture instead of IR.
    #[arg(long)]
    ptx: Option<String>,
    #[arg(long)]
    libdevice: Option<PathBuf>,
    #[arg(long, default_value_t = 32)]
    warp_size: u32,
    file: PathBuf,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let module = Module::from_ir(&std::fs::read(arguments.file)?)?;
    for pass in arguments.pass {
        match pass {
            Pass::Assembly => portable::assembly::run(&module)?,
            Pass::Atomics => nvidia::atomics::run(&module),
            Pass::ConstantSpace => nvidia::constant_space::run(&module),
            Pass::Contract => portable::contract::run(&module),
            Pass::ExpandConstants => portable::expand_constants::run(&module),
            Pass::Fences => nvidia::fences::run(&module),
            Pass::FunctionPointers => pack::function_pointers::run(&module),
            Pass::LockStep => nvidia::lock_step::run(&module, &nvidia::machine("sm_90")?)?,
            Pass::Printf => pack::printf::run(&module),
        }
    }
    module.verify()?;
    let Some(architecture) = arguments.ptx else {
        print!("{module}");
        return Ok(());
    };
    let contents = pack::run(&[module.to_bitcode()], "gfx1030".into(), arguments.warp_size)?;
    let target = NvidiaTarget { architecture, libdevice: arguments.libdevice };
    for kernel in &contents.kernels {
        let ptx = nvidia::compile(&contents, kernel, &target).map_err(|error| error.to_string())?;
        print!("{}", String::from_utf8(ptx)?);
    }
    Ok(())
}
