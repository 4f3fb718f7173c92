//! The shape of an instruction's result, from the shapes of its operands.
//!
//! Every rule splits each operand into a high part, which joins the base, and a low part. The
//! instruction applied to the high parts gives the result's base, at run time and once for each
//! class. Applied to the low parts, it gives the result's offsets, now. Addition allows any split;
//! bitwise operations, shifts and widening allow one at the base's alignment; and everything
//! allows the split that has no low part.

use super::shape::Linear;
use crate::llvm::{IntPredicate, Layout, Opcode, Type, Value};

/// The instructions that have a rule of their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    ShiftLeft,
    ShiftRight {
        signed: bool,
    },
    And,
    Or,
    Xor,
    Divide {
        signed: bool,
    },
    Remainder {
        signed: bool,
    },
    Least {
        signed: bool,
    },
    Greatest {
        signed: bool,
    },
    Extend {
        signed: bool,
    },
    /// Keeps the value, or its low bits. An offset into shared or private memory is small, so
    /// making it a full address counts too.
    Move,
    Compare(IntPredicate),
    Select,
    Other,
}

impl Operation {
    pub fn of(instruction: Value) -> Self {
        use Opcode::*;
        let Some(opcode) = instruction.opcode() else { return Self::Other };
        let is_counted = |ty: Type| ty.is_pointer() || (ty.is_int() && ty.int_bits() <= 64);
        let inputs =
            if opcode == LLVMCall { instruction.arguments() } else { instruction.operands() };
        if !is_counted(instruction.ty()) || !inputs.iter().all(|input| is_counted(input.ty())) {
            return Self::Other;
        }
        match opcode {
            LLVMAdd | LLVMGetElementPtr => Self::Add,
            LLVMOr if instruction.is_disjoint_or() => Self::Add,
            LLVMSub => Self::Subtract,
            LLVMMul => Self::Multiply,
            LLVMShl => Self::ShiftLeft,
            LLVMLShr | LLVMAShr => Self::ShiftRight { signed: opcode == LLVMAShr },
            LLVMAnd => Self::And,
            LLVMOr => Self::Or,
            LLVMXor => Self::Xor,
            LLVMUDiv | LLVMSDiv => Self::Divide { signed: opcode == LLVMSDiv },
            LLVMURem | LLVMSRem => Self::Remainder { signed: opcode == LLVMSRem },
            LLVMZExt | LLVMSExt => Self::Extend { signed: opcode == LLVMSExt },
            LLVMTrunc | LLVMFreeze | LLVMAddrSpaceCast => Self::Move,
            LLVMPtrToInt | LLVMIntToPtr if inputs[0].ty().address_space() == Some(0) => Self::Move,
            LLVMIntToPtr if inputs[0].ty() == Type::int(64) => Self::Move,
            LLVMICmp => Self::Compare(instruction.int_predicate()),
            LLVMSelect => Self::Select,
            LLVMCall => {
                match instruction.callee_name().unwrap_or_default().split('.').collect::<Vec<_>>()[..]
                {
                    ["llvm", name @ ("smin" | "umin"), _] => Self::Least { signed: name == "smin" },
                    ["llvm", name @ ("smax" | "umax"), _] => {
                        Self::Greatest { signed: name == "smax" }
                    }
                    _ => Self::Other,
                }
            }
            _ => Self::Other,
        }
    }

    /// On sign-extended inputs of `bits` bits. The result is not yet cut to its own width.
    fn evaluate(self, inputs: &[i64], bits: u32) -> i64 {
        let read = |index: usize, signed: bool| match signed {
            true => i128::from(inputs[index]),
            false => i128::from(inputs[index]) & ((1 << bits) - 1),
        };
        let count = || inputs[1] as u32 % bits;
        match self {
            Self::Add => inputs[0].wrapping_add(inputs[1]),
            Self::Subtract => inputs[0].wrapping_sub(inputs[1]),
            Self::Multiply => inputs[0].wrapping_mul(inputs[1]),
            Self::ShiftLeft => inputs[0] << count(),
            Self::ShiftRight { signed } => (read(0, signed) >> count()) as i64,
            Self::And => inputs[0] & inputs[1],
            Self::Or => inputs[0] | inputs[1],
            Self::Xor => inputs[0] ^ inputs[1],
            Self::Divide { signed } => {
                read(0, signed).checked_div(read(1, signed)).unwrap_or(0) as i64
            }
            Self::Remainder { signed } => {
                read(0, signed).checked_rem(read(1, signed)).unwrap_or(0) as i64
            }
            Self::Least { signed } => read(0, signed).min(read(1, signed)) as i64,
            Self::Greatest { signed } => read(0, signed).max(read(1, signed)) as i64,
            Self::Extend { signed } => read(0, signed) as i64,
            Self::Move => inputs[0],
            Self::Select => inputs[if inputs[0] != 0 { 1 } else { 2 }],
            Self::Compare(predicate) => {
                use IntPredicate::*;
                let signed = matches!(predicate, LLVMIntSLT | LLVMIntSLE | LLVMIntSGT | LLVMIntSGE);
                let order = read(0, signed).cmp(&read(1, signed));
                i64::from(match predicate {
                    LLVMIntEQ => order.is_eq(),
                    LLVMIntNE => order.is_ne(),
                    LLVMIntULT | LLVMIntSLT => order.is_lt(),
                    LLVMIntULE | LLVMIntSLE => order.is_le(),
                    LLVMIntUGT | LLVMIntSGT => order.is_gt(),
                    LLVMIntUGE | LLVMIntSGE => order.is_ge(),
                })
            }
            Self::Other => unreachable!("only operations with a rule are evaluated"),
        }
    }
}

