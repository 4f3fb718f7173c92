//! Gives atomics and fences PTX's scopes, and makes up for what the back end ignores.
//!
//! LLVM 22 emits an `atomicrmw` that PTX has an instruction for as relaxed and for one device,
//! whatever it asks for. So its ordering becomes fences, and one for the system becomes assembly.

use super::fences::has_scope;
use crate::llvm::Ordering::{
    LLVMAtomicOrderingAcquire as Acquire, LLVMAtomicOrderingAcquireRelease as AcquireRelease,
    LLVMAtomicOrderingMonotonic as Relaxed, LLVMAtomicOrderingRelease as Release,
    LLVMAtomicOrderingSequentiallyConsistent as Sequential,
};
use crate::llvm::{AtomicOp, Builder, Module, Opcode, Type, Value, address_space};

const SCOPES: [(&str, &str); 6] = [
    ("singlethread", "singlethread"),
    ("wavefront", "block"),
    ("workgroup", "block"),
    ("cluster", "device"),
    ("agent", "device"),
    ("", ""),
];

pub fn run(module: &Module) {
    for atomic in module.instructions().into_iter().filter(|it| it.is_atomic()) {
        let Some(&(_, scope)) = SCOPES.iter().find(|(amd, _)| has_scope(atomic, amd)) else {
            continue;
        };
        let is_shared =
            |pointer: Value| pointer.ty().address_space() == Some(address_space::SHARED);
        // Only its own block can see a relaxed access to shared memory.
        let is_local = !atomic.is(Opcode::LLVMAtomicCmpXchg)
            && atomic.accessed_pointer().is_some_and(is_shared)
            && atomic.ordering() == Relaxed;
        let scope = if is_local || scope == "singlethread" { "block" } else { scope };
        if atomic.is(Opcode::LLVMFence) && has_scope(atomic, "singlethread") {
            atomic.erase();
            continue;
        }
        atomic.set_scope(scope);
        if atomic.is(Opcode::LLVMAtomicRMW) {
            order_with_fences(atomic, scope);
            if scope.is_empty() && !is_shared(atomic.operand(0)) {
                widen_to_system(atomic);
            }
        }
    }
}

fn order_with_fences(update: Value, scope: &str) {
    let ordering = update.ordering();
    if matches!(ordering, Release | AcquireRelease | Sequential) {
        let strength = if ordering == Sequential { Sequential } else { Release };
        Builder::before(update).fence(strength).set_scope(scope);
    }
    if matches!(ordering, Acquire | AcquireRelease | Sequential) {
        let next = update.next_instruction().expect("a block ends with a branch");
        Builder::before(next).fence(Acquire).set_scope(scope);
    }
    update.set_ordering(Relaxed);
}

/// What this leaves alone becomes a compare-and-swap loop, which keeps its scope.
fn widen_to_system(update: Value) {
    use AtomicOp::*;
    let (ty, operation) = (update.ty(), update.atomic_op());
    let (bits, register) = match ty {
        _ if ty == Type::int(32) => (32, 'r'),
        _ if ty == Type::int(64) || ty.is_pointer() => (64, 'l'),
        _ if ty == Type::float() => (32, 'f'),
        _ if ty == Type::double() => (64, 'd'),
        _ => return,
    };
    let instruction = match operation {
        LLVMAtomicRMWBinOpXchg => "exch.b",
        LLVMAtomicRMWBinOpAdd | LLVMAtomicRMWBinOpSub => "add.u",
        LLVMAtomicRMWBinOpFAdd => "add.f",
        LLVMAtomicRMWBinOpAnd => "and.b",
        LLVMAtomicRMWBinOpOr => "or.b",
        LLVMAtomicRMWBinOpXor => "xor.b",
        LLVMAtomicRMWBinOpMax => "max.s",
        LLVMAtomicRMWBinOpMin => "min.s",
        LLVMAtomicRMWBinOpUMax => "max.u",
        LLVMAtomicRMWBinOpUMin => "min.u",
        LLVMAtomicRMWBinOpUIncWrap if bits == 32 => "inc.u",
        LLVMAtomicRMWBinOpUDecWrap if bits == 32 => "dec.u",
        _ => return,
    };
    let builder = Builder::before(update);
    let address = builder.cast_address_space(update.operand(0), address_space::FLAT);
    let value = match operation {
        LLVMAtomicRMWBinOpSub => builder.sub(ty.zero(), update.operand(1)),
        _ => update.operand(1),
    };
    let text = format!("atom.relaxed.sys.{instruction}{bits} $0, [$1], $2;");
    let constraints = format!("={register},l,{register},~{{memory}}");
    update.replace_with(builder.assembly(&text, &constraints, ty, &[address, value]));
}
