//! Finds the shape of every value in a function, and with it the branches that divide a gang.
//!
//! Shapes start as simple as they could be and only grow more general, until nothing changes.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::derive::{Derivation, Operation};
use super::gang::Gang;
use super::hopes::{self, Ground, Hope};
use super::memory_map::MemoryMap;
use super::schedule::Schedule;
use super::shape::{Linear, Shape};
use crate::cpu::builtin::{Builtin, constant_argument};
use crate::flow::Flow;
use crate::llvm::{Function, Opcode, Value, address_space};

pub struct Shapes {
    pub flow: Rc<Flow>,
    pub schedule: Schedule,
    /// `None` stands for a whole block, across which only what is uniform is known.
    gang: Option<Gang>,
    map: MemoryMap,
    arguments: Shape,
    shapes: HashMap<Value, Shape>,
    hopes: HashMap<Value, Hope>,
    divergent: Vec<bool>,
}

/// The values that an instruction computes with.
pub fn inputs(instruction: Value) -> Vec<Value> {
    match instruction.opcode() {
        Some(Opcode::LLVMCall) => instruction.arguments(),
        Some(Opcode::LLVMBr) => instruction.condition().into_iter().collect(),
        _ => instruction.operands(),
    }
}

impl Shapes {
    pub fn of(function: Function, flow: &Rc<Flow>, gang: Option<Gang>, map: &MemoryMap) -> Self {
        let has_one_lane = gang.is_some_and(|gang| gang.lanes() == 1);
        let mut shapes = Self {
            flow: flow.clone(),
            schedule: Schedule::new(flow, &[0], &[], |_| false),
            gang,
            map: map.clone(),
            arguments: if function.is_kernel() || has_one_lane {
                Shape::uniform()
            } else {
                Shape::Varying
            },
            shapes: HashMap::new(),
            hopes: HashMap::new(),
            divergent: vec![false; flow.blocks.len()],
        };
        while shapes.sweep() {}
        shapes.hopes = hopes::find(&shapes, map.layout);
        shapes
    }

    /// Says whether anything changed.
    fn sweep(&mut self) -> bool {
        let mut changed = HashSet::new();
        let is_first = self.shapes.is_empty();
        let mut has_new_divergence = false;
        for instruction in self.flow.clone().instructions() {
            if let Some(condition) = instruction.condition() {
                let divergent = &mut self.divergent[self.flow.block_of(instruction)];
                if !*divergent && condition.is_instruction() | condition.is_argument() {
                    let is_uniform =
                        self.shapes.get(&condition).unwrap_or(&self.arguments).is_uniform();
                    *divergent = !is_uniform;
                    has_new_divergence |= !is_uniform;
                }
            }
            let is_stale = is_first
                || instruction.is(Opcode::LLVMPHI)
                || instruction.operands().iter().any(|operand| changed.contains(operand));
            if is_stale && !instruction.ty().is_void() {
                let shape = self.find(instruction);
                if self.shapes.insert(instruction, shape.clone()) != Some(shape) {
                    changed.insert(instruction);
                }
            }
        }
        if has_new_divergence {
            self.schedule = Schedule::new(&self.flow, &[0], &[], |block| self.divergent[block]);
        }
        has_new_divergence || !changed.is_empty()
    }

    pub fn shape(&self, value: Value) -> Shape {
        if value.is_instruction() {
            return self.shapes[&value].clone();
        }
        let known =
            value.as_int().or(self.map.shared_offsets.get(&value).map(|&offset| offset as i64));
        match known {
            Some(constant) => Linear::constant(constant).into(),
            None if value.is_argument() => self.arguments.clone(),
            None => Shape::uniform(),
        }
    }

    pub fn is_divergent(&self, block: usize) -> bool {
        self.divergent[block]
    }

    /// Whether the branch that ends `block` divides the lanes as a rule, and not just at an edge.
    pub fn is_erratic(&self, block: usize) -> bool {
        let condition = self.flow.blocks[block].terminator().condition();
        self.divergent[block]
            && condition.is_some_and(|condition| super::Test::of(condition, self).is_none())
    }

    /// The object of known size, and that size, that `access` stays within.
    pub fn object_of(&self, access: Value) -> Option<(Value, u64)> {
        let object = access.accessed_pointer()?.underlying_pointer();
        match Builtin::of(object) {
            Some(Builtin::Variable) => Some((object, constant_argument(object, 1) as u64)),
            _ if object.is_global_variable() && !object.is_declaration() => {
                Some((object, self.map.layout.size(object.value_type())))
            }
            _ => None,
        }
    }

    fn lanes(&self) -> usize {
        self.gang.map_or(1, Gang::lanes)
    }

    /// Gives up on a shape with so many bases that vectors would be cheaper.
    fn affordable(&self, value: Value, linear: Linear) -> Shape {
        let is_data = value.ty().leaves().iter().any(|leaf| leaf.is_float());
        let most = match self.gang {
            Some(gang) if value.is(Opcode::LLVMLoad) && !is_data => gang.parts,
            Some(gang) if !is_data => (gang.lanes() / 4).max(1),
            _ => 1,
        };
        (linear.class_count() <= most).then_some(linear).into()
    }

    fn find(&self, instruction: Value) -> Shape {
        if let Some(builtin) = Builtin::of(instruction) {
            return self.of_builtin(builtin, instruction);
        }
        match instruction.opcode() {
            Some(Opcode::LLVMPHI) => self.of_phi(instruction),
            Some(Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg) => self.unrelated(),
            Some(Opcode::LLVMCall)
                if instruction.callee().is_some_and(|it| !it.is_declaration()) =>
            {
                self.unrelated()
            }
            Some(Opcode::LLVMLoad)
                if self.gang.is_none() && is_changed_from_outside(instruction) =>
            {
                Shape::Varying
            }
            _ => self.linear_inputs(instruction).map_or(Shape::Varying, |operands| {
                let operands: Vec<&Linear> = operands.iter().map(Rc::as_ref).collect();
                self.judge(
                    instruction,
                    &operands,
                    Derivation::of(instruction, &operands, self.map.layout),
                )
            }),
        }
    }

