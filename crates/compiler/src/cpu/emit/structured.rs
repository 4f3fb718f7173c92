//! Instructions that take structs and short vectors apart or put them together. A gang holds such
//! a value leaf by leaf, so most of these cost nothing.

use super::Emitter;
use super::arithmetic::Scope;
use super::values::lower;
use crate::llvm::{Opcode, Type, Value};

/// The leaves that `path` names within `ty`.
fn leaf_range(mut ty: Type, path: &[u32]) -> std::ops::Range<usize> {
    let mut start = 0;
    for &index in path {
        start +=
            (0..index as usize).map(|earlier| ty.member(earlier).leaves().len()).sum::<usize>();
        ty = ty.member(index as usize);
    }
    start..start + ty.leaves().len()
}

impl Emitter<'_> {
    /// `None` if `instruction` is of another kind.
    pub fn rearrange(
        &self,
        instruction: Value,
        operands: &[Vec<Value>],
        scope: Scope,
    ) -> Option<Vec<Value>> {
        let builder = &self.builder;
        let path = || leaf_range(instruction.operand(0).ty(), &instruction.member_path());
        let pick = |index: Value, element: usize, yes, no| {
            let is_chosen = builder.equal(index, index.ty().constant(element as i64));
            if is_chosen.is_constant() {
                self.blend(is_chosen, yes, no)
            } else {
                builder.select(is_chosen, yes, no)
            }
        };
        Some(match instruction.opcode()? {
            Opcode::LLVMExtractValue => operands[0][path()].to_vec(),
            Opcode::LLVMInsertValue => {
                let mut leaves = operands[0].clone();
                leaves[path()].copy_from_slice(&operands[1]);
                leaves
            }
            Opcode::LLVMExtractElement => {
                let later = operands[0].iter().enumerate().skip(1);
                vec![later.fold(operands[0][0], |chosen, (element, &leaf)| {
                    pick(operands[1][0], element, leaf, chosen)
                })]
            }
            Opcode::LLVMInsertElement => {
                let leaves = operands[0].iter().enumerate();
                leaves
                    .map(|(element, &leaf)| pick(operands[2][0], element, operands[1][0], leaf))
                    .collect()
            }
            Opcode::LLVMShuffleVector => {
                let sources = operands.concat();
                instruction
                    .shuffle_mask()
                    .into_iter()
                    .map(|source| sources[source.unwrap_or(0)])
                    .collect()
            }
            Opcode::LLVMBitCast => self.reinterpret(&operands[0], instruction.ty(), scope),
            _ => return None,
        })
    }

    /// Reads the bits of `leaves`, lowest first, as the leaves of `ty`.
    fn reinterpret(&self, leaves: &[Value], ty: Type, scope: Scope) -> Vec<Value> {
        let (builder, layout) = (&self.builder, self.unit.plan.map.layout);
        let target = self.scoped(ty.scalar(), scope);
        let (from_bits, to_bits) =
            (layout.bits(leaves[0].ty().scalar()), layout.bits(lower(ty.scalar())));
        if from_bits == to_bits {
            return leaves.iter().map(|&leaf| builder.bitcast(leaf, target)).collect();
        }
        let integer = |bits| target.with_scalar(Type::int(bits));
        let wide = integer(from_bits.max(to_bits));
        let of_leaf = |index: u32| {
            let start = index * to_bits;
            let pieces = (start / from_bits..(start + to_bits).div_ceil(from_bits)).map(|source| {
                let bits = builder
                    .resize(builder.bitcast(leaves[source as usize], integer(from_bits)), wide);
                let shift = i64::from(source * from_bits) - i64::from(start);
                if shift < 0 {
                    builder.lshr(bits, wide.constant(-shift))
                } else {
                    builder.shl(bits, wide.constant(shift))
                }
            });
            let joined =
                pieces.reduce(|one, other| builder.or(one, other)).expect("a leaf has bits");
            builder.bitcast(builder.resize(joined, integer(to_bits)), target)
        };
        (0..ty.leaves().len() as u32).map(of_leaf).collect()
    }
}
