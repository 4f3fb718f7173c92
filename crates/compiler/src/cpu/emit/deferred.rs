//! Collects atomic updates in the worker's own memory, and applies them when its blocks are done.
//!
//! Updates of one address merge, so a counter or a small histogram that every thread adds to costs
//! a few locked instructions rather than one for each thread. The table needs no clearing: a hint
//! counts only if it names an entry that is in use and has the same address. A table in which
//! hardly anything merges is given up.

use super::Emitter;
use super::atomics::{ORDER, combine};
use super::block_memory::Purpose;
use crate::llvm::{AtomicOp, Type, Value};

const ENTRIES: i64 = 2048;
const TRIAL_ENTRIES: i64 = 256;
const HINTS: i64 = 4096;

/// How many entries ahead a flush asks for the cache line.
const LOOKAHEAD: i64 = 16;

impl Emitter<'_> {
    fn entry_count(&self) -> Value {
        self.register("deferred_count", Type::int(64))
    }

    fn merge_count(&self) -> Value {
        self.register("deferred_merges", Type::int(64))
    }

    fn is_given_up(&self) -> Value {
        self.register("deferral_given_up", Type::int(1))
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

    /// Makes sure that the table can take an update from every lane. Scattered addresses that are
    /// going to merge do so early, whereas regular ones may not until the next block.
    pub fn make_room_to_defer(&self, is_scattered: bool) {
        let builder = &self.builder;
        let [count, merges] =
            [self.entry_count(), self.merge_count()].map(|it| builder.load(Type::int(64), it));
        let room = ENTRIES - self.gang.lanes() as i64;
        let is_judged = builder
            .not(builder.below(count, Value::i64(if is_scattered { TRIAL_ENTRIES } else { room })));
        let is_futile =
            builder.and(is_judged, builder.below(merges, builder.lshr(count, Value::i64(5))));
        let flush = || {
            builder.store(is_futile, self.is_given_up());
            builder.store(Value::i64(0), self.merge_count());
            self.apply_deferred();
            Vec::new()
        };
        self.either(
            builder.and(builder.below(count, Value::i64(room)), builder.not(is_futile)),
            Vec::new,
            flush,
        );
    }

    /// `merge` combines two operands, and `neutral` is the one that changes nothing.
    pub fn defer(&self, address: Value, operand: Value, merge: AtomicOp, neutral: Value) {
        let collect = || {
            self.collect(address, operand, merge, neutral);
            Vec::new()
        };
        let apply = || {
            self.builder.atomic(self.unit.plan.deferred[0].atomic_op(), address, operand, ORDER);
            Vec::new()
        };
        self.either(
            self.builder.not(self.builder.load(Type::int(1), self.is_given_up())),
            collect,
            apply,
        );
    }

    fn collect(&self, address: Value, operand: Value, merge: AtomicOp, neutral: Value) {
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
        let count_merge = || {
            builder.store(self.plus(builder.load(long, self.merge_count()), 1), self.merge_count());
            vec![guess]
        };
        let (_, slot) = self.entry(self.either(found, count_merge, add_entry)[0]);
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
