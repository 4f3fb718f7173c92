//! Makes stack slots flat pointers, the only kind that the back end lays out correctly.
//!
//! Requires: the module has NVPTX's data layout.

use crate::llvm::{Builder, Module, Opcode, Type, address_space};

pub fn run(module: &Module) {
    let slots = module.instructions().into_iter().filter(|it| it.is(Opcode::LLVMAlloca));
    for old in slots.filter(|slot| slot.ty() != Type::pointer()).collect::<Vec<_>>() {
        let builder = Builder::before(old);
        let slot = builder.array_alloca(old.allocated_type(), old.operand(0));
        slot.set_alignment(old.alignment());
        // A lifetime marker must name the slot itself.
        for marker in old.users() {
            let name = marker.callee_name().unwrap_or_default();
            if let Some(name) =
                name.strip_suffix(".p5").filter(|_| name.starts_with("llvm.lifetime."))
            {
                Builder::before(marker).intrinsic(name, &[slot.ty()], &[slot]);
                marker.erase();
            }
        }
        old.replace_with(builder.cast_address_space(slot, address_space::PRIVATE));
    }
}
