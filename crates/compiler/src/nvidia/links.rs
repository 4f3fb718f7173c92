//! Makes the kernel find variables and the mailbox in a table that the device fills in.
//!
//! The table is in the constant bank, where an entry costs no more than an immediate operand.
//! Variables are first asked for through a placeholder, since the table must not exist while
//! `constant_space` runs.

use rosehip_object::Variable;
use rosehip_object::nvidia::{
    FIRST_VARIABLE_LINK, LINKS_SYMBOL, LOCKS_LINK, MAILBOX_LINK, MAILBOX_SYMBOL, PRINTS_SYMBOL,
};

use super::lock_step;
use crate::llvm::{Builder, Module, Type, Value, address_space};
use crate::portable::variable_table;

const VARIABLE: &str = "rosehip.variable";

/// Half of the constant bank. A longer table goes in global memory.
const MOST_CONSTANT_LINKS: u64 = 4096;

pub fn request_variables(module: &Module, variables: &[Variable]) {
    variable_table::run(module, variables, |builder, index| {
        let pointer = Type::pointer_in(address_space::GLOBAL);
        builder.call_named(VARIABLE, pointer, &[Value::i32(index as i64)])
    });
}

pub fn run(module: &Module, variables: &[Variable]) {
    let mut requests: Vec<(Value, u64, Option<&Variable>)> = Vec::new();
    for (name, link) in
        [("__rosehip_mailbox", MAILBOX_LINK), ("__rosehip_mailbox_locks", LOCKS_LINK)]
    {
        requests.extend(module.calls_to(name).into_iter().map(|call| (call, link.into(), None)));
    }
    // Of the two users of the mailbox, only `printf` gathers its warp.
    let prints = !module.calls_to(lock_step::COMPANY).is_empty();
    for (symbol, is_wanted) in [(MAILBOX_SYMBOL, !requests.is_empty()), (PRINTS_SYMBOL, prints)] {
        if is_wanted {
            export(module, symbol, Type::int(8), address_space::GLOBAL);
        }
    }
    for call in module.calls_to(VARIABLE) {
        let index = call.operand(0).as_int().expect("the index is a constant") as usize;
        requests.push((call, u64::from(FIRST_VARIABLE_LINK) + index as u64, variables.get(index)));
    }
    let Some(last) = requests.iter().map(|&(_, link, _)| link).max() else { return };
    let space =
        if last < MOST_CONSTANT_LINKS { address_space::CONSTANT } else { address_space::GLOBAL };
    let table = export(module, LINKS_SYMBOL, Type::int(64).array(last + 1), space);
    for (call, link, variable) in requests {
        let builder = Builder::before(call);
        let entry = builder.offset(table, 8 * link as i64);
        let address = builder.load_invariant(Type::pointer_in(address_space::GLOBAL), entry);
        if let Some(variable) = variable.filter(|variable| variable.size > 0) {
            address.set_metadata("noundef", None, &[]);
            address.set_metadata("align", None, &[Value::i64(variable.alignment.into())]);
            address.set_metadata("dereferenceable", None, &[Value::i64(variable.size as i64)]);
        }
        let space = call.ty().address_space().expect("an address is a pointer");
        call.replace_with(builder.cast_address_space(address, space));
    }
}

fn export(module: &Module, name: &str, ty: Type, space: u32) -> Value {
    let global = module.add_global(name, ty, space);
    global.set_initializer(Some(ty.zero()));
    global.set_externally_initialized();
    global.set_alignment(8);
    global
}
