//! Accesses at linear addresses.
//!
//! A part whose lanes are contiguous takes one vector access. For the rest, the elements that the
//! whole gang touches are covered with vector-sized windows of memory, and shuffled into place.
//! That one method serves strides, arrays of structs, narrow rows, reversals and transposes.
//!
//! Shared memory is mostly read just after it is written, and a processor cannot forward two stores
//! to one load. So it is reached through whole, aligned windows where its alignment is known, which
//! also lets LLVM keep it in registers.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Emitter;
use super::access::Run;
use super::contiguous::VectorStore;
use super::routing::{Wanted, route};
use super::values::Held;
use crate::cpu::analysis::Linear;
use crate::cpu::explain::Slowness;
use crate::llvm::{Type, Value, address_space};

/// One vector's worth of memory.
struct Window {
    class: usize,
    offset: i64,
    /// For each element, the fields and lanes that touch it.
    users: Vec<Vec<(usize, usize)>>,
}

impl Emitter<'_> {
    fn live_lanes(&self, part: usize) -> impl Iterator<Item = usize> + Clone {
        self.gang.lanes_of(part).filter(|&lane| self.mask.may_have(lane))
    }

    /// The class of `part`, and the offset of its first lane, if its lanes are `stride` bytes apart.
    fn strided(&self, linear: &Linear, part: usize, stride: i64) -> Option<(usize, i64)> {
        let start = |lane| {
            (
                linear.class(lane),
                linear.offset(lane).wrapping_sub((lane % self.gang.width) as i64 * stride),
            )
        };
        let first = start(self.live_lanes(part).next()?);
        self.live_lanes(part).all(|lane| start(lane) == first).then_some(first)
    }

    /// As [`Self::strided`], if one vector access would do. LLVM pads the elements of a masked
    /// access, so three-byte and six-byte integers cannot take one.
    fn contiguous(&self, run: Run, linear: &Linear, part: usize) -> Option<(usize, i64)> {
        self.strided(linear, part, run.size).filter(|_| (run.size as u64).is_power_of_two())
    }

    /// Whether to reach memory only through whole, aligned windows.
    fn keeps_to_grid(&self, run: Run, linear: &Linear) -> bool {
        let pointer = run.source.accessed_pointer().expect("a run belongs to an access");
        let is_whole_element = |lane| linear.offset(lane).wrapping_add(run.offset) % run.size == 0;
        pointer.ty().address_space() == Some(address_space::SHARED)
            && self.mask.is_known()
            && linear.zeros >= (run.size as usize * self.gang.width).ilog2()
            && (0..self.gang.lanes()).all(is_whole_element)
    }

    /// `None` if going element by element is cheaper.
    fn windows(&self, run: Run, linear: &Linear, parts: &[usize]) -> Option<Vec<Window>> {
        let width = self.gang.width;
        let mut touched: BTreeMap<(usize, i64, i64), Vec<(usize, usize)>> = BTreeMap::new();
        for lane in parts.iter().flat_map(|&part| self.live_lanes(part)) {
            for field in 0..run.fields {
                let offset = linear.offset(lane).wrapping_add(run.field_offset(field));
                touched
                    .entry((linear.class(lane), offset.rem_euclid(run.size), offset))
                    .or_default()
                    .push((field, lane));
            }
        }
        let on_grid = self.keeps_to_grid(run, linear);
        let elements: usize = touched.values().map(Vec::len).sum();
        let mut windows: Vec<Window> = Vec::new();
        for ((class, _, offset), users) in touched {
            let place = |window: &Window| {
                let gap = offset
                    .checked_sub(window.offset)
                    .filter(|gap| *gap >= 0 && gap % run.size == 0)?;
                Some((gap / run.size) as usize)
                    .filter(|&place| window.class == class && place < width)
            };
            let place = windows.last().and_then(place).unwrap_or_else(|| {
                let place = if on_grid { (offset / run.size).rem_euclid(width as i64) } else { 0 };
                windows.push(Window {
                    class,
                    offset: offset - place * run.size,
                    users: vec![Vec::new(); width],
                });
                place as usize
            });
            windows.last_mut().expect("one was found or added").users[place] = users;
        }
        let mask_cost =
            |window| if self.mask.is_known() { 0 } else { 2 * self.parts_in(window).len() };
        let cost: usize = windows.iter().map(|window| 2 + mask_cost(window)).sum();
        // On the grid a window often costs no access at all, and under a mask elements cost a gather.
        let cost = if on_grid || !self.mask.is_known() { cost / 2 } else { cost };
        (cost <= elements && (run.size as u64).is_power_of_two() && run.size <= 8)
            .then_some(windows)
    }

    fn parts_in(&self, window: &Window) -> Vec<usize> {
        let mut parts: Vec<usize> =
            window.users.iter().flatten().map(|&(_, lane)| lane / self.gang.width).collect();
        parts.sort_unstable();
        parts.dedup();
        parts
    }

    /// The elements of `window` that an active lane touches.
    fn window_mask(&self, window: &Window) -> Value {
        let (builder, width) = (&self.builder, self.gang.width);
        if self.mask.is_known() {
            return Value::vector(
                &window
                    .users
                    .iter()
                    .map(|users| Value::bool(!users.is_empty()))
                    .collect::<Vec<_>>(),
            );
        }
        let of_part = |part: usize| {
            let bits_of = |users: &Vec<(usize, usize)>| {
                let lanes = users.iter().filter(|(_, lane)| lane / width == part);
                Value::i32(lanes.fold(0, |bits, (_, lane)| bits | 1 << (lane % width)))
            };
            let active = builder
                .splat(builder.resize(self.part_bits(self.mask.parts[part]), Type::int(32)), width);
            builder
                .and(active, Value::vector(&window.users.iter().map(bits_of).collect::<Vec<_>>()))
        };
        let bits = self
            .parts_in(window)
            .into_iter()
            .map(of_part)
            .reduce(|one, other| builder.or(one, other));
        builder.is_nonzero(bits.expect("a window has a user"))
    }

    /// Gives each part of the first field, then of the second, and so on.
    pub fn load_linear(&self, run: Run, linear: &Rc<Linear>, bases: &[Value]) -> Vec<Value> {
        let (width, parts) = (self.gang.width, self.gang.parts);
        let mut loaded = vec![run.element.vector(width).zero(); run.fields * parts];
        let (mut irregular, on_grid) = (Vec::new(), self.keeps_to_grid(run, linear));
        for part in (0..parts).filter(|&part| self.live_lanes(part).next().is_some()) {
            let address = |(class, offset): (usize, i64), field| {
                self.plus(bases[class], offset.wrapping_add(run.field_offset(field)))
            };
            if let Some(start) = self.strided(linear, part, 0) {
                let is_needed = self.any_active(|lane| linear.is_uniform() || lane / width == part);
                for field in 0..run.fields {
                    loaded[field * parts + part] = self
                        .builder
                        .splat(self.load_scalar(run, address(start, field), is_needed), width);
                }
            } else if let Some(start) = self.contiguous(run, linear, part).filter(|_| !on_grid) {
                if (part * width) as i64 * run.size % 64 == 0 {
                    self.prefetch_after(run, address(start, 0));
                }
                for field in 0..run.fields {
                    loaded[field * parts + part] =
                        self.load_vector(run, address(start, field), self.mask.parts[part]);
                }
            } else {
                irregular.push(part);
            }
        }
        let Some(windows) = self.windows(run, linear, &irregular) else {
            let address = Held::Linear(linear.clone(), bases.to_vec());
            for &part in &irregular {
                for (field, vector) in
                    self.load_elements(run, &address, part).into_iter().enumerate()
                {
                    loaded[field * parts + part] = vector;
                }
            }
            return loaded;
        };
        let mut wanted: Vec<Wanted> = vec![vec![None; width]; loaded.len()];
        let mut sources = Vec::new();
        for window in &windows {
            for (place, users) in window.users.iter().enumerate() {
                for &(field, lane) in users {
                    wanted[field * parts + lane / width][lane % width] =
                        Some((sources.len(), place));
                }
            }
            let mask = if on_grid {
                Type::int(1).vector(width).constant(-1)
            } else {
                self.window_mask(window)
            };
            let start = self.plus(bases[window.class], window.offset);
            if window.offset.rem_euclid(64) < width as i64 * run.size {
                self.prefetch_after(run, start);
            }
            sources.push(self.load_vector(run, start, mask));
        }
        for (index, vector) in route(&self.builder, &sources, &wanted).into_iter().enumerate() {
            if irregular.contains(&(index % parts)) {
                loaded[index] = vector;
            }
        }
        loaded
    }

    /// Gives a vector for each field.
    fn load_elements(&self, run: Run, address: &Held, part: usize) -> Vec<Value> {
        if !self.mask.is_known() || run.fields > 1 {
            return self.gather_fields(run, self.vector(address, part), part);
        }
        if self.live_lanes(part).count() > self.gang.width / 2 {
            self.remark(Slowness::Gather);
        }
        let insert = |vector, lane| {
            let element =
                self.load_scalar(run, self.lane_plus(address, lane, run.offset), Value::bool(true));
            self.builder.insert_element(
                vector,
                element,
                Value::i32((lane % self.gang.width) as i64),
            )
        };
        vec![self.live_lanes(part).fold(run.element.vector(self.gang.width).zero(), insert)]
    }

    pub fn store_linear(&self, run: Run, linear: &Rc<Linear>, bases: &[Value], fields: &[Held]) {
        let (width, parts) = (self.gang.width, self.gang.parts);
        let address = Held::Linear(linear.clone(), bases.to_vec());
        let store_lane = |lane| {
            for (index, field) in fields.iter().enumerate() {
                self.builder.store_aligned(
                    self.lane(field, lane),
                    self.lane_plus(&address, lane, run.field_offset(index)),
                    1,
                );
            }
        };
        if linear.is_uniform() && fields.iter().all(Held::is_uniform) {
            return store_lane(0);
        }
        let live: Vec<usize> = (0..parts).flat_map(|part| self.live_lanes(part)).collect();
        let last_writers: BTreeMap<(usize, i64), usize> =
            live.iter().map(|&lane| (linear.place(lane), lane)).collect();
        if last_writers.len() < live.len() {
            return match self.mask.is_known() {
                true => last_writers.into_values().for_each(store_lane),
                false => self.store_lane_by_lane(run, &address, fields),
            };
        }
        let (mut direct, mut irregular) = (Vec::new(), Vec::new());
        let on_grid = self.keeps_to_grid(run, linear);
        for part in (0..parts).filter(|&part| self.live_lanes(part).next().is_some()) {
            match self.contiguous(run, linear, part) {
                _ if on_grid => irregular.push(part),
                _ if self.mask.is_known() && self.live_lanes(part).count() == 1 => {
                    self.live_lanes(part).for_each(store_lane)
                }
                Some((class, offset)) if run.fields == 1 => {
                    let (vector, mask) = (self.vector(&fields[0], part), self.mask.parts[part]);
                    direct.push(VectorStore {
                        class,
                        offset: offset.wrapping_add(run.offset),
                        vector,
                        mask,
                    });
                }
                _ => irregular.push(part),
            }
        }
        self.store_vectors(run, bases, &direct);
        let Some(windows) = self.windows(run, linear, &irregular) else {
            for &part in &irregular {
                match self.mask.is_known() {
                    true => self.live_lanes(part).for_each(store_lane),
                    false => self.scatter_part(run, self.vector(&address, part), fields, part),
                }
            }
            return;
        };
        // Where fields of two lanes overlap, only the lane that is picked may decide the mask.
        if !self.mask.is_known()
            && windows.iter().flat_map(|window| &window.users).any(|users| users.len() > 1)
        {
            return self.store_lane_by_lane(run, &address, fields);
        }
        let source_of = |users: &Vec<(usize, usize)>| {
            users.last().map(|&(field, lane)| (field * parts + lane / width, lane % width))
        };
        let wanted: Vec<Wanted> =
            windows.iter().map(|window| window.users.iter().map(source_of).collect()).collect();
        let sources: Vec<Value> = fields.iter().flat_map(|field| self.vectors(field)).collect();
        let store = |(window, vector): (&Window, Value)| {
            let mut store = VectorStore {
                class: window.class,
                offset: window.offset,
                vector,
                mask: self.window_mask(window),
            };
            if on_grid {
                let old = self.builder.load_aligned(
                    vector.ty(),
                    self.plus(bases[store.class], store.offset),
                    1,
                );
                (store.vector, store.mask) =
                    (self.blend(store.mask, vector, old), store.mask.ty().constant(-1));
            }
            store
        };
        let stores: Vec<VectorStore> =
            windows.iter().zip(route(&self.builder, &sources, &wanted)).map(store).collect();
        self.store_vectors(run, bases, &stores);
    }
}
