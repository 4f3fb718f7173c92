//! Runs single passes over a file of LLVM IR and prints the result, for the file tests.

use std::error::Error;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use rosehip_compiler::llvm::{Machine, Module};
use rosehip_compiler::{cpu, nvidia, pack, portable};
use rosehip_object::{CpuTarget, Isa, NvidiaTarget};

#[derive(Clone, Copy, ValueEnum)]
enum Pass {
    Assembly,
    Addresses,
    Atomics,
    SmallFloats,
    BlockCopies,
    ConstantSpace,
    Contract,
    ExpandConstants,
    Fences,
    FunctionPointers,
    LockStep,
    Printf,
    PrivateMemory,
    Waits,
}

#[derive(Parser)]
struct Arguments {
    #[arg(long)]
    pass: Vec<Pass>,
    /// Prints each kernel's PTX for this architecture instead of IR.
    #[arg(long)]
    ptx: Option<String>,
    /// Prints each kernel's SIMD IR for this level of x86-64 instead.
    #[arg(long, value_parser = isa)]
    simd: Option<Isa>,
    /// The block shape that `--simd` compiles for.
    #[arg(long, num_args = 3)]
    block: Vec<u32>,
    #[arg(long)]
    general_path: bool,
    /// Stops `--simd` at the scalar code that it would widen.
    #[arg(long)]
    scalar: bool,
    /// Leaves out the kernels whose names do not contain this.
    #[arg(long, default_value = "")]
    kernel: String,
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
            Pass::Addresses => cpu::scalar::addresses::run(&module),
            Pass::SmallFloats => cpu::scalar::small_floats::run(&module),
            Pass::BlockCopies => cpu::scalar::block_copies::run(&module),
            Pass::PrivateMemory => cpu::scalar::private_memory::run(&module)?,
            Pass::Waits => {
                module.definitions().into_iter().for_each(|it| _ = cpu::scalar::waits::run(it))
            }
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
    if arguments.ptx.is_none() && arguments.simd.is_none() {
        print!("{module}");
        return Ok(());
    }
    let contents = pack::run(&[module.to_bitcode()], "gfx1030".into(), arguments.warp_size)?;
    for kernel in contents.kernels.iter().filter(|kernel| kernel.name.contains(&arguments.kernel)) {
        if let Some(architecture) = arguments.ptx.clone() {
            let target = NvidiaTarget::new(architecture, arguments.libdevice.clone());
            let ptx =
                nvidia::compile(&contents, kernel, &target).map_err(|error| error.to_string())?;
            print!("{}", String::from_utf8(ptx)?);
        }
        if let Some(isa) = arguments.simd {
            let block = arguments.block[..].try_into().ok();
            let target = CpuTarget { isa, block, force_general_path: arguments.general_path };
            let simd = match arguments.scalar {
                true => cpu::simplify(&contents, kernel, &target),
                false => cpu::vectorise(&contents, kernel, &target, &Machine::x86(isa.name())?),
            };
            print!("{}", simd.map_err(|error| error.to_string())?);
        }
    }
    Ok(())
}

fn isa(name: &str) -> Result<Isa, &'static str> {
    Isa::ALL.into_iter().find(|isa| isa.name() == name).ok_or("not a level of x86-64")
}
