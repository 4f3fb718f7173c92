//! Loads and stores of whole vectors, with prefetching and streaming for large arrays.

use std::collections::BTreeSet;

use super::Emitter;
use super::access::Run;
use super::mask::is_full;
use crate::llvm::{IntPredicate, Opcode, Type, Value};

const CACHE_LINE: i64 = 64;

/// A page ahead, which the hardware's own prefetchers do not reach.
const PREFETCH_DISTANCE: i64 = 4096;

/// Output of this size would push itself out of the caches before anything read it.
const STREAMING_BYTES: i64 = 16 << 20;

pub struct VectorStore {
    pub class: usize,
    pub offset: i64,
    pub vector: Value,
    pub mask: Value,
}

impl Emitter<'_> {
    pub fn load_vector(&self, run: Run, address: Value, mask: Value) -> Value {
        let (builder, ty) = (&self.builder, run.element.vector(self.gang.width));
        let is_set = |lane| mask.is_constant() && mask.member(lane) == Value::bool(true);
        // What lies between two valid elements is on one of their pages.
        if is_set(0) && is_set(self.gang.width - 1) {
            return builder.load_aligned(ty, address, 1);
        }
        builder.intrinsic("llvm.masked.load", &[ty, address.ty()], &[address, mask, ty.zero()])
    }

    /// Asks for the lines that this load will want a few blocks from now.
    pub fn prefetch_after(&self, run: Run, address: Value) {
        if self.mask.is_known() && self.unit.plan.streams.moves_forward(run.source) {
            for line in (0..run.size * self.gang.width as i64).step_by(CACHE_LINE as usize) {
                self.prefetch(self.plus(address, PREFETCH_DISTANCE + line), false);
            }
        }
    }

    pub fn prefetch(&self, address: Value, to_write: bool) {
        let arguments = [address, Value::i32(to_write.into()), Value::i32(3), Value::i32(1)];
        self.builder.intrinsic("llvm.prefetch", &[address.ty()], &arguments);
    }

    pub fn store_vectors(&self, run: Run, bases: &[Value], stores: &[VectorStore]) {
        let builder = &self.builder;
        let address = |store: &VectorStore| self.plus(bases[store.class], store.offset);
        let through_cache = || {
            for store @ &VectorStore { vector, mask, .. } in stores {
                let address = address(store);
                match is_full(mask) {
                    true => builder.store_aligned(vector, address, 1),
                    false => builder.intrinsic(
                        "llvm.masked.store",
                        &[vector.ty(), address.ty()],
                        &[vector, address, mask],
                    ),
                };
            }
            Vec::new()
        };
        let past_cache = || {
            for store in stores {
                let alignment = (run.size * self.gang.width as i64).min(CACHE_LINE) as u32;
                builder.store_aligned(store.vector, address(store), alignment).set_metadata(
                    "nontemporal",
                    None,
                    &[Value::i32(1)],
                );
            }
            Vec::new()
        };
        self.either(self.should_stream(run, bases, stores), past_cache, through_cache);
    }

    /// Streaming saves reading each line before it is overwritten, provided that whole lines are.
    fn should_stream(&self, run: Run, bases: &[Value], stores: &[VectorStore]) -> Value {
        let (builder, bytes) = (&self.builder, run.size * self.gang.width as i64);
        let places: BTreeSet<(usize, i64)> =
            stores.iter().map(|store| (store.class, store.offset)).collect();
        let starts: Vec<(usize, i64)> = places
            .iter()
            .copied()
            .filter(|&(class, offset)| !places.contains(&(class, offset - bytes)))
            .collect();
        let fills_lines = |&(class, start): &(usize, i64)| {
            let count =
                (0..).take_while(|index| places.contains(&(class, start + index * bytes))).count();
            count as i64 * bytes % CACHE_LINE == 0
        };
        let can = bytes >= 16
            && !stores.is_empty()
            && stores.iter().all(|store| is_full(store.mask))
            && starts.iter().all(fills_lines);
        let Some(output) = self.unit.plan.streams.output(run.source).filter(|_| can) else {
            return Value::bool(false);
        };
        let long = |value| builder.resize(value, Type::int(64));
        let items = match output.count {
            Some(count) => long(self.lane(&self.get_one(count), 0)),
            None => (0..3).fold(Value::i64(1), |threads, axis| {
                builder.mul(
                    threads,
                    builder.mul(long(self.grid_dim(axis)), long(self.block_dim(axis))),
                )
            }),
        };
        let is_large = builder.compare(
            IntPredicate::LLVMIntUGE,
            items,
            Value::i64(STREAMING_BYTES / output.bytes_each as i64),
        );
        let number = |&(class, offset): &(usize, i64)| {
            builder.cast(Opcode::LLVMPtrToInt, self.plus(bases[class], offset), Type::int(64))
        };
        let mixed =
            starts.iter().map(number).fold(Value::i64(0), |mixed, start| builder.or(mixed, start));
        builder.and(
            is_large,
            builder.equal(builder.and(mixed, Value::i64(CACHE_LINE - 1)), Value::i64(0)),
        )
    }
}
