//! Atomic updates.
//!
//! A block runs on one processor, so its shared memory needs no locked instruction. Where all lanes
//! update one place, their operands are combined first and memory is updated once.

use super::Emitter;
use super::values::{Held, lower, lower_leaves};
use crate::cpu::explain::Slowness;
use crate::llvm::{AtomicOp, Builder, IntPredicate, Opcode, Ordering, Type, Value};

pub const ORDER: Ordering = Ordering::LLVMAtomicOrderingSequentiallyConsistent;

/// What `op` leaves in memory that held `old`. Works on scalars and on vectors.
pub fn combine(builder: &Builder, op: AtomicOp, old: Value, operand: Value) -> Value {
    use AtomicOp::*;
    let ty = old.ty();
    let call = |name| builder.intrinsic(name, &[ty], &[old, operand]);
    let at_least = || builder.compare(IntPredicate::LLVMIntUGE, old, operand);
    match op {
        LLVMAtomicRMWBinOpXchg => operand,
        LLVMAtomicRMWBinOpAdd => builder.add(old, operand),
        LLVMAtomicRMWBinOpSub => builder.sub(old, operand),
        LLVMAtomicRMWBinOpAnd => builder.and(old, operand),
        LLVMAtomicRMWBinOpNand => builder.not(builder.and(old, operand)),
        LLVMAtomicRMWBinOpOr => builder.or(old, operand),
        LLVMAtomicRMWBinOpXor => builder.xor(old, operand),
        LLVMAtomicRMWBinOpMax => call("llvm.smax"),
        LLVMAtomicRMWBinOpMin => call("llvm.smin"),
        LLVMAtomicRMWBinOpUMax => call("llvm.umax"),
        LLVMAtomicRMWBinOpUMin => call("llvm.umin"),
        LLVMAtomicRMWBinOpFAdd => builder.binary(Opcode::LLVMFAdd, old, operand),
        LLVMAtomicRMWBinOpFSub => builder.binary(Opcode::LLVMFSub, old, operand),
        LLVMAtomicRMWBinOpFMax => call("llvm.maxnum"),
        LLVMAtomicRMWBinOpFMin => call("llvm.minnum"),
        LLVMAtomicRMWBinOpFMaximum => call("llvm.maximum"),
        LLVMAtomicRMWBinOpFMinimum => call("llvm.minimum"),
        LLVMAtomicRMWBinOpUIncWrap => {
            builder.select(at_least(), ty.zero(), builder.add(old, ty.constant(1)))
        }
        LLVMAtomicRMWBinOpUDecWrap => {
            let lowered = builder.sub(old, ty.constant(1));
            builder.select(builder.below(lowered, operand), lowered, operand)
        }
        LLVMAtomicRMWBinOpUSubCond => builder.select(at_least(), builder.sub(old, operand), old),
        LLVMAtomicRMWBinOpUSubSat => call("llvm.usub.sat"),
    }
}

/// The operation that merges two operands of `op`, and the operand that changes nothing.
fn merging(builder: &Builder, op: AtomicOp, ty: Type) -> Option<(AtomicOp, Value)> {
    use AtomicOp::*;
    let greatest = || builder.lshr(ty.constant(-1), ty.constant(1));
    Some(match op {
        LLVMAtomicRMWBinOpAdd | LLVMAtomicRMWBinOpSub => (LLVMAtomicRMWBinOpAdd, ty.zero()),
        LLVMAtomicRMWBinOpOr | LLVMAtomicRMWBinOpXor | LLVMAtomicRMWBinOpUMax => (op, ty.zero()),
        LLVMAtomicRMWBinOpAnd | LLVMAtomicRMWBinOpUMin => (op, ty.constant(-1)),
        LLVMAtomicRMWBinOpMin => (op, greatest()),
        LLVMAtomicRMWBinOpMax => (op, builder.not(greatest())),
        LLVMAtomicRMWBinOpFAdd | LLVMAtomicRMWBinOpFSub => (LLVMAtomicRMWBinOpFAdd, ty.real(-0.0)),
        LLVMAtomicRMWBinOpFMax | LLVMAtomicRMWBinOpFMin => (op, ty.real(f64::NAN)),
        _ => return None,
    })
}

