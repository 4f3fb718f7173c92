//! Replaces the AMD kernel with a PTX entry.
//!
//! A struct arrives by value instead of by reference into the constant address space. The address
//! of the cooperative state arrives as one more parameter, if the kernel asks for it.

use llvm_sys::LLVMCallConv::LLVMPTXKernelCallConv;
use rosehip_object::Kernel;
use rosehip_object::nvidia::entry_symbol;

use crate::llvm::{Builder, Function, Linkage, Module, Type, Value, address_space};

const KEPT_ATTRIBUTES: [&str; 2] = ["denormal-fp-math", "denormal-fp-math-f32"];
const LARGEST_BLOCK: u32 = 1024;

pub fn is_entry(function: Function) -> bool {
    function.calling_convention() == LLVMPTXKernelCallConv as u32
}

pub fn run(module: &Module, kernel: &Kernel) {
    let old = module.function(&kernel.name).expect("the kernel is in its module");
    let state_calls = module.calls_to("__rosehip_cooperative_state");
    let by_value = |index| old.parameter_type(index, "byref");
    let parameters = old.parameters().into_iter().enumerate();
    let types: Vec<Type> = parameters
        .clone()
        .map(|(index, old)| by_value(index).map_or(old.ty(), |_| Type::pointer()))
        .chain(state_calls.first().map(|_| Type::pointer_in(address_space::GLOBAL)))
        .collect();
    old.set_name("");
    let entry = module.add_function(&entry_symbol(kernel), Type::function(Type::void(), &types));
    entry.set_calling_convention(LLVMPTXKernelCallConv);
    entry.add_attributes(&["convergent", "mustprogress", "norecurse", "nounwind"]);
    entry.take_blocks(old);
    for key in KEPT_ATTRIBUTES {
        old.text_attribute(key).inspect(|value| entry.set_text_attribute(key, value));
    }
    // Without a bound the assembler picks its own number of registers, as it does for CUDA.
    if kernel.max_block_threads < LARGEST_BLOCK {
        entry.set_text_attribute("nvvm.maxntid", &kernel.max_block_threads.to_string());
    }

    let (builder, layout) = (Builder::at_start(entry.entry()), module.layout());
    for ((index, parameter), mut new) in parameters.zip(entry.parameters()) {
        for name in ["align", "noalias", "noundef", "signext", "zeroext"] {
            let number = old.parameter_number(index, name);
            number.inspect(|&number| entry.add_parameter_attribute(index, name, number));
        }
        if let Some(ty) = by_value(index) {
            entry.add_parameter_type(index, "byval", Type::int(8).array(layout.size(ty)));
            new = builder.cast_address_space(new, address_space::CONSTANT);
        }
        parameter.replace_uses(new);
    }
    if let Some(&state) = entry.parameters().get(old.parameters().len()) {
        supply_state(module, &builder, state, &state_calls);
    }
    old.erase();
}

/// Functions that were not inlined read the address from shared memory.
fn supply_state(module: &Module, at_entry: &Builder, state: Value, calls: &[Value]) {
    let state = at_entry.cast_address_space(state, address_space::FLAT);
    let mut relay = None;
    for &call in calls {
        if is_entry(call.block().function()) {
            call.replace_uses(state);
            continue;
        }
        let relay = *relay.get_or_insert_with(|| {
            let relay = module.add_global("rosehip_state", state.ty(), address_space::SHARED);
            relay.set_initializer(Some(state.ty().poison()));
            relay.set_linkage(Linkage::LLVMInternalLinkage);
            at_entry.store(state, relay);
            relay
        });
        call.replace_uses(Builder::before(call).load(state.ty(), relay));
    }
    calls.iter().for_each(|call| call.erase());
}
