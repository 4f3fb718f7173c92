//! The kernel compiler: packs clang's output into code objects, and turns one kernel of a code
//! object into SIMD code or PTX.

pub mod cpu;
mod error;
pub mod flow;
pub mod llvm;
pub mod nvidia;
pub mod pack;
pub mod portable;

pub use error::CompileError;
use rosehip_object::{CodeObject, Contents, Finished, Job, Kernel, Target};

/// Does a job, and gives the file that it makes.
pub fn run(job: Job) -> Result<Vec<u8>, CompileError> {
    match job {
        Job::Pack { bitcode, architecture, warp_size, finish } => {
            let mut contents = pack::run(&bitcode, architecture, warp_size)?;
            for target in &finish {
                for kernel in 0..contents.kernels.len() as u32 {
                    let code = compile_kernel(&contents, kernel, target)?;
                    let architecture = target.architecture();
                    contents.finished.push(Finished { kernel, architecture, code });
                }
            }
            Ok(CodeObject::write(&contents)?)
        }
        Job::Kernel { contents, kernel, target } => compile_kernel(&contents, kernel, &target),
        Job::Explain { contents, target } => {
            let explain = |kernel: &Kernel| {
                cpu::explain(&contents, kernel, &target).map_err(|cause| cause.within(kernel))
            };
            let reports: Result<Vec<String>, _> = contents.kernels.iter().map(explain).collect();
            Ok(reports?.join("\n").into_bytes())
        }
    }
}

fn compile_kernel(
    contents: &Contents,
    index: u32,
    target: &Target,
) -> Result<Vec<u8>, CompileError> {
    let kernel = contents.kernels.get(index as usize).ok_or(CompileError::NoSuchKernel(index))?;
    let code = match target {
        Target::Cpu(cpu) => cpu::compile(contents, kernel, cpu),
        Target::Nvidia(nvidia) => nvidia::compile(contents, kernel, nvidia),
    };
    code.map_err(|cause| cause.within(kernel))
}

/// A name as its source spells it.
fn demangle(name: &str) -> String {
    let symbol = cpp_demangle::Symbol::new(name).ok().filter(|_| name.starts_with("_Z"));
    symbol.and_then(|symbol| symbol.demangle().ok()).unwrap_or_else(|| name.to_owned())
}
