//! Takes the device variables out of the bitcode, for the runtime to allocate.
//!
//! Ensures: each variable is an external declaration. Constants stay, to be copied into every
//! kernel that uses them, unless they point to a variable or a variable points to them.

use std::collections::{HashMap, HashSet};

use rosehip_object::Variable;

use super::initial_value::InitialValue;
use crate::CompileError;
use crate::llvm::{Linkage, Module, Value, address_space};
use crate::portable::uses::globals_in;

pub fn run(module: &Module) -> Result<Vec<Variable>, CompileError> {
    let globals = find(module)?;
    let indices: HashMap<Value, u32> = globals.iter().copied().zip(0..).collect();
    let layout = module.layout();
    let mut variables = Vec::new();
    for &global in &globals {
        let ty = global.value_type();
        let initializer = global.initializer().expect("variables are definitions");
        let InitialValue { bytes, relocations } = InitialValue::of(initializer, layout, &indices)?;
        global.set_initializer(None);
        global.set_linkage(Linkage::LLVMExternalLinkage);
        if global.name().is_empty() {
            global.set_name("rosehip.unnamed");
        }
        variables.push(Variable {
            name: global.name(),
            size: layout.size(ty),
            alignment: global.alignment().max(layout.alignment(ty)),
            is_constant: global.ty().address_space() == Some(address_space::CONSTANT),
            initial: bytes,
            relocations,
        });
    }
    Ok(variables)
}

fn find(module: &Module) -> Result<Vec<Value>, CompileError> {
    let mut globals = module.globals();
    globals.retain(|global| global.ty().address_space() != Some(address_space::SHARED));
    if globals.iter().any(|global| global.name().starts_with("llvm.global_")) {
        return Err(CompileError::unsupported("a device variable with a constructor", None));
    }
    if let Some(missing) = globals.iter().find(|global| global.is_declaration()) {
        return Err(CompileError::Undefined(missing.name()));
    }
    let can_change = |global: &Value| !global.is_read_only() || global.is_externally_initialized();
    let mut variables: HashSet<Value> = globals.iter().copied().filter(can_change).collect();
    let pointers: Vec<(Value, Value)> = globals
        .iter()
        .flat_map(|&from| {
            from.initializer().into_iter().flat_map(globals_in).map(move |to| (from, to))
        })
        .collect();
    loop {
        let known = variables.len();
        for (from, to) in &pointers {
            if variables.contains(from) || variables.contains(to) {
                variables.extend([from, to]);
            }
        }
        if variables.len() == known {
            globals.retain(|global| variables.contains(global));
            return Ok(globals);
        }
    }
}
