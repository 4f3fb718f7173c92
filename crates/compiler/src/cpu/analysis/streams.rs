//! Finds the accesses that sweep through global memory once, and so can bypass or lead the caches.

use std::collections::{HashMap, HashSet};

use super::coherence::Test;
use super::shape::Shape;
use super::shapes::Shapes;
use crate::llvm::{Layout, Opcode, Value, address_space};

/// How much a kernel writes to an array that it never reads.
#[derive(Clone, Copy)]
pub struct Output {
    /// The argument that a grid-stride loop counts up to. Without one, each thread is an item.
    pub count: Option<Value>,
    pub bytes_each: u64,
}

#[derive(Default)]
pub struct Streams {
    outputs: HashMap<Value, Output>,
    /// The accesses whose next addresses, in this block or the following ones, lie just ahead.
    forward: HashSet<Value>,
}

fn array_of(access: Value) -> Option<Value> {
    let pointer = access.accessed_pointer()?;
    let is_global =
        matches!(pointer.ty().address_space(), Some(address_space::FLAT | address_space::GLOBAL));
    is_global.then(|| pointer.underlying_pointer())
}

impl Streams {
    pub fn of(shapes: &Shapes, layout: Layout) -> Self {
        let flow = &shapes.flow;
        let accesses: Vec<(Value, Value)> =
            flow.instructions().filter_map(|it| Some((it, array_of(it)?))).collect();
        // Streaming stores are not ordered with the others, which such a kernel might notice.
        let signals = accesses.iter().any(|(access, _)| access.is_atomic() || access.is_volatile())
            || flow
                .instructions()
                .any(|it| it.is(Opcode::LLVMFence) && !it.has_scope("singlethread"));
        let bytes_to = |array: Value| -> Option<u64> {
            let to_array = accesses.iter().filter(|(_, other)| *other == array);
            to_array
                .map(|(access, _)| {
                    access.is(Opcode::LLVMStore).then(|| layout.stored_size(access.operand(0).ty()))
                })
                .sum()
        };
        let mut streams = Self::default();
        for &(access, array) in &accesses {
            let loops: Vec<_> = flow.loops_around(flow.block_of(access)).collect();
            let test = loops.last().and_then(|around| {
                Test::of(flow.blocks[around.latch].terminator().condition()?, shapes)
            });
            let count = match (&loops[..], &test) {
                ([], _) => Some(None),
                ([_], Some(Test::Compare { bound, .. })) if bound.is_argument() => {
                    Some(Some(*bound))
                }
                _ => None,
            };
            let has_short_steps = || {
                let induction = flow.blocks[loops[0].header]
                    .phis()
                    .into_iter()
                    .filter(|&phi| shapes.shape(phi) != Shape::Varying);
                induction
                    .flat_map(Value::operands)
                    .any(|next| next.is(Opcode::LLVMAdd) && next.operand(1).is_constant())
            };
            if loops.is_empty() || (loops.len() == 1 && test.is_some() && has_short_steps()) {
                streams.forward.insert(access);
            }
            if let (Some(count), Some(bytes_each), false) = (count, bytes_to(array), signals) {
                streams.outputs.insert(access, Output { count, bytes_each });
            }
        }
        streams
    }

    pub fn output(&self, store: Value) -> Option<Output> {
        self.outputs.get(&store).copied()
    }

    pub fn moves_forward(&self, access: Value) -> bool {
        self.forward.contains(&access)
    }
}
