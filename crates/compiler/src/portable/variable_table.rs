//! Makes code find the module's variables at run time.
//!
//! Ensures: no variable of `variables` is left in the module.

use rosehip_object::Variable;

use super::expand_constants;
use crate::llvm::{Builder, Module, Value};

/// `address` builds the address of the variable with that index, in any address space.
pub fn run(module: &Module, variables: &[Variable], address: impl Fn(&Builder, usize) -> Value) {
    expand_constants::run(module);
    for (index, variable) in variables.iter().enumerate() {
        let Some(global) = module.global(&variable.name) else { continue };
        let space = global.ty().address_space().expect("a global is a pointer");
        let users: Vec<Value> =
            global.users().into_iter().filter(|it| it.is_instruction()).collect();
        for function in module.definitions() {
            let mut here =
                users.iter().filter(|user| user.block().function() == function).peekable();
            if here.peek().is_some() {
                let builder = Builder::at_start(function.entry());
                let found = builder.cast_address_space(address(&builder, index), space);
                here.for_each(|user| user.replace_operand(global, found));
            }
        }
        global.replace_uses(global.ty().poison());
        global.erase_global();
    }
}
