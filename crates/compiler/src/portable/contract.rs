//! Forms fused multiply-adds, once.
//!
//! Left to the back end, the choice would depend on unrolling and on the block shape, and two
//! variants of one kernel would round differently.
//!
//! Ensures: no instruction still allows contraction; what was contracted is `llvm.fmuladd`.

use llvm_sys::LLVMFastMathAllowContract as CONTRACT;

use crate::llvm::{Builder, Module, Opcode, Value};

pub fn run(module: &Module) {
    for sum in module.instructions() {
        if (sum.is(Opcode::LLVMFAdd) || sum.is(Opcode::LLVMFSub)) && may_contract(sum) {
            fuse(sum);
        }
    }
    for instruction in module.instructions() {
        if let Some(flags) = instruction.fast_math() {
            instruction.set_fast_math(flags & !CONTRACT);
        }
    }
}

fn may_contract(value: Value) -> bool {
    value.fast_math().is_some_and(|flags| flags & CONTRACT != 0)
}

fn fuse(sum: Value) {
    let is_product =
        |&side: &usize| sum.operand(side).is(Opcode::LLVMFMul) && may_contract(sum.operand(side));
    // Of two products, take the one with fewer other users, which is likelier to disappear.
    let users = |&side: &usize| sum.operand(side).users().len();
    let Some(side) = (0..2).filter(is_product).min_by_key(users) else { return };
    let builder = Builder::before(sum);
    let product = sum.operand(side);
    let mut operands = [product.operand(0), product.operand(1), sum.operand(1 - side)];
    if sum.is(Opcode::LLVMFSub) {
        let subtracted = &mut operands[if side == 0 { 2 } else { 0 }];
        *subtracted = builder.negate_float(*subtracted);
    }
    let fused = builder.intrinsic("llvm.fmuladd", &[sum.ty()], &operands);
    fused.set_fast_math(sum.fast_math().unwrap_or(0) & product.fast_math().unwrap_or(0));
    sum.replace_with(fused);
}
