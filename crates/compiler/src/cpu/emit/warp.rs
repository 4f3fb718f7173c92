//! Ballots and shuffles. A lane that is not active votes false and offers zero.

use rosehip_object::Isa;

use super::Emitter;
use super::routing::{Wanted, route};
use super::values::Held;
use crate::cpu::analysis::Shape;
use crate::llvm::{Type, Value};

impl Emitter<'_> {
    fn parts_in_warp(&self) -> usize {
        self.gang.warp_size / self.gang.width
    }

    pub fn ballot(&self, call: Value) -> Held {
        let votes = self.narrowed(&self.vectors(&self.get_one(call.operand(0))));
        let warps = votes
            .parts
            .chunks(self.parts_in_warp())
            .map(|parts| self.builder.freeze(self.bits(parts)));
        Held::new(&self.shapes.shape(call), warps.collect())
    }

    pub fn shuffle(&self, call: Value) -> Held {
        let (builder, width, warp_size) = (&self.builder, self.gang.width, self.gang.warp_size);
        let (index, value) = (self.get_one(call.operand(0)), self.get_one(call.operand(1)));
        let zero = Type::int(32).vector(width).zero();
        let offer = |part| self.blend(self.mask.parts[part], self.vector(&value, part), zero);
        let mut sources: Vec<Value> = (0..self.gang.parts).map(offer).collect();
        sources.resize(sources.len().next_multiple_of(self.parts_in_warp()), zero);
        let source_lane = |index: Value| {
            let ty = index.ty();
            builder.urem(builder.lshr(index, ty.constant(2)), ty.constant(warp_size as i64))
        };

        if let shape @ Shape::Linear(_) = self.shapes.shape(call) {
            let of_warp = |(warp, parts): (usize, &[Value])| {
                let lane = source_lane(self.lane(&index, warp * warp_size));
                match lane.as_int() {
                    Some(lane) => builder.extract_element(
                        parts[lane as usize / width],
                        Value::i32(lane % width as i64),
                    ),
                    None => builder.load(
                        lane.ty(),
                        builder.gep(lane.ty(), self.spill(parts), &[builder.freeze(lane)]),
                    ),
                }
            };
            return Held::new(
                &shape,
                sources.chunks(self.parts_in_warp()).enumerate().map(of_warp).collect(),
            );
        }
        if let Held::Linear(linear, _) = &index
            && linear.zeros >= (4 * warp_size).ilog2()
        {
            let source = |lane: usize| {
                let from = lane - lane % warp_size
                    + (linear.offset(lane) >> 2).rem_euclid(warp_size as i64) as usize;
                Some((from / width, from % width))
            };
            let wanted: Vec<Wanted> = (0..self.gang.parts)
                .map(|part| self.gang.lanes_of(part).map(source).collect())
                .collect();
            return Held::Vectors(route(builder, &sources, &wanted));
        }
        let of_part = |part: usize| {
            let warp = sources.chunks(self.parts_in_warp()).nth(part / self.parts_in_warp());
            self.permute(
                warp.expect("every part is in a warp"),
                source_lane(builder.freeze(self.vector(&index, part))),
            )
        };
        Held::Vectors((0..self.gang.parts).map(of_part).collect())
    }

    /// Picks 32-bit elements from `sources` by `indices`. Before AVX2, those must be within range.
    pub fn permute(&self, sources: &[Value], indices: Value) -> Value {
        let (builder, ty) = (&self.builder, indices.ty());
        match (sources, self.gang.width) {
            ([low, high], 16) => {
                builder.intrinsic("llvm.x86.avx512.vpermi2var.d.512", &[], &[*low, indices, *high])
            }
            ([only], 16) => {
                builder.intrinsic("llvm.x86.avx512.permvar.si.512", &[], &[*only, indices])
            }
            ([only], 8) if self.unit.plan.isa >= Isa::Avx2 => {
                builder.intrinsic("llvm.x86.avx2.permd", &[], &[*only, indices])
            }
            (_, 8 | 16) if self.unit.plan.isa >= Isa::Avx2 => {
                let (low, high) = sources.split_at(sources.len() / 2);
                let is_high = builder.is_nonzero(
                    builder.and(indices, ty.constant((low.len() * self.gang.width) as i64)),
                );
                builder.select(is_high, self.permute(high, indices), self.permute(low, indices))
            }
            _ => {
                let addresses = builder.gep(ty.scalar(), self.spill(sources), &[indices]);
                let every = ty.with_scalar(Type::int(1)).constant(-1);
                builder.intrinsic(
                    "llvm.masked.gather",
                    &[ty, addresses.ty()],
                    &[addresses, every, ty.poison()],
                )
            }
        }
    }
}