    /// The shape to use for a value derived from `operands`. Where that would tear neighbouring
    /// lanes apart and a hope might not, it is left varying.
    pub fn judge(&self, instruction: Value, operands: &[&Linear], derived: Derivation) -> Shape {
        use Operation::*;
        let (result, before) =
            (&derived.result, operands.iter().map(|it| it.class_count()).max().unwrap_or(1));
        let has_short_runs = || {
            (1..result.distinct_lanes())
                .filter(|&lane| result.class(lane) != result.class(lane - 1))
                .count()
                > self.lanes() / 4
        };
        let is_torn = result.class_count() > 2 * before
            && match Operation::of(instruction) {
                Extend { .. } => !derived.is_plain || has_short_runs(),
                // These may make a transposed address, whose classes are columns.
                Add | Subtract | Multiply | ShiftLeft | Move => false,
                _ => has_short_runs(),
            };
        if is_torn { Shape::Varying } else { self.affordable(instruction, derived.result) }
    }

    /// A value that each lane gets for itself.
    fn unrelated(&self) -> Shape {
        if self.gang.is_some_and(|gang| gang.lanes() == 1) {
            Shape::uniform()
        } else {
            Shape::Varying
        }
    }

    fn linear_inputs(&self, instruction: Value) -> Option<Vec<Rc<Linear>>> {
        inputs(instruction).into_iter().map(|input| self.shape(input).linear().cloned()).collect()
    }

    /// How to compute an ordinary instruction whose operands are all linear.
    pub fn derivation(&self, instruction: Value) -> Option<Derivation> {
        let operands = self.linear_inputs(instruction)?;
        Some(Derivation::of(
            instruction,
            &operands.iter().map(Rc::as_ref).collect::<Vec<_>>(),
            self.map.layout,
        ))
    }

    fn of_phi(&self, phi: Value) -> Shape {
        let block = self.flow.block_of(phi);
        if self.flow.predecessors[block].iter().any(|&from| self.schedule.mixes(from, block)) {
            return Shape::Varying;
        }
        let is_known = |value: &Value| {
            !value.is_undefined() && (!value.is_instruction() || self.shapes.contains_key(value))
        };
        let incoming = phi.operands().into_iter().filter(is_known).map(|value| self.shape(value));
        let joined = self.shapes.get(&phi).cloned().into_iter().chain(incoming).reduce(
            |known, other| match (known.linear(), other.linear()) {
                (Some(known), Some(other)) => self.affordable(phi, known.join(other)),
                _ => Shape::Varying,
            },
        );
        joined.unwrap_or_else(Shape::uniform)
    }

    fn of_builtin(&self, builtin: Builtin, call: Value) -> Shape {
        use Builtin::*;
        let argument = |index| constant_argument(call, index);
        let Some(gang) = self.gang else {
            let is_uniform = matches!(
                builtin,
                BlockId
                    | BlockDim
                    | GridDim
                    | GangLanes
                    | DynamicSharedBytes
                    | CooperativeState
                    | Variable
                    | Barrier
            );
            return if is_uniform { Shape::uniform() } else { Shape::Varying };
        };
        let each_warp = || Linear::flat(self.lanes(), |lane| lane / gang.warp_size).into();
        match builtin {
            ThreadId => gang.thread_id(argument(0) as usize),
            ThreadRank => gang.thread_rank(),
            BlockId => gang.block_id(argument(0) as usize),
            GangLanes => Linear::constant(gang.lanes() as i64).into(),
            Private => Linear::single(gang.lanes(), |lane| lane as i64 * argument(2), 0).into(),
            Ballot => each_warp(),
            Shuffle => match self.shape(call.operand(0)).linear() {
                Some(index)
                    if (0..gang.lanes()).all(|lane| {
                        index.place(lane) == index.place(lane - lane % gang.warp_size)
                    }) =>
                {
                    each_warp()
                }
                _ => Shape::Varying,
            },
            IsShared | IsPrivate | Allocate | Print => self.unrelated(),
            _ => Shape::uniform(),
        }
    }

    pub fn hope(&self, value: Value) -> Option<&Hope> {
        self.hopes.get(&value)
    }

    /// Everything that the emitter reads for `instruction`: its inputs, and what it looks through
    /// them to.
    pub fn needs(&self, instruction: Value) -> Vec<Value> {
        let mut needed = inputs(instruction);
        needed.extend(self.object_of(instruction).map(|(object, _)| object));
        let mut hopeful: Vec<Value> = instruction.accessed_pointer().into_iter().collect();
        let mut seen = HashSet::new();
        while let Some(value) = hopeful.pop() {
            match self.hopes.get(&value) {
                _ if !seen.insert(value) => {}
                None => needed.push(value),
                Some(hope) => {
                    hopeful.extend(inputs(value));
                    if let Ground::Agreed(test) = &hope.ground {
                        needed.extend(test.values());
                    }
                }
            }
        }
        if let Some(test) =
            instruction.condition().and_then(|condition| super::Test::of(condition, self))
        {
            needed.extend(test.values());
        }
        needed
    }
}

/// Whether two gangs of one block may read different values at one address.
fn is_changed_from_outside(load: Value) -> bool {
    (load.is_atomic() || load.is_volatile())
        && load.operand(0).ty().address_space() != Some(address_space::SHARED)
}