pub fn sign_extend(value: i64, bits: u32) -> i64 {
    (value << (64 - bits)) >> (64 - bits)
}

/// A result's shape, and how to compute its bases.
#[derive(Clone, Debug, PartialEq)]
pub struct Derivation {
    pub result: Linear,
    /// For each class of the result and each operand, the part of its offset that joins its base.
    pub highs: Vec<Vec<i64>>,
    /// Whether the bases are values that the instruction really has in some lane.
    pub is_plain: bool,
}

impl Derivation {
    fn new(
        result: Linear,
        operands: usize,
        high: impl Fn(usize, usize) -> i64,
        is_plain: bool,
    ) -> Self {
        let of_class = |&lane: &usize| (0..operands).map(|index| high(index, lane)).collect();
        Self { highs: result.leaders().iter().map(of_class).collect(), result, is_plain }
    }

    pub fn of(instruction: Value, operands: &[&Linear], layout: Layout) -> Self {
        let operation = Operation::of(instruction);
        if operation == Operation::Other {
            let lanes = operands.iter().map(|operand| operand.distinct_lanes()).max().unwrap_or(1);
            let key = |lane| operands.iter().map(|operand| operand.place(lane)).collect::<Vec<_>>();
            return Self::new(
                Linear::flat(lanes, key),
                operands.len(),
                |index, lane| operands[index].offset(lane),
                true,
            );
        }
        let rule = Rule::new(instruction, operation, operands, layout);
        if operands.iter().all(|operand| operand.is_constant()) && !rule.gives_address {
            let value = |lane| rule.evaluate(|index| operands[index].offset(lane));
            let result = Linear::single(rule.lanes, value, Linear::ZERO_BASE);
            return Self::new(result, 0, |_, _| 0, true);
        }
        if let (Operation::Select, [condition, yes, no]) = (operation, operands)
            && !(yes.is_flat() && no.is_flat())
        {
            return Self::of_choice(condition, yes.join(no), operands);
        }
        rule.apply(rule.best_split())
    }

    /// A select between values that both fit the shape `joined` only has to choose the bases.
    fn of_choice(condition: &Linear, joined: Linear, operands: &[&Linear]) -> Self {
        let lanes = condition.distinct_lanes().max(joined.distinct_lanes());
        let key = |lane| (condition.place(lane), joined.class(lane));
        let result = Linear::new(lanes, key, |lane| joined.offset(lane), joined.zeros);
        let low = |index, lane| if index == 0 { 0 } else { joined.offset(lane) };
        Self::new(
            result,
            3,
            |index, lane| operands[index].offset(lane).wrapping_sub(low(index, lane)),
            false,
        )
    }
}

fn high(offset: i64, low_bits: u32) -> i64 {
    offset & (-1_i64).checked_shl(low_bits).unwrap_or(0)
}

struct Rule<'a> {
    operation: Operation,
    operands: &'a [&'a Linear],
    lanes: usize,
    input_bits: u32,
    result_bits: u32,
    /// A full address is never a constant, nor known to be aligned.
    gives_address: bool,
    takes_address: bool,
}

