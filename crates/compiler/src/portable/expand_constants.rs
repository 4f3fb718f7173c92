//! Turns constant expressions into instructions.
//!
//! Ensures: an instruction mentions a global variable only as a direct operand, so that a later
//! pass can replace it with something that is not constant.

use std::collections::HashMap;

use super::uses::{gep_terms, globals_in};
use crate::llvm::{Builder, Layout, Module, Opcode, Type, Value};

pub fn run(module: &Module) {
    let layout = module.layout();
    for function in module.definitions() {
        let first = function.entry().instructions()[0];
        let mut expander =
            Expander { builder: Builder::before(first), layout, done: HashMap::new() };
        for instruction in function.instructions() {
            for (index, operand) in instruction.operands().into_iter().enumerate() {
                if needs_expanding(operand) {
                    instruction.set_operand(index, expander.expand(operand));
                }
            }
        }
    }
}

fn needs_expanding(value: Value) -> bool {
    value.is_constant_expression()
        || (value.is_compound_constant() && !globals_in(value).is_empty())
}

struct Expander {
    /// At the start of the function, which dominates every use.
    builder: Builder,
    layout: Layout,
    done: HashMap<Value, Value>,
}

impl Expander {
    fn expand(&mut self, constant: Value) -> Value {
        if !needs_expanding(constant) {
            return constant;
        }
        if let Some(&done) = self.done.get(&constant) {
            return done;
        }
        let operands: Vec<Value> =
            constant.operands().into_iter().map(|it| self.expand(it)).collect();
        let builder = &self.builder;
        // The builder would fold constants straight back, so build on a stand-in and swap it out.
        let seed = if constant.ty().has_members() { constant.ty().poison() } else { operands[0] };
        let stand_in = builder.freeze(seed);
        let result = match constant.opcode() {
            Some(Opcode::LLVMGetElementPtr) => {
                let bytes = Type::int(self.layout.bits(seed.ty()));
                builder.add_bytes(stand_in, bytes.constant(gep_terms(constant, self.layout).0))
            }
            Some(opcode) if operands.len() == 1 => builder.cast(opcode, stand_in, constant.ty()),
            Some(opcode) => builder.binary(opcode, stand_in, operands[1]),
            None => {
                operands.iter().enumerate().fold(stand_in, |whole, (index, &member)| {
                    match whole.ty().is_vector() {
                        true => builder.insert_element(whole, member, Value::i32(index as i64)),
                        false => builder.insert_value(whole, member, index),
                    }
                })
            }
        };
        stand_in.replace_with(seed);
        self.done.insert(constant, result);
        result
    }
}
