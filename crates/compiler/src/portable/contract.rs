//! Forms fused multiply-adds, once.
//!
//! Left to the back end, the choice would depend on unrolling and on the block shape, and two
//! variants of one kernel would round differently.
//!
//! Ensures: no sum or product still allows contraction; what was contracted is `llvm.fmuladd`.

use llvm_sys::{LLVMFastMathAllowContract as CONTRACT, LLVMFastMathFlags};

use crate::llvm::{Builder, Module, Opcode, Value};

pub fn run(module: &Module) {
    for sum in module.instructions() {
        if (sum.is(Opcode::LLVMFAdd) || sum.is(Opcode::LLVMFSub)) && may_contract(sum) {
            fuse(sum);
        }
    }
    // The C API can add a flag but not clear one, so these are made anew.
    for instruction in module.instructions().into_iter().filter(|&it| may_contract(it)) {
        if let Some(opcode @ (Opcode::LLVMFAdd | Opcode::LLVMFSub | Opcode::LLVMFMul)) =
            instruction.opcode()
        {
            let plain = Builder::before(instruction).binary(
                opcode,
                instruction.operand(0),
                instruction.operand(1),
            );
            plain.set_fast_math(other_flags(instruction));
            instruction.replace_with(plain);
        }
    }
}

fn other_flags(value: Value) -> LLVMFastMathFlags {
    value.fast_math().unwrap_or(0) & !CONTRACT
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
    fused.set_fast_math(other_flags(sum) & other_flags(product));
    sum.replace_with(fused);
}
