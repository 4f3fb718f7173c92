//! Collects atomic updates in the worker's own memory, and applies them when its blocks are done.
//!
//! Updates of one address merge, so a counter or a small histogram that every thread adds to costs
//! a few locked instructions rather than one for each thread. The table needs no clearing: a hint
//! counts only if it names an entry that is in use and has the same address.

use super::Emitter;
use super::atomics::{ORDER, combine};
use super::block_memory::Purpose;
use crate::llvm::{AtomicOp, Type, Value};

const ENTRIES: i64 = 2048;
const HINTS: i64 = 4096;

/// How many entries ahead a flush asks for the cache line.
const LOOKAHEAD: i64 = 16;

impl Emitter<'_> {
    fn entry_count(&self) -> Value {
        self.register("deferred_count", Type::int(64))
    }

    fn table(&self) -> Value {
        let bytes = 16 * (ENTRIES + LOOKAHEAD) + 2 * HINTS;
        self.plus(
            self.place.memory,
            self.unit.memory.reserve(Purpose::Deferred, bytes as u64) as i64,
        )
    }

    /// Where an entry keeps its address, and where its operand.
    fn entry(&self, index: Value) -> (Value, Value) {
        let start = self.builder.gep(Type::int(64).array(2), self.table(), &[index]);
        (start, self.plus(start, 8))
    }

    /// Makes sure that the table can take an update from every lane.
    pub fn make_room_to_defer(&self) {
        let count = self.builder.load(Type::int(64), self.entry_count());
        let has_room = self.builder.below(count, Value::i64(ENTRIES - self.gang.lanes() as i64));
        let flush = || {
            self.apply_deferred();
            Vec::new()
        };
        self.either(has_room, Vec::new, flush);
    }

    /// `merge` combines two operands, and `neutral` is the one that changes nothing.
    pub fn defer(&self, address: Value, operand: Value, merge: AtomicOp, neutral: Value) {
        let (builder, long) = (&self.builder, Type::int(64));
        let size = self.unit.plan.map.layout.size(operand.ty());
        let element =
            builder.udiv(self.distance(address, Type::pointer().zero()), Value::i64(size as i64));
        let hints = self.plus(self.table(), 16 * (ENTRIES + LOOKAHEAD));
        let hint = builder.gep(Type::int(16), hints, &[builder.urem(element, Value::i64(HINTS))]);
        let guess = builder.urem(
            builder.resize(builder.freeze(builder.load(Type::int(16), hint)), long),
            Value::i64(ENTRIES),
        );
        let count = builder.load(long, self.entry_count());
        let is_same =
            builder.equal(builder.freeze(builder.load(address.ty(), self.entry(guess).0)), address);
        let found = builder.and(builder.below(guess, count), is_same);
        let add_entry = || {
            let (address_slot, operand_slot) = self.entry(count);
            builder.store(address, address_slot);
            builder.store(neutral, operand_slot);
            builder.store(builder.resize(count, Type::int(16)), hint);
            builder.store(self.plus(count, 1), self.entry_count());
            vec![count]
        };
        let (_, slot) = self.entry(self.either(found, || vec![guess], add_entry)[0]);
        builder.store(combine(builder, merge, builder.load(operand.ty(), slot), operand), slot);
    }

    pub fn apply_deferred(&self) {
        let (builder, Some(update)) = (&self.builder, self.unit.plan.deferred.first()) else {
            return;
        };
        let count = builder.load(Type::int(64), self.entry_count());
        let address_of = |index| builder.load(Type::pointer(), self.entry(index).0);
        let apply_all = || {
            builder.repeat(count, |index| {
                self.prefetch(builder.freeze(address_of(self.plus(index, LOOKAHEAD))), true);
                builder.atomic(
                    update.atomic_op(),
                    address_of(index),
                    builder.load(update.ty(), self.entry(index).1),
                    ORDER,
                );
            });
            Vec::new()
        };
        self.either(builder.is_nonzero(count), apply_all, Vec::new);
        builder.store(Value::i64(0), self.entry_count());
    }
}