impl<'a> Rule<'a> {
    fn new(
        instruction: Value,
        operation: Operation,
        operands: &'a [&'a Linear],
        layout: Layout,
    ) -> Self {
        let is_address = |ty: Type| ty.is_pointer() && layout.bits(ty) == 64;
        Self {
            operation,
            operands,
            lanes: operands.iter().map(|operand| operand.distinct_lanes()).max().unwrap_or(1),
            input_bits: layout.bits(instruction.operand(0).ty()),
            result_bits: layout.bits(instruction.ty()),
            gives_address: is_address(instruction.ty()),
            takes_address: is_address(instruction.operand(0).ty()),
        }
    }

    fn evaluate(&self, input: impl Fn(usize) -> i64) -> i64 {
        let inputs: [i64; 3] =
            std::array::from_fn(|at| if at < self.operands.len() { input(at) } else { 0 });
        sign_extend(self.operation.evaluate(&inputs, self.input_bits), self.result_bits)
    }

    fn best_split(&self) -> Vec<u32> {
        let Self { operands, operation, .. } = *self;
        let plain = vec![0; operands.len()];
        if operands.iter().all(|operand| operand.is_flat()) {
            return plain;
        }
        let is_constant = |index: usize| operands[index].as_constant().is_some();
        let aligned =
            operands.iter().map(|operand| operand.zeros).fold(self.input_bits - 1, u32::min);
        match operation {
            Operation::Add | Operation::Subtract | Operation::Move => vec![64; operands.len()],
            Operation::Multiply | Operation::ShiftLeft if is_constant(1) => vec![64, 0],
            Operation::Multiply if is_constant(0) => vec![0, 64],
            Operation::ShiftRight { .. } if is_constant(1) => vec![aligned, 0],
            Operation::And | Operation::Or | Operation::Xor | Operation::Extend { .. } => {
                vec![aligned; operands.len()]
            }
            Operation::Compare(predicate) => {
                vec![self.bits_below_comparison(predicate, aligned); 2]
            }
            _ => plain,
        }
    }

    /// `x < 64` does not depend on the six low bits of `x`, and neither does `x > 63`.
    fn bits_below_comparison(&self, predicate: IntPredicate, aligned: u32) -> u32 {
        use IntPredicate::*;
        let bound = self.operands[1];
        let unused = |lane| match predicate {
            LLVMIntULT | LLVMIntSLT | LLVMIntUGE | LLVMIntSGE => {
                bound.offset(lane).trailing_zeros()
            }
            LLVMIntULE | LLVMIntSLE | LLVMIntUGT | LLVMIntSGT => bound.offset(lane).trailing_ones(),
            LLVMIntEQ | LLVMIntNE => 0,
        };
        (0..self.lanes).map(unused).fold(aligned, u32::min)
    }

    fn apply(&self, low_bits: Vec<u32>) -> Derivation {
        let Self { operands, operation, lanes, .. } = *self;
        let high_of = |index: usize, lane| high(operands[index].offset(lane), low_bits[index]);
        let is_factor = |index: usize| {
            use Operation::*;
            low_bits[index] == 0 && matches!(operation, Multiply | ShiftLeft | ShiftRight { .. })
        };
        let has_low_part =
            low_bits.iter().any(|&bits| bits > 0) && !matches!(operation, Operation::Compare(_));
        let offset = |lane| match has_low_part {
            true => self.evaluate(|index| {
                let whole = operands[index].offset(lane);
                if is_factor(index) { whole } else { whole.wrapping_sub(high_of(index, lane)) }
            }),
            false => 0,
        };
        let key = |lane| -> [(usize, i64); 3] {
            std::array::from_fn(|index| match operands.get(index) {
                Some(operand) => (operand.class(lane), high_of(index, lane)),
                None => (0, 0),
            })
        };
        let zeros_of = |index: usize| {
            (0..lanes)
                .map(|lane| high_of(index, lane).trailing_zeros())
                .fold(operands[index].zeros, u32::min)
        };
        let is_masked_off = |mask: usize| {
            let kept = |lane| high(high_of(mask, lane), zeros_of(1 - mask));
            operands[mask].is_constant() && (0..lanes).all(|lane| kept(lane) == 0)
        };
        let count = || operands[1].as_constant().map(|count| count as u32 % self.input_bits);
        let zeros = match operation {
            _ if self.gives_address || self.takes_address => 0,
            Operation::And if is_masked_off(0) || is_masked_off(1) => Linear::ZERO_BASE,
            Operation::And => zeros_of(0).max(zeros_of(1)),
            Operation::Multiply => zeros_of(0) + zeros_of(1),
            Operation::ShiftLeft => zeros_of(0) + count().unwrap_or(0),
            Operation::ShiftRight { .. } => {
                count().map_or(0, |count| zeros_of(0).saturating_sub(count))
            }
            Operation::Extend { .. } | Operation::Move => zeros_of(0),
            Operation::Select => zeros_of(1).min(zeros_of(2)),
            Operation::Divide { .. } | Operation::Compare(_) | Operation::Other => 0,
            _ => zeros_of(0).min(zeros_of(1)),
        };
        let zeros = if zeros >= self.result_bits { Linear::ZERO_BASE } else { zeros };
        Derivation::new(
            Linear::new(lanes, key, offset, zeros),
            operands.len(),
            high_of,
            low_bits.iter().all(|&bits| bits == 0),
        )
    }
}
