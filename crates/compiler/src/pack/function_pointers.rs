//! Replaces function addresses with numbers, and indirect calls with switches.
//!
//! A pointer that one kernel stores must mean the same to another that was compiled apart, for
//! another block shape or as another PTX module. A number does, and it also leaves a call graph
//! that is known, so that virtual calls can be inlined and vectorised.
//!
//! Ensures: every call is direct or inline assembly, and calls are the only uses of functions.

use std::collections::HashMap;

use crate::llvm::{Builder, Function, Linkage, Module, Opcode, Type, Value};

/// Aligned, since the low bit of a pointer to a member function says "virtual".
const SPACING: i64 = 16;
const FIRST_NUMBER: i64 = 0x100;

pub fn run(module: &Module) {
    let mut numbered = Vec::new();
    for function in module.functions() {
        let is_plain_call = |user: &Value| {
            user.callee() == Some(function) && user.called_type() == function.value_type()
        };
        let (calls, others): (Vec<Value>, Vec<Value>) =
            function.users().into_iter().partition(is_plain_call);
        if others.is_empty() && calls.iter().all(|call| !call.arguments().contains(&function)) {
            continue;
        }
        let number = FIRST_NUMBER + SPACING * numbered.len() as i64;
        // A virtual table casts its entries, and not every back end can cast a number.
        let is_cast = |user: &&Value| user.is_constant() && user.is(Opcode::LLVMAddrSpaceCast);
        for cast in others.iter().filter(is_cast) {
            cast.replace_uses(Value::i64(number).constant_to_pointer(cast.ty()));
        }
        function.replace_uses(Value::i64(number).constant_to_pointer(function.ty()));
        calls.iter().for_each(|call| call.set_operand(call.operand_count() - 1, *function));
        numbered.push((number, function));
    }
    let mut dispatchers = HashMap::new();
    for call in module.instructions().into_iter().filter(|call| call.is(Opcode::LLVMCall)) {
        if call.callee().is_none() && !call.called_value().is_inline_assembly() {
            let signature = call.called_type();
            let dispatcher = *dispatchers
                .entry(signature)
                .or_insert_with(|| define_dispatcher(module, signature, &numbered));
            let builder = Builder::before(call);
            let number = builder.cast(Opcode::LLVMPtrToInt, call.called_value(), Type::int(64));
            call.replace_with(builder.call(dispatcher, &[call.arguments(), vec![number]].concat()));
        }
    }
}

/// A function that takes a number after the arguments of `signature`, and makes that call.
fn define_dispatcher(module: &Module, signature: Type, numbered: &[(i64, Function)]) -> Function {
    let parameters = [signature.parameters(), vec![Type::int(64)]].concat();
    let dispatcher =
        module.add_function("rosehip.dispatch", Type::function(signature.result(), &parameters));
    dispatcher.set_linkage(Linkage::LLVMInternalLinkage);
    dispatcher.add_attributes(&["convergent", "nounwind"]);
    let mut arguments = dispatcher.parameters();
    let number = arguments.pop().expect("the number is a parameter");
    let entry = dispatcher.add_block();
    let builder = Builder::at_end(entry);
    let mut cases = Vec::new();
    for &(number, function) in numbered {
        if function.value_type() == signature && !function.is_kernel() && !function.is_declaration()
        {
            builder.go_to(dispatcher.add_block());
            builder.ret(Some(builder.call(function, &arguments)));
            cases.push((number, builder.block()));
        }
    }
    let invalid = dispatcher.add_block();
    builder.go_to(invalid);
    builder.intrinsic("llvm.trap", &[], &[]);
    builder.unreachable();
    builder.go_to(entry);
    builder.switch(number, invalid, &cases);
    dispatcher
}
