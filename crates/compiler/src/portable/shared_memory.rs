//! Lays out the `__shared__` variables that a kernel can reach.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::uses::{globals_in, reachable_functions};
use crate::llvm::{Function, Layout, Value, address_space};

pub struct SharedMemory {
    /// Each variable of fixed size, with its offset.
    pub fixed: Vec<(Value, u64)>,
    /// The `extern __shared__` arrays, which all start where dynamic shared memory does.
    pub dynamic: Vec<Value>,
    pub static_bytes: u64,
}

impl SharedMemory {
    pub fn of(kernel: Function, layout: Layout) -> Self {
        let mut seen = HashSet::new();
        let (dynamic, mut fixed): (Vec<Value>, Vec<Value>) = reachable_functions(&[kernel])
            .into_iter()
            .flat_map(Function::instructions)
            .flat_map(Value::operands)
            .flat_map(globals_in)
            .filter(|global| global.ty().address_space() == Some(address_space::SHARED))
            .filter(|&global| seen.insert(global))
            .partition(|global| global.is_declaration());
        let alignment =
            |global: Value| global.alignment().max(layout.alignment(global.value_type()));
        fixed.sort_by_key(|&global| Reverse(alignment(global)));
        let mut static_bytes = 0_u64;
        let place = |global: Value| {
            let offset = static_bytes.next_multiple_of(alignment(global).into());
            static_bytes = offset + layout.size(global.value_type());
            (global, offset)
        };
        let fixed = fixed.into_iter().map(place).collect();
        Self { fixed, dynamic, static_bytes }
    }
}
