//! Which values outlive their basic block, and which outlive a barrier.

use std::collections::{HashMap, HashSet};

use super::shape::Shape;
use super::shapes::{Shapes, inputs};
use crate::cpu::builtin::Builtin;
use crate::llvm::{Opcode, Value, address_space};

/// The most vector instructions that are worth repeating to avoid saving one value.
const CHEAP_COST: usize = 4;

pub struct Liveness {
    pub crosses_blocks: HashSet<Value>,
    /// For each cut, what is needed after it, in program order.
    live_at_cut: HashMap<usize, Vec<Value>>,
    /// The cost of each value that follows from the thread's position and the kernel's arguments.
    costs: HashMap<Value, usize>,
}

impl Liveness {
    pub fn of(shapes: &Shapes, cuts: &[usize]) -> Self {
        let flow = &shapes.flow;
        let mut uses: HashMap<Value, Vec<usize>> = HashMap::new();
        for instruction in flow.instructions() {
            let needs = match instruction.is(Opcode::LLVMPHI) {
                true => instruction.incoming(),
                false => shapes
                    .needs(instruction)
                    .into_iter()
                    .map(|it| (it, instruction.block()))
                    .collect(),
            };
            for (value, block) in needs {
                if value.is_instruction() && value.block() != block {
                    uses.entry(value).or_default().extend(flow.position(block));
                }
            }
        }
        let mut live_at_cut: HashMap<usize, Vec<Value>> =
            cuts.iter().map(|&cut| (cut, Vec::new())).collect();
        let mut costs = HashMap::new();
        for value in flow.instructions().filter(|_| !cuts.is_empty()) {
            costs.extend(cost_to_repeat(value, shapes, &costs).map(|cost| (value, cost)));
            let mut pending = uses.get(&value).cloned().unwrap_or_default();
            let mut seen = HashSet::from([flow.block_of(value)]);
            while let Some(block) = pending.pop() {
                if seen.insert(block) {
                    live_at_cut.entry(block).and_modify(|live| live.push(value));
                    pending.extend(&flow.predecessors[block]);
                }
            }
        }
        Self { crosses_blocks: uses.into_keys().collect(), live_at_cut, costs }
    }

    fn is_repeated(&self, value: Value) -> bool {
        self.costs.get(&value).is_some_and(|&cost| cost <= CHEAP_COST)
    }

    /// What a gang keeps in memory across `cut`.
    pub fn saved_at(&self, cut: usize) -> impl Iterator<Item = Value> {
        self.live_at_cut[&cut].iter().copied().filter(|&value| !self.is_repeated(value))
    }

    /// What a gang computes again after `cut`.
    pub fn repeated_at(&self, cut: usize) -> impl Iterator<Item = Value> {
        self.live_at_cut[&cut].iter().copied().filter(|&value| self.is_repeated(value))
    }
}

fn cost_to_repeat(value: Value, shapes: &Shapes, costs: &HashMap<Value, usize>) -> Option<usize> {
    let is_repeatable = match value.opcode()? {
        _ if value.ty().is_void() => false,
        Opcode::LLVMPHI | Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg => false,
        Opcode::LLVMLoad => {
            value.operand(0).ty().address_space() == Some(address_space::CONSTANT)
                && shapes.shape(value).is_uniform()
        }
        Opcode::LLVMCall => {
            Builtin::of(value).map_or(value.callee()?.is_declaration(), Builtin::is_pure)
        }
        _ => true,
    };
    let of_input =
        |input: Value| if input.is_instruction() { costs.get(&input).copied() } else { Some(0) };
    let inputs: usize =
        is_repeatable.then(|| inputs(value).into_iter().map(of_input).sum::<Option<usize>>())??;
    let is_slow =
        [Opcode::LLVMUDiv, Opcode::LLVMSDiv, Opcode::LLVMURem, Opcode::LLVMSRem, Opcode::LLVMFDiv]
            .iter()
            .any(|&opcode| value.is(opcode) && !value.operand(1).is_constant());
    let own =
        if is_slow { CHEAP_COST + 1 } else { usize::from(shapes.shape(value) == Shape::Varying) };
    Some((inputs + own).min(CHEAP_COST + 1))
}
