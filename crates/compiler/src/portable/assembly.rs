//! Refuses inline assembly, which is written for one GPU.
//!
//! Assembly with no instructions is only a hint to the optimiser, and `s_waitcnt` only waits for
//! memory, so both become a fence within the warp. rocRAND's one instruction, which no macro
//! turns off, becomes arithmetic.

use crate::CompileError;
use crate::llvm::{Builder, Module, Opcode, Ordering, Type, Value};

pub fn run(module: &Module) -> Result<(), CompileError> {
    for call in module.instructions() {
        if !call.is(Opcode::LLVMCall) || !call.called_value().is_inline_assembly() {
            continue;
        }
        let text = call.called_value().assembly_text();
        if text == "v_mad_u64_u32 $0, $1, $2, $3, $4" && replace_wide_multiply_add(call) {
            continue;
        }
        let is_inert = |line: &str| {
            line.is_empty()
                || [";", "//", "s_waitcnt", "s_nop"].iter().any(|start| line.starts_with(start))
        };
        let passed_through = call.arguments().into_iter().rfind(|input| input.ty() == call.ty());
        if !text.lines().map(str::trim).all(is_inert)
            || (call.is_used() && passed_through.is_none())
        {
            let construct = format!("GPU assembly ({:?})", text.trim());
            return Err(CompileError::unsupported(construct, Some(call)));
        }
        let fence = Builder::before(call).fence(Ordering::LLVMAtomicOrderingAcquireRelease);
        fence.set_scope("wavefront");
        call.replace_with(passed_through.unwrap_or(call));
    }
    Ok(())
}

/// Says whether it could: the instruction's second result, a mask of carries, must be unused.
fn replace_wide_multiply_add(call: Value) -> bool {
    let [x, y, addend] = call.arguments()[..] else { return false };
    let is_sum = |user: &Value| user.is(Opcode::LLVMExtractValue) && user.member_path() == [0];
    let is_dead = |user: &Value| user.is(Opcode::LLVMExtractValue) && !user.is_used();
    let (sums, others): (Vec<_>, Vec<_>) = call.users().into_iter().partition(is_sum);
    let wide = Type::int(64);
    let has_types = [x.ty(), y.ty(), addend.ty()] == [Type::int(32), Type::int(32), wide];
    if !has_types || sums.iter().any(|sum| sum.ty() != wide) || !others.iter().all(is_dead) {
        return false;
    }
    let builder = Builder::before(call);
    let sum = builder.add(builder.mul(builder.resize(x, wide), builder.resize(y, wide)), addend);
    sums.into_iter().for_each(|user| user.replace_with(sum));
    others.into_iter().chain([call]).for_each(Value::erase);
    true
}
