//! Accesses at addresses of which nothing is known.

use rosehip_object::Isa;

use super::Emitter;
use super::access::Run;
use super::values::Held;
use crate::llvm::{Type, Value};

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
        let harmless =
            self.builder.splat(self.register("harmless", Type::int(64).vector(8)), self.gang.width);
        (self.builder.select(mask, addresses, harmless), mask.ty().constant(-1))
    }

    pub fn gather_part(&self, run: Run, addresses: Value, part: usize) -> Value {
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

    /// Gives each part of the first field, then of the second, and so on. `is_rare` asks for short
    /// code rather than fast code.
    pub fn gather(&self, run: Run, addresses: &[Value], is_rare: bool) -> Vec<Value> {
        if is_rare && !self.has_instruction_for(run) {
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
        let of_field = |field| {
            (0..self.gang.parts).map(move |part| {
                self.gather_part(run, self.plus(addresses[part], run.field_offset(field)), part)
            })
        };
        (0..run.fields).flat_map(of_field).collect()
    }

    pub fn scatter(&self, run: Run, addresses: &[Value], fields: &[Held], is_rare: bool) {
        if is_rare && !self.has_instruction_for(run) {
            return self.store_lane_by_lane(run, &Held::Vectors(addresses.to_vec()), fields);
        }
        (0..self.gang.parts).for_each(|part| self.scatter_part(run, addresses[part], fields, part));
    }

    pub fn store_lane_by_lane(&self, run: Run, address: &Held, fields: &[Held]) {
        self.each_lane(&[std::slice::from_ref(address), fields].concat(), &[], |values| {
            for (index, &value) in values[1..].iter().enumerate() {
                self.builder.store_aligned(value, self.plus(values[0], run.field_offset(index)), 1);
            }
            Vec::new()
        });
    }
}
