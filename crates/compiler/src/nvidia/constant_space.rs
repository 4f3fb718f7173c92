//! Takes everything out of the constant address space.
//!
//! On AMD's hardware that is ordinary memory which the kernel only reads. In PTX the same number
//! names a bank of 64 KiB that belongs to one loaded module.
//!
//! Requires: the module still has AMD's data layout.
//! Ensures: such memory is reached through flat pointers, by loads that are marked invariant.

use std::collections::HashMap;

use crate::llvm::address_space::{CONSTANT, FLAT, GLOBAL};
use crate::llvm::{Builder, Linkage, Module, Opcode, Type, Value};
use crate::portable::expand_constants;

pub fn run(module: &Module) {
    for old in module.globals().into_iter().filter(|&global| is_constant_pointer(global)) {
        let new = module.add_global("", old.value_type(), GLOBAL);
        new.set_initializer(old.initializer());
        new.set_linkage(Linkage::LLVMPrivateLinkage);
        new.set_read_only(true);
        new.set_alignment(old.alignment());
        let name = old.name();
        old.replace_uses(new.constant_pointer_cast(old.ty()));
        old.erase_global();
        new.set_name(&name);
    }
    expand_constants::run(module);
    let mut flattened = Flattened::default();
    for user in module.instructions() {
        if !user.operands().into_iter().any(is_constant_pointer) {
            continue;
        }
        let name = user.callee_name().unwrap_or_default();
        if user.is(Opcode::LLVMAddrSpaceCast) {
            let space = user.ty().address_space().expect("a cast gives a pointer");
            let flat = flattened.get(user.operand(0));
            user.replace_uses(Builder::before(user).cast_address_space(flat, space));
        } else if name.starts_with("llvm.memcpy") || name.starts_with("llvm.memmove") {
            copy_from(flattened.get(user.operand(1)), user);
        } else if [Opcode::LLVMLoad, Opcode::LLVMICmp, Opcode::LLVMPtrToInt]
            .iter()
            .any(|&it| user.is(it))
        {
            for (index, operand) in user.operands().into_iter().enumerate() {
                user.set_operand(index, flattened.get(operand));
            }
            if user.is(Opcode::LLVMLoad) && !user.is_volatile() && !user.is_atomic() {
                user.set_metadata("invariant.load", None, &[]);
            }
        }
    }
}

fn is_constant_pointer(value: Value) -> bool {
    value.ty().address_space() == Some(CONSTANT)
}

fn copy_from(source: Value, old: Value) {
    let [destination, size, volatile] = [0, 2, 3].map(|index| old.operand(index));
    let overloads = [destination.ty(), source.ty(), size.ty()];
    let arguments = [destination, source, size, volatile];
    let new = Builder::before(old).intrinsic("llvm.memcpy", &overloads, &arguments);
    new.copy_call_attributes_from(old);
    old.erase();
}

/// The flat twin of each constant pointer. The originals are left to die.
#[derive(Default)]
struct Flattened(HashMap<Value, Value>);

impl Flattened {
    fn get(&mut self, pointer: Value) -> Value {
        if let Some(&flat) = self.0.get(&pointer) {
            return flat;
        }
        if pointer.is_constant() {
            return if pointer.is_undefined() {
                Type::pointer().poison()
            } else {
                Type::pointer().zero()
            };
        }
        let builder = match pointer.is_argument() {
            true => Builder::at_start(pointer.users()[0].block().function().entry()),
            false => {
                Builder::before(pointer.next_instruction().expect("a block ends with a branch"))
            }
        };
        let flat = match pointer.opcode() {
            Some(Opcode::LLVMAddrSpaceCast) => builder.cast_address_space(pointer.operand(0), FLAT),
            Some(Opcode::LLVMGetElementPtr) => {
                let base = self.get(pointer.operand(0));
                builder.gep(pointer.gep_source_type(), base, &pointer.operands()[1..])
            }
            Some(Opcode::LLVMSelect) => {
                let [yes, no] = [1, 2].map(|side| self.get(pointer.operand(side)));
                builder.select(pointer.operand(0), yes, no)
            }
            Some(Opcode::LLVMPHI) => {
                let phi = builder.phi(Type::pointer(), &[]);
                self.0.insert(pointer, phi);
                for (input, from) in pointer.incoming() {
                    phi.add_incoming(self.get(input), from);
                }
                phi
            }
            Some(Opcode::LLVMIntToPtr) => {
                builder.cast(Opcode::LLVMIntToPtr, pointer.operand(0), Type::pointer())
            }
            Some(Opcode::LLVMLoad) => {
                let address = pointer.operand(0);
                let address =
                    if is_constant_pointer(address) { self.get(address) } else { address };
                builder.load(Type::pointer(), address)
            }
            _ => builder.cast_address_space(pointer, FLAT),
        };
        self.0.insert(pointer, flat);
        flat
    }
}
