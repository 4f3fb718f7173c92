//! Runs one instruction for a gang: once for each class if its result is linear, else for each part.

use super::Emitter;
use super::arithmetic::Scope;
use super::values::{Held, lower};
use crate::CompileError;
use crate::cpu::analysis::{Derivation, Shape, inputs};
use crate::cpu::builtin::Builtin;
use crate::llvm::{Opcode, Ordering, Value};

/// From a list for each piece to a list for each leaf.
pub fn by_leaf(shape: &Shape, pieces: &[Vec<Value>]) -> Vec<Held> {
    (0..pieces[0].len())
        .map(|leaf| Held::new(shape, pieces.iter().map(|piece| piece[leaf]).collect()))
        .collect()
}

impl Emitter<'_> {
    pub fn instruction(&mut self, instruction: Value) -> Result<(), CompileError> {
        self.builder.locate_at(instruction);
        self.current = instruction;
        let leaves = self.compute(instruction)?;
        if !instruction.ty().is_void() {
            self.define(instruction, leaves);
        }
        Ok(())
    }

    pub fn compute(&self, instruction: Value) -> Result<Vec<Held>, CompileError> {
        if let Some(builtin) = Builtin::of(instruction) {
            return Ok(self.builtin(builtin, instruction));
        }
        let is_block_copy =
            || instruction.callee_name().is_some_and(|name| name.starts_with("llvm.mem"));
        Ok(match instruction.opcode().expect("instructions have opcodes") {
            Opcode::LLVMLoad => self.load(instruction),
            Opcode::LLVMStore => self.store(instruction),
            Opcode::LLVMAtomicRMW => self.atomic_update(instruction),
            Opcode::LLVMAtomicCmpXchg => self.compare_exchange(instruction),
            Opcode::LLVMFence => {
                if !instruction.has_scope("singlethread") {
                    self.builder.fence(instruction.ordering());
                }
                Vec::new()
            }
            _ if is_block_copy() => self.block_copy(instruction),
            _ if instruction.callee().is_some_and(|callee| !callee.is_declaration()) => {
                self.call(instruction)
            }
            _ => self.pure(instruction)?,
        })
    }

    /// Keeps LLVM from moving memory accesses across this point.
    pub fn compiler_fence(&self) {
        self.builder
            .fence(Ordering::LLVMAtomicOrderingSequentiallyConsistent)
            .set_scope("singlethread");
    }

    fn pure(&self, instruction: Value) -> Result<Vec<Held>, CompileError> {
        if instruction.ty().is_void() {
            return Err(CompileError::unsupported(format!("`{instruction:?}`"), Some(instruction)));
        }
        let operands: Vec<Vec<Held>> =
            inputs(instruction).into_iter().map(|input| self.get(input)).collect();
        if self.shapes.shape(instruction) != Shape::Varying {
            let derivation =
                self.shapes.derivation(instruction).expect("a linear result has linear operands");
            return self.derive(instruction, &derivation, &operands);
        }
        self.apply_to_parts(instruction, &operands)
    }

    pub fn apply_to_parts(
        &self,
        instruction: Value,
        operands: &[Vec<Held>],
    ) -> Result<Vec<Held>, CompileError> {
        // A scalar base lets a gather use it as one, and a scalar condition needs no mask.
        let takes_scalar = instruction.is(Opcode::LLVMSelect)
            || (instruction.is(Opcode::LLVMGetElementPtr) && lower(instruction.ty()).is_pointer());
        let of_part = |part| {
            let vectors =
                |leaves: &Vec<Held>| leaves.iter().map(|leaf| self.vector(leaf, part)).collect();
            let mut values: Vec<Vec<Value>> = operands.iter().map(vectors).collect();
            if takes_scalar && let [first] = &operands[0][..] {
                values[0][0] = self.scalar_of_part(first, part).unwrap_or(values[0][0]);
            }
            self.apply(instruction, &values, Scope::Part(part))
        };
        let parts: Result<Vec<_>, _> = (0..self.gang.parts).map(of_part).collect();
        Ok(by_leaf(&Shape::Varying, &parts?))
    }

    /// Computes the bases of a result whose operands are all linear.
    pub fn derive(
        &self,
        instruction: Value,
        derivation: &Derivation,
        operands: &[Vec<Held>],
    ) -> Result<Vec<Held>, CompileError> {
        let shape = Shape::from(derivation.result.clone());
        if derivation.result.is_constant() {
            return Ok(vec![Held::new(&shape, vec![lower(instruction.ty()).zero()])]);
        }
        let scope = match derivation.is_plain {
            true if derivation.result.is_uniform()
                && operands.iter().flatten().all(Held::is_uniform) =>
            {
                Scope::Uniform
            }
            true => Scope::Class,
            false => Scope::Base,
        };
        let of_class = |(&lane, highs): (&usize, &Vec<i64>)| {
            let high_part = |index: usize, leaf: &Held| match leaf {
                Held::Linear(linear, bases) => self.plus(bases[linear.class(lane)], highs[index]),
                Held::Vectors(_) => unreachable!("the operands are linear"),
            };
            let of_operand = |(index, leaves): (usize, &Vec<Held>)| {
                leaves.iter().map(|leaf| high_part(index, leaf)).collect()
            };
            self.apply(
                instruction,
                &operands.iter().enumerate().map(of_operand).collect::<Vec<_>>(),
                scope,
            )
        };
        let classes: Result<Vec<_>, _> =
            derivation.result.leaders().iter().zip(&derivation.highs).map(of_class).collect();
        Ok(by_leaf(&shape, &classes?))
    }
}
