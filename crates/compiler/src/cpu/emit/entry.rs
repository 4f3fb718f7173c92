//! The function that the device calls: `run_blocks` or `run_warp` of the kernel's descriptor.

use std::mem::offset_of;

use rosehip_object::Kernel;
use rosehip_object::cpu::{BLOCK_MEMORY_ALIGNMENT, Launch};

use super::block_memory::Purpose;
use super::values::{Held, lower};
use super::{Emitter, Place, Unit, begin_function};
use crate::CompileError;
use crate::cpu::analysis::{Path, Routine};
use crate::llvm::{Function, Linkage, Module, Type, Value};

pub fn define(
    module: &Module,
    unit: &Unit,
    routine: &Routine,
    kernel: &Kernel,
) -> Result<Function, CompileError> {
    let (pointer, long) = (Type::pointer(), Type::int(64));
    let function =
        module.add_function("entry", Type::function(Type::void(), &[pointer, pointer, long, long]));
    function.set_linkage(Linkage::LLVMExternalLinkage);
    function.add_parameter_attribute(0, "dereferenceable", size_of::<Launch>() as u64);
    function.add_parameter_attribute(1, "align", BLOCK_MEMORY_ALIGNMENT as u64);
    let [launch, memory, block, last] = function.parameters()[..] else {
        unreachable!("four were declared")
    };
    let zero = Value::i32(0);
    let place = Place { launch, memory, private_anchor: memory, block_id: [zero; 3], gang: zero };
    let mut emitter =
        Emitter::new(unit, routine, begin_function(function, routine.function), place);
    emitter.read_arguments(kernel);
    emitter.place.block_id = emitter.block_coordinates(block);
    match &unit.plan.path {
        Path::Fast(barriers) => {
            function.add_parameter_attribute(1, "noalias", 0);
            emitter.run_blocks(last, barriers)?;
            emitter.apply_deferred();
        }
        Path::General(_) => {
            emitter.place.gang = emitter.builder.resize(last, zero.ty());
            let top = emitter.builder.intrinsic("llvm.addressofreturnaddress", &[pointer], &[]);
            emitter.place.private_anchor = emitter.opaque(top);
            emitter.place_frame(false);
            emitter.mask = emitter.occupied();
            emitter.run_pass(0, &[], None)?;
        }
    }
    emitter.builder.ret(None);
    Ok(function)
}

impl Emitter<'_> {
    fn read_arguments(&mut self, kernel: &Kernel) {
        let (function, builder) = (self.routine.function, &self.builder);
        let buffer = self.launch_field(Type::pointer(), offset_of!(Launch, arguments));
        for (index, parameter) in function.parameters().into_iter().enumerate() {
            let (ty, start) =
                (parameter.ty(), builder.offset(buffer, kernel.parameters[index].offset.into()));
            let load = |(leaf, offset): (Type, u64)| {
                let load =
                    builder.load_invariant(lower(leaf), builder.offset(start, offset as i64));
                load.set_alignment(1);
                Held::uniform(load)
            };
            let leaves = match function.parameter_type(index, "byref") {
                Some(_) => vec![Held::uniform(start)],
                None => ty
                    .leaves()
                    .into_iter()
                    .zip(self.unit.plan.map.layout.leaf_offsets(ty))
                    .map(load)
                    .collect(),
            };
            self.arguments.insert(parameter, leaves);
        }
    }

    /// Finds room for the function's private memory. The fast path has no recursion and must keep
    /// its stack small, so there it is in the block's memory, once or `for_each_gang`.
    pub fn place_frame(&mut self, for_each_gang: bool) {
        let bytes = (self.routine.frame_bytes * self.gang.lanes() as u64).next_multiple_of(64);
        let purpose = Purpose::Frame(*self.routine.function);
        self.frame = match self.unit.plan.path {
            _ if bytes == 0 => Value::i32(0),
            Path::Fast(_) if for_each_gang => self.gang_memory(purpose, bytes),
            Path::Fast(_) => Value::i32(self.unit.memory.reserve(purpose, bytes) as i64),
            Path::General(_) => {
                let frame = self.buffer(Type::int(8), bytes as usize);
                self.builder.resize(
                    self.distance(self.opaque(frame), self.place.private_anchor),
                    Type::int(32),
                )
            }
        };
    }

    /// Hides where `pointer` came from. LLVM would otherwise take it that an address computed from
    /// the anchor cannot point into a frame.
    fn opaque(&self, pointer: Value) -> Value {
        let (builder, slot) = (&self.builder, self.allocas.alloca(pointer.ty()));
        builder.store(pointer, slot).set_volatile(true);
        let hidden = builder.load(pointer.ty(), slot);
        hidden.set_volatile(true);
        hidden
    }
}