impl Emitter<'_> {
    fn is_block_local(&self, access: Value) -> bool {
        self.anchor_of(access.operand(0).ty()).is_some()
    }

    fn remark_on_atomic(&self, is_unlocked: bool) {
        self.remark(if is_unlocked { Slowness::AtomicLoop } else { Slowness::LockedAtomic });
    }

    pub fn atomic_update(&self, update: Value) -> Vec<Held> {
        let (builder, op) = (&self.builder, update.atomic_op());
        let (address, operand) = (self.address(update.operand(0)), self.get(update.operand(1)));
        let ty = update.ty();
        let deferral = (self.unit.plan.deferred.contains(&update) && lower(ty) == ty)
            .then(|| merging(builder, op, ty))
            .flatten();
        if deferral.is_some() {
            self.make_room_to_defer(matches!(address, Held::Vectors(_)));
        }
        let apply = |address, operand: Value| match deferral {
            Some((merge, neutral)) => {
                self.defer(address, operand, merge, neutral);
                ty.poison()
            }
            None if self.is_block_local(update) => {
                let old = builder.load(operand.ty(), address);
                builder.store(combine(builder, op, old, operand), address);
                old
            }
            None => builder.atomic(op, address, operand, ORDER),
        };
        // A sum of floats that is handed out must be one that memory really held.
        let can_merge = address.is_uniform()
            && self.gang.lanes() > 1
            && lower(ty) == ty
            && !ty.has_members()
            && (ty.is_int() || !update.is_used());
        if let Some((merge, neutral)) = can_merge.then(|| merging(builder, op, ty)).flatten() {
            let address = self.lane(&address, 0);
            if !update.is_used() {
                apply(address, self.reduce(merge, neutral, &operand[0]));
                return Vec::new();
            }
            let (earlier, total) = self.scan(merge, neutral, &operand[0]);
            let old = builder.splat(apply(address, total), self.gang.width);
            let seen = earlier.into_iter().map(|earlier| combine(builder, op, old, earlier));
            return vec![Held::Vectors(seen.collect())];
        }
        self.remark_on_atomic(deferral.is_some() || self.is_block_local(update));
        let results = if update.is_used() { lower_leaves(ty) } else { Vec::new() };
        self.each_lane(&[vec![address], operand].concat(), &results, |values| {
            let old = apply(values[0], self.assemble(&values[1..], ty));
            let leaf = |(index, &leaf): (usize, &Type)| match ty.is_vector() {
                true => {
                    builder.bitcast(builder.extract_element(old, Value::i32(index as i64)), leaf)
                }
                false => builder.bitcast(old, leaf),
            };
            results.iter().enumerate().map(leaf).collect()
        })
    }

    /// One lane's operand in its own type, from its leaves.
    fn assemble(&self, leaves: &[Value], ty: Type) -> Value {
        let element = if ty.scalar().is_float() { ty.scalar() } else { leaves[0].ty() };
        let own = |leaf| self.builder.bitcast(leaf, element);
        let insert = |vector, (index, &leaf)| {
            self.builder.insert_element(vector, own(leaf), Value::i32(index as i64))
        };
        if ty.is_vector() {
            leaves.iter().enumerate().fold(ty.poison(), insert)
        } else {
            own(leaves[0])
        }
    }

    /// For each lane, the active lanes before it merged; and all of them merged.
    fn scan(&self, op: AtomicOp, neutral: Value, held: &Held) -> (Vec<Value>, Value) {
        let (builder, width) = (&self.builder, self.gang.width);
        let nothing = builder.splat(neutral, width);
        let shifted = |vector, by| {
            builder.shuffle(
                nothing,
                vector,
                &(width - by..2 * width - by).map(Some).collect::<Vec<_>>(),
            )
        };
        let mut total = neutral;
        let of_part = |part| {
            let own = self.blend(self.mask.parts[part], self.vector(held, part), nothing);
            let running = (0..width.ilog2()).fold(own, |running, step| {
                combine(builder, op, running, shifted(running, 1 << step))
            });
            let earlier = combine(builder, op, builder.splat(total, width), shifted(running, 1));
            total = combine(
                builder,
                op,
                total,
                builder.extract_element(running, Value::i32(width as i64 - 1)),
            );
            earlier
        };
        ((0..self.gang.parts).map(of_part).collect(), total)
    }

    /// Merges the active lanes of `held`.
    fn reduce(&self, op: AtomicOp, neutral: Value, held: &Held) -> Value {
        let (builder, width) = (&self.builder, self.gang.width);
        let active = |part| {
            self.blend(
                self.mask.parts[part],
                self.vector(held, part),
                builder.splat(neutral, width),
            )
        };
        let mut vector = (1..self.gang.parts)
            .fold(active(0), |merged, part| combine(builder, op, merged, active(part)));
        while let half @ 1.. = vector.ty().member_count() / 2 {
            let pick = |start| {
                builder.shuffle(
                    vector,
                    vector,
                    &(start..start + half).map(Some).collect::<Vec<_>>(),
                )
            };
            vector = combine(builder, op, pick(0), pick(half));
        }
        builder.extract_element(vector, Value::i32(0))
    }

    pub fn compare_exchange(&self, exchange: Value) -> Vec<Held> {
        let builder = &self.builder;
        let inputs = [
            self.address(exchange.operand(0)),
            self.get_one(exchange.operand(1)),
            self.get_one(exchange.operand(2)),
        ];
        self.remark_on_atomic(self.is_block_local(exchange));
        self.each_lane(&inputs, &lower_leaves(exchange.ty()), |values| {
            let (address, expected, new) = (values[0], values[1], values[2]);
            if !self.is_block_local(exchange) {
                let outcome = builder.compare_exchange(address, expected, new);
                return vec![builder.extract_value(outcome, 0), builder.extract_value(outcome, 1)];
            }
            let old = builder.load(new.ty(), address);
            let matches = builder.equal(old, expected);
            builder.store(builder.select(matches, new, old), address);
            vec![old, matches]
        })
    }
}
