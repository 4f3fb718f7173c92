//! Chooses how many vectors make a gang.

use rosehip_object::Isa;

use super::gang::Gang;
use super::shape::Shape;
use super::shapes::Shapes;
use crate::llvm::{Opcode, Value};

/// The most vector instructions that are worth their compile time and their room in the caches.
const CODE_BUDGET: usize = 3000;

const MOST_PARTS: usize = 16;

/// Lanes of 32 bits in a vector.
pub fn vector_width(isa: Isa) -> usize {
    match isa {
        Isa::Baseline => 4,
        Isa::Avx2 => 8,
        Isa::Avx512 => 16,
    }
}

/// The number of parts that would suit a kernel, from its shapes in the trial gang `trial`.
pub fn preferred_parts(shapes: &Shapes, trial: Gang, isa: Isa, has_barriers: bool) -> usize {
    let flow = &shapes.flow;
    let is_vector = |value: Value| match value.is(Opcode::LLVMStore) {
        true => true,
        false => !value.ty().is_void() && shapes.shape(value) == Shape::Varying,
    };
    let size = flow.instructions().filter(|&instruction| is_vector(instruction)).count();
    let affordable = (CODE_BUDGET / size.max(1)).clamp(1, MOST_PARTS);
    let whole_block = trial.threads().map(|threads| threads.div_ceil(trial.width));
    if let Some(parts) = whole_block.filter(|&parts| has_barriers && parts <= affordable) {
        return parts;
    }
    let registers = if isa == Isa::Avx512 { 32 } else { 16 };
    let mut wanted = 4;
    for around in &flow.loops {
        let carried =
            flow.blocks[around.header].phis().into_iter().filter(|&phi| is_vector(phi)).count();
        let is_innermost =
            flow.loops.iter().all(|other| other == around || !around.contains(other.header));
        if is_innermost && carried > 0 && !around.blocks().any(|block| shapes.is_divergent(block)) {
            wanted = wanted.max(registers / 2 / carried);
        }
    }
    1 << wanted.min(affordable).ilog2()
}
