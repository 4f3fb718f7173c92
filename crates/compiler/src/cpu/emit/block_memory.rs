//! Lays out a block's memory: what the emitter asks for, then static and dynamic shared memory.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use crate::cpu::analysis::MemoryMap;
use crate::llvm::{Builder, Module, Type, Value};

/// Stands for the offset of shared memory until everything before it is placed.
const PLACEHOLDER: &str = "rosehip.shared_start";

const ALIGNMENT: u64 = 64;

/// What a piece of block memory is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// The private memory of a function.
    Frame(Value),
    /// A leaf of a value that crosses a barrier.
    Saved(Value, usize),
    /// The lanes that have not finished.
    Survivors,
    /// The table of atomic updates that have yet to be applied.
    Deferred,
}

#[derive(Default)]
pub struct BlockMemory {
    end: Cell<u64>,
    offsets: RefCell<HashMap<Purpose, u64>>,
}

impl BlockMemory {
    /// The offset of the `bytes` for `purpose`, the same each time.
    pub fn reserve(&self, purpose: Purpose, bytes: u64) -> u64 {
        *self.offsets.borrow_mut().entry(purpose).or_insert_with(|| {
            let offset = self.end.get().next_multiple_of(ALIGNMENT);
            self.end.set(offset + bytes);
            offset
        })
    }

    pub fn shared_start(&self, builder: &Builder) -> Value {
        builder.call_named(PLACEHOLDER, Type::int(32), &[])
    }

    /// Gives the size of everything before shared memory.
    pub fn finish(self, module: &Module) -> u64 {
        let bytes = self.end.get().next_multiple_of(MemoryMap::SHARED_ALIGNMENT);
        module
            .calls_to(PLACEHOLDER)
            .into_iter()
            .for_each(|call| call.replace_with(Value::i32(bytes as i64)));
        bytes
    }
}
