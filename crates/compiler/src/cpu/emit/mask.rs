//! Sets of lanes.

use rosehip_object::Isa;

use super::Emitter;
use crate::cpu::analysis::Gang;
use crate::llvm::{IntPredicate, Type, Value};

#[derive(Clone)]
pub struct Mask {
    /// A vector of `i1` for each part.
    pub parts: Vec<Value>,
    /// Every lane's state, if the mask is a constant.
    known: Option<Vec<bool>>,
}

impl Mask {
    pub fn new(parts: Vec<Value>) -> Self {
        let lanes_of = |&part: &Value| {
            let lane = move |lane| {
                part.is_constant().then(|| part.member(lane).as_int())?.map(|bit| bit != 0)
            };
            (0..part.ty().member_count()).map(lane)
        };
        Self { known: parts.iter().flat_map(lanes_of).collect(), parts }
    }

    pub fn constant(gang: Gang, is_active: impl Fn(usize) -> bool) -> Self {
        let part = |part| {
            Value::vector(
                &gang.lanes_of(part).map(|lane| Value::bool(is_active(lane))).collect::<Vec<_>>(),
            )
        };
        Self::new((0..gang.parts).map(part).collect())
    }

    pub fn full(gang: Gang) -> Self {
        Self::constant(gang, |_| true)
    }

    pub fn is_known(&self) -> bool {
        self.known.is_some()
    }

    pub fn may_have(&self, lane: usize) -> bool {
        self.known.as_ref().is_none_or(|known| known[lane])
    }

    pub fn surely_has(&self, lane: usize) -> bool {
        self.known.as_ref().is_some_and(|known| known[lane])
    }
}

/// Whether `part` of a mask is the constant that has every lane.
pub fn is_full(part: Value) -> bool {
    part == part.ty().constant(-1)
}

/// Stack slots for a mask.
pub struct MaskVariable(Vec<Value>);

impl Emitter<'_> {
    /// The lanes of the current mask in which `condition` holds. It may be poison in the others.
    pub fn narrowed(&self, condition: &[Value]) -> Mask {
        let both = |(&mask, &condition): (&Value, &Value)| {
            self.blend(mask, condition, condition.ty().zero())
        };
        Mask::new(self.mask.parts.iter().zip(condition).map(both).collect())
    }

    pub fn blend(&self, mask: Value, active: Value, inactive: Value) -> Value {
        match mask {
            _ if is_full(mask) => active,
            _ if mask.is_zero() => inactive,
            _ => self.builder.select(mask, active, inactive),
        }
    }

    /// One bit for each lane of a part.
    pub fn part_bits(&self, part: Value) -> Value {
        self.builder.bitcast(part, Type::int(part.ty().member_count() as u32))
    }

    /// One bit for each lane of `parts`, of which there are at most 64.
    pub fn bits(&self, parts: &[Value]) -> Value {
        let builder = &self.builder;
        let placed = parts.iter().enumerate().map(|(index, &part)| {
            let bits = builder.resize(self.part_bits(part), Type::int(64));
            builder.shl(bits, Value::i64((index * self.gang.width) as i64))
        });
        placed.reduce(|bits, more| builder.or(bits, more)).expect("there is a part")
    }

    pub fn any(&self, parts: &[Value]) -> Value {
        let union = parts.iter().copied().reduce(|one, other| self.builder.or(one, other));
        union.map_or(Value::bool(false), |union| self.builder.is_nonzero(self.part_bits(union)))
    }

    pub fn all(&self, parts: &[Value]) -> Value {
        let missing: Vec<Value> = parts.iter().map(|&part| self.builder.not(part)).collect();
        self.builder.not(self.any(&missing))
    }

    /// Whether one of the lanes that `is_member` picks is active.
    pub fn any_active(&self, is_member: impl Fn(usize) -> bool) -> Value {
        let members = || (0..self.gang.lanes()).filter(|&lane| is_member(lane));
        // A block runs only if it has a lane.
        if members().any(|lane| self.mask.surely_has(lane))
            || members().count() == self.gang.lanes()
        {
            return Value::bool(true);
        }
        let parts = Mask::constant(self.gang, &is_member).parts.into_iter().zip(&self.mask.parts);
        let shared = parts.filter(|(members, _)| !members.is_zero());
        self.any(
            &shared.map(|(members, &active)| self.builder.and(members, active)).collect::<Vec<_>>(),
        )
    }

    pub fn count(&self, mask: &Mask) -> Value {
        let builder = &self.builder;
        mask.parts.iter().fold(Value::i32(0), |sum, &part| {
            let bits = builder.resize(self.part_bits(part), Type::int(32));
            builder.add(sum, builder.intrinsic("llvm.ctpop", &[bits.ty()], &[bits]))
        })
    }

    /// Without mask registers, a mask is best kept as wide as the data that it selects.
    pub fn new_mask_variable(&self) -> MaskVariable {
        let bits = if self.unit.plan.isa == Isa::Avx512 { 1 } else { 32 };
        MaskVariable(
            (0..self.gang.parts)
                .map(|_| self.allocas.alloca(Type::int(bits).vector(self.gang.width)))
                .collect(),
        )
    }

    pub fn read_mask(&self, variable: &MaskVariable) -> Mask {
        let read = |&slot: &Value| match self.builder.load(slot.allocated_type(), slot) {
            part if part.ty().scalar() == Type::int(1) => part,
            part => self.builder.compare(IntPredicate::LLVMIntSLT, part, part.ty().zero()),
        };
        Mask::new(variable.0.iter().map(read).collect())
    }

    /// With `adds`, the lanes that were there stay.
    pub fn write_mask(&self, variable: &MaskVariable, mask: &Mask, adds: bool) {
        for (&slot, &part) in variable.0.iter().zip(&mask.parts) {
            let (builder, ty) = (&self.builder, slot.allocated_type());
            let part = builder.resize_signed(part, ty);
            builder.store(if adds { builder.or(builder.load(ty, slot), part) } else { part }, slot);
        }
    }

    pub fn clear_mask(&self, variable: &MaskVariable) {
        for &slot in &variable.0 {
            self.builder.store(slot.allocated_type().zero(), slot);
        }
    }
}
