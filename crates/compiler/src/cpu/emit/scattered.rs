//! Accesses at addresses of which nothing is known.

use rosehip_object::Isa;

use super::Emitter;
use super::access::Run;
use super::routing::route;
use super::values::Held;
use crate::cpu::explain::Slowness;
use crate::llvm::{Type, Value};

const MOST_TABLE_VECTORS: usize = 8;

impl Emitter<'_> {
    fn has_instruction_for(&self, run: Run) -> bool {
        self.unit.plan.isa == Isa::Avx512 && matches!(run.size, 4 | 8)
    }

    /// Without a masked instruction, pointing inactive lanes somewhere harmless saves a branch for
    /// each. Gives the addresses and the mask to use.
    fn unmask(&self, run: Run, addresses: Value, part: usize) -> (Value, Value) {
        let mask = self.mask.parts[part];
        if self.has_instruction_for(run) || mask.is_constant() {
            return (addresses, mask);
        }
        (self.away_from_inactive(addresses, part), mask.ty().constant(-1))
    }

    fn away_from_inactive(&self, addresses: Value, part: usize) -> Value {
        let harmless = self.register("harmless", Type::int(128).array(16));
        self.blend(self.mask.parts[part], addresses, self.builder.splat(harmless, self.gang.width))
    }

    fn gather_part(&self, run: Run, addresses: Value, part: usize) -> Value {
        let (ty, (addresses, mask)) =
            (run.element.vector(self.gang.width), self.unmask(run, addresses, part));
        let gather = self.builder.intrinsic(
            "llvm.masked.gather",
            &[ty, addresses.ty()],
            &[addresses, mask, ty.zero()],
        );
        gather.set_argument_alignment(0, run.size.min(8).cast_unsigned().next_power_of_two());
        gather
    }

    pub fn scatter_part(&self, run: Run, addresses: Value, fields: &[Held], part: usize) {
        self.remark(Slowness::Scatter);
        for (index, field) in fields.iter().enumerate() {
            let (addresses, mask) =
                self.unmask(run, self.plus(addresses, run.field_offset(index)), part);
            let vector = self.vector(field, part);
            self.builder.intrinsic(
                "llvm.masked.scatter",
                &[vector.ty(), addresses.ty()],
                &[vector, addresses, mask],
            );
        }
    }

    /// Gives each part of the first field, then of the second, and so on. Code for a rare case is
    /// short rather than fast.
    pub fn gather(&self, run: Run, addresses: &[Value]) -> Vec<Value> {
        if self.is_rare.get() && !self.has_instruction_for(run) {
            let load = |values: &[Value]| {
                let load_field = |field| {
                    self.load_scalar(
                        run,
                        self.plus(values[0], run.field_offset(field)),
                        Value::bool(true),
                    )
                };
                (0..run.fields).map(load_field).collect()
            };
            let fields = self.each_lane(
                &[Held::Vectors(addresses.to_vec())],
                &vec![run.element; run.fields],
                load,
            );
            return fields.iter().flat_map(|field| self.vectors(field)).collect();
        }
        let parts: Vec<Vec<Value>> = (0..self.gang.parts)
            .map(|part| self.gather_fields(run, addresses[part], part))
            .collect();
        (0..run.fields).flat_map(|field| parts.iter().map(move |fields| fields[field])).collect()
    }

    /// Gives a vector for each field.
    pub fn gather_fields(&self, run: Run, addresses: Value, part: usize) -> Vec<Value> {
        if let Some(fields) = self.look_up(run, addresses) {
            return fields;
        }
        self.remark(Slowness::Gather);
        if (2..=self.gang.width).contains(&run.fields) && run.size <= 8 && !self.is_rare.get() {
            return self.gather_records(run, addresses, part);
        }
        (0..run.fields)
            .map(|field| self.gather_part(run, self.plus(addresses, run.field_offset(field)), part))
            .collect()
    }

    /// Reads a table that fits in a few registers by permuting them.
    fn look_up(&self, run: Run, addresses: Value) -> Option<Vec<Value>> {
        let (builder, width) = (&self.builder, self.gang.width);
        let (table, bytes) = self.shapes.object_of(run.source)?;
        let words = bytes.div_ceil(4) as usize;
        let is_small = words <= MOST_TABLE_VECTORS * width
            && bytes.is_multiple_of(4)
            && width >= 8
            && self.unit.plan.isa >= Isa::Avx2;
        if !is_small
            || run.size != 4
            || run.source.alignment() < 4
            || run.source.is_volatile()
            || run.source.is_atomic()
        {
            return None;
        }
        let (start, word) =
            (self.lane(&self.address(table), 0), Run { element: Type::int(32), ..run });
        let load = |index: usize| {
            let inside: Vec<Value> =
                (0..width).map(|lane| Value::bool(index * width + lane < words)).collect();
            self.load_vector(
                word,
                self.plus(start, (4 * index * width) as i64),
                Value::vector(&inside),
            )
        };
        let vectors: Vec<Value> =
            (0..words.div_ceil(width).next_power_of_two()).map(load).collect();
        let offsets = builder
            .freeze(builder.resize(self.distance(addresses, start), word.element.vector(width)));
        let field = |field| {
            let indices =
                builder.lshr(self.plus(offsets, run.field_offset(field)), offsets.ty().constant(2));
            builder.bitcast(self.permute(&vectors, indices), run.element.vector(width))
        };
        Some((0..run.fields).map(field).collect())
    }

    /// Reads all of each lane's fields with one load, and transposes. Gives a vector for each field.
    fn gather_records(&self, run: Run, addresses: Value, part: usize) -> Vec<Value> {
        let (builder, width) = (&self.builder, self.gang.width);
        let addresses =
            self.spill(&[self.away_from_inactive(self.plus(addresses, run.offset), part)]);
        let slot = run.fields.next_power_of_two();
        let record = |lane: usize| {
            // Volatile, or LLVM would take each address out of its vector with two shuffles.
            let address = builder.load(Type::pointer(), builder.offset(addresses, 8 * lane as i64));
            address.set_volatile(true);
            let record = builder.load_aligned(run.element.vector(run.fields), address, 1);
            builder.shuffle(
                record,
                record,
                &(0..slot).map(|field| (field < run.fields).then_some(field)).collect::<Vec<_>>(),
            )
        };
        let mut vectors: Vec<Value> = (0..width).map(record).collect();
        while vectors.len() > slot {
            let join = |pair: &[Value]| {
                builder.shuffle(
                    pair[0],
                    pair[1],
                    &(0..2 * pair[0].ty().member_count()).map(Some).collect::<Vec<_>>(),
                )
            };
            vectors = vectors.chunks(2).map(join).collect();
        }
        let field = |field| {
            (0..width)
                .map(|lane| lane * slot + field)
                .map(|place| Some((place / width, place % width)))
                .collect()
        };
        route(builder, &vectors, &(0..run.fields).map(field).collect::<Vec<_>>())
    }

    pub fn scatter(&self, run: Run, addresses: &[Value], fields: &[Held]) {
        if self.is_rare.get() && !self.has_instruction_for(run) {
            return self.store_lane_by_lane(run, &Held::Vectors(addresses.to_vec()), fields);
        }
        (0..self.gang.parts).for_each(|part| self.scatter_part(run, addresses[part], fields, part));
    }

    pub fn store_lane_by_lane(&self, run: Run, address: &Held, fields: &[Held]) {
        self.remark(Slowness::StoreLoop);
        self.each_lane(&[std::slice::from_ref(address), fields].concat(), &[], |values| {
            for (index, &value) in values[1..].iter().enumerate() {
                self.builder.store_aligned(value, self.plus(values[0], run.field_offset(index)), 1);
            }
            Vec::new()
        });
    }
}
