//! Uses PTX's butterfly, up and down shuffles where they fit.
//!
//! Portable code computes each lane's source and reads from it. Where that computation depends only
//! on the lane, this evaluates it for all 32 and looks for an instruction with the same table.

use std::array;

use crate::llvm::{Builder, Module, Opcode, Value};

const LANES: u32 = 32;
const DEEPEST_EXPRESSION: u32 = 6;

#[derive(Clone, Copy)]
enum Mode {
    Butterfly,
    Down,
    Up,
}

pub fn run(module: &Module) {
    for shuffle in module.calls_to("llvm.nvvm.shfl.sync.idx.i32") {
        let sources: [_; LANES as usize] = array::from_fn(|lane| {
            let source = evaluate(shuffle.operand(2), lane as i64, DEEPEST_EXPRESSION)?;
            Some(source.as_int()? as u32 % LANES)
        });
        let fits = |&(mode, distance, width): &(Mode, u32, u32)| {
            (0..LANES)
                .all(|lane| sources[lane as usize] == Some(source(mode, distance, width, lane)))
        };
        let Some((mode, distance, width)) = candidates().find(fits) else { continue };
        let (name, bound) = match mode {
            Mode::Butterfly => ("llvm.nvvm.shfl.sync.bfly.i32", LANES - 1),
            Mode::Down => ("llvm.nvvm.shfl.sync.down.i32", LANES - 1),
            Mode::Up => ("llvm.nvvm.shfl.sync.up.i32", 0),
        };
        let [distance, segments] =
            [distance, (LANES - width) << 8 | bound].map(|it| Value::i32(it.into()));
        let arguments = [shuffle.operand(0), shuffle.operand(1), distance, segments];
        shuffle.replace_with(Builder::before(shuffle).intrinsic(name, &[], &arguments));
    }
}

fn candidates() -> impl Iterator<Item = (Mode, u32, u32)> {
    [Mode::Butterfly, Mode::Down, Mode::Up].into_iter().flat_map(|mode| {
        let widths = (1..=LANES.ilog2()).rev().map(|bits| 1 << bits);
        widths.flat_map(move |width| (1..width).map(move |distance| (mode, distance, width)))
    })
}

/// The lane that an instruction reads from. Past the end of its segment, a lane reads itself.
fn source(mode: Mode, distance: u32, width: u32, lane: u32) -> u32 {
    match mode {
        Mode::Butterfly => lane ^ distance,
        Mode::Down if lane % width + distance < width => lane + distance,
        Mode::Up if lane % width >= distance => lane - distance,
        Mode::Down | Mode::Up => lane,
    }
}

fn evaluate(value: Value, lane: i64, depth: u32) -> Option<Value> {
    use Opcode::*;
    if value.as_int().is_some() {
        return Some(value);
    }
    let operand = |index| evaluate(value.operand(index), lane, depth.checked_sub(1)?);
    let folder = Builder::detached();
    match value.opcode()? {
        LLVMCall if value.callee_name()? == "llvm.nvvm.read.ptx.sreg.laneid" => {
            Some(Value::i32(lane))
        }
        opcode @ (LLVMAdd | LLVMSub | LLVMAnd | LLVMOr | LLVMXor | LLVMShl | LLVMLShr) => {
            Some(folder.binary(opcode, operand(0)?, operand(1)?))
        }
        opcode @ (LLVMZExt | LLVMSExt | LLVMTrunc) => {
            Some(folder.cast(opcode, operand(0)?, value.ty()))
        }
        LLVMICmp => Some(folder.compare(value.int_predicate(), operand(0)?, operand(1)?)),
        LLVMSelect => operand(if operand(0)?.is_zero() { 2 } else { 1 }),
        _ => None,
    }
}
