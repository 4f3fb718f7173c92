//! Where things are, for turning types and shared variables into numbers.

use std::collections::HashMap;

use crate::llvm::{Function, Layout, Value};
use crate::portable::shared_memory::SharedMemory;

#[derive(Clone)]
pub struct MemoryMap {
    /// Of the scalar code, in which shared and private pointers are 32-bit offsets.
    pub layout: Layout,
    pub shared_offsets: HashMap<Value, u64>,
    /// Where dynamic shared memory starts.
    pub static_shared_bytes: u64,
}

impl MemoryMap {
    /// Enough for the widest vector, and for any alignment that shared memory is declared with.
    pub const SHARED_ALIGNMENT: u64 = 256;

    /// Each array starts a vector of its own.
    pub fn of(kernel: Function, layout: Layout) -> Self {
        let shared = SharedMemory::of(kernel, layout);
        let mut end = 0_u64;
        let mut shared_offsets = HashMap::new();
        for (variable, _) in shared.fixed {
            let offset = end.next_multiple_of(u64::from(variable.alignment()).max(128));
            end = offset + layout.size(variable.value_type());
            shared_offsets.insert(variable, offset);
        }
        let static_shared_bytes = end.next_multiple_of(Self::SHARED_ALIGNMENT);
        shared_offsets.extend(shared.dynamic.into_iter().map(|array| (array, static_shared_bytes)));
        Self { layout, shared_offsets, static_shared_bytes }
    }
}
