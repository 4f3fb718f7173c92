//! Renders a constant as bytes and relocations.

use std::collections::HashMap;

use rosehip_object::Relocation;

use crate::CompileError;
use crate::llvm::{Builder, Layout, Opcode, Type, Value};
use crate::portable::uses::gep_terms;

#[derive(Default)]
pub struct InitialValue {
    /// Stops after the last member that is not zero.
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

impl InitialValue {
    /// `variables` numbers the globals that `constant` may point into.
    pub fn of(
        constant: Value,
        layout: Layout,
        variables: &HashMap<Value, u32>,
    ) -> Result<Self, CompileError> {
        let mut image = Self::default();
        let mut pending = vec![(0, constant)];
        while let Some((offset, constant)) = pending.pop() {
            let ty = constant.ty();
            if constant.is_zero() || constant.is_undefined() {
                continue;
            } else if let Some(bytes) = constant.as_bytes() {
                image.write(offset, &bytes);
            } else if ty.has_members() {
                let member =
                    |index| (offset + layout.member_offset(ty, index), constant.member(index));
                pending.extend((0..ty.member_count()).map(member));
            } else if ty.is_pointer() || constant.is_constant_expression() {
                let unsupported =
                    || CompileError::unsupported(format!("the initial value {constant:?}"), None);
                match split_address(constant, layout).ok_or_else(unsupported)? {
                    (None, number) => {
                        image.write(offset, &number.to_le_bytes()[..layout.size(ty) as usize]);
                    }
                    (Some(global), addend) => {
                        let variable = *variables.get(&global).ok_or_else(unsupported)?;
                        image.relocations.push(Relocation { offset, variable, addend });
                    }
                }
            } else {
                image.write(offset, &number_bytes(constant, layout));
            }
        }
        Ok(image)
    }

    fn write(&mut self, offset: u64, bytes: &[u8]) {
        let range = offset as usize..offset as usize + bytes.len();
        self.bytes.resize(self.bytes.len().max(range.end), 0);
        self.bytes[range].copy_from_slice(bytes);
    }
}

fn number_bytes(number: Value, layout: Layout) -> Vec<u8> {
    let folder = Builder::detached();
    let size = layout.stored_size(number.ty());
    let bits = folder.bitcast(number, Type::int(layout.bits(number.ty())));
    let byte = |index| {
        let shifted = folder.lshr(bits, bits.ty().constant(8 * index as i64));
        folder.resize(shifted, Type::int(8)).as_int().expect("numbers fold") as u8
    };
    (0..size).map(byte).collect()
}

/// A constant address as a global, if any, plus a number.
fn split_address(address: Value, layout: Layout) -> Option<(Option<Value>, i64)> {
    use Opcode::*;
    match address.opcode() {
        None if address.is_global_variable() => Some((Some(address), 0)),
        None if address.is_zero() => Some((None, 0)),
        None => Some((None, address.as_int()?)),
        Some(LLVMAddrSpaceCast | LLVMIntToPtr | LLVMPtrToInt) => {
            split_address(address.operand(0), layout)
        }
        Some(LLVMGetElementPtr) => {
            let (global, start) = split_address(address.operand(0), layout)?;
            let (offset, variable_terms) = gep_terms(address, layout);
            variable_terms.is_empty().then_some((global, start.wrapping_add(offset)))
        }
        Some(_) => None,
    }
}
