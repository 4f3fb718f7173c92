//! Loads and stores: from what is known of the address to the cheapest way of reaching it.

use std::rc::Rc;

use super::Emitter;
use super::hopes::Trial;
use super::instruction::by_leaf;
use super::values::{Held, lower};
use crate::cpu::analysis::{Linear, Shape};
use crate::cpu::explain::Slowness;
use crate::llvm::{Ordering, Type, Value, address_space};

/// Fields of one type that follow each other in memory, as each lane sees it.
#[derive(Clone, Copy)]
pub struct Run {
    /// A whole number of bytes.
    pub element: Type,
    pub size: i64,
    pub fields: usize,
    /// From the lane's address to the first field.
    pub offset: i64,
    pub source: Value,
}

impl Run {
    pub fn field_offset(self, field: usize) -> i64 {
        self.offset + field as i64 * self.size
    }
}

/// Whether others may change the memory at any time. Only a barrier or a pause lets other threads
/// of the block run, so that does not hold for shared memory.
fn is_watched(access: Value) -> bool {
    let space = access.accessed_pointer().and_then(|pointer| pointer.ty().address_space());
    (access.is_volatile() || access.is_atomic())
        && !matches!(space, Some(address_space::SHARED | address_space::PRIVATE))
}

impl Emitter<'_> {
    fn runs(&self, source: Value, ty: Type) -> Vec<Run> {
        let layout = self.unit.plan.map.layout;
        let mut runs: Vec<Run> = Vec::new();
        for (leaf, offset) in ty.leaves().into_iter().zip(layout.leaf_offsets(ty)) {
            let (size, offset) = (layout.stored_size(leaf) as i64, offset as i64);
            let element = if leaf.is_int() { Type::int(8 * size as u32) } else { lower(leaf) };
            match runs.last_mut() {
                Some(run) if run.element == element && run.field_offset(run.fields) == offset => {
                    run.fields += 1
                }
                _ => runs.push(Run { element, size, fields: 1, offset, source }),
            }
        }
        runs
    }

    fn resized(&self, held: &Held, element: Type) -> Held {
        if held.element() == element {
            return held.clone();
        }
        let resize = |value: Value| self.builder.resize(value, value.ty().with_scalar(element));
        match held.is_uniform() {
            true => Held::uniform(resize(self.lane(held, 0))),
            false => Held::Vectors(self.vectors(held).into_iter().map(resize).collect()),
        }
    }

    /// The full addresses that `pointer` stands for.
    pub fn address(&self, pointer: Value) -> Held {
        self.full_address(pointer, self.get_one(pointer))
    }

    fn full_address(&self, pointer: Value, held: Held) -> Held {
        let full = |pieces: Vec<Value>| {
            pieces.into_iter().map(|piece| self.address_in(pointer.ty(), piece)).collect()
        };
        match held {
            Held::Linear(linear, bases) => Held::Linear(linear, full(bases)),
            Held::Vectors(parts) => Held::Vectors(full(parts)),
        }
    }

    pub fn load(&self, load: Value) -> Vec<Held> {
        let pointer = load.operand(0);
        if is_watched(load) {
            self.compiler_fence();
        }
        let (shape, types) = (self.shapes.shape(load), load.ty().leaves());
        let runs = self.runs(load, load.ty());
        let narrow = |(value, &ty): (Value, &Type)| match ty.is_int() {
            true => self.builder.resize(value, value.ty().with_scalar(ty)),
            false => value,
        };
        let leaves = if let Shape::Linear(linear) = &shape {
            let address = self.address(pointer);
            let of_class = |&leader: &usize| {
                let is_needed = self.any_active(|lane| linear.class(lane) == linear.class(leader));
                let start = self.lane(&address, leader);
                let fields =
                    runs.iter().flat_map(|run| (0..run.fields).map(move |field| (run, field)));
                let values = fields.map(|(&run, field)| {
                    self.load_scalar(run, self.plus(start, run.field_offset(field)), is_needed)
                });
                values.zip(&types).map(narrow).collect()
            };
            by_leaf(&shape, &linear.leaders().iter().map(of_class).collect::<Vec<_>>())
        } else {
            let vectors = self.reach(
                pointer,
                |linear, bases| {
                    runs.iter().flat_map(|&run| self.load_linear(run, linear, bases)).collect()
                },
                |parts| runs.iter().flat_map(|&run| self.gather(run, parts)).collect(),
            );
            let leaf = |(parts, ty): (&[Value], &Type)| {
                Held::Vectors(parts.iter().map(|&part| narrow((part, ty))).collect())
            };
            vectors.chunks(self.gang.parts).zip(&types).map(leaf).collect()
        };
        if is_watched(load) {
            self.compiler_fence();
        }
        leaves
    }

    /// Reads somewhere harmless unless `is_needed`.
    pub fn load_scalar(&self, run: Run, address: Value, is_needed: Value) -> Value {
        let address = self.blend(is_needed, address, self.place.launch);
        let load = self.builder.load_aligned(run.element, address, 1);
        if run.source.operand(0).ty().address_space() == Some(address_space::CONSTANT)
            && !is_watched(run.source)
        {
            load.set_metadata("invariant.load", None, &[]);
        }
        load
    }

    pub fn store(&self, store: Value) -> Vec<Held> {
        let (value, pointer) = (store.operand(0), store.operand(1));
        if is_watched(store) {
            self.compiler_fence();
        }
        let mut leaves = self.get(value).into_iter();
        let with_fields = |run: Run| {
            (
                run,
                leaves
                    .by_ref()
                    .take(run.fields)
                    .map(|leaf| self.resized(&leaf, run.element))
                    .collect(),
            )
        };
        let runs: Vec<(Run, Vec<Held>)> =
            self.runs(store, value.ty()).into_iter().map(with_fields).collect();
        self.reach(
            pointer,
            |linear, bases| {
                runs.iter()
                    .for_each(|(run, fields)| self.store_linear(*run, linear, bases, fields));
                Vec::new()
            },
            |parts| {
                runs.iter().for_each(|(run, fields)| self.scatter(*run, parts, fields));
                Vec::new()
            },
        );
        if is_watched(store)
            && store.ordering() == Ordering::LLVMAtomicOrderingSequentiallyConsistent
        {
            self.builder.fence(store.ordering());
        } else if is_watched(store) {
            self.compiler_fence();
        }
        Vec::new()
    }

    /// Makes an access with `linear` if the address is linear or turns out to be, else with
    /// `scattered`.
    fn reach(
        &self,
        pointer: Value,
        linear: impl Fn(&Rc<Linear>, &[Value]) -> Vec<Value>,
        scattered: impl Fn(&[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let reach = |address: Held| match self.full_address(pointer, address) {
            Held::Linear(shape, bases) => linear(&shape, &bases),
            Held::Vectors(parts) => scattered(&parts),
        };
        let mut trial = Trial::new(self);
        let hoped = trial.hoped(pointer);
        self.either(trial.holds, || reach(hoped), || reach(Trial::new(self).exact(pointer)))
    }

    /// A `memcpy`, `memmove` or `memset` that was too long to write out.
    pub fn block_copy(&self, call: Value) -> Vec<Held> {
        let name = call.callee_name().unwrap_or_default();
        let name = &name[..name.match_indices('.').nth(1).map_or(name.len(), |(at, _)| at)];
        let input = |&argument: &Value| {
            if argument.ty().is_pointer() { self.address(argument) } else { self.get_one(argument) }
        };
        let inputs: Vec<Held> = call.arguments()[..3].iter().map(input).collect();
        self.remark(Slowness::ScalarCall);
        self.each_lane(&inputs, &[], |values| {
            let overloads: Vec<Type> =
                values.iter().map(|value| value.ty()).filter(|&ty| ty != Type::int(8)).collect();
            self.builder.intrinsic(name, &overloads, &[values, &[Value::bool(false)]].concat());
            Vec::new()
        })
    }
}
