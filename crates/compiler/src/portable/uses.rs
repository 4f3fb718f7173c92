//! What a piece of code refers to.

use std::collections::HashSet;

use crate::llvm::{Function, Layout, Value};

/// The global variables that a constant is, or is made from.
pub fn globals_in(value: Value) -> Vec<Value> {
    if value.is_global_variable() {
        vec![value]
    } else if value.is_compound_constant() {
        value.operands().into_iter().flat_map(globals_in).collect()
    } else {
        Vec::new()
    }
}

/// The functions that `function` calls directly, once for each call.
pub fn callees(function: Function) -> Vec<Function> {
    function.instructions().into_iter().filter_map(Value::callee).collect()
}

/// `starts` and everything that they may call, declarations included.
pub fn reachable_functions(starts: &[Function]) -> Vec<Function> {
    let mut seen = HashSet::new();
    let mut found: Vec<Function> =
        starts.iter().copied().filter(|&start| seen.insert(start)).collect();
    let mut visited = 0;
    while let Some(&function) = found.get(visited) {
        found.extend(callees(function).into_iter().filter(|&callee| seen.insert(callee)));
        visited += 1;
    }
    found
}

pub fn is_recursive(function: Function) -> bool {
    reachable_functions(&callees(function)).contains(&function)
}

/// What a `getelementptr` adds: constant bytes, and each other index with the bytes that it counts.
pub fn gep_terms(gep: Value, layout: Layout) -> (i64, Vec<(Value, i64)>) {
    let mut ty = gep.gep_source_type().array(0);
    let (mut constant, mut terms) = (0_i64, Vec::new());
    for index in gep.operands().into_iter().skip(1) {
        if ty.is_struct() {
            let field = index.as_int().expect("fields are named by constants") as usize;
            constant = constant.wrapping_add(layout.member_offset(ty, field) as i64);
            ty = ty.member(field);
            continue;
        }
        ty = ty.member(0);
        let scale = layout.size(ty) as i64;
        match index.as_int() {
            Some(count) => constant = constant.wrapping_add(count.wrapping_mul(scale)),
            None => terms.push((index, scale)),
        }
    }
    (constant, terms)
}
