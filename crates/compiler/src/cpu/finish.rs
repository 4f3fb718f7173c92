//! From SIMD IR to a shared object.

use std::fs::File;
use std::io::{self, Read, Write};
use std::process::Command;

use rustix::fs::{MemfdFlags, memfd_create};

use rosehip_object::cpu::DESCRIPTOR_SYMBOL;

use super::analysis::{Path, Plan};
use super::emit::Entry;
use crate::CompileError;
use crate::llvm::{Function, LlvmError, Machine, Module, Opcode, Output, Type, Value};

/// The scalar code was optimised before it was widened, so this only tidies up after the emitter.
/// GVN is left out: it turns a broadcast from shared memory, which is free, into a shuffle.
const PIPELINE: &str = "globaldce,function(mem2reg,adce,early-cse,sccp,simplifycfg,\
    instcombine<no-verify-fixpoint>,jump-threading,simplifycfg,early-cse<memssa>,\
    loop-mssa(licm),dse,instcombine<no-verify-fixpoint>,adce,simplifycfg)";

/// The least stack that a call takes on a GPU.
const SMALLEST_GPU_FRAME: u64 = 16;

pub fn optimise(module: &Module, machine: &Machine) -> Result<(), LlvmError> {
    let processor = Machine::host_processor();
    for function in module.definitions() {
        function.set_text_attribute("tune-cpu", &processor);
        function.set_text_attribute("prefer-vector-width", "512");
        function.set_text_attribute("target-features", "+prfchw");
        function.set_text_attribute("probe-stack", "inline-asm");
    }
    module.verify()?;
    module.run_passes(PIPELINE, machine)
}

/// Exports the [`rosehip_object::cpu::Descriptor`].
pub fn describe(module: &Module, entry: Entry, plan: &Plan) {
    let absent = Type::pointer().zero();
    let (run_blocks, run_warp) = match plan.path {
        Path::Fast(_) => (*entry.function, absent),
        Path::General(_) => (absent, *entry.function),
    };
    let stack_bytes: u64 = module.definitions().into_iter().map(|it| frame_bound(module, it)).sum();
    let factor = if plan.is_recursive { stack_bytes.div_ceil(SMALLEST_GPU_FRAME) } else { 0 };
    let sizes = [entry.block_memory_bytes, stack_bytes, factor].map(|size| Value::i64(size as i64));
    let value = Value::structure(&[&[run_blocks, run_warp][..], &sizes].concat());
    let descriptor = module.add_global(DESCRIPTOR_SYMBOL, value.ty(), 0);
    descriptor.set_initializer(Some(value));
    descriptor.set_read_only(true);
}

/// The size of a frame in which every value was spilled.
fn frame_bound(module: &Module, function: Function) -> u64 {
    let layout = module.layout();
    let bytes = |instruction: Value| match instruction.ty() {
        _ if instruction.is(Opcode::LLVMAlloca) => {
            layout.size(instruction.allocated_type()) + u64::from(instruction.alignment())
        }
        ty if ty.is_void() => 0,
        ty => layout.size(ty).max(8),
    };
    function.instructions().into_iter().map(bytes).sum()
}

pub fn link(module: &Module, machine: &Machine) -> Result<Vec<u8>, CompileError> {
    // Files in memory, since a container may have no folder that can be written to.
    let memory_file = || memfd_create("kernel", MemfdFlags::CLOEXEC).map_err(io::Error::from);
    let (mut object, mut shared) = (File::from(memory_file()?), File::from(memory_file()?));
    object.write_all(&machine.emit(module, Output::LLVMObjectFile)?)?;
    // A host program that ignores SIGCHLD passes that on, and the linker's status would be lost.
    // SAFETY: this installs no handler.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    let mut linker = Command::new("ld");
    linker.args(["-shared", "-z", "noexecstack", "-z", "noseparate-code", "--eh-frame-hdr", "-o"]);
    linker.args(["/proc/self/fd/1", "/proc/self/fd/0"]).stdin(object).stdout(shared.try_clone()?);
    let output = linker.output();
    match output.map_err(|error| CompileError::Linker(format!("cannot run ld: {error}")))? {
        output if output.status.success() => {
            let mut code = Vec::new();
            shared.read_to_end(&mut code)?;
            Ok(code)
        }
        output => Err(CompileError::Linker(String::from_utf8_lossy(&output.stderr).into_owned())),
    }
}
