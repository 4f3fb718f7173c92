//! Estimates the cycles that one thread takes in a gang, to compare gangs by.

use std::collections::HashSet;

use super::gang::Gang;
use super::shape::{Linear, Shape};
use super::shapes::Shapes;
use crate::llvm::{Layout, Opcode, Value, address_space};

const SCALAR: f64 = 0.25;
const VECTOR: f64 = 0.5;
const CACHE_LINE: f64 = 1.0;
/// For each further stretch of global memory, which the prefetchers must find and follow.
const STREAM: f64 = 4.0;
/// For each lane.
const GATHER: f64 = 2.5;
/// Fetching a counter that every worker updates.
const CONTENTION: f64 = 200.0;
const MISPREDICTION: f64 = 5.0;

/// The guess at how often a loop goes round.
const ITERATIONS: f64 = 16.0;
/// The share of lanes that still work in a loop which they leave at different times.
const OCCUPANCY: f64 = 0.6;

/// `wide` has the shapes of some gang of many lanes, which tell what depends on the thread.
pub fn cycles_per_thread(shapes: &Shapes, gang: Gang, wide: &Shapes, layout: Layout) -> f64 {
    let flow = &shapes.flow;
    let of_block = |block: usize| {
        let mut cycles: f64 = flow.blocks[block]
            .instructions()
            .into_iter()
            .map(|it| of_instruction(it, shapes, gang, layout))
            .sum();
        let innermost = flow.loops_around(block).next_back();
        let is_exit = innermost
            .is_some_and(|around| flow.successors[block].iter().any(|&to| !around.contains(to)));
        if gang.lanes() == 1 && wide.is_erratic(block) && !is_exit {
            cycles += MISPREDICTION;
        }
        if gang.lanes() > 1 && innermost.is_some_and(|around| wide.is_erratic(around.latch)) {
            cycles /= OCCUPANCY;
        }
        cycles * ITERATIONS.powi(flow.loops_around(block).count() as i32)
    };
    let threads = gang.occupied_lanes().unwrap_or(gang.lanes());
    (0..flow.blocks.len()).map(of_block).sum::<f64>() / threads as f64
}

fn of_instruction(instruction: Value, shapes: &Shapes, gang: Gang, layout: Layout) -> f64 {
    let linear = |value| {
        shapes.shape(value).linear().or(shapes.hope(value).map(|hope| &hope.shape)).cloned()
    };
    if let Some(pointer) = instruction.accessed_pointer() {
        let moved =
            if instruction.is(Opcode::LLVMStore) { instruction.operand(0) } else { instruction };
        let bytes = layout.stored_size(moved.ty());
        let scattered = gang.lanes() as f64 * GATHER;
        let is_global = !matches!(
            pointer.ty().address_space(),
            Some(address_space::SHARED | address_space::PRIVATE)
        );
        if instruction.is(Opcode::LLVMAtomicRMW)
            && instruction.is_used()
            && is_global
            && shapes.shape(pointer).is_uniform()
        {
            return CONTENTION;
        }
        return linear(pointer).map_or(scattered, |address| {
            of_access(&address, gang, bytes, is_global).min(scattered)
        });
    }
    if instruction.ty().is_void() || instruction.is(Opcode::LLVMPHI) {
        return SCALAR;
    }
    match linear(instruction) {
        Some(linear) if linear.is_constant() => 0.0,
        Some(linear) => SCALAR * linear.class_count() as f64,
        None => {
            VECTOR * gang.parts as f64 * layout.stored_size(instruction.ty()).div_ceil(4) as f64
        }
    }
}

fn of_access(address: &Linear, gang: Gang, bytes: u64, is_global: bool) -> f64 {
    if address.is_flat() {
        return VECTOR * address.class_count() as f64;
    }
    let lines_of = |lane| {
        let (class, offset) = address.place(lane);
        (offset >> 6..=offset.saturating_add(bytes as i64 - 1) >> 6).map(move |line| (class, line))
    };
    let lines: HashSet<(usize, i64)> = (0..gang.lanes()).flat_map(lines_of).collect();
    let streams = lines
        .iter()
        .filter(|&&(class, line)| is_global && !lines.contains(&(class, line - 1)))
        .count();
    CACHE_LINE * lines.len().max(gang.parts) as f64 + STREAM * streams.saturating_sub(1) as f64
}

/// The instructions that are repeated for each part.
pub fn vector_instructions(shapes: &Shapes) -> usize {
    let count = |instruction: Value| match instruction.accessed_pointer() {
        Some(pointer) if pointer.ty().address_space() == Some(address_space::SHARED) => 1,
        // With its prefetch, its mask and its fallback.
        Some(pointer) if !shapes.shape(pointer).is_uniform() => 6,
        _ => {
            usize::from(!instruction.ty().is_void() && shapes.shape(instruction) == Shape::Varying)
        }
    };
    shapes.flow.instructions().map(count).sum()
}
