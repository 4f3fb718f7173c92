//! Writes the code that runs a gang of threads, as new functions beside the scalar ones.
//!
//! Whatever crosses a basic block lives in an `alloca`, so a block can be written more than once
//! and in any order. LLVM rebuilds SSA form afterwards.

mod access;
mod agreement;
mod arithmetic;
mod atomics;
mod block_memory;
mod blocks;
mod builtins;
mod calls;
mod contiguous;
mod control;
mod deferred;
mod division;
mod entry;
mod hopes;
mod instruction;
mod intrinsics;
mod lane_loop;
mod mask;
mod regions;
mod routing;
mod scattered;
mod structured;
mod values;
mod warp;
mod windows;

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use rosehip_object::Kernel;

use self::block_memory::BlockMemory;
use self::mask::Mask;
use self::values::{Held, Variable};
use super::analysis::{Gang, Liveness, Path, Plan, Routine, Shapes};
use super::explain::{Remarks, Slowness};
use crate::CompileError;
use crate::llvm::{Block, Builder, Function, Module, Type, Value, address_space};

/// The function that the device calls.
pub struct Entry {
    pub function: Function,
    pub block_memory_bytes: u64,
    pub remarks: Remarks,
}

/// Replaces the scalar functions of `plan` with SIMD ones.
pub fn run(module: &Module, plan: &Plan, kernel: &Kernel) -> Result<Entry, CompileError> {
    let (scalar_kernel, helpers) = plan.routines.split_first().expect("a plan has a kernel");
    let variants = helpers.iter().map(|helper| (helper.function, calls::declare(module, helper)));
    let unit = Unit {
        plan,
        variants: variants.collect(),
        memory: BlockMemory::default(),
        remarks: RefCell::default(),
    };
    for helper in helpers {
        calls::define(&unit, helper)?;
    }
    let function = entry::define(module, &unit, scalar_kernel, kernel)?;
    let block_memory_bytes = unit.memory.finish(module) + plan.map.static_shared_bytes;

    for routine in &plan.routines {
        routine.function.replace_uses(Type::pointer().poison());
        routine.function.erase();
    }
    for global in module.globals() {
        if global.ty().address_space() == Some(address_space::SHARED) {
            global.replace_uses(global.ty().poison());
            global.erase_global();
        }
    }
    function.set_name(&kernel.name);
    Ok(Entry { function, block_memory_bytes, remarks: unit.remarks.take() })
}

/// What all the functions of one kernel share.
struct Unit<'a> {
    plan: &'a Plan,
    /// The SIMD variant of each function that was not inlined.
    variants: HashMap<Function, Function>,
    memory: BlockMemory,
    remarks: RefCell<Remarks>,
}

/// Which gang is running, and where its memory is.
#[derive(Clone, Copy)]
struct Place {
    launch: Value,
    memory: Value,
    /// Private pointers are offsets from here.
    private_anchor: Value,
    block_id: [Value; 3],
    /// The gang's number in its block.
    gang: Value,
}

/// Writes one function.
struct Emitter<'a> {
    unit: &'a Unit<'a>,
    routine: &'a Routine,
    shapes: &'a Shapes,
    gang: Gang,
    liveness: Liveness,
    builder: Builder,
    /// Stays in the function's first block.
    allocas: Builder,
    place: Place,
    /// Shared pointers are offsets from here.
    shared: Value,
    /// The private pointer to this function's frame.
    frame: Value,
    /// The lanes that run the current block.
    mask: Mask,
    /// The instruction that is being widened, and whether this is code for a rare case.
    current: Value,
    is_rare: Cell<bool>,
    /// The arguments, and what the current block has computed.
    arguments: HashMap<Value, Vec<Held>>,
    locals: HashMap<Value, Vec<Held>>,
    variables: RefCell<HashMap<Value, Variable>>,
    /// For each phi, what the edges taken so far have brought it.
    inboxes: RefCell<HashMap<Value, Variable>>,
    /// Stack slots that last as long as the function, by name. Single numbers start at zero.
    registers: RefCell<HashMap<&'static str, Value>>,
}

impl<'a> Emitter<'a> {
    /// `builder` stands in the second block of the function; the first one only branches there.
    fn new(unit: &'a Unit<'a>, routine: &'a Routine, builder: Builder, place: Place) -> Self {
        let cuts = match &unit.plan.path {
            Path::Fast(barriers) if routine.function.is_kernel() => &barriers.cuts[..],
            _ => &[],
        };
        Self {
            unit,
            routine,
            shapes: &routine.shapes,
            gang: routine.gang,
            liveness: Liveness::of(&routine.shapes, cuts),
            allocas: Builder::before(builder.block().function().entry().terminator()),
            shared: builder.add_bytes(place.memory, unit.memory.shared_start(&builder)),
            builder,
            place,
            frame: Value::i32(0),
            mask: Mask::full(routine.gang),
            current: routine.function.entry().terminator(),
            is_rare: Cell::new(false),
            arguments: HashMap::new(),
            locals: HashMap::new(),
            variables: RefCell::default(),
            inboxes: RefCell::default(),
            registers: RefCell::default(),
        }
    }

    fn register(&self, name: &'static str, ty: Type) -> Value {
        *self.registers.borrow_mut().entry(name).or_insert_with(|| {
            let register = self.allocas.alloca(ty);
            if !ty.has_members() {
                self.allocas.store(ty.zero(), register);
            }
            register
        })
    }

    fn remark(&self, slowness: Slowness) {
        if !self.is_rare.get() && self.gang.lanes() > 1 {
            self.unit.remarks.borrow_mut().insert((self.current.source_line(), slowness));
        }
    }

    /// Stack space for `count` values, aligned for vectors.
    fn buffer(&self, element: Type, count: usize) -> Value {
        let buffer = self.allocas.alloca(element.array(count as u64));
        buffer.set_alignment(64);
        buffer
    }

    /// Runs `likely` if `condition` holds and `rare` if not, and gives what either produced.
    fn either(
        &self,
        condition: Value,
        likely: impl FnOnce() -> Vec<Value>,
        rare: impl FnOnce() -> Vec<Value>,
    ) -> Vec<Value> {
        if let Some(known) = condition.as_int() {
            return if known != 0 { likely() } else { rare() };
        }
        let builder = &self.builder;
        let [first, second, after] = std::array::from_fn(|_| builder.new_block());
        builder.branch_likely(builder.freeze(condition), first, second);
        let finish = |values: Vec<Value>| -> (Vec<Value>, Block) {
            builder.jump(after);
            (values, builder.block())
        };
        builder.go_to(first);
        let (likely, likely_end) = finish(likely());
        builder.go_to(second);
        let was_rare = self.is_rare.replace(true);
        let (rare, rare_end) = finish(rare());
        self.is_rare.set(was_rare);
        builder.go_to(after);
        let merge = |(one, other): (Value, Value)| {
            builder.phi(one.ty(), &[(one, likely_end), (other, rare_end)])
        };
        likely.into_iter().zip(rare).map(merge).collect()
    }
}

/// Starts the body of `variant`, the SIMD form of `scalar`.
fn begin_function(variant: Function, scalar: Function) -> Builder {
    variant.add_attributes(&["nounwind"]);
    variant.keep_unwind_tables();
    variant.take_debug_scope(scalar);
    let builder = Builder::at_end(variant.add_block());
    builder.locate_in(variant);
    let body = variant.add_block();
    builder.jump(body);
    builder.go_to(body);
    builder
}
