//! Turns each `printf` back into one call.
//!
//! Clang spreads a `printf` over a chain of calls that build a message for AMD's host. Both of our
//! devices want the format and an array of arguments.
//!
//! Requires: unoptimised bitcode, in which each link of a chain has the next as its only user.
//! Ensures: `i32 __rosehip_print(ptr format, ptr arguments, i32 count)`, with 64 bits an argument.

use crate::llvm::{Builder, Module, Opcode, Type, Value, address_space};

pub const PRINT: &str = "__rosehip_print";

pub fn run(module: &Module) {
    for begin in module.calls_to("__ockl_printf_begin") {
        let next = |link: &Value| {
            let is_link = |user: &Value| {
                user.callee_name().is_some_and(|name| name.starts_with("__ockl_printf_append_"))
            };
            link.users().into_iter().find(is_link)
        };
        let chain: Vec<Value> = std::iter::successors(Some(begin), next).collect();
        if let [_, format, arguments @ ..] = &chain[..] {
            let last = chain[chain.len() - 1];
            last.replace_uses(print(&Builder::before(last), format.operand(1), arguments));
            chain.iter().rev().for_each(|link| link.erase());
        }
    }
}

fn print(builder: &Builder, format: Value, links: &[Value]) -> Value {
    let word = Type::int(64);
    let words_of = |link: &Value| match link.operand(1).as_int() {
        Some(count) => link.arguments()[2..][..count as usize].to_vec(),
        None => vec![builder.cast(Opcode::LLVMPtrToInt, link.operand(1), word)],
    };
    let words: Vec<Value> = links.iter().flat_map(words_of).collect();
    let entry = builder.block().function().entry();
    let array = Builder::at_start(entry).alloca(word.array(words.len().max(1) as u64));
    let array = builder.cast_address_space(array, address_space::FLAT);
    for (index, &value) in words.iter().enumerate() {
        builder.store(value, builder.offset(array, 8 * index as i64));
    }
    let format = builder.cast_address_space(format, address_space::FLAT);
    let count = Value::i32(words.len() as i64);
    builder.resize_signed(builder.call_named(PRINT, Type::int(32), &[format, array, count]), word)
}
