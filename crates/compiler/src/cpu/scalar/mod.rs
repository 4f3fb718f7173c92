//! Optimises one thread's code, and reduces it to the forms that the emitter knows.

pub mod addresses;
pub mod block_copies;
pub mod builtins;
pub mod inductions;
pub mod late_readers;
pub mod private_memory;
pub mod row_walks;
pub mod run_ahead;
pub mod small_floats;
pub mod waits;

use rosehip_object::Contents;

use super::builtin::Builtin;
use crate::CompileError;
use crate::flow::NORMALISE;
use crate::llvm::{Machine, Module, Opcode, Value};
use crate::portable::{expand_constants, variable_table};

const COMBINE: &str = "instcombine<no-verify-fixpoint>";

/// No pass here copies or merges control flow in a way that could part threads which the source
/// keeps together.
fn optimisations() -> String {
    format!(
        "function(sroa,early-cse<memssa>,{COMBINE},correlated-propagation,simplifycfg,\
         loop-mssa(loop-instsimplify,licm<no-allowspeculation>,loop-rotate,licm),simplifycfg,\
         {COMBINE},loop(indvars,loop-deletion,loop-unroll-full),sroa,infer-address-spaces,gvn,sccp,\
         {COMBINE},simplifycfg,loop(loop-unroll-full),sroa,correlated-propagation,memcpyopt,dse,\
         loop-mssa(licm),{COMBINE},adce,simplifycfg)"
    )
}

pub fn run(
    module: &Module,
    contents: &Contents,
    block: Option<[u32; 3]>,
) -> Result<(), CompileError> {
    let machine = Machine::portable()?;
    let passes = |pipeline: &str| module.run_passes(pipeline, &machine);
    builtins::run(module, block, contents.warp_size)?;
    passes(&optimisations())?;
    passes("function(loop-simplify)")?;
    for function in module.definitions() {
        row_walks::run(function, module.layout(), &machine)?;
    }
    passes("function(expand-reductions,scalarizer,infer-alignment)")?;
    remove_hints(module);
    small_floats::run(module);
    variable_table::run(module, &contents.variables, |builder, index| {
        Builtin::Variable.call(
            builder,
            &[Value::i32(index as i64), Value::i64(contents.variables[index].size as i64)],
        )
    });
    private_memory::run(module)?;
    block_copies::run(module);
    addresses::run(module);
    passes(&format!(
        "function(adce,early-cse,load-store-vectorizer,instsimplify,adce,{NORMALISE})"
    ))?;
    for function in module.definitions() {
        let waiting = waits::run(function);
        inductions::run(function);
        if !waiting.is_empty() {
            run_ahead::run(function, &waiting, &machine)?;
        }
    }
    passes(&format!("globaldce,function(early-cse,adce,{NORMALISE})"))?;
    expand_constants::run(module);
    for kernel in module.definitions().into_iter().filter(|function| function.is_kernel()) {
        late_readers::run(kernel, module.layout());
    }
    for barrier in module.instructions() {
        if Builtin::of(barrier) == Some(Builtin::Barrier) {
            barrier.block().split_before(barrier);
        }
    }
    Ok(module.verify()?)
}

/// Erases what only informs the optimiser. A block's threads share one processor, so a fence that
/// reaches no further than the block becomes one within the thread.
fn remove_hints(module: &Module) {
    const HINTS: [&str; 6] = [
        "llvm.lifetime.",
        "llvm.assume",
        "llvm.invariant.",
        "llvm.experimental.noalias.",
        "llvm.sideeffect",
        "llvm.prefetch",
    ];
    for instruction in module.instructions().into_iter().rev() {
        let name = instruction.callee_name().unwrap_or_default();
        let is_near = |scope: &&str| {
            instruction.has_scope(scope) || instruction.has_scope(&format!("{scope}-one-as"))
        };
        if HINTS.iter().any(|hint| name.starts_with(hint)) {
            instruction.erase();
        } else if instruction.is(Opcode::LLVMFence)
            && ["workgroup", "wavefront"].iter().any(is_near)
        {
            instruction.set_scope("singlethread");
        }
    }
}
