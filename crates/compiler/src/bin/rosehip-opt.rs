//! Runs single passes over a file of LLVM IR and prints the result, for the file tests.

use std::error::Error;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use rosehip_compiler::llvm::Module;
use rosehip_compiler::{pack, portable};

#[derive(Clone, Copy, ValueEnum)]
enum Pass {
    Assembly,
    Contract,
    ExpandConstants,
    FunctionPointers,
    Printf,
}

#[derive(Parser)]
struct Arguments {
    #[arg(long)]
    pass: Vec<Pass>,
    file: PathBuf,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let module = Module::from_ir(&std::fs::read(arguments.file)?)?;
    for pass in arguments.pass {
        match pass {
            Pass::Assembly => portable::assembly::run(&module)?,
            Pass::Contract => portable::contract::run(&module),
            Pass::ExpandConstants => portable::expand_constants::run(&module),
            Pass::FunctionPointers => pack::function_pointers::run(&module),
            Pass::Printf => pack::printf::run(&module),
        }
    }
    module.verify()?;
    print!("{module}");
    Ok(())
}
