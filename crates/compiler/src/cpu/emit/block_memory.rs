//! Lays out a block's memory: static shared memory, what the emitter asks for, then dynamic shared
//! memory.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use crate::llvm::{Builder, Module, Type, Value};

/// Stands for the offset of dynamic shared memory until everything before it is placed.
const PLACEHOLDER: &str = "rosehip.dynamic_shared_offset";

const ALIGNMENT: u64 = 64;

/// The greatest alignment that dynamic shared memory is declared with in practice.
const DYNAMIC_ALIGNMENT: u64 = 256;

/// What a piece of block memory is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// The private memory of a function.
    Frame(Value),
    /// A leaf of a value that crosses a barrier.
    Saved(Value, usize),
    /// The lanes that have not finished.
    Survivors,
}

pub struct BlockMemory {
    end: Cell<u64>,
    offsets: RefCell<HashMap<Purpose, u64>>,
}

impl BlockMemory {
    pub fn new(static_shared_bytes: u64) -> Self {
        Self { end: Cell::new(static_shared_bytes), offsets: RefCell::default() }
    }

    /// The offset of the `bytes` for `purpose`, the same each time.
    pub fn reserve(&self, purpose: Purpose, bytes: u64) -> u64 {
        *self.offsets.borrow_mut().entry(purpose).or_insert_with(|| {
            let offset = self.end.get().next_multiple_of(ALIGNMENT);
            self.end.set(offset + bytes);
            offset
        })
    }

    pub fn dynamic_shared_offset(&self, builder: &Builder) -> Value {
        builder.call_named(PLACEHOLDER, Type::int(32), &[])
    }

    /// Gives the size of everything before dynamic shared memory.
    pub fn finish(self, module: &Module) -> u64 {
        let bytes = self.end.get().next_multiple_of(DYNAMIC_ALIGNMENT);
        module
            .calls_to(PLACEHOLDER)
            .into_iter()
            .for_each(|call| call.replace_with(Value::i32(bytes as i64)));
        bytes
    }
}
